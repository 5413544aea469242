format: 1
house_rule: bodyguard
for: scion
summary: A new action lends your Parry DV to an ally until you next act.

state:
  guarding: {type: character}

actions:
  protect:
    targets: ally
    steps:
      - set: {actor.guarding: target}
      - add: {actor.next_tick: guard_speed}

changes:
  - after: refresh
    steps:
      - set: {actor.guarding: nobody}
  - after: dodge_or_parry
    steps:
      - set:
          base_dv: >
            max(base_dv, highest(ally.parry_dv for ally in target.allies
            where ally.guarding == target and not ally.out))

examples:
  - name: The guard's parry of 4 stands in for a DV of 2
    sides:
      foes: [{name: Thug}]
      heroes: [{name: Ward}, {name: Guard, weapon: xiphos, melee: 4, guarding: Ward}]
    expect: {dv: 4}

  - name: Protecting remembers the ally
    sides:
      heroes: [{name: Guard}, {name: Ward}]
      foes: [{name: Thug}]
    action: protect
    expect_state:
      Guard: {guarding: Ward, next_tick: 3}
