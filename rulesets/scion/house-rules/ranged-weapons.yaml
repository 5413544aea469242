format: 1
house_rule: ranged-weapons
for: scion
written_for: 1.1.0
summary: Guns, bows and thrown weapons, and a second weapon to change to.

settings:
  most_ranges: {default: 3, min: 1, about: A weapon carries this many times its range.}
  change_speed: {default: 3, min: 1, about: Ticks to change weapons.}
  change_dv_drop: {default: 1, about: DV lost for changing weapons.}

words:
  ability: [marksmanship, thrown]

catalogues:
  weapon:
    fields:
      reach: {default: 1, min: 0, about: Yards.}
      range: {min: 0, about: Yards for each point of difficulty. 0 is for a melee weapon.}
      firearm: {default: no, about: Strength adds nothing to its damage.}
    entries:
      knife: {accuracy: 1, damage: 2, damage_type: lethal, speed: 4}
      spear: {accuracy: 1, damage: 3, damage_type: lethal, defense: 1, reach: 2}
      javelin: {damage: 2, damage_type: lethal, speed: 6, ability: thrown, range: 10}
      bow: {accuracy: 1, damage: 2, damage_type: lethal, speed: 6, ability: marksmanship, range: 30}
      pistol: {accuracy: 1, damage: 4, damage_type: lethal, speed: 4, ability: marksmanship, range: 20, firearm: yes}
      rifle: {accuracy: 1, damage: 7, damage_type: lethal, speed: 6, ability: marksmanship, range: 100, firearm: yes}

sheet:
  marksmanship: {min: 0}
  thrown: {min: 0}

state:
  weapon: {}
  second_weapon: {type: weapon, default: unarmed_light, about: The one that is not in hand.}

other_names:
  marksmanship: [marks, marksman]
  thrown: [throw, throwing]
  second_weapon: [weapon 2, secondary weapon, backup weapon, sidearm]

formulas:
  base_damage: base_damage - (if weapon.firearm then strength else 0)
  epic_damage_against(foe):
    in_words: The automatic successes of Epic Strength, but none with a firearm.
    formula: if weapon.firearm then 0 else epic_damage_against(foe)
  can_parry_against(attacker):
    in_words: A ranged weapon cannot parry. Bare hands parry only a bashing weapon with no range.
    formula: >
      can_parry_against(attacker) and weapon.range == 0
      and (weapon.ability != brawl or attacker.weapon.range == 0)
  reach_of(arm):
    in_words: "A ranged weapon carries {most_ranges} times its range. Any other has its own reach."
    formula: if arm.range > 0 then most_ranges * arm.range else reach_of(arm)

actions:
  change_weapon:
    about: Put one weapon away and take up the other.
    in_words: >-
      Put one weapon away and take up the other. It takes {change_speed} ticks and costs
      {change_dv_drop} DV.
    targets: nobody
    results:
      speed: {default: change_speed}
    steps:
      - let: {put_away: actor.weapon, taken_up: actor.second_weapon}
      - set:
          actor.weapon: taken_up
          actor.second_weapon: put_away
          actor.dv_penalty: change_dv_drop
      - add: {actor.next_tick: speed}
      - say: "{actor} changes from {put_away} to {taken_up}."

changes:
  - after: declare_attack
    in_words: Each full range to the target adds 1 to the difficulty.
    when: actor.weapon.range > 0
    steps:
      - add:
          difficulty: min(most_ranges, round_down(actor.yards_to(target) / actor.weapon.range))

examples:
  - name: A pistol rolls Dexterity and Marksmanship (2 + 3 + 1), and adds no Strength (4 + 2 extra)
    actor: {strength: 5, epic_strength: 3, marksmanship: 3, weapon: pistol}
    rolls: {attack: 3, damage: 3, knockdown: 2}
    expect: {pool: 6, dv: 1, raw_damage: 6, damage: 2}

  - name: A bow adds Strength and its Epic successes (5 + 2 + 2 extra, + 4)
    actor: {strength: 5, epic_strength: 3, marksmanship: 3, weapon: bow}
    rolls: {attack: 3, damage: 3, knockdown: 2}
    expect: {raw_damage: 13, damage: 6}

  - name: Bare hands cannot parry even a thrown club
    actor: {thrown: 4, weapon: {ability: thrown, range: 5}}
    target: {brawl: 5}
    expect: {pool: 6, dv: 1}

  - name: A blade can (2 + 4 + 1, halved up)
    actor: {thrown: 4, weapon: javelin}
    target: {melee: 4, weapon: xiphos}
    expect: {dv: 4}

  - name: Nobody parries with a gun
    target: {marksmanship: 5, weapon: rifle}
    expect: {dv: 1}

  - name: Changing weapons takes 3 ticks
    actor: {weapon: pistol, second_weapon: knife}
    action: change_weapon
    expect_state:
      actor: {weapon: knife, second_weapon: pistol, next_tick: 3, dv_penalty: 1}

  - name: At 59 yards a pistol is two full ranges off (5 - 1 DV - 2)
    house_rules: distance
    settings: {starting_gap: 59}
    actor: {marksmanship: 3, weapon: pistol}
    rolls: {attack: 5}
    expect: {extra_successes: 2}
    expect_state:
      actor: {position: 0}

  - name: Past three ranges and a tick's pace, it cannot shoot
    house_rules: distance
    settings: {starting_gap: 63}
    actor: {marksmanship: 3, weapon: pistol}
    expect: {hit: no}
    expect_state:
      actor: {position: 3, next_tick: 3}
