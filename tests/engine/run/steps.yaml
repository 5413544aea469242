# Each case runs after `n` is rolled on a d4, and `gives` lists `x` for n = 1, 2, 3 and 4.
# Ann (might 3) acts on Cy (5). Her ally is Bo (5), and her other enemy is Di (1). All have 10 hp.

entries of a let run from top to bottom:
  steps:
    - let: {a: n + 1, b: a * 2}
    - set: {x: b}
  gives: [4, 6, 8, 10]

a let inside a branch leaves the outer name alone:
  steps:
    - let: {a: n}
    - if: n > 2
      then:
        - let: {a: 100}
        - add: {x: a}
    - add: {x: a}
  gives: [1, 2, 103, 104]

a set inside a branch reaches the outer name:
  steps:
    - let: {a: 1}
    - if: n > 2
      then: [{set: {a: n}}]
      else: [{add: {a: 10}}]
    - set: {x: a}
  gives: [11, 11, 3, 4]

a let can hold a fraction:
  steps:
    - let: {half: n / 2}
    - if: n > 2
      then: [{set: {half: half / 2}}]
    - set: {x: round_down(half * 8)}
  gives: [4, 8, 6, 8]

a step that is not taken cannot fail:
  steps:
    - if: n != 2
      then: [{set: {x: round_down(12 / (n - 2))}}]
  gives: [-12, 0, 12, 6]

nor can the other side of an if, an and, or an or:
  steps:
    - set:
        x: >
          (if n == 2 then 0 else round_down(12 / (n - 2)))
          + (if n != 3 and 6 / (n - 3) > 0 then 100 else 0)
          + (if n == 4 or 1 / (n - 4) < -0.4 then 1000 else 0)
  gives: [-12, 1000, 1012, 1106]

stop leaves the action from inside a loop:
  steps:
    - repeat:
        - add: {x: 1}
        - if: x == n
          then: [stop]
      times: 3
    - add: {x: 10}
  gives: [1, 2, 3, 13]

stop leaves only the procedure that it is in:
  procedures:
    halting:
      values: {a: 0}
      results: {r: 1}
      steps:
        - if: a > 2
          then: [stop]
        - set: {r: 2}
  steps:
    - {do: halting, with: {a: n}, as: it}
    - set: {x: it_r * 10 + n}
  gives: [21, 22, 13, 14]

until is tested before each pass:
  steps:
    - set: {x: n}
    - repeat: [{add: {x: 5}}]
      until: x >= 3
  gives: [6, 7, 3, 4]

times can differ:
  steps:
    - repeat: [{add: {x: 2}}]
      times: n - 1
  gives: [0, 2, 4, 6]

each call has its own values:
  procedures:
    factorial:
      values: {of: 0}
      results: {r: 1}
      steps:
        - if: of > 1
          then:
            - {do: factorial, with: {of: of - 1}, as: lower}
            - set: {r: of * lower_r}
  steps:
    - {do: factorial, with: {of: n}, as: it}
    - set: {x: it_r}
  gives: [1, 2, 6, 24]

a call can swap the characters:
  procedures:
    hurt:
      steps: [{add: {target.hp: -actor.might}}]
  steps:
    - do: hurt
      actor: if n > 2 then target else actor
      target: if n > 2 then actor else target
    - set: {x: actor.hp * 100 + target.hp}
  gives: [1007, 1007, 510, 510]

a call can skip a named step:
  procedures:
    both:
      results: {r: 0}
      steps:
        - {step: one, steps: [{add: {r: 1}}]}
        - {step: two, steps: [{add: {r: 10}}]}
  steps:
    - {do: both, skip: one, as: short}
    - {do: both, as: long}
    - set: {x: short_r * n + long_r}
  gives: [21, 31, 41, 51]

a shared roll is made once:
  procedures:
    again:
      results: {r: 0}
      steps:
        - {roll: spread, sides: 4}
        - set: {r: rolled(spread)}
  steps:
    - {do: again, same_roll: spread, as: it}
    - set: {x: it_r}
  gives: [1, 2, 3, 4]

a loop goes in listed order, and tests where once:
  steps:
    - for_each: one
      in: everyone
      where: one.might >= n + 1 and one.hp == 10
      steps:
        - set: {x: x * 10 + one.might, target.hp: 1}
  gives: [355, 355, 55, 55]

a loop can go highest first, with ties in listed order:
  steps:
    - set: {actor.hp: n * 2}
    - for_each: one
      in: everyone
      highest_first: if one == actor then one.hp else one.might
      steps:
        - set: {x: x * 10 + one.might + (if one == target then 1 else 0)}
  gives: [5631, 5631, 3561, 3561]

a loop can go lowest first:
  steps:
    - for_each: one
      in: actor.enemies
      lowest_first: abs(one.might - n)
      steps: [{set: {x: x * 10 + one.might}}]
  gives: [15, 15, 51, 51]

sums and counts go over a group:
  steps:
    - set:
        x: >
          100 * sum(one.might for one in everyone where one.might > n)
          + 10 * count(one in actor.allies) + count(one in target.side where one.might < n)
  gives: [1310, 1311, 1011, 1011]

an empty group has a highest of 0 and a first of nobody:
  steps:
    - let: {found: first(foe in actor.enemies where foe.might > n + 1)}
    - set:
        x: >
          highest(foe.might for foe in actor.enemies where foe.might > n + 1)
          + (if found == nobody then 100 else found.hp)
  gives: [15, 15, 15, 100]

a pick takes the first listed on a tie:
  steps:
    - let:
        nearest: with_lowest(abs(one.might - n) for one in everyone)
        strongest: with_highest(one.might for one in everyone)
    - set: {x: nearest.might + (if strongest.side == side(1) then 10 else 0)}
  gives: [11, 13, 13, 13]

any and all:
  steps:
    - set:
        x: >
          (if any(foe.might < n for foe in actor.enemies) then 10 else 0)
          + (if all(one.might >= n for one in actor.side) then 1 else 0)
  gives: [1, 11, 11, 10]

a group can lie inside another:
  formulas:
    side_hp: sum(ally.hp for ally in side)
  steps:
    - set: {target.hp: n}
    - set: {x: sum(one.side_hp for one in everyone where one.side_hp > 12)}
  gives: [40, 40, 66, 68]

state can remember a character:
  state:
    grudge: {type: character}
  steps:
    - set: {actor.grudge: first(foe in actor.enemies where foe.might < n + 2)}
    - add: {actor.grudge.hp: -n}
    - set: {x: sum(foe.hp * foe.might for foe in actor.enemies)}
  gives: [59, 58, 57, 40]

a word names a field to read and to change:
  words: {pool: [hp, mana]}
  state: {mana: 20}
  steps:
    - let: {which: if n > 2 then hp else mana}
    - add: {actor.(which): n}
    - set: {x: actor.(which) * 100 + actor.hp + actor.mana}
  gives: [2131, 2232, 1333, 1434]

a table takes the last row at or below the number:
  tables:
    band: {rows: {-5: 7, 2: 8, 4: 9, 1000000: 10}}
  steps: [{set: {x: band(n)}}]
  gives: [7, 8, 8, 9]

a table can go from words to decimals:
  words: {hide: [soft, hard]}
  tables:
    share: {rows: {soft: 1, hard: 0.7}}
  steps:
    - set: {x: round_down(90 * share(if n > 2 then hard else soft))}
  gives: [90, 90, 63, 63]

a default can be a formula of the sheet:
  sheet:
    reach: {default: might * 2}
  state:
    breath: {default: reach + 1}
  steps: [{set: {x: target.breath + n}}]
  gives: [12, 13, 14, 15]

an unanswered choice takes its default:
  steps:
    - {choose: amount, default: n * 2, min: 0, max: 8}
    - set: {x: amount}
  gives: [2, 4, 6, 8]

deferred changes add up, and wait to settle:
  state:
    harm: {deferred: add}
  steps:
    - add: {target.harm: n}
    - set: {target.harm: target.harm + 1}
    - set: {x: target.harm * 1000 + pending(target.harm) * 10}
    - settle
    - add: {x: target.harm}
  gives: [22, 33, 44, 55]

a deferred maximum is of the changes, not of the old value:
  state:
    guard: {default: 9, deferred: max}
  steps:
    - if: n > 1
      then:
        - set: {target.guard: n}
        - set: {target.guard: 3}
    - settle
    - set: {x: target.guard}
  gives: [9, 3, 3, 4]

a deferred yes beats a deferred no, in either order:
  state:
    down: {default: yes, deferred: any}
  steps:
    - set: {target.down: n == 1}
    - set: {target.down: n == 2}
    - settle
    - set: {x: if target.down then 1 else 0}
  gives: [1, 1, 0, 0]

a change at once does not hurry the ones that are waiting:
  state:
    harm: {deferred: add}
  procedures:
    strike:
      steps: [{add: {target.harm: 10}}]
  steps:
    - add: {target.harm: n}
    - {do: strike, at_once: harm}
    - set: {x: target.harm * 100}
    - settle
    - add: {x: target.harm}
  gives: [1011, 1012, 1013, 1014]

the last deferred change wins:
  state:
    mark: {type: character, deferred: last}
  steps:
    - set: {actor.mark: target}
    - if: n > 2
      then: [{set: {actor.mark: actor}}]
    - set: {x: if actor.mark == nobody then 10 else 0}
    - settle
    - add: {x: actor.mark.might}
  gives: [15, 15, 13, 13]

a list of words names the fields that change at once:
  words: {kind: [cuts, burns]}
  state:
    cuts: {deferred: add}
    burns: {deferred: add}
    shame: {deferred: add}
  procedures:
    strike:
      steps: [{add: {target.cuts: 1, target.burns: 10, target.shame: 100}}]
  steps:
    - {do: strike, at_once: kind}
    - set: {x: n * (target.cuts + target.burns + target.shame)}
  gives: [11, 22, 33, 44]

nth picks by number, and list_position counts from 1:
  steps:
    - let: {picked: nth(n for one in everyone where one != target)}
    - set: {x: if picked == nobody then 0 else picked.list_position}
  gives: [1, 2, 4, 0]

the target can change:
  steps:
    - if: n > 2
      then: [{set: {target: first(ally in target.allies)}}]
    - set: {x: target.might}
  gives: [5, 5, 1, 1]

redo runs earlier steps again:
  steps:
    - step: double
      steps:
        - let: {before: x}
        - set: {x: before * 2 + n}
    - if: n > 2
      then: [{redo: [double, double]}]
  gives: [1, 2, 21, 28]

a refusal that is not reached does nothing:
  steps:
    - if: n > 4
      then: [{refuse: "{n} is too many."}]
    - set: {x: n}
  gives: [1, 2, 3, 4]
