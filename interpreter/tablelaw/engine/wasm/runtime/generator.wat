;; The dice of simulated fights. wasm/generator.py explains them, and gives the interpreter the same.

(global $word_key (mut i64) (i64.const 0))
(global $word (mut i64) (i64.const 0))
(global $word_sides (mut i32) (i32.const 0))
(global $throws_in_word (mut i32) (i32.const 0))

(func $mix (param $bits i64) (result i64)
  (local.set $bits (i64.mul
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30))) (i64.const 0xbf58476d1ce4e5b9)))
  (local.set $bits (i64.mul
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27))) (i64.const 0x94d049bb133111eb)))
  (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))))

(func $dice_at_a_stroke (param $of_sides i32) (result i32)
  (i32.add (i32.const 1) (i32.add
    (i32.le_u (local.get $of_sides) (i32.const 10)) (i32.le_u (local.get $of_sides) (i32.const 32)))))

;; One throw, from 0. A referee imports this in its place.
(func $side (param $of_sides i32) (param $which_handful i32) (result i32)
  (local $product i64) (local $listed i32)
  ;; The host may have listed the throws, with the next at address 16 and their end at 20.
  (if (local.tee $listed (i32.load (i32.const 16))) (then
    (if (i32.eq (local.get $listed) (i32.load (i32.const 20))) (then (unreachable)))
    (i32.store (i32.const 16) (i32.add (local.get $listed) (i32.const 8)))
    (return (i32.trunc_f64_u (f64.mul (f64.load (local.get $listed)) (f64.convert_i32_u (local.get $of_sides)))))))
  (if (i32.or (i32.eqz (global.get $throws_in_word)) (i32.ne (local.get $of_sides) (global.get $word_sides))) (then
    (global.set $word (i64.shr_u (call $mix (global.get $word_key)) (i64.const 12)))
    (global.set $word_key (i64.add (global.get $word_key) (i64.const 0x9e3779b97f4a7c15)))
    (global.set $word_sides (local.get $of_sides))
    (global.set $throws_in_word (i32.shl (call $dice_at_a_stroke (local.get $of_sides)) (i32.const 2)))))
  (global.set $throws_in_word (i32.sub (global.get $throws_in_word) (i32.const 1)))
  (local.set $product (i64.mul (global.get $word) (i64.extend_i32_u (local.get $of_sides))))
  (global.set $word (i64.and (local.get $product) (i64.const 0xf_ffff_ffff_ffff)))
  (i32.wrap_i64 (i64.shr_u (local.get $product) (i64.const 52))))

;; The total of the very throws that the function above would make, in four strokes for each word.
;;
;; A block of sums has at 0 how many dice a word throws. From 32 on it has a plan for each number
;; of dice up to that: for each stroke, what to multiply by and where the totals of its dice stand.
(func $sum_dice (param $sums i32) (param $dice i32) (param $key i64) (result i64)
  (local $now i32) (local $plan i32) (local $bits i64) (local $total i64)
  (loop $words
    (local.set $now (i32.load (local.get $sums)))
    (local.set $now (select (local.get $dice) (local.get $now) (i32.lt_u (local.get $dice) (local.get $now))))
    (local.set $plan (i32.add (local.get $sums) (i32.shl (local.get $now) (i32.const 5))))
    ;; The mixing is written out, since a call here would cost a tenth of a whole fight.
    (local.set $bits (i64.mul
      (i64.xor (local.get $key) (i64.shr_u (local.get $key) (i64.const 30))) (i64.const 0xbf58476d1ce4e5b9)))
    (local.set $bits (i64.mul
      (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27))) (i64.const 0x94d049bb133111eb)))
    (local.set $bits (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))))

    (local.set $bits (i64.mul (i64.shr_u (local.get $bits) (i64.const 12)) (i64.load32_u offset=32 (local.get $plan))))
    (local.set $total (i64.add (local.get $total) (i64.load (i32.add (i32.load offset=36 (local.get $plan))
      (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $bits) (i64.const 52))) (i32.const 3))))))
    (local.set $bits (i64.mul (i64.and (local.get $bits) (i64.const 0xf_ffff_ffff_ffff)) (i64.load32_u offset=40 (local.get $plan))))
    (local.set $total (i64.add (local.get $total) (i64.load (i32.add (i32.load offset=44 (local.get $plan))
      (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $bits) (i64.const 52))) (i32.const 3))))))
    (local.set $bits (i64.mul (i64.and (local.get $bits) (i64.const 0xf_ffff_ffff_ffff)) (i64.load32_u offset=48 (local.get $plan))))
    (local.set $total (i64.add (local.get $total) (i64.load (i32.add (i32.load offset=52 (local.get $plan))
      (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $bits) (i64.const 52))) (i32.const 3))))))
    (local.set $bits (i64.mul (i64.and (local.get $bits) (i64.const 0xf_ffff_ffff_ffff)) (i64.load32_u offset=56 (local.get $plan))))
    (local.set $total (i64.add (local.get $total) (i64.load (i32.add (i32.load offset=60 (local.get $plan))
      (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $bits) (i64.const 52))) (i32.const 3))))))

    (local.set $key (i64.add (local.get $key) (i64.const 0x9e3779b97f4a7c15)))
    (br_if $words (local.tee $dice (i32.sub (local.get $dice) (local.get $now)))))
  (local.get $total))

;; Makes a block of sums for each column of a die's table. Its totals, from 448 on, are a tree:
;; the root is no dice, and the children of each total add one more die showing each side.
(func $add_sums (param $table i32) (param $columns i32)
  (local $block i32) (local $column i32) (local $of_sides i32) (local $stroke i32) (local $at i32)
  (local $dice i32) (local $left i32) (local $now i32) (local $ways i32) (local $level i32) (local $parent i32)
  (local.set $of_sides (i32.load offset=12 (local.get $table)))
  (local.set $stroke (call $dice_at_a_stroke (local.get $of_sides)))
  (local.set $block (call $row_of_side (local.get $table) (local.get $of_sides)))
  (i32.store offset=44 (local.get $table) (local.get $block))
  (loop $each_column
    (i32.store (local.get $block) (i32.shl (local.get $stroke) (i32.const 2)))
    (local.set $at (i32.const 0))
    (loop $strokes
      (local.set $dice (i32.shr_u (local.get $at) (i32.const 2)))
      (local.set $left (i32.sub (local.get $dice) (i32.mul (i32.and (local.get $at) (i32.const 3)) (local.get $stroke))))
      (local.set $now (select (local.get $left) (local.get $stroke) (i32.lt_s (local.get $left) (local.get $stroke))))
      (local.set $ways (i32.const 1))
      (local.set $level (i32.const 0))
      (loop $deeper (if (i32.gt_s (local.get $now) (i32.const 0)) (then
        (local.set $level (i32.add (local.get $level) (local.get $ways)))
        (local.set $ways (i32.mul (local.get $ways) (local.get $of_sides)))
        (local.set $now (i32.sub (local.get $now) (i32.const 1)))
        (br $deeper))))
      (local.set $parent (i32.add (local.get $block) (i32.shl (local.get $at) (i32.const 3))))
      (i32.store offset=32 (local.get $parent) (local.get $ways))
      (i32.store offset=36 (local.get $parent)
        (i32.add (i32.add (local.get $block) (i32.const 448)) (i32.shl (local.get $level) (i32.const 3))))
      (br_if $strokes (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.const 52))))
    ;; The last stroke of the last plan is a full one, so its totals are the last of the tree.
    (local.set $left (i32.add (local.get $level) (local.get $ways)))
    (i64.store offset=448 (local.get $block) (i64.const 0))
    (local.set $at (i32.const 0))
    (loop $totals
      (local.set $parent (i32.div_u (local.get $at) (local.get $of_sides)))
      (i64.store offset=456 (i32.add (local.get $block) (i32.shl (local.get $at) (i32.const 3))) (i64.add
        (i64.load offset=448 (i32.add (local.get $block) (i32.shl (local.get $parent) (i32.const 3))))
        (i64.load offset=16 (i32.add
          (call $row_of_side (local.get $table) (i32.rem_u (local.get $at) (local.get $of_sides)))
          (i32.shl (local.get $column) (i32.const 3))))))
      (br_if $totals
        (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.sub (local.get $left) (i32.const 1)))))
    (local.set $block (i32.add (local.get $block) (i32.const 9344)))
    (br_if $each_column
      (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 1))) (local.get $columns)))))
