# Hooks on rolls, conditions on changes, leaving and changing side. The cases are as in steps.yaml.
# A one-sided die scores 1, so such a roll scores its number of dice.

a hook reaches every roll of a die, and those that other rules add:
  dice: {pip: {sides: 1}}
  house_rules:
    - {house_rule: more, changes: [{before_roll: pip, steps: [{add: {dice: roller.might}}]}]}
    - house_rule: another
      changes:
        - after: test
          steps: [{roll: b, die: pip, by: target}, {add: {x: 100 * rolled(b)}}]
  steps: [{roll: a, die: pip, dice: n}, {set: {x: rolled(a)}}]
  gives: [604, 605, 606, 607]

a hook changes a die's input and the score:
  dice: {pip: {sides: 1, inputs: {worth: 1}, score: worth}}
  house_rules:
    - house_rule: richer
      changes:
        - {before_roll: a, when: dice > 2, steps: [{set: {worth: 10}}]}
        - {after_roll: [a, pip], steps: [{add: {score: "showing(this_roll, 1)"}}]}
  steps: [{roll: a, die: pip, dice: n}, {set: {x: rolled(a)}}]
  gives: [2, 4, 33, 44]

a number takes a roll's place, and no faces show:
  house_rules:
    - {house_rule: average, changes: [{replace_roll: a, when: dice > 2, with: dice * 10}]}
  steps:
    - {roll: a, sides: 1, dice: 1}
    - {roll: a, sides: 1, dice: n}
    - set: {x: "rolled(a) + 100 * showing(a, 1)"}
  gives: [101, 202, 30, 40]

a repeated roll gets the earlier hooks again, but pays only once:
  house_rules:
    - house_rule: bonus
      changes:
        - {before_roll: a, steps: [{add: {x: 100}}]}
        - {after_roll: a, steps: [{add: {score: 10}}]}
    - house_rule: again
      changes:
        - {after_roll: a, when: score < 13, steps: [{set: {dice: 7}}, {redo: this_roll}]}
  steps: [{roll: a, sides: 1, dice: n}, {add: {x: rolled(a)}}]
  gives: [117, 117, 113, 114]

a hook does not reach its own rolls:
  dice: {pip: {sides: 1}}
  house_rules:
    - house_rule: extra
      changes:
        - after_roll: pip
          steps: [{roll: extra, die: pip, dice: 10}, {add: {score: rolled(extra)}}]
  steps: [{roll: a, die: pip, dice: n}, {set: {x: rolled(a)}}]
  gives: [11, 12, 13, 14]

a shared roll is hooked once:
  procedures:
    blow:
      values: {size: 0}
      results: {got: 0}
      steps: [{roll: a, sides: 1, dice: size}, {set: {got: rolled(a)}}]
  house_rules:
    - {house_rule: bonus, changes: [{after_roll: a, steps: [{add: {score: 1}}]}]}
  steps:
    - {do: blow, with: {size: n}, same_roll: a, as: one}
    - {do: blow, with: {size: 9}, same_roll: a, as: two}
    - set: {x: one_got * 10 + two_got}
  gives: [22, 33, 44, 55]

a change with a condition leaves the step alone otherwise:
  house_rules:
    - {house_rule: a, changes: [{replace: base, when: face >= 3, with: [{set: {x: 3}}]}]}
    - {house_rule: b, changes: [{remove: base, when: face == 4}]}
    - {house_rule: c, changes: [{after: base, when: face != 2, steps: [{add: {x: 10}}]}]}
  steps: [{step: base, steps: [{set: {x: 1}}]}]
  gives: [11, 1, 13, 10]

someone who leaves is out and unhurt:
  steps:
    - {if: n > 2, then: [{leave: target}]}
    - set: {x: 100 * count(foe in actor.enemies where not foe.out) + target.hp}
  gives: [210, 210, 110, 110]

groups follow a change of side:
  steps:
    - {if: n > 2, then: [{set: {target.side: actor.side}}]}
    - set: {x: 10 * sum(one.might for one in actor.allies) + count(foe in target.enemies)}
  gives: [52, 52, 101, 101]

an extra score is added to each throw:
  house_rules:
    - house_rule: lucky
      changes:
        - {before_roll: a, steps: [{add: {extra_score: 10}}]}
        - {after_roll: a, when: score < 13, steps: [{set: {dice: 7}}, {redo: this_roll}]}
  steps: [{roll: a, sides: 1, dice: n}, {set: {x: rolled(a)}}]
  gives: [17, 17, 13, 14]

a mixed pool is rolled again whole:
  dice: {pip: {sides: 1}, gem: {sides: 1, inputs: {worth: 1}, score: worth}}
  house_rules:
    - house_rule: again
      changes:
        - {after_roll: a, when: score < 23, steps: [{set: {dice: 7}}, {redo: this_roll}]}
  steps:
    - {roll: a, pool: [{die: pip, dice: n}, {die: gem, dice: 2, with: {worth: 10}}]}
    - set: {x: rolled(a)}
  gives: [27, 27, 23, 24]

a hook on the second die of a mixed pool rolls the pool again:
  dice: {pip: {sides: 1}, gem: {sides: 1, score: 10}}
  house_rules:
    - house_rule: again
      changes:
        - {after_roll: gem, when: score < 23, steps: [{set: {dice: 5}}, {redo: this_roll}]}
  steps:
    - {roll: a, pool: [{die: pip, dice: n}, {die: gem, dice: 2}]}
    - set: {x: rolled(a)}
  gives: [51, 52, 23, 24]
