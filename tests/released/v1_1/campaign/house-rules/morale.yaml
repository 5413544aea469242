format: 1
house_rule: morale
for: d20
summary: Once more than half of a group is down, the rest run as their turns come.

formulas:
  is_shaken: >
    2 * count(mate in self.side where mate.group == group and mate.out)
    > count(mate in self.side where mate.group == group)

changes:
  - before: take_turn
    when: actor.is_shaken
    steps:
      - leave: actor
      - say: "{actor} runs away."

examples:
  - name: The second goblin falls, and the third runs
    fight: yes
    sides:
      heroes: [{name: Ava}]
      foes: [{name: Goblin, count: 3, hp: 1}]
    rolls: {initiative: [20, 1, 1, 1], attack: [15, 2, 2, 15]}
    expect: {winner: heroes, length: 2}
    expect_state:
      Goblin 3: {damage_taken: 0, has_left: yes}
