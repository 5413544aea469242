;; Rounding, and fractions. A fraction is its top and its bottom in lowest terms, with the bottom
;; above 0. One that needs more than 64 bits for either traps.

(func $round_down (param $top i64) (param $bottom i64) (result i64)
  (local $whole i64)
  (i64.sub
    (local.tee $whole (i64.div_s (local.get $top) (local.get $bottom)))
    (i64.extend_i32_u (i32.and
      (i64.ne (i64.mul (local.get $whole) (local.get $bottom)) (local.get $top))
      (i64.lt_s (i64.xor (local.get $top) (local.get $bottom)) (i64.const 0))))))

(func $round_up (param $top i64) (param $bottom i64) (result i64)
  (i64.sub (i64.const 0) (call $round_down (i64.sub (i64.const 0) (local.get $top)) (local.get $bottom))))

;; A half goes away from 0.
(func $round (param $top i64) (param $bottom i64) (result i64)
  (i64.add
    (i64.div_s (local.get $top) (local.get $bottom))
    (i64.div_s (i64.mul (i64.rem_s (local.get $top) (local.get $bottom)) (i64.const 2)) (local.get $bottom))))

(func $multiply (param $left i64) (param $right i64) (result i64)
  (if (f64.gt
        (f64.abs (f64.mul (f64.convert_i64_s (local.get $left)) (f64.convert_i64_s (local.get $right))))
        (f64.const 2e18))
    (then (unreachable)))
  (i64.mul (local.get $left) (local.get $right)))

(func $fraction (param $top i64) (param $bottom i64) (result v128)
  (local $shared i64) (local $rest i64) (local $last i64)
  ;; This traps for a bottom of 0 too. At the limit itself, only the interpreter need be exact.
  (if (i64.ge_u
        (i64.add (i64.div_s (local.get $top) (local.get $bottom)) (i64.const 999_999_999_999_999))
        (i64.const 1_999_999_999_999_999))
    (then (unreachable)))
  (local.set $shared (local.get $top))
  (local.set $rest (local.get $bottom))
  (loop $euclid
    (local.set $last (local.get $rest))
    (local.set $rest (i64.rem_s (local.get $shared) (local.get $rest)))
    (local.set $shared (local.get $last))
    (br_if $euclid (i64.ne (local.get $rest) (i64.const 0))))
  (if (i64.lt_s (i64.xor (local.get $shared) (local.get $bottom)) (i64.const 0))
    (then (local.set $shared (i64.sub (i64.const 0) (local.get $shared)))))
  (i64x2.replace_lane 1
    (i64x2.splat (i64.div_s (local.get $top) (local.get $shared)))
    (i64.div_s (local.get $bottom) (local.get $shared))))

(func $add_fractions (param $left v128) (param $right v128) (result v128)
  (call $fraction
    (i64.add
      (call $multiply (i64x2.extract_lane 0 (local.get $left)) (i64x2.extract_lane 1 (local.get $right)))
      (call $multiply (i64x2.extract_lane 0 (local.get $right)) (i64x2.extract_lane 1 (local.get $left))))
    (call $multiply (i64x2.extract_lane 1 (local.get $left)) (i64x2.extract_lane 1 (local.get $right)))))

(func $multiply_fractions (param $left v128) (param $right v128) (result v128)
  (call $fraction
    (call $multiply (i64x2.extract_lane 0 (local.get $left)) (i64x2.extract_lane 0 (local.get $right)))
    (call $multiply (i64x2.extract_lane 1 (local.get $left)) (i64x2.extract_lane 1 (local.get $right)))))

(func $divide_fractions (param $left v128) (param $right v128) (result v128)
  (call $fraction
    (call $multiply (i64x2.extract_lane 0 (local.get $left)) (i64x2.extract_lane 1 (local.get $right)))
    (call $multiply (i64x2.extract_lane 1 (local.get $left)) (i64x2.extract_lane 0 (local.get $right)))))

;; -1, 0 or 1. Whole parts first and then the rests upside down, so that nothing can overflow.
(func $compare_fractions (param $left v128) (param $right v128) (result i32)
  (local $top i64) (local $bottom i64) (local $other_top i64) (local $other_bottom i64)
  (local $whole i64) (local $other_whole i64)
  (local.set $top (i64x2.extract_lane 0 (local.get $left)))
  (local.set $bottom (i64x2.extract_lane 1 (local.get $left)))
  (local.set $other_top (i64x2.extract_lane 0 (local.get $right)))
  (local.set $other_bottom (i64x2.extract_lane 1 (local.get $right)))
  (local.set $whole (call $round_down (local.get $top) (local.get $bottom)))
  (local.set $other_whole (call $round_down (local.get $other_top) (local.get $other_bottom)))
  (if (i64.ne (local.get $whole) (local.get $other_whole))
    (then (return (select (i32.const -1) (i32.const 1) (i64.lt_s (local.get $whole) (local.get $other_whole))))))
  (local.set $top (i64.sub (local.get $top) (i64.mul (local.get $whole) (local.get $bottom))))
  (local.set $other_top (i64.sub (local.get $other_top) (i64.mul (local.get $whole) (local.get $other_bottom))))
  (if (i32.or (i64.eqz (local.get $top)) (i64.eqz (local.get $other_top)))
    (then (return (i32.sub (i64.eqz (local.get $other_top)) (i64.eqz (local.get $top))))))
  (call $compare_fractions
    (i64x2.replace_lane 1 (i64x2.splat (local.get $other_bottom)) (local.get $other_top))
    (i64x2.replace_lane 1 (i64x2.splat (local.get $bottom)) (local.get $top))))
