;; What every module keeps about the encounter and the fight under way.
;; Each definition starts at the margin, and goes into a module only if its name is used there.

(global $size (mut i32) (i32.const 0))
(global $sides (mut i32) (i32.const 0))
(global $after_last (mut i32) (i32.const 0))
(global $lists_limit (mut i32) (i32.const 0))
(global $budget (mut i32) (i32.const 0))
(global $fight_key (mut i64) (i64.const 0))
(global $fights_started (mut i64) (i64.const 0))

(func $new_encounter (param $how_many i32) (param $how_many_sides i32)
  (global.set $size (local.get $how_many))
  (global.set $sides (local.get $how_many_sides))
  (global.set $after_last
    (i32.add (global.get $characters) (i32.mul (local.get $how_many) (global.get $character_bytes))))
  ;; A list that starts here still has room for everyone, and one more.
  (global.set $lists_limit
    (i32.sub (global.get $rows) (i32.mul (i32.add (local.get $how_many) (i32.const 1)) (i32.const 24))))
  (global.set $tables_end (global.get $tables))
  (memory.fill (global.get $directory) (i32.const 0) (i32.const 4096)))

(func $save_start (param $first_answer i32) (param $how_many i32)
  (global.set $answers (local.get $first_answer))
  (global.set $answers_in_all (local.get $how_many))
  (memory.copy
    (global.get $saved) (global.get $fight) (i32.sub (global.get $after_last) (global.get $fight))))

(func $start_fight (param $seed i64) (param $number i64)
  (memory.copy
    (global.get $fight) (global.get $saved) (i32.sub (global.get $after_last) (global.get $fight)))
  (global.set $fight_key
    (call $mix (i64.add (local.get $seed) (i64.mul (local.get $number) (i64.const 0x9e3779b97f4a7c15)))))
  (global.set $fights_started (i64.add (global.get $fights_started) (i64.const 1)))
  (global.set $on_trial (i32.const 0))
  (global.set $was_refused (i32.const 0))
  (global.set $answers_left (global.get $answers_in_all)))
