format: 1
house_rule: charming-blows
for: scion
summary: With Overwhelming Presence, 5 extra successes win a mortal over.

sheet:
  knacks: {list_of: [overwhelming_presence]}

changes:
  - after: attack_roll
    when: has(actor.knacks, overwhelming_presence) and extra_successes >= 5 and target.legend == 0
    steps:
      - set: {target.side: actor.side, hit: no}
      - say: "{target} goes over to {actor.side}."

examples:
  - name: Seven successes against DV 2
    actor: {brawl: 3, knacks: [Overwhelming Presence]}
    rolls: {attack: 7}
    expect_state:
      target: {side: actors, wounds: 0}
