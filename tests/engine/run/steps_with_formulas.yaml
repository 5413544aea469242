# Formulas with arguments, ranges of numbers and tables with columns. The cases are as in steps.yaml.

a formula takes numbers:
  formulas:
    raises(total, needed): max(0, round_down((total - needed) / 4))
  steps: [{set: {x: "raises(n * 5, 4)"}}]
  gives: [0, 1, 2, 4]

a formula is checked again for a fraction:
  formulas:
    twice(a): a * 2
  steps: [{set: {x: twice(n) * 10 + round_down(twice(n / 4))}}]
  gives: [20, 41, 61, 82]

a call inside its own brackets does not disturb the outer one:
  formulas:
    less(a, b): a - b
  steps: [{set: {x: "less(less(10, n), less(n, 1))"}}]
  gives: [9, 7, 5, 3]

a formula about a character takes another:
  formulas:
    edge_over(foe): might - foe.might
  steps:
    - let: {other: nth(n for one in everyone)}
    - set: {x: actor.edge_over(other) * 10 + other.edge_over(actor)}
  gives: [0, -18, -18, 18]

a formula with arguments works inside a group, and holds one:
  formulas:
    stronger_than(level): count(one in everyone where one.might > level)
  steps: [{set: {x: sum(stronger_than(foe.might + n - 2) for foe in actor.enemies)}}]
  gives: [6, 3, 3, 2]

an override builds on a formula under other names for its values:
  formulas:
    worth(a): a + 1
  house_rules:
    - {house_rule: double, formulas: {worth(base): worth(base) * 2}}
    - {house_rule: other, formulas: {worth(b): b + 10}}
  steps: [{set: {x: worth(n)}}]
  gives: [22, 24, 26, 28]

a formula takes a table's place and builds on it:
  tables:
    band: {rows: {0: 0, 3: 10}}
  house_rules:
    - {house_rule: finer, formulas: {band(level): band(level + 1) + level}}
  steps: [{set: {x: band(n)}}]
  gives: [1, 12, 13, 14]

a sum and a count over numbers:
  steps: [{set: {x: 10 * sum(i * i for i in 1 to n) + count(i in n to 3)}}]
  gives: [13, 52, 141, 300]

a pick over numbers gives the number, or 0:
  steps:
    - set: {x: 10 * first(i in -2 to 3 where i > n) + with_lowest(abs(i - n - 4) for i in 6 to 7)}
  gives: [26, 36, 7, 7]

a number outside the range is never worked out:
  steps: [{set: {x: sum(round_down(12 / (n + 1 - i)) for i in 1 to n)}}]
  gives: [12, 18, 22, 25]

ranges lie inside ranges and groups:
  steps:
    - set:
        x: sum(count(j in i to n) for i in 1 to n) + 100 * highest(count(i in n to foe.might) for foe in actor.enemies)
  gives: [501, 403, 306, 210]

a table has columns:
  tables:
    wound:
      rows:
        0: {penalty: 0, dazed: no}
        2: {penalty: 1, dazed: no}
        4: {penalty: 3, dazed: yes}
  steps: [{set: {x: wound(n).penalty + (if wound(n).dazed then 10 else 0)}}]
  gives: [0, 1, 1, 13]

a list of words is asked about by name and by a value:
  sheet:
    gifts: {list_of: [quick, tough, keen], default: [quick, keen]}
  tables:
    gift: {rows: {1: quick, 2: tough, 3: keen}}
  steps:
    - set: {x: "(if has(actor.gifts, gift(n)) then 1 else 0) + (if has(target.gifts, keen) then 10 else 0)"}
  gives: [11, 10, 11, 11]

a group inside a group can ask about the dice:
  steps:
    - {roll: a, sides: 1, dice: 3}
    - set:
        x: sum(showing(a, one.might) * count(foe in one.enemies where foe.might >= n) for one in everyone)
  gives: [6, 6, 6, 3]

a default can hold a group inside a group:
  sheet:
    weaker:
      default: count(one in everyone where one.might < might and any(foe.might > 1 for foe in one.enemies))
  steps: [{set: {x: 10 * actor.weaker + n * target.weaker}}]
  gives: [12, 14, 16, 18]
