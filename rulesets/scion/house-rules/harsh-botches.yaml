format: 1
house_rule: harsh-botches
for: scion
summary: More 1s than successes is a botch. The attack misses, or Join Battle starts on tick 7.

settings:
  botched_wait: {default: 7, min: 0, about: Ticks to wait after a botched Join Battle.}

state:
  botched_join: {default: no, hidden: yes, resets: fight}

changes:
  - after: hit_or_miss
    in_words: A roll with more 1s than successes is a botch, and misses.
    when: showing(attack, 1) > rolled(attack)
    steps:
      - set:
          hit: no
          extra_successes: min(0, extra_successes)
      - say: "{actor} botches: the 1s outnumber the successes, {showing(attack, 1)} to {rolled(attack)}."
        for_players: "{actor} botches."
  - after: roll_join_battle
    in_words: A roll with more 1s than successes is a botch.
    steps:
      - set:
          actor.botched_join: showing(join_battle, 1) > rolled(join_battle)
  - after: first_wait
    in_words: After a botch, the wait is {botched_wait} ticks.
    when: actor.botched_join
    steps:
      - set: {wait: botched_wait}
      - say: "{actor} botches Join Battle."

examples:
  - name: Two 1s against one success miss, despite 4 Epic successes
    actor: {epic_dexterity: 3}
    faces: {attack: [1, 1, 8]}
    expect: {hit: no, damage: 0}

  - name: A 10 is two successes, so two 1s do not outnumber it
    actor: {epic_dexterity: 3}
    faces: {attack: [1, 1, 10]}
    expect: {hit: yes, extra_successes: 4}

  - name: A botched Join Battle starts on tick 7
    fight: yes
    faces:
      join_battle: [[7, 2], [1, 5]]
      attack: [10, 10, 10]
    rolls: {damage: 9}
    expect: {winner: actors, length: 0}
    expect_state:
      target: {next_tick: 7}
