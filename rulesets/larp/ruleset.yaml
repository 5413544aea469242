format: 1
ruleset: larp
summary: Diceless rounds between two sides, after The Nightly Grind (unofficial).
first_fight: larp/ambush

settings:
  surprise_seconds: {type: decimal, default: 2, about: Less time than this to react is a surprise.}
  ability_per_damage: {default: 3, min: 1, about: Physical Ability for each point of unarmed damage.}
  damage_per_potence: {default: 1, about: Melee damage for each level of Potence.}
  ends_when:
    one_of: [side_falls, first_falls]
    default: side_falls
    about: A side is beaten when nobody on it is left, or as soon as anyone on it is out.
  last_quiet_round:
    default: 100
    about: From this round on, a round with no damage is a stalemate whatever else is going on.
  last_round: {default: 1000, min: 1, about: A fight still open after this round is a stalemate.}

scene:
  first: {title: The GM's word, type: side, about: "The side that goes first, if a GM says so."}
  seconds_to_react:
    type: decimal
    default: 60
    min: 0
    about: How long the defenders saw the attack coming. The first side listed attacks.

words:
  weapon_kind: [melee, ranged, unarmed]
  distance: [melee, close, long, beyond]
  effect: [none, normal, double]

catalogues:
  weapon:
    fields:
      kind: {type: weapon_kind, default: melee}
      damage: {min: 0}
      at_melee: {type: effect, default: none}
      at_close: {type: effect, default: none}
      at_long: {type: effect, default: none}
      at_beyond: {type: effect, default: none}
    entries:
      none: {kind: unarmed}
      knife: {damage: 2}
      club: {damage: 2}
      sword: {damage: 3}
      great_axe: {damage: 4}
      handgun: {kind: ranged, damage: 1, at_melee: double, at_close: double, at_long: normal}
      rifle: {kind: ranged, damage: 2, at_close: double, at_long: normal}
      shotgun: {kind: ranged, damage: 3, at_close: double, at_long: normal}

tables:
  multiplier:
    about: How many times a ranged weapon's damage counts.
    rows: {none: 0, normal: 1, double: 2}

sheet:
  hp: {title: HP, required: yes, min: 0, about: More damage than this puts a character out.}
  physical_ability: {title: Physical Ability, default: 3, min: 0}
  celerity: {min: 0, about: The Discipline that wins initiative.}
  potence: {min: 0, about: The Discipline that adds melee damage.}
  defense: {min: 0, about: Comes off the damage that the whole side receives.}
  unarmed_damage:
    type: number
    default: round_down(physical_ability / ability_per_damage)
    min: 0
  weapon: {type: weapon, default: none}
  proficient: {default: no, about: Can use the ranged weapon.}
  range: {type: distance, default: melee, about: The distance to the other side.}

other_names:
  name: [npc, npc name, pc]
  hp: [hit points, hit point, health, health points, max hp]
  physical_ability: [pa, physical, phys, phys ability]
  celerity: [cel]
  potence: [pot]
  defense: [def, defence]
  unarmed_damage: [unarmed, unarmed dmg]
  proficient: [proficiency, prof, weapon proficiency]
  range: [distance]
  weapon.kind: [weapon type]

in_files:
  not_played:
    [disciplines, powers, special, merits, animalism, auspex, dominate, fortitude, obfuscate,
     presence, protean, thaumaturgy]

checks:
  ranges_agree:
    about: Whoever is nearest on one side is just as near to the other.
    when: >
      not any(enemy.range == melee or enemy.range == range
      or (range != melee and enemy.range == close)
      or (range == beyond and enemy.range == long) for enemy in self.enemies)
    warn: >-
      The ranges contradict each other: {self} is at {range} range, but nobody on the other side
      is that near. Each plays at the range given.

state:
  damage_taken: {min: 0}

fight_state:
  round: 0
  initiative: {type: side, about: The side that won initiative.}
  leading_side: {type: side, hidden: yes, about: The side that goes first in this round.}
  damage_this_round: 0
  damage_announced: {hidden: yes, about: What the log has said of the latest strike.}
  is_undecided: {default: no, hidden: yes, about: Both sides stood when that was last asked.}
  last_effect_in: {hidden: yes, about: "The last round with a wound, a condition or a cost at work."}

formulas:
  full_hp: hp
  hp_left:
    title: HP left
    in_words: HP less the damage taken.
    formula: hp - damage_taken
  hp_is_pooled:
    about: The log then leaves what is left of a pool to the rule that makes it.
    hidden: yes
    formula: no
  out:
    about: A character with exactly as much damage as hp still stands.
    in_words: A character is out once their HP left is below 0. At exactly 0 they still stand.
    formula: hp_left < 0
  takes_turns: {formula: not out, hidden: yes, about: A rule can give turns to the fallen.}
  loses_turn: {formula: no, hidden: yes}
  takes_a_share: {formula: not out, hidden: yes, about: A rule can put someone beyond reach.}
  would_attack(foe):
    about: Whoever must spare a foe picks another, who takes the blow alone, less their own Defense.
    hidden: yes
    formula: yes
  spares_a_foe:  # The first test is only for speed: with no such rule, it is settled beforehand.
    hidden: yes
    formula: >
      any(not would_attack(foe) for foe in self.enemies)
      and any(foe.takes_a_share and not would_attack(foe) for foe in self.enemies)

  discipline_bonus:
    in_words: "{damage_per_potence} for each level of Potence."
    formula: potence * damage_per_potence
  melee_damage:
    in_words: The weapon's damage, or unarmed damage with no weapon, plus the Discipline bonus.
    on_card: weapon.kind != ranged
    formula: (if weapon.kind == unarmed then unarmed_damage else weapon.damage) + discipline_bonus
  effect_at_range:
    hidden: yes
    formula: >
      if range == melee then weapon.at_melee
      else if range == close then weapon.at_close
      else if range == long then weapon.at_long
      else weapon.at_beyond
  ranged_damage:
    in_words: The weapon's damage times the multiplier for its effect at the character's range.
    on_card: weapon.kind == ranged and proficient
    at_each: range
    formula: weapon.damage * multiplier(effect_at_range)

  # An exchange reads these, so that a house rule can make a number depend on the opponent.
  melee_damage_against(foe): melee_damage
  ranged_damage_against(foe): ranged_damage
  defense_against(attacker): defense

  side_celerity: {formula: sum(ally.celerity for ally in self.side where not ally.out), hidden: yes}
  side_ability:
    hidden: yes
    formula: sum(ally.physical_ability for ally in self.side where not ally.out)
  side_is_beaten: >
    if ends_when == first_falls then any(ally.out for ally in self.side)
    else all(ally.out for ally in self.side)

  attacker:
    about: Stands for the first side listed.
    hidden: yes
    formula: first(fighter in side(1))
  defender:
    about: Stands for the second side listed.
    hidden: yes
    formula: first(fighter in side(2))
  a_side_is_beaten:
    hidden: yes
    formula: >
      attacker == nobody or defender == nobody
      or attacker.side_is_beaten or defender.side_is_beaten
  usual_target: {formula: first(enemy in self.enemies where not enemy.out), hidden: yes}

actions:
  exchange:
    about: The actor's whole side deals its damage to the target's whole side.
    in_words: One whole side deals its damage to the other.
    whole_sides: yes
    values:
      receivers: {about: How many share the damage.}
      lone_striker: {type: character, hidden: yes, about: Nobody else strikes.}
      last_striker: {type: character, default: actor, hidden: yes, about: Shares are their doing.}
      stand_in: {type: character, hidden: yes}
      receiving_side: {type: side, hidden: yes}
      total_special: {about: The part of the total damage that is of a special kind.}
      dealt_alone: {hidden: yes, about: In blows that were not shared.}
      taken_alone: {hidden: yes, about: What Defense left of those.}
    results:
      total_damage: {about: Summed over the dealing side.}
      total_defense: {about: Summed over the receiving side.}
      share: {min: 0, about: What each receiver takes.}
      victory: {default: no, about: The receiving side is beaten.}
    tallies:
      exchanges: 1
      exchanges_that_hurt: share + taken_alone > 0
    steps:
      - set: {stand_in: target, receiving_side: target.side}
      - step: sum_damage
        title: Sum the damage
        in_words: >-
          Add up what each character on the dealing side strikes for. Those who are out add
          nothing.
        steps:
          - for_each: fighter
            in: actor.side
            where: >
              fighter.takes_turns and not fighter.loses_turn
              and (lone_striker == nobody or fighter == lone_striker)
            steps:
              - set: {damage_announced: 0}
              - do: strike
                actor: fighter
                as: own
              - if: own_lands_on != nobody and own_damage > 0
                then:
                  - do: land_on_one
                    actor: fighter
                    target: own_lands_on
                    with: {damage: own_damage, is_special: own_is_special}
                    as: lone
                  - add: {dealt_alone: own_damage, taken_alone: lone_share}
                else:
                  - if: own_damage != damage_announced
                    then:
                      - say: "In the end, {fighter} adds {own_damage}."
                  - add: {total_damage: own_damage}
                  - set: {last_striker: if own_damage > 0 then fighter else last_striker}
                  - {if: own_is_special, then: [add: {total_special: own_damage}]}
              - {tally: {damage_dealt: own_damage}, for: fighter}

      - if: target == stand_in and target.side != receiving_side  # A house rule has won them over.
        then:
          # By way of a name, since a fight is simulated faster when `target` is set from one.
          - set: {stand_in: first(fighter in receiving_side), target: stand_in}
          - {if: target == nobody, then: [set: {victory: yes}, stop]}

      - step: sum_defense
        title: Sum the Defense
        in_words: >-
          Add up the Defense of everyone on the other side who is not out, unless a rule passes
          them over.
        steps:
          - set:
              total_defense: >
                sum(fighter.defense_against(actor)
                for fighter in target.side where fighter.takes_a_share)

      - step: divide_damage
        title: Divide the damage
        in_words: >-
          Take the Defense off the damage, and share what is left evenly among them, rounding up.
        steps:
          - set:
              receivers: count(fighter in target.side where fighter.takes_a_share)
              share: >
                if receivers == 0 then 0
                else round_up(max(0, total_damage - total_defense) / receivers)

      - step: take_damage
        title: Take the damage
        in_words: Each of them adds that share to their damage taken.
        steps:
          - if: (total_damage > 0 and receivers > 0) or dealt_alone == 0
            then:
              - say: >-
                  {total_damage} damage less {total_defense} Defense,
                  shared by {receivers}, is {share} each.
          - add: {damage_this_round: share}
          - for_each: fighter
            in: target.side
            where: share > 0 and fighter.takes_a_share
            steps:
              - do: take_share
                target: fighter
                with:
                  damage: share
                  dealt_by: last_striker
                  special_damage: >
                    if total_special == 0 then 0
                    else min(share, round_up(total_special / max(1, receivers)))

      - if: dealt_alone > 0  # Only now, since these are no part of the share.
        then:
          - add: {total_damage: dealt_alone}

      - step: see_if_beaten
        title: See if the side is beaten
        in_words: A beaten side loses at once, and gives no answer.
        steps:
          - set: {victory: target.side_is_beaten}

procedures:
  strike:
    about: What one character adds to their side's damage.
    values:
      has_struck: {default: no, hidden: yes}
    results:
      damage: {min: 0}
      lands_on:
        about: Takes the blow alone, less their own Defense. If that is nobody, it is shared.
        type: character
        hidden: yes
      is_special:
        about: The blow is of a special kind, such as fire. Defense stops other damage first.
        default: no
        hidden: yes
    steps:
      - step: pick_a_foe
        hidden: yes
        steps:
          - if: >
              if lands_on == nobody then actor.spares_a_foe
              else not (lands_on.takes_a_share and actor.would_attack(lands_on))
            then:
              - {if: lands_on != nobody, then: [say: "{actor} cannot attack {lands_on}."]}
              - choose: lands_on
                ask: Whom does {actor} attack?
                in: actor.enemies
                where: lands_on.takes_a_share and actor.would_attack(lands_on)
                default: >
                  first(foe in actor.enemies where foe.takes_a_share and actor.would_attack(foe))
              - if: lands_on == nobody
                then:
                  - say: "{actor} has nobody to attack."
                  - stop
          - {if: lands_on != nobody, then: [set: {target: lands_on}]}
      - step: melee_attack
        in_words: >-
          A character without a ranged weapon strikes for their melee damage, if they are at melee
          range.
        when: actor.weapon.kind != ranged
        steps:
          - if: actor.range != melee
            then:
              - say: "{actor} adds 0: melee needs reach, and the range is {actor.range}."
                for_players: "{actor} is too far away to strike."
              - stop
          - set:
              damage: max(0, actor.melee_damage_against(target))
              has_struck: yes
      - step: ranged_attack
        in_words: >-
          A character with a ranged weapon strikes for their ranged damage, if they are proficient
          with it.
        when: actor.weapon.kind == ranged
        steps:
          - if: not actor.proficient
            then:
              - say: "{actor} adds 0: not proficient with the weapon."
              - stop
          - if: actor.effect_at_range == none
            then:
              - say: "{actor} adds 0: the weapon does nothing at {actor.range} range."
              - stop
          - set:
              damage: max(0, actor.ranged_damage_against(target))
              has_struck: yes
      - set: {damage_announced: damage}
      - if: has_struck  # Only now, since house rules may have changed the damage.
        then:
          - if: actor.weapon.kind == ranged
            then:
              - say: "{actor} shoots for {damage} at {actor.range} range."
                for_players: "{actor} shoots."
            else:
              - say: "{actor} strikes for {damage}."
                for_players: "{actor} strikes."

  land_on_one:
    about: A blow at one character meets only their own Defense, and is not shared.
    hidden: yes
    values:
      damage: {min: 0}
      is_special: {default: no, hidden: yes}
    results:
      share: {min: 0}
      hp_lost: {hidden: yes, about: "What the target lost, after any rule on shares."}
    steps:
      - let: {defense: target.defense_against(actor)}
      - set: {share: "max(0, damage - defense)"}
      - say: "It falls on {target} alone: {damage} damage less {defense} Defense."
        for_players: "It falls on {target} alone."
      - add: {damage_this_round: share}
      - if: share > 0
        then:
          - let: {taken_before: target.damage_taken}
          - do: take_share
            with: {damage: share, special_damage: if is_special then share else 0}
          - set: {hp_lost: target.damage_taken - taken_before}
          - if: hp_is_pooled
            then:
              - say: "That leaves {max(0, target.hp_left)} of {target.full_hp} hp in the pool."
              - {if: target.out, then: [say: "All of {target.side} are out."]}

  extra_strike:
    about: The actor strikes once more, alone, against the other side's whole Defense.
    hidden: yes
    steps:
      - if: actor.usual_target != nobody
        then:
          - {do: exchange, target: actor.usual_target, with: {lone_striker: actor}}
          - do: see_who_is_beaten

  take_share:
    about: One character takes their share.
    hidden: yes
    values:
      damage: {min: 0}
      special_damage: {about: The part of the share that came of special blows., hidden: yes}
      dealt_by: {type: character, default: actor, hidden: yes, about: Who is credited with it.}
    steps:
      - {if: special_damage > damage, then: [set: {special_damage: damage}]}
      - {add: {target.damage_taken: damage}, by: dealt_by}
      - set:
          last_effect_in: if damage > 0 then round else last_effect_in
      - {tally: {damage_taken: damage}, for: target}
      - if: hp_is_pooled
        then:
          - say: "{target} takes {damage}."
        else:
          - if: target.out and not target.has_left
            then:
              - say: "{target} takes {damage} and is out."
            else:
              - say: "{target} takes {damage} and has {target.hp_left} of {target.full_hp} hp left."

  decide_initiative:
    about: The first test that picks a side decides it for the whole fight.
    title: Initiative
    steps:
      - step: gm_decides
        in_words: If a GM says who goes first, that side does.
        when: first != nobody
        steps:
          - set: {initiative: first}
          - say: "Initiative goes to {initiative} on the GM's word."
      - step: surprise
        in_words: >-
          Attackers go first if the defenders had less than {surprise_seconds} seconds to react.
        when: initiative == nobody and seconds_to_react < surprise_seconds
        steps:
          - set: {initiative: attacker.side}
          - say: "Initiative goes to {initiative} by surprise."
      - step: more_celerity
        in_words: The side with more Celerity in all goes first.
        when: initiative == nobody and attacker.side_celerity != defender.side_celerity
        steps:
          - set:
              initiative: side(if attacker.side_celerity > defender.side_celerity then 1 else 2)
          - say: >-
              Initiative goes to {initiative} on Celerity:
              {attacker.side} {attacker.side_celerity}, {defender.side} {defender.side_celerity}.
            for_players: "Initiative goes to {initiative} on Celerity."
      - step: more_physical_ability
        in_words: The side with more Physical Ability in all goes first.
        when: initiative == nobody and attacker.side_ability != defender.side_ability
        steps:
          - set:
              initiative: side(if attacker.side_ability > defender.side_ability then 1 else 2)
          - say: >-
              Initiative goes to {initiative} on Physical Ability:
              {attacker.side} {attacker.side_ability}, {defender.side} {defender.side_ability}.
            for_players: "Initiative goes to {initiative} on Physical Ability."
      - step: coin_flip
        about: 1 is the attacker and 2 the defender. Enter rock-paper-scissors as this roll.
        in_words: Flip a coin, or play rock-paper-scissors.
        when: initiative == nobody
        steps:
          - say: "A coin decides: 1 for {attacker.side}, 2 for {defender.side}."
          - roll: coin
            by: attacker
            sides: 2
          - set:
              initiative: side(rolled(coin))
          - say: "Initiative goes to {initiative} on the toss of a coin."

  deal_for_side:
    about: The actor's side deals its damage. A beaten side gives no answer.
    hidden: yes
    steps:
      - act: actor
        target: actor.usual_target
      - do: see_who_is_beaten

  see_who_is_beaten:
    hidden: yes
    steps:
      - set: {is_undecided: not a_side_is_beaten}
      - if: not is_undecided
        then:
          - if: attacker == nobody or defender == nobody  # A house rule has won them all over.
            then:
              - end: victory
                winner: side(if attacker == nobody then 2 else 1)
          - if: attacker.side_is_beaten and defender.side_is_beaten
            then:
              - end: draw
          - end: victory
            winner: if attacker.side_is_beaten then defender.side else attacker.side

fight:
  sides: 2
  clock: {unit: round, now: round, order: if self.side == leading_side then 1 else 0}
  health: {left: hp_left, full: full_hp, tally: damage_taken}

  setup:
    - do: decide_initiative
    - set: {leading_side: initiative}
    - do: see_who_is_beaten

  turn:
    - step: open_round
      hidden: yes
      steps:
        - add: {round: 1}
        - set: {damage_this_round: 0}
    - step: order_of_sides
      in_words: The side that won initiative leads.
      steps:
        - set: {leading_side: initiative}
    - step: first_exchange
      in_words: The leading side deals its damage in an exchange.
      steps:
        - do: deal_for_side
          actor: first(fighter in leading_side where not fighter.out)
    - step: second_exchange
      in_words: Then the other side does, unless it is beaten.
      steps:
        - do: deal_for_side
          actor: first(fighter in everyone where fighter.side != leading_side and not fighter.out)
    - {step: end_of_round, hidden: yes, steps: []}
    - step: after_the_round
      hidden: yes
      when: is_undecided and a_side_is_beaten
      steps:
        - do: see_who_is_beaten
    - step: deadlock
      in_words: >-
        If nobody took damage in the whole round, and no condition, cost or power's roll was at work
        in it, the fight is a stalemate. So is one that is still open after round {last_round}.
      when: >
        (damage_this_round == 0 and (last_effect_in < round or round >= last_quiet_round))
        or round >= last_round
      steps:
        - end: stalemate

  join:
    - say: "{actor} joins the fight for {actor.side}."

  effect_at_work:
    - set: {last_effect_in: round}

for_builder:
  moments:
    a character has struck, or tried to: {after: strike}
    a character has taken their share: {after: take_share}
    a side is about to defend: {before: sum_defense}
    a side is about to strike: {before: sum_damage}
  effects:
    hurt: {do: take_share, target: who, with: {damage: amount}}
    heal: {subtract: {who.damage_taken: amount}}

# An older house rule that has one of these names keeps it for itself.
added_in:
  1.1.0:
    [melee_damage_against, ranged_damage_against, defense_against, hp_is_pooled, ranges_agree]
  1.2.0:
    [takes_turns, loses_turn, last_quiet_round, last_effect_in, has_struck, damage_announced,
     extra_strike, lone_striker, end_of_round, after_the_round, a_side_is_beaten, is_undecided,
     last_round, takes_a_share, would_attack, spares_a_foe, lands_on, pick_a_foe, land_on_one,
     dealt_alone, taken_alone, is_special, total_special, special_damage, stand_in, receiving_side,
     last_striker, dealt_by, hp_lost]

examples:
  - name: Fists do a third of Physical Ability, plus Potence (8 / 3 is 2, + 2 - 1)
    actor: {hp: 6, physical_ability: 8, potence: 2}
    target: {hp: 6, defense: 1}
    expect: {total_damage: 4, total_defense: 1, share: 3, victory: no}

  - name: A shotgun does double at close range, and Potence adds nothing
    actor: {hp: 6, weapon: shotgun, proficient: yes, range: close, potence: 2}
    target: {hp: 6}
    expect: {share: 6, victory: no}
    expect_state:
      target: {damage_taken: 6, out: no}

  - name: Out of reach, untrained or at a useless range, a character adds nothing
    sides:
      mob:
        - {name: Far, hp: 6, weapon: sword, range: close}
        - {name: Untrained, hp: 6, weapon: handgun}
        - {name: Crowded, hp: 6, weapon: rifle, proficient: yes}
      prey: [{name: Prey, hp: 6, defense: 2}]
    expect: {total_damage: 0, share: 0}

  - name: Shares round up, and those who are out neither defend nor share (8 - 1, by 2)
    sides:
      vampires: [{name: Otto, hp: 9, weapon: great_axe, potence: 4}]
      hunters:
        - {name: Ines, hp: 3, defense: 1}
        - {name: Joss, hp: 6}
        - {name: Kell, hp: 6, defense: 5, damage_taken: 7}
    expect: {total_damage: 8, total_defense: 1, share: 4, victory: no}
    expect_state:
      Ines: {out: yes}
      Kell: {damage_taken: 7}

  - name: With first_falls, one character going out loses the fight
    settings: {ends_when: first_falls}
    sides:
      vampires: [{name: Otto, hp: 9, weapon: great_axe}]
      hunters: [{name: Ines, hp: 1}, {name: Joss, hp: 6}]
    expect: {share: 2, victory: yes}

  - name: Surprise beats Celerity, and a beaten side gives no answer
    fight: yes
    scene: {seconds_to_react: 1.9}
    actor: {hp: 1}
    target: {hp: 1, celerity: 3}
    expect: {winner: actors, length: 2}
    expect_state:
      actor: {damage_taken: 1}

  - name: Exactly two seconds is no surprise, and Celerity beats Physical Ability
    fight: yes
    scene: {seconds_to_react: 2}
    actor: {hp: 1, physical_ability: 5}
    target: {hp: 1, celerity: 1}
    expect: {winner: targets}

  - name: Physical Ability breaks a tie on Celerity
    fight: yes
    actor: {hp: 1}
    target: {hp: 1, physical_ability: 4}
    expect: {winner: targets}

  - name: A coin breaks a full tie
    fight: yes
    actor: {hp: 1}
    target: {hp: 1}
    rolls: {coin: 2}
    expect: {winner: targets}

  - name: The GM's word beats surprise
    fight: yes
    scene: {first: targets, seconds_to_react: 0}
    actor: {hp: 1}
    target: {hp: 1}
    expect: {winner: targets}

  - name: A round with no damage is a stalemate
    fight: yes
    actor: {hp: 6, defense: 1}
    target: {hp: 6, defense: 1}
    expect: {ending: stalemate, length: 1}
