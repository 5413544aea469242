;; Sorting, and a directory of things that have been worked out before.

;; An entry takes 24 bytes, and its key is the first 16. The highest comes first, and equals keep
;; their order. Here the key is two whole numbers, of which the second breaks ties.
(func $sort (param $start i32) (param $end i32)
  (local $next i32) (local $gap i32) (local $key i64) (local $tie i64) (local $rest i64) (local $other i64)
  (local.set $next (local.get $start))
  (loop $entries
    (if (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 24))) (local.get $end)) (then
      (local.set $key (i64.load (local.get $next)))
      (local.set $tie (i64.load offset=8 (local.get $next)))
      (local.set $rest (i64.load offset=16 (local.get $next)))
      (local.set $gap (i32.sub (local.get $next) (i32.const 24)))
      (block $placed (loop $back
        (br_if $placed (i64.gt_s (local.tee $other (i64.load (local.get $gap))) (local.get $key)))
        (br_if $placed (i32.and
          (i64.eq (local.get $other) (local.get $key))
          (i64.ge_s (i64.load offset=8 (local.get $gap)) (local.get $tie))))
        (i64.store offset=24 (local.get $gap) (local.get $other))
        (i64.store offset=32 (local.get $gap) (i64.load offset=8 (local.get $gap)))
        (i64.store offset=40 (local.get $gap) (i64.load offset=16 (local.get $gap)))
        (br_if $back
          (i32.ge_u (local.tee $gap (i32.sub (local.get $gap) (i32.const 24))) (local.get $start)))))
      (i64.store offset=24 (local.get $gap) (local.get $key))
      (i64.store offset=32 (local.get $gap) (local.get $tie))
      (i64.store offset=40 (local.get $gap) (local.get $rest))
      (br $entries)))))

;; Here the key is a fraction.
(func $sort_fractions (param $start i32) (param $end i32)
  (local $next i32) (local $gap i32) (local $key v128) (local $rest i64)
  (local.set $next (local.get $start))
  (loop $entries
    (if (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 24))) (local.get $end)) (then
      (local.set $key (v128.load (local.get $next)))
      (local.set $rest (i64.load offset=16 (local.get $next)))
      (local.set $gap (i32.sub (local.get $next) (i32.const 24)))
      (block $placed (loop $back
        (br_if $placed
          (i32.ge_s (call $compare_fractions (v128.load (local.get $gap)) (local.get $key)) (i32.const 0)))
        (memory.copy (i32.add (local.get $gap) (i32.const 24)) (local.get $gap) (i32.const 24))
        (br_if $back
          (i32.ge_u (local.tee $gap (i32.sub (local.get $gap) (i32.const 24))) (local.get $start)))))
      (v128.store offset=24 (local.get $gap) (local.get $key))
      (i64.store offset=40 (local.get $gap) (local.get $rest))
      (br $entries)))))

;; The last of these rising keys that is no more than the one wanted.
(func $row_holding (param $wanted i64) (param $keys i32) (param $above i32) (result i32)
  (local $row i32) (local $middle i32)
  (loop $halve
    (local.set $middle (i32.shr_u (i32.add (local.get $row) (local.get $above)) (i32.const 1)))
    (if (i64.le_s
          (i64.load (i32.add (local.get $keys) (i32.shl (local.get $middle) (i32.const 3))))
          (local.get $wanted))
      (then (local.set $row (local.get $middle)))
      (else (local.set $above (local.get $middle))))
    (br_if $halve (i32.gt_u (i32.sub (local.get $above) (local.get $row)) (i32.const 1))))
  (local.get $row))

;; A thing in the directory starts with its signature, and then the address of the next in its
;; chain. This gives 0 if there is none with this signature.
(func $look_up (param $signature i64) (result i32)
  (local $thing i32)
  (local.set $thing
    (i32.load (i32.add (global.get $directory) (i32.and (i32.wrap_i64 (local.get $signature)) (i32.const 4092)))))
  (block $found (loop $chain
    (br_if $found (i32.eqz (local.get $thing)))
    (br_if $found (i64.eq (i64.load (local.get $thing)) (local.get $signature)))
    (local.set $thing (i32.load offset=8 (local.get $thing)))
    (br $chain)))
  (local.get $thing))

(func $remember (param $signature i64) (param $thing i32)
  (local $chain i32)
  (local.set $chain
    (i32.add (global.get $directory) (i32.and (i32.wrap_i64 (local.get $signature)) (i32.const 4092))))
  (i64.store (local.get $thing) (local.get $signature))
  (i32.store offset=8 (local.get $thing) (i32.load (local.get $chain)))
  (i32.store (local.get $chain) (local.get $thing)))
