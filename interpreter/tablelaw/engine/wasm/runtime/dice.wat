;; Tables of dice, and pools that are thrown die by die.
;;
;; A table has 0 its signature, 8 the next in the directory, 12 sides, 16 bytes in a row, 20 whether
;; it ever stops, 24 lowest and 32 highest score, 40 whether it explodes, 44 its sums, 48 its rows.
;; A row has bytes for 0 explode, 1 reroll and 2 reroll_once; then 8 its number, and from 16 on its
;; score and its counts.
;;
;; A hand has at 0 how many dice it keeps, and from 8 on an entry to sort for each die. At 16 in an
;; entry is the address of the die: 0 and 4 where its numbers start and end, 8 their sum, and from
;; 16 on its score and its counts.

(global $tables_end (mut i32) (i32.const 0))
(global $hands_end (mut i32) (i32.const 0))
(global $throws_left (mut i32) (i32.const 0))
;; For a referee: which of its roll's handfuls is being thrown, or -1 in a roll that nobody is asked for.
(global $handful (mut i32) (i32.const 0))

;; When there is no more room, the spare table is used, and lasts only until the next is made.
(func $new_table (param $signature i64) (param $of_sides i32) (param $columns i32) (param $more i32) (result i32)
  (local $table i32) (local $row_bytes i32) (local $bytes i32)
  (local.set $row_bytes (i32.add (i32.const 16) (i32.shl (local.get $columns) (i32.const 3))))
  (local.set $bytes
    (i32.add (i32.add (i32.const 48) (local.get $more)) (i32.mul (local.get $of_sides) (local.get $row_bytes))))
  (if (i32.gt_u (local.get $bytes) (i32.sub (global.get $hands) (global.get $spare_table))) (then (unreachable)))
  (local.set $table (global.get $tables_end))
  (if (i32.le_u (i32.add (local.get $table) (local.get $bytes)) (global.get $spare_table))
    (then
      (global.set $tables_end (i32.add (local.get $table) (local.get $bytes)))
      (call $remember (local.get $signature) (local.get $table)))
    (else (local.set $table (global.get $spare_table))))
  (i32.store offset=12 (local.get $table) (local.get $of_sides))
  (i32.store offset=16 (local.get $table) (local.get $row_bytes))
  (local.get $table))

(func $row_of_side (param $table i32) (param $number i32) (result i32)
  (i32.add
    (i32.add (local.get $table) (i32.const 48))
    (i32.mul (local.get $number) (i32.load offset=16 (local.get $table)))))

(func $survey_table (param $table i32)
  (local $number i32) (local $row i32) (local $stops i32) (local $explodes i32)
  (local $score i64) (local $lowest i64) (local $highest i64)
  (local.set $lowest (local.tee $highest (i64.load offset=64 (local.get $table))))
  (loop $each_side
    (local.set $row (call $row_of_side (local.get $table) (local.get $number)))
    (local.set $stops (i32.or (local.get $stops) (i32.eqz (i32.load16_u (local.get $row)))))
    (local.set $explodes (i32.or (local.get $explodes) (i32.load8_u (local.get $row))))
    (local.set $score (i64.load offset=16 (local.get $row)))
    (local.set $lowest (select (local.get $score) (local.get $lowest) (i64.lt_s (local.get $score) (local.get $lowest))))
    (local.set $highest (select (local.get $score) (local.get $highest) (i64.gt_s (local.get $score) (local.get $highest))))
    (br_if $each_side
      (i32.lt_u (local.tee $number (i32.add (local.get $number) (i32.const 1))) (i32.load offset=12 (local.get $table)))))
  (i32.store offset=20 (local.get $table) (local.get $stops))
  (i64.store offset=24 (local.get $table) (local.get $lowest))
  (i64.store offset=32 (local.get $table) (local.get $highest))
  (i32.store offset=40 (local.get $table) (local.get $explodes)))

(func $room_in_hands (param $bytes i32) (result i32)
  (global.get $hands_end)
  (global.set $hands_end (i32.add (global.get $hands_end) (local.get $bytes)))
  (if (i32.gt_u (global.get $hands_end) (global.get $lists)) (then (unreachable))))

(func $new_hand (param $dice i32) (param $key i64) (param $most_throws i32) (result i32)
  (local $hand i32)
  (global.set $word_key (local.get $key))
  (global.set $throws_in_word (i32.const 0))
  (global.set $throws_left (local.get $most_throws))
  (local.set $hand (call $room_in_hands (i32.add (i32.const 8) (i32.mul (local.get $dice) (i32.const 24)))))
  (i32.store (local.get $hand) (i32.const 0))
  (local.get $hand))

(func $entry_in_hand (param $hand i32) (param $number i32) (result i32)
  (i32.add (i32.add (local.get $hand) (i32.const 8)) (i32.mul (local.get $number) (i32.const 24))))

(func $thrown_row (param $table i32) (result i32)
  (local $number i32)
  (if (i32.eqz (global.get $throws_left)) (then (unreachable)))
  (global.set $throws_left (i32.sub (global.get $throws_left) (i32.const 1)))
  (local.set $number (call $side (i32.load offset=12 (local.get $table)) (global.get $handful)))
  (if (i32.ge_u (local.get $number) (i32.load offset=12 (local.get $table))) (then (unreachable)))
  (call $row_of_side (local.get $table) (local.get $number)))

(func $throw_die (param $table i32) (result i32)
  (local $die i32) (local $row i32) (local $at i32) (local $row_bytes i32) (local $so_far i64)
  (local.set $die (call $room_in_hands (local.tee $row_bytes (i32.load offset=16 (local.get $table)))))
  (i32.store (local.get $die) (global.get $hands_end))
  (loop $explosions
    (local.set $row (call $thrown_row (local.get $table)))
    (if (i32.load8_u offset=2 (local.get $row)) (then (local.set $row (call $thrown_row (local.get $table)))))
    (loop $rerolls (if (i32.load8_u offset=1 (local.get $row)) (then
      (local.set $row (call $thrown_row (local.get $table)))
      (br $rerolls))))
    (i64.store (call $room_in_hands (i32.const 8)) (i64.load offset=8 (local.get $row)))
    ;; The first face finds old bytes in the die, so it masks them out.
    (local.set $at (i32.const 8))
    (loop $columns
      (i64.store (i32.add (local.get $die) (local.get $at)) (i64.add
        (i64.and (local.get $so_far) (i64.load (i32.add (local.get $die) (local.get $at))))
        (i64.load (i32.add (local.get $row) (local.get $at)))))
      (br_if $columns (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $row_bytes))))
    (local.set $so_far (i64.const -1))
    (br_if $explosions (i32.load8_u (local.get $row))))
  (i32.store offset=4 (local.get $die) (global.get $hands_end))
  (local.get $die))

(func $throw_handful (param $hand i32) (param $table i32) (param $dice i32) (param $lowest_first i32)
  (local $entry i32) (local $die i32) (local $sign i64)
  (local.set $sign (select (i64.const -1) (i64.const 1) (local.get $lowest_first)))
  (local.set $entry (call $entry_in_hand (local.get $hand) (i32.load (local.get $hand))))
  (i32.store (local.get $hand) (i32.add (i32.load (local.get $hand)) (local.get $dice)))
  (loop $each_die (if (local.get $dice) (then
    (local.set $die (call $throw_die (local.get $table)))
    (i64.store (local.get $entry) (i64.mul (local.get $sign) (i64.load offset=16 (local.get $die))))
    (i64.store offset=8 (local.get $entry) (i64.mul (local.get $sign) (i64.load offset=8 (local.get $die))))
    (i32.store offset=16 (local.get $entry) (local.get $die))
    (local.set $entry (i32.add (local.get $entry) (i32.const 24)))
    (local.set $dice (i32.sub (local.get $dice) (i32.const 1)))
    (br $each_die)))))

(func $keep_dice (param $hand i32) (param $keep i32)
  (if (i32.lt_u (local.get $keep) (i32.load (local.get $hand))) (then
    (call $sort
      (call $entry_in_hand (local.get $hand) (i32.const 0))
      (call $entry_in_hand (local.get $hand) (i32.load (local.get $hand))))
    (i32.store (local.get $hand) (local.get $keep)))))

(func $kept_total (param $hand i32) (param $column i32) (result i64)
  (local $left i32) (local $total i64)
  (local.set $left (i32.load (local.get $hand)))
  (loop $each_die (if (local.get $left) (then
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (local.set $total (i64.add (local.get $total) (i64.load offset=16 (i32.add
      (i32.load offset=24 (i32.add (local.get $hand) (i32.mul (local.get $left) (i32.const 24))))
      (i32.shl (local.get $column) (i32.const 3))))))
    (br $each_die))))
  (local.get $total))

;; Readies a hand for formulas: each entry's key becomes what its die shows, highest first.
(func $hold_hand (param $hand i32) (result i64)
  (local $first i32) (local $entry i32) (local $end i32)
  (local.set $entry (local.tee $first (call $entry_in_hand (local.get $hand) (i32.const 0))))
  (local.set $end (call $entry_in_hand (local.get $hand) (i32.load (local.get $hand))))
  (loop $each_die (if (i32.lt_u (local.get $entry) (local.get $end)) (then
    (i64.store (local.get $entry) (i64.load offset=8 (i32.load offset=16 (local.get $entry))))
    (local.set $entry (i32.add (local.get $entry) (i32.const 24)))
    (br $each_die))))
  (call $sort (local.get $first) (local.get $end))
  (i64.extend_i32_u (local.get $hand)))

;; The hand 0 is empty.
(func $dice_held (param $held i64) (result i32)
  (select (i32.const 0) (i32.load (i32.wrap_i64 (local.get $held))) (i64.eqz (local.get $held))))

(func $nth_die (param $held i64) (param $rank i64) (param $from_lowest i32) (result i64)
  (local $dice i32) (local $number i32)
  (local.set $dice (call $dice_held (local.get $held)))
  (if (i64.ge_u (i64.sub (local.get $rank) (i64.const 1)) (i64.extend_i32_u (local.get $dice)))
    (then (return (i64.const 0))))
  (local.set $number (i32.wrap_i64 (local.get $rank)))
  (i64.load (call $entry_in_hand (i32.wrap_i64 (local.get $held)) (select
    (i32.sub (local.get $dice) (local.get $number))
    (i32.sub (local.get $number) (i32.const 1))
    (local.get $from_lowest)))))

(func $showing (param $held i64) (param $lowest i64) (param $highest i64) (result i64)
  (local $left i32) (local $die i32) (local $at i32) (local $number i64) (local $count i64)
  (local.set $left (call $dice_held (local.get $held)))
  (if (i32.load (i32.const 0)) (then (unreachable)))  ;; A huge hand must not hold up a stop.
  (loop $each_die (if (local.get $left) (then
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (local.set $die (i32.load offset=16 (call $entry_in_hand (i32.wrap_i64 (local.get $held)) (local.get $left))))
    (local.set $at (i32.load (local.get $die)))
    (loop $faces
      (local.set $number (i64.load (local.get $at)))
      (local.set $count (i64.add (local.get $count) (i64.extend_i32_u (i32.and
        (i64.ge_s (local.get $number) (local.get $lowest)) (i64.le_s (local.get $number) (local.get $highest))))))
      (br_if $faces (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.load offset=4 (local.get $die)))))
    (br $each_die))))
  (local.get $count))
