format: 1
house_rule: ammunition
for: larp
summary: A gun holds so many shots, and an empty one adds nothing.

catalogues:
  weapon:
    fields: {capacity: 6}
    entries:
      shotgun: {capacity: 2}

state:
  shots: {type: number, default: weapon.capacity}

changes:
  - before: ranged_attack
    steps:
      - if: actor.shots == 0
        then:
          - say: "{actor} adds 0: the gun is empty."
          - stop
      - add: {actor.shots: -1}

examples:
  - name: Two shells deal 12, and then the fight stalls
    fight: yes
    actor: {hp: 6, weapon: shotgun, proficient: yes, range: close}
    target: {hp: 20, range: close}
    expect: {ending: stalemate, length: 3}
    expect_state:
      target: {damage_taken: 12}
