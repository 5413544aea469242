format: 1
ruleset: d20
summary: A small game of rounds, armor class and hit points.
first_fight: d20/duel

settings:
  critical_from: {default: 20, about: A natural roll this high always hits and is critical.}
  fumble_up_to: {default: 1, about: A natural roll this low always misses.}
  critical_multiplier: {default: 2, min: 0, about: A critical hit multiplies the damage dice.}
  last_round: {default: 200, min: 1, about: A fight still open after this round is a stalemate.}

catalogues:
  listed_attack:
    about: One of several attacks that a character makes in each turn.
    empty_list: no_attacks
    fields:
      attack_bonus: 0
      damage_dice: {default: 1, min: 0}
      damage_sides: {default: 6, min: 1}
      damage_bonus: 0
      second_dice: {min: 0}
      second_sides: {default: 6, min: 1, hidden: yes}
      third_dice: {min: 0}
      third_sides: {default: 6, min: 1, hidden: yes}

dice:
  d20:
    sides: 20
  weapon_die:
    about: Its size comes from the sheet.
    score: face

sheet:
  hp: {title: HP, default: 10, min: 1, about: Hit points when unhurt.}
  armor_class: {default: 10, about: An attack must reach this to hit.}
  initiative_bonus: 0
  attack_bonus: 0
  damage_dice: {default: 1, min: 0, about: The 1 in 1d8 + 3.}
  damage_sides: {default: 6, min: 1, about: The 8 in 1d8 + 3.}
  damage_bonus: {about: The 3 in 1d8 + 3.}
  second_dice: {min: 0, hidden: yes, about: The 2 in 1d8 + 2d6.}
  second_sides: {default: 6, min: 1, hidden: yes}
  third_dice: {min: 0, hidden: yes}
  third_sides: {default: 6, min: 1, hidden: yes}
  attacks: {type: listed_attack, hidden: yes, about: All of these are made in each turn.}

dice_fields:
  damage:
    dice: damage_dice
    sides: damage_sides
    bonus: damage_bonus
    more:
      - {dice: second_dice, sides: second_sides}
      - {dice: third_dice, sides: third_sides}

in_files:
  not_played:
    [attacks, actions, multiattack, bonus actions, reactions, legendary actions, lair actions,
     mythic actions, traits, abilities, special, special abilities, special attacks,
     special qualities, features, feats, powers, spells, spellcasting, action, trait, reaction,
     legendary, full attack, ranged, ranged attack, attack 2, attack 3, damage 2, damage 3,
     number of attacks, no of attacks, attacks per round, resistances, immunities, vulnerabilities,
     damage resistances, damage immunities, damage vulnerabilities, regeneration]
  notes:
    - headings: [dex, dexterity]
      say: >-
        Dexterity is not added to initiative. If it should count, put the whole bonus under
        'initiative_bonus'.

other_names:
  name: [monster, monster name, creature, creature name, combatant, npc, npc name, pc]
  hp:
    [hit points, hit point, hit pts, health, max hp, hp max, maximum hp, max hit points,
     hit point maximum, hit points max, average hp, avg hp, hp avg, hp average, total hp, hps]
  armor_class: [ac, armour class, ascending ac, aac]
  initiative_bonus: [initiative, init, init bonus, init mod, initiative modifier, initiative mod]
  attack_bonus:
    [to hit, to hit bonus, hit bonus, attack, atk, attack mod, attack modifier, atk bonus, atk mod,
     att bonus, attack 1, attack 1 bonus, attack 1 to hit, melee, melee attack, attack roll]
  damage:
    [dmg, dam, damage roll, weapon damage, attack damage, atk dmg, attack 1 damage, atk 1 dmg,
     damage 1, melee damage]
  damage_dice: [dmg dice, damage count, damage dice count]
  damage_sides: [damage die, dmg die]
  damage_bonus: [damage mod, damage modifier, dmg bonus, dmg mod]

state:
  damage_taken: {min: 0}
  initiative: {hidden: yes, resets: fight, about: The highest acts first.}
  current_attack:
    about: While this is one of their attacks, its numbers stand in for those on the sheet.
    type: listed_attack
    default: attacks
    stands_in: yes
    hidden: yes
    resets: fight

fight_state:
  round: 0

formulas:
  hp_left:
    title: HP left
    formula: max(0, hp - damage_taken)
  out: damage_taken >= hp
  takes_turns: {formula: not out, hidden: yes, about: A rule can give turns to the fallen.}
  loses_turn: {formula: no, hidden: yes}
  usual_action:
    about: What a character does when nobody chooses.
    hidden: yes
    formula: if attacks != no_attacks and main_action == attack then multiattack else main_action
  would_attack(foe): {formula: not foe.out, hidden: yes}
  usual_target:
    about: And to whom.
    hidden: yes
    formula: first(enemy in self.enemies where would_attack(enemy))

  # An attack reads these, so that a house rule can make a number depend on the opponent.
  attack_bonus_against(foe): attack_bonus
  damage_bonus_against(foe): damage_bonus
  armor_class_against(attacker): armor_class

actions:
  attack:
    about: A d20 and a bonus against armor class, then the weapon's dice.
    options:
      advantage: {default: no, about: Roll two d20 and keep the higher.}
      disadvantage: {default: no, about: Roll two d20 and keep the lower.}
    values:
      spare_damage: {about: Damage beyond what dropped the target.}
      hp_lost: {hidden: yes, about: "What the target lost, after any rule on wounds."}
    results:
      attack_total: {about: The d20 and the bonus.}
      hit: no
      critical: no
      damage: {min: 0}
    tallies:
      attacks: 1
      hits: hit
      critical_hits: critical
      damage_dealt: damage
    steps:
      - step: attack_roll
        title: Roll to attack
        about: Advantage and disadvantage cancel each other.
        in_words: >-
          Roll a d20 and add your attack bonus. Advantage and disadvantage cancel each other.
        steps:
          - if: advantage == disadvantage
            then:
              - {roll: attack, die: d20}
            else:
              - if: advantage
                then:
                  - {roll: attack, dice: 2, die: d20, keep_highest: 1}
                else:
                  - {roll: attack, dice: 2, die: d20, keep_lowest: 1}
          - set:
              attack_total: rolled(attack) + actor.attack_bonus_against(target)

      - step: hit_or_miss
        title: Compare with armor class
        in_words: >-
          You hit if the total reaches the target's armor class. A natural {critical_from} or more
          always hits and is critical, and a natural {fumble_up_to} or less always misses.
        steps:
          - set:
              critical: rolled(attack) >= critical_from
              hit: >
                critical or (rolled(attack) > fumble_up_to
                and attack_total >= target.armor_class_against(actor))

      - step: announce
        hidden: yes
        steps:
          - let: {needed: target.armor_class_against(actor)}
          - if: hit
            then:
              - if: critical
                then:
                  - say: "{actor} rolls a natural {rolled(attack)}: a critical hit on {target}."
                    for_players: "{actor} lands a critical hit on {target}."
                else:
                  - say: "{actor} hits {target}: {attack_total} against armor class {needed}."
                    for_players: "{actor} hits {target}."
            else:
              - if: rolled(attack) > fumble_up_to and attack_total < needed
                then:
                  - say: "{actor} misses {target}: {attack_total} against armor class {needed}."
                    for_players: "{actor} misses {target}."
                else:
                  - if: rolled(attack) <= fumble_up_to
                    then:
                      - say: "{actor} rolls a natural {rolled(attack)} and misses {target}."
                        for_players: "{actor} misses {target}."
                    else:  # A house rule has turned it aside.
                      - say: "{actor} does not hit {target}."

      - step: damage_roll
        title: Roll damage
        in_words: >-
          On a hit, roll your weapon's dice, or {critical_multiplier} times as many for a critical
          hit, and add your damage bonus.
        when: hit
        steps:
          - roll: damage
            dice: actor.damage_dice * (if critical then critical_multiplier else 1)
            die: weapon_die
            sides: actor.damage_sides
          - if: actor.second_dice + actor.third_dice > 0
            then:
              - let:
                  multiple: if critical then critical_multiplier else 1
              - roll: further_damage
                pool:
                  - {dice: actor.second_dice * multiple, die: weapon_die, sides: actor.second_sides}
                  - {dice: actor.third_dice * multiple, die: weapon_die, sides: actor.third_sides}
              - set:
                  damage: >
                    max(0, rolled(damage) + rolled(further_damage)
                    + actor.damage_bonus_against(target))
            else:
              - set:
                  damage: max(0, rolled(damage) + actor.damage_bonus_against(target))

      - step: take_damage
        title: Take damage
        in_words: The target loses that many hit points, down to 0.
        when: hit
        steps:
          - let: {taken_before: target.damage_taken}
          - do: wound
            with: {amount: damage, from_attack: yes, from_critical: critical}
            as: wound
          - set: {spare_damage: wound_spare, hp_lost: target.damage_taken - taken_before}

  multiattack:
    about: Each of the actor's attacks, in order.
    in_words: >-
      Someone with several attacks makes them all, in order. If their target falls, changes side or
      must now be spared, the rest go to the first enemy listed. Whoever falls or loses their turn
      makes no more.
    offered_when: actor.attacks != no_attacks
    results:
      damage: {about: Of all the attacks.}
    steps:
      - set: {actor.current_attack: actor.attacks}
      - repeat:
          - say: "{actor}: {actor.current_attack}."
          - let: {their_side: target.side, was_fair_game: actor.would_attack(target)}
          - {do: attack, same_options: yes, as: blow}
          - add: {damage: blow_damage}
          - set:
              actor.current_attack: actor.current_attack.next
              target: >
                if target.out or target.side != their_side
                or (was_fair_game and not actor.would_attack(target))
                then actor.usual_target else target
        until: >
          actor.current_attack == no_attacks or target == nobody
          or not actor.takes_turns or actor.loses_turn
      - set: {actor.current_attack: actor.attacks}

procedures:
  wound:
    about: The target loses hit points, down to 0.
    hidden: yes
    values:
      amount: {min: 0}
      from_attack: {default: no, about: An attack dealt it.}
      from_critical: {default: no, about: A critical hit dealt it.}
    results:
      spare: {about: What was left over.}
    steps:
      - set:
          spare: max(0, amount - target.hp_left)
      - add: {target.damage_taken: amount - spare}
      - {tally: {damage_taken: amount - spare}, for: target}
      - if: target.out and not target.has_left
        then:
          - say: "{target} takes {amount} and is out."
        else:
          - say: "{target} takes {amount} and has {target.hp_left} of {target.hp} hp left."

  roll_initiative:
    in_words: Roll a d20 and add your initiative bonus.
    steps:
      - {roll: initiative, die: d20}
      - set:
          actor.initiative: rolled(initiative) + actor.initiative_bonus
      - say: "{actor} has initiative {actor.initiative}."

  take_turn:
    about: One character's turn.
    hidden: yes
    steps:
      - let: {whom: actor.usual_target}
      - if: whom != nobody or actor.loses_turn or any(not foe.out for foe in actor.enemies)
        then:
          - if: whom == nobody and not actor.loses_turn
            then: [say: "{actor} has no foe whom they would attack."]
          - act: actor
            action: if whom == nobody then main_action else actor.usual_action
            target: whom

  see_who_is_left:
    about: Ends the fight if no more than one side stands.
    in_words: The last side standing wins. If nobody stands, it is a draw.
    steps:
      - let:
          survivor: first(fighter in everyone where not fighter.out)
      - if: survivor == nobody
        then:
          - end: draw
      - if: all(enemy.out for enemy in survivor.enemies)
        then:
          - end: victory
            winner: survivor.side

tactics:
  first_target:
    about: The first enemy listed.
    target: first(foe in actor.enemies where actor.would_attack(foe))
    stands_for: usual_target
  random_target:
    about: Any enemy, evenly, afresh for each action.
    target: first(foe in actor.enemies where actor.would_attack(foe))
    ties: random
  weakest_target:
    about: The enemy with the least health left.
    target: >
      with_lowest(foe.hp_left for foe in actor.enemies where actor.would_attack(foe))
    ties: random
  spread_out:
    about: An enemy whom the fewest allies are on, until that enemy is out.
    target: >
      with_lowest(count(ally in actor.allies where ally.last_target == foe and not ally.out)
      for foe in actor.enemies where actor.would_attack(foe))
    ties: random
    keep_target: actor.would_attack(actor.last_target)

fight:
  clock: {unit: round, now: round, order: initiative}
  health: {left: hp_left, full: hp, tally: damage_taken}
  own_turn: {begins: take_turn, ends: take_turn}

  setup:
    - for_each: actor
      in: everyone
      where: not actor.out
      steps:
        - do: roll_initiative
    - do: see_who_is_left

  turn:
    - step: open_round
      steps:
        - add: {round: 1}
    - step: everyone_acts
      about: On equal initiative, whoever is listed first goes first.
      in_words: >-
        Everyone who is not out takes an action, highest initiative first. On a tie, whoever is
        listed first goes first.
      steps:
        - for_each: actor
          in: everyone
          where: actor.takes_turns
          highest_first: actor.initiative
          steps:
            - if: actor.takes_turns  # They may have fallen earlier in this round.
              then:
                - do: take_turn
    - {step: end_of_round, hidden: yes, steps: []}
    - do: see_who_is_left
    - step: time_limit
      in_words: A fight still open after round {last_round} is a stalemate.
      when: round >= last_round
      steps:
        - end: stalemate

  join:
    - do: roll_initiative

for_builder:
  moments:
    a blow has dealt its damage: {after: take_damage}
    an attack is about to be rolled: {before: attack_roll}
    an attack has been rolled: {after: attack_roll}
    an attack has hit or missed: {after: hit_or_miss}
    a hit's damage has been rolled: {after: damage_roll}
  effects:
    hurt: {do: wound, target: who, with: {amount: amount}}
    heal: {subtract: {who.damage_taken: amount}}

# An older house rule that has one of these names keeps it for itself.
added_in:
  1.1.0:
    [attack_bonus_against, damage_bonus_against, armor_class_against, would_attack, first_target,
     random_target, weakest_target, spread_out]
  1.2.0:
    [takes_turns, loses_turn, attacks, current_attack, listed_attack, no_attacks, multiattack,
     second_dice, second_sides, third_dice, third_sides, further_damage, end_of_round,
     from_attack, from_critical, hp_lost]

examples:
  - name: A tie with armor class hits
    actor: {attack_bonus: 5, damage_sides: 8, damage_bonus: 3}
    target: {armor_class: 15}
    rolls: {attack: 10, damage: 4}
    expect: {attack_total: 15, hit: yes, critical: no, damage: 7}
    expect_state:
      target: {hp_left: 3, out: no}

  - name: A natural 1 misses whatever the bonus
    actor: {attack_bonus: 20}
    rolls: {attack: 1}
    expect: {hit: no, damage: 0}

  - name: A natural 20 hits anything, and doubles the dice but not the bonus
    actor: {damage_dice: 2, damage_bonus: 1}
    target: {armor_class: 30}
    faces: {attack: [20], damage: [1, 2, 3, 3]}
    expect: {critical: yes, damage: 10}
    expect_state:
      target: {out: yes}

  - name: Advantage keeps the higher die
    options: {advantage: yes}
    faces: {attack: [4, 12]}
    expect: {attack_total: 12}

  - name: Disadvantage keeps the lower die
    options: {disadvantage: yes}
    faces: {attack: [4, 12]}
    expect: {attack_total: 4}

  - name: Both together are one plain die
    options: {advantage: yes, disadvantage: yes}
    faces: {attack: [9]}
    expect: {attack_total: 9}

  - name: Damage is never below 0
    actor: {damage_bonus: -3}
    rolls: {attack: 15, damage: 1}
    expect: {hit: yes, damage: 0}

  - name: Dice of other sizes are rolled too, and a critical hit doubles them (5 + 9 + 2)
    actor: {damage: 1d6+2 + 1d8 + 1d4}
    faces: {attack: [20], damage: [2, 3], further_damage: [1, 5, 1, 2]}
    expect: {damage: 16}

  - name: The bite fells the first, and both claws go to the second (2 + 5 and 3 + 5)
    sides:
      trolls:
        - name: Troll
          attacks:
            - {name: Bite, attack_bonus: 7, damage: 1d6+4}
            - {name: Claw, attack_bonus: 2, damage: 2d6+5, times: 2}
      prey: [{name: Ava, hp: 5}, {name: Bo, hp: 30}]
    action: multiattack
    rolls: {attack: [3, 8, 8], damage: [1, 2, 3]}
    expect: {damage: 20}
    expect_state:
      Bo: {damage_taken: 15}

  - name: The higher initiative acts first, and the fallen do not answer
    fight: yes
    actor: {hp: 3}
    target: {initiative_bonus: 3}
    rolls: {initiative: [12, 10], attack: 15, damage: 3}
    expect: {winner: targets, length: 1}
    expect_state:
      target: {damage_taken: 0}
