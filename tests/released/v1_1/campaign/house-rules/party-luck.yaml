format: 1
house_rule: party-luck
for: d20
summary: A side may spend 1 of its luck to reroll a missed attack.

state:
  luck: {min: 0, about: "The side's luck, on whoever is listed first."}

formulas:
  leader: first(ally in self.side)

changes:
  - after: hit_or_miss
    when: not hit and actor.leader.luck > 0
    steps:
      - {choose: spend_luck, ask: "Spend 1 luck to reroll?", default: yes}
      - if: spend_luck
        then:
          - add: {actor.leader.luck: -1}
          - redo: [attack_roll, hit_or_miss]

examples:
  - name: The second roll stands, and the leader pays
    sides:
      party: [{name: Cleric, luck: 2}, {name: Thief}]
      foes: [{name: Orc}]
    actor: Thief
    rolls: {attack: [3, 12]}
    expect: {attack_total: 12, hit: yes}
    expect_state:
      Cleric: {luck: 1}
