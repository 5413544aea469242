format: 1
house_rule: bodyguards
for: scion
summary: One of a character's bodyguards, at random, steps in front of each blow.

sheet:
  ward: {type: character, about: Whom this character guards.}

changes:
  - before: declare_defense
    steps:
      - let:
          guards: count(ally in target.allies where ally.ward == target and not ally.out)
      - if: guards > 0
        then:
          - {roll: lot, by: target, sides: guards}
          - set:
              target: >
                nth(rolled(lot) for ally in target.allies
                where ally.ward == target and not ally.out)
          - say: "{target} steps in."

examples:
  - name: The second guard takes the blow (4 successes less 2 soak)
    sides:
      assassins: [{name: Killer}]
      court: [{name: King}, {name: Guard, count: 2, ward: King}]
    rolls: {lot: 2, attack: 5, damage: 4}
    expect_state:
      King: {bashing: 0}
      Guard 2: {bashing: 2}
