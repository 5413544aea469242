;; Answers given beforehand, each of which is used once in every fight.
;;
;; An answer takes 24 bytes: 0 its question's key, 8 the last fight that used it, 16 whose action
;; it is for (nobody for anyone's), 20 whether it leaves the matter to the dice or the default.

(global $answers (mut i32) (i32.const 0))
(global $answers_in_all (mut i32) (i32.const 0))
(global $answers_left (mut i32) (i32.const 0))

;; The address of the reply to a question, or 0. What an answer means depends on the question, as
;; faces do on their dice, so the host reads it once for each `$signature` that it meets.
(func $given (param $step i32) (param $key i64) (param $actor i32) (param $signature i64) (result i32)
  (local $number i32) (local $answer i32) (local $for i32) (local $read i32)
  (block $found (loop $next
    (if (i32.eq (local.get $number) (global.get $answers_in_all)) (then (return (i32.const 0))))
    (local.set $answer (i32.add (global.get $answers) (i32.mul (local.get $number) (i32.const 24))))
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
  (if (i32.load offset=20 (local.get $answer)) (then (return (i32.const 0))))
  (local.set $signature (call $mix (i64.xor (local.get $signature) (i64.extend_i32_u (local.get $answer)))))
  (if (i32.eqz (local.tee $read (call $look_up (local.get $signature)))) (then
    (local.set $read (call $read_answer (local.get $step) (local.get $number)))
    (if (i32.eqz (local.get $read)) (then (unreachable)))
    (call $remember (local.get $signature) (local.get $read))))
  (i32.add (local.get $read) (i32.const 16)))
