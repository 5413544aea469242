format: 1
house_rule: second-wind
for: scion
summary: On tick 6, everyone who is out shakes off their bashing damage.

changes:
  - before: close_tick
    steps:
      - for_each: fighter
        in: everyone
        where: tick == 6 and fighter.out
        steps:
          - set: {fighter.bashing: 0}

examples:
  - name: A fighter who is back acts on the current tick, and the clock does not run backwards
    fight: yes
    settings: {last_tick: 6}
    sides:
      heroes: [{name: Ava}, {name: Fallen, bashing: 7}]
      foes: [{name: Late}]
    rolls: {join_battle: [0, 2], attack: [0, 0, 0, 0, 0]}
    expect: {ending: stalemate, length: 6}
    expect_state:
      Fallen: {next_tick: 10}
