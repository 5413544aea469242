format: 1
house_rule: resistance
for: d20
summary: Damage has an element, and a target that resists it takes half.

words:
  element: [steel, fire, frost, nothing]

sheet:
  deals: {type: element, default: steel}
  resists: {type: element, default: nothing}

changes:
  - after: damage_roll
    steps:
      - if: target.resists == actor.deals
        then:
          - set: {damage: round_down(damage / 2)}

examples:
  - name: Five fire is 2 to a salamander
    actor: {deals: fire}
    target: {resists: fire}
    rolls: {attack: 15, damage: 5}
    expect: {damage: 2}
