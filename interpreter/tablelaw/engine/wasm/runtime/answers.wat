;; Answers given beforehand, each of which is used once in every fight.
;;
;; An answer takes 40 bytes: 0 its question's key, 8 the last start of a fight that came to it,
;; 16 whose action it is for (nobody for anyone's), 20 whether it leaves the matter to the dice or
;; the default, 24 the number of the last fight in which it lapsed, 32 how many fights used it.

(global $answers (mut i32) (i32.const 0))
(global $answers_in_all (mut i32) (i32.const 0))
(global $answers_left (mut i32) (i32.const 0))
(global $last_answer (mut i32) (i32.const 0))
;; The answer whose action is under way, if a refusal would make it lapse.
(global $on_trial (mut i32) (i32.const 0))
(global $was_refused (mut i32) (i32.const 0))

;; The address of the reply to a question, or 0. What an answer means depends on the question, as
;; faces do on their dice, so the host reads it once for each `$signature` that it meets.
(func $given (param $step i32) (param $key i64) (param $actor i32) (param $signature i64) (result i32)
  (local $number i32) (local $answer i32) (local $for i32) (local $read i32)
  (block $found (loop $next
    (if (i32.eq (local.get $number) (global.get $answers_in_all)) (then (return (i32.const 0))))
    (local.set $answer (i32.add (global.get $answers) (i32.mul (local.get $number) (i32.const 40))))
    (local.set $for (i32.load offset=16 (local.get $answer)))
    (br_if $found (i32.and
      (i32.and
        (i64.eq (i64.load (local.get $answer)) (local.get $key))
        (i64.ne (i64.load offset=8 (local.get $answer)) (global.get $fights_started)))
      (i32.or (i32.eq (local.get $for) (i32.const -1)) (i32.eq (local.get $for) (local.get $actor)))))
    (local.set $number (i32.add (local.get $number) (i32.const 1)))
    (br $next)))
  (i64.store offset=8 (local.get $answer) (global.get $fights_started))
  (global.set $answers_left (i32.sub (global.get $answers_left) (i32.const 1)))
  (global.set $last_answer (local.get $answer))
  (if (i32.or (i32.load offset=20 (local.get $answer)) (call $has_lapsed (local.get $answer)))
    (then (return (i32.const 0))))
  (local.set $signature (call $mix (i64.xor (local.get $signature) (i64.extend_i32_u (local.get $answer)))))
  (if (i32.eqz (local.tee $read (call $look_up (local.get $signature)))) (then
    (local.set $read (call $read_answer (local.get $step) (local.get $number)))
    (if (i32.eqz (local.get $read)) (then (unreachable)))
    (call $remember (local.get $signature) (local.get $read))))
  (i32.add (local.get $read) (i32.const 16)))

;; The number of the fight under way is at address 8.
(func $lapse (param $answer i32)
  (i64.store offset=24 (local.get $answer) (i64.load (i32.const 8))))

(func $has_lapsed (param $answer i32) (result i32)
  (i64.eq (i64.load offset=24 (local.get $answer)) (i64.load (i32.const 8))))

(func $refuse
  (if (global.get $was_refused) (then (return)))
  (if (i32.eqz (global.get $on_trial)) (then (unreachable)))
  (call $lapse (global.get $on_trial))
  (global.set $was_refused (i32.const 1)))

(func $count_answers
  (local $answer i32) (local $left i32)
  (local.set $answer (global.get $answers))
  (local.set $left (global.get $answers_in_all))
  (loop $next (if (local.get $left) (then
    (if (i32.and
          (i64.eq (i64.load offset=8 (local.get $answer)) (global.get $fights_started))
          (i32.eqz (call $has_lapsed (local.get $answer))))
      (then (i64.store offset=32 (local.get $answer)
        (i64.add (i64.load offset=32 (local.get $answer)) (i64.const 1)))))
    (local.set $answer (i32.add (local.get $answer) (i32.const 40)))
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (br $next)))))
