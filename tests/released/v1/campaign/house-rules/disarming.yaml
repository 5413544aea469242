format: 1
house_rule: disarming
for: scion
summary: A hooked weapon disarms on 3 or more extra successes.

catalogues:
  weapon:
    fields: {hooked: no}
    entries:
      flail: {hooked: yes}

state:
  weapon: {deferred: last}

changes:
  - after: attack_roll
    steps:
      - if: actor.weapon.hooked and extra_successes >= 3
        then:
          - set: {target.weapon: unarmed_light}
          - say: "{target} is disarmed."

examples:
  - name: Five successes against DV 2
    actor: {melee: 3, weapon: flail}
    target: {weapon: xiphos}
    rolls: {attack: 5}
    expect_state:
      target: {weapon: unarmed_light}
