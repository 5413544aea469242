format: 1
house_rule: epic-beats-auto-miss
for: scion
summary: An attack goes unrolled only when no roll could hit, counting Epic Dexterity.

changes:
  - replace: automatic_miss
    in_words: >-
      It misses with no roll only if even a 10 on every die, with Epic Dexterity, could not hit.
    with:
      - let:
          best_possible: pool * successes(10) + epic(actor.epic_dexterity)
      - set:
          auto_miss: best_possible - dv - difficulty < successes_to_hit

examples:
  - name: Three dice and 4 Epic successes can beat DV 6
    actor: {epic_dexterity: 3}
    target: {cover: 4}
    rolls: {attack: 3}
    expect: {auto_miss: no, hit: yes, extra_successes: 1}

  - name: They cannot beat DV 10 (6 + 4)
    actor: {epic_dexterity: 3}
    target: {cover: 8}
    expect: {auto_miss: yes}

  - name: Nor DV 9 with a pulled blow
    actor: {epic_dexterity: 3}
    target: {cover: 7}
    options: {pulled: yes}
    expect: {auto_miss: yes}
