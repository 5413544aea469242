format: 1
ruleset: scion
summary: Tick-based melee for Scion, first edition (unofficial).
first_fight: scion/duel

settings:
  longest_wait: {default: 6, min: 0, about: Nobody starts later than this tick.}
  last_tick: {default: 600, min: 0, about: A fight that would go past this tick is a stalemate.}
  damage_tens_double: {default: yes, about: A 10 scores two successes on damage rolls too.}
  base_health_levels: {default: 7, min: 1, about: Health levels before Epic Stamina.}
  epic_health_from: {default: 4, about: Epic Stamina adds health levels from this many dots.}
  auto_miss_ratio: {default: 2, about: A DV this many times the attack pool cannot be hit.}
  successes_to_hit: {default: 1, about: Successes beyond the DV that a hit needs.}
  attack_dv_drop: {default: 1, about: DV lost for attacking.}
  prone_dv_drop: {default: 1, about: DV lost while prone.}
  prone_difficulty: {default: 1, about: Added difficulty for attacking while prone.}
  pulled_difficulty: {default: 1, about: Added difficulty for a pulled blow.}
  pulled_dice: {default: 2, about: Damage dice that a pulled blow gives up.}
  double_attack_dice: {default: 4, about: Attack dice that a double attack gives up.}
  double_attack_dv_drop: {default: 2, about: DV lost for a double attack.}
  knockdown_difficulty: {default: 2, about: Successes needed to keep your feet.}
  damage_per_yard: {default: 3, min: 1, about: Raw damage for each yard of knockback.}
  poison_damage: {default: 1, about: Lethal levels for failing a poison roll.}
  stand_speed: {default: 5, min: 1, about: Ticks to stand up.}
  stand_dv_drop: {default: 1, about: DV lost for standing up.}
  guard_speed: {default: 3, min: 1, about: Ticks to guard.}
  aim_speed: {default: 3, min: 1, about: Ticks to aim.}
  aim_dv_drop: {default: 1, about: DV lost for aiming.}
  lost_turn_speed: {default: 5, min: 1, about: Ticks that pass when an action is lost.}
  aim_dice: {default: 3, about: Dice that aiming adds to the next attack.}

words:
  damage_type: [bashing, lethal, aggravated]
  ability: [melee, brawl]
  defense: [best, dodge, parry]

catalogues:
  weapon:
    fields:
      accuracy: 0
      damage: 0
      damage_type: {type: damage_type, default: bashing}
      defense: 0
      speed: {default: 5, min: 1}
      ability: {type: ability, default: melee}
      poison: {min: 0, about: Doses that a wound from it carries.}
      toxicity: {min: 0, about: Successes needed to resist a dose.}
    entries:
      unarmed_light: {accuracy: 1, damage: 0, defense: 1, speed: 4, ability: brawl}
      unarmed_heavy: {accuracy: -1, damage: 3, defense: -2, speed: 5, ability: brawl}
      xiphos: {accuracy: 1, damage: 3, damage_type: lethal, defense: 1, speed: 4}
      flail: {damage: 6, speed: 5}
      labrys: {damage: 8, damage_type: lethal, speed: 6}

tables:
  epic:
    about: Automatic successes for dots of an Epic Attribute.
    rows: {0: 0, 1: 1, 2: 2, 3: 4, 4: 7, 5: 11, 6: 16, 7: 22, 8: 29, 9: 37, 10: 46}
  penalty_for_wounds:
    about: Dice and DV lost to wounds.
    rows: {0: 0, 1: 0, 2: 1, 3: 1, 4: 2, 5: 2, 6: 4}
  successes:
    about: What each face of a d10 scores.
    rows: {1: 0, 7: 1, 10: 2}

dice:
  d10:
    sides: 10
    score: successes(face)
  damage_d10:
    sides: 10
    score: if damage_tens_double then successes(face) else min(1, successes(face))

sheet:
  strength: {default: 2, min: 0}
  dexterity: {default: 2, min: 0}
  stamina: {default: 2, min: 0}
  wits: {default: 2, min: 0}
  epic_strength: {title: Epic Strength, min: 0, max: 10}
  epic_dexterity: {title: Epic Dexterity, min: 0, max: 10}
  epic_stamina: {title: Epic Stamina, min: 0, max: 10}
  epic_wits: {title: Epic Wits, min: 0, max: 10}
  athletics: {min: 0}
  awareness: {min: 0}
  brawl: {min: 0}
  melee: {min: 0}
  fortitude: {min: 0}
  legend: {min: 0}
  hardness: {min: 0, about: Raw damage up to this much does nothing.}
  armor_bashing: {min: 0}
  armor_lethal: {min: 0}
  cover: {about: A DV bonus from hard cover or a shield.}
  defense: {type: defense, default: best, about: The usual way to defend.}
  weapon: {type: weapon, default: unarmed_light}

other_names:
  name: [scion, npc, npc name, pc]
  strength: [str]
  dexterity: [dex]
  stamina: [sta, stam]
  wits: [wit]
  epic_strength: [estr, epic str, e strength]
  epic_dexterity: [edex, epic dex, e dexterity]
  epic_stamina: [esta, estam, epic sta, epic stam, e stamina]
  epic_wits: [ewits, ewit, epic wit]
  athletics: [ath, athl]
  awareness: [aware, awa]
  fortitude: [fort]
  legend: [legend rating]
  armor_bashing: [bashing armor, bashing armour, armour bashing, armor b, armour b]
  armor_lethal: [lethal armor, lethal armour, armour lethal, armor l, armour l]
  defense: [defence]
  weapon: [weapon 1, main weapon, primary weapon]

in_files:
  not_played: [knacks, boons, purviews, powers, supernatural powers, special, attacks, relics]

# Actions on one tick are simultaneous, so what they do waits until the tick closes.
state:
  bashing: {min: 0, deferred: add}
  lethal: {min: 0, deferred: add}
  aggravated: {min: 0, deferred: add}
  dv_penalty:
    title: DV penalty
    about: DV lost until the next action.
    min: 0
    deferred: max
    resets: fight
  prone:
    about: On the ground, until they take an action to stand.
    default: no
    deferred: any  # Being floored beats standing up on the same tick.
    resets: fight
  aiming: {default: no, resets: fight, about: The next attack gets the dice for aiming.}
  poison_doses: {min: 0, deferred: max}
  poison_toxicity: {min: 0, deferred: max, hidden: yes}
  join_result: {hidden: yes, resets: fight, about: Successes on Join Battle.}
  next_tick: {min: 0, hidden: yes, resets: fight, about: The tick of the next action.}

fight_state:
  tick: 0
  best_join_result: 0

formulas:
  wounds: bashing + lethal + aggravated
  health_levels:
    on_card: yes
    formula: >
      base_health_levels + (if epic_stamina >= epic_health_from then epic(epic_stamina) else 0)
  health_left: max(0, health_levels - wounds)
  out: wounds >= health_levels
  takes_turns: {formula: not out, hidden: yes, about: A rule can give turns to the fallen.}
  loses_turn: {formula: no, hidden: yes}
  wound_penalty:
    in_words: The penalty for their wounds, less the automatic successes of Epic Stamina, down to 0.
    formula: max(0, penalty_for_wounds(wounds) - epic(epic_stamina))

  join_pool:
    title: Join Battle dice
    on_card: yes
    formula: wits + awareness
  weapon_skill:
    in_words: Melee or Brawl, whichever the weapon uses.
    formula: self.(weapon.ability)
  attack_pool:
    on_card: yes
    formula: dexterity + weapon_skill + weapon.accuracy
  base_damage:
    on_card: yes
    formula: strength + weapon.damage

  dodge_rating: dexterity + athletics + legend
  parry_rating: dexterity + weapon_skill + weapon.defense
  dodge_dv:
    in_words: Half their dodge rating, rounded up, plus the automatic successes of Epic Dexterity.
    title: Dodge DV
    on_card: yes
    formula: round_up(dodge_rating / 2) + epic(epic_dexterity)
  parry_dv:
    in_words: Half their parry rating, rounded up, plus the automatic successes of Epic Dexterity.
    title: Parry DV
    on_card: yes
    formula: round_up(parry_rating / 2) + epic(epic_dexterity)
  chosen_dv(way, may_parry, attacker):
    hidden: yes
    formula: >
      if way == dodge or not may_parry then dodge_dv_against(attacker)
      else if way == parry then parry_dv_against(attacker)
      else max(dodge_dv_against(attacker), parry_dv_against(attacker))
  dv_modifier:
    title: DV modifier
    formula: cover - dv_penalty - wound_penalty - (if prone then prone_dv_drop else 0)

  bashing_soak:
    in_words: Stamina, plus the automatic successes of Epic Stamina, plus bashing armor.
    on_card: yes
    formula: stamina + epic(epic_stamina) + armor_bashing
  lethal_soak:
    in_words: >-
      Half their Stamina, rounded up, plus the automatic successes of Epic Stamina, plus lethal
      armor.
    on_card: yes
    formula: round_up(stamina / 2) + epic(epic_stamina) + armor_lethal
  aggravated_soak:
    on_card: yes
    formula: epic_stamina + armor_lethal

  # An attack reads these, so that a house rule can make a rating depend on the opponent.
  attack_pool_against(foe): attack_pool
  base_damage_against(foe): base_damage
  dodge_dv_against(attacker): dodge_dv
  parry_dv_against(attacker): parry_dv
  dv_modifier_against(attacker): dv_modifier
  hardness_against(attacker): hardness
  epic_damage_against(foe): {formula: epic(epic_strength), hidden: yes}
  can_parry_against(attacker):
    hidden: yes
    formula: weapon.ability != brawl or attacker.weapon.damage_type == bashing
  soak_against(attacker, type):
    hidden: yes
    formula: >
      if type == bashing then bashing_soak else if type == lethal then lethal_soak else aggravated_soak

  # These rules have no map. A house rule can give them one.
  yards_to(foe): {formula: 0, hidden: yes}
  reach_of(arm): {formula: 1, hidden: yes}
  can_reach(foe): {formula: yes, hidden: yes}

  knockback_threshold:
    about: More raw damage than this can knock a character back.
    formula: stamina + fortitude
  keeps_feet_by_agility:
    hidden: yes
    about: The knockdown check uses the pool with the higher average, at half a success a die.
    formula: >
      dexterity + athletics + 2 * epic(epic_dexterity)
      >= stamina + fortitude + 2 * epic(epic_stamina)
  knockdown_pool:
    in_words: >-
      Dexterity plus Athletics, or Stamina plus Fortitude: whichever does better on average, with
      its bonus.
    formula: if keeps_feet_by_agility then dexterity + athletics else stamina + fortitude
  knockdown_bonus:
    in_words: The automatic successes of Epic Dexterity or Epic Stamina, to go with that pool.
    formula: epic(if keeps_feet_by_agility then epic_dexterity else epic_stamina)
  poison_pool: stamina + fortitude

  usual_action:
    about: What a character does when nobody chooses.
    hidden: yes
    formula: if prone then stand else main_action
  would_attack(foe): {formula: not foe.out, hidden: yes}
  usual_target: {formula: first(enemy in self.enemies where would_attack(enemy)), hidden: yes}
  next_busy_tick:
    hidden: yes
    formula: >
      if any(fighter.takes_turns for fighter in everyone)
      then lowest(fighter.next_tick for fighter in everyone where fighter.takes_turns)
      else tick + 1

# An action states these among its `costs`.
costs:
  speed:
    title: Speed
    about: Ticks until the next action.
    steps:
      - add: {actor.next_tick: amount}
  dv_penalty:
    title: DV penalty
    steps:
      - set:
          actor.dv_penalty: max(actor.dv_penalty, amount)

actions:
  attack:
    about: One blow, in nine steps.
    in_words: One blow, in nine steps.
    options:
      pulled: {default: no, about: "Pull the blow: harder to land, weaker, and only bashing."}
    values:
      extra_dice: {about: Added to the attack pool.}
      is_second_blow: {default: no, about: The second half of a double attack.}
      is_a_counter: {default: no, about: "It answers an attack, and is not itself answered."}
      first_pool: {about: "For a second blow, the pool of the roll that it shares."}
      dv_drop: {default: attack_dv_drop, about: DV that this attack costs.}
      difficulty: {about: Comes off the attack's successes.}
      base_dv: {about: The dodge or parry before cover and penalties.}
      attack_successes: {about: Rolled and automatic.}
      base_dice:
        default: actor.base_damage_against(target) - (if pulled then pulled_dice else 0)
        about: Damage dice before extra successes.
      damage_dice: 0
      damage_successes: {about: "Rolled and automatic, before soak."}
      soak: {min: 0}
      turned_aside: {default: no, about: Hardness stopped the blow.}
      check_difficulty: {default: knockdown_difficulty, about: Successes to stay standing.}
    results:
      pool: {about: Attack dice.}
      dv: {title: DV, about: The target's Defense Value.}
      auto_miss: no
      hit: no
      extra_successes: {about: Successes beyond the DV and the difficulty.}
      raw_damage: {min: 0}
      damage: {min: 0, about: Health levels dealt.}
      damage_type: {type: damage_type}
      knockback: {min: 0, about: Yards.}
      knocked_down: no
      speed: {about: Ticks until the attacker acts again.}
    tallies:
      attacks: 1
      hits: hit
      knockdowns: knocked_down
      damage_dealt: damage
    steps:
      - step: declare_attack
        title: 1. Declare attack
        in_words: >-
          Take your attack pool, less your wound penalty, plus {aim_dice} if you aimed. The
          difficulty is {pulled_difficulty} for a pulled blow, and {prone_difficulty} more if you
          are prone. A pulled blow is bashing.
        steps:
          - set:
              speed: actor.weapon.speed
              pool: >
                actor.attack_pool_against(target) - actor.wound_penalty + extra_dice
                + (if actor.aiming then aim_dice else 0)
              difficulty: >
                (if pulled then pulled_difficulty else 0)
                + (if actor.prone then prone_difficulty else 0)
              damage_type: if pulled then bashing else actor.weapon.damage_type

      - step: declare_defense
        title: 2. Declare defense
        in_words: The target's DV is their defense plus their DV modifier, and at least 0.
        steps:
          - step: dodge_or_parry
            about: Bare hands can parry only a bashing weapon.
            in_words: >-
              They defend with their Dodge DV or their Parry DV. Bare hands can parry only a
              bashing weapon.
            steps:
              - let:
                  can_parry: target.can_parry_against(actor)
              - choose: defense
                by: target
                ask: "How does {target} defend against {actor}?"
                default: target.defense
                optional: yes
                offered_when: can_parry or defense != parry
                hint: "DV {max(0, target.chosen_dv(defense, can_parry, actor) + target.dv_modifier_against(actor))}"
              - set:
                  base_dv: target.chosen_dv(defense, can_parry, actor)
          - set:
              dv: max(0, base_dv + target.dv_modifier_against(actor))

      - step: attack_roll
        title: 3. Attack roll vs defense
        in_words: See whether the blow lands.
        steps:
          - set:
              pool: if is_second_blow then first_pool else max(0, pool)
          - step: automatic_miss
            in_words: It misses with no roll if the DV is at least {auto_miss_ratio} times the dice.
            steps:
              - set:
                  auto_miss: auto_miss_ratio * pool <= dv
          - step: attack_dice
            in_words: Roll the dice, and add the automatic successes of Epic Dexterity.
            when: not auto_miss
            steps:
              - roll: attack
                dice: pool
                die: d10
              - set:
                  attack_successes: rolled(attack) + epic(actor.epic_dexterity)
          - step: hit_or_miss
            in_words: >-
              Take off the DV and the difficulty. What is left are the extra successes, and a hit
              needs {successes_to_hit}.
            when: not auto_miss
            steps:
              - set:
                  extra_successes: attack_successes - dv - difficulty
                  hit: extra_successes >= successes_to_hit
          - if: auto_miss
            then:
              - say: "{actor} cannot hit {target}: {pool} {die|dice} against DV {dv}."
                for_players: "{actor} cannot hit {target}."
            else:
              - if: hit
                then:
                  - say: "{actor} hits {target}: {attack_successes - difficulty} against DV {dv}."
                    for_players: "{actor} hits {target}."
                else:
                  - say: "{actor} misses {target}: {attack_successes - difficulty} against DV {dv}."
                    for_players: "{actor} misses {target}."

      - step: raw_damage
        title: 4. Calculate raw damage
        in_words: >-
          After a hit, raw damage is the damage dice plus the automatic successes of Epic Strength.
        when: hit
        steps:
          - step: damage_pool
            in_words: >-
              The damage dice are your base damage plus the extra successes, less {pulled_dice} for
              a pulled blow.
            steps:
              - set:
                  damage_dice: base_dice + extra_successes
          - set:
              damage_dice: max(0, damage_dice)
              raw_damage: damage_dice + actor.epic_damage_against(target)

      - step: hardness
        title: 5. Apply Hardness
        in_words: Raw damage up to the target's Hardness does nothing.
        when: hit
        steps:
          - if: raw_damage <= target.hardness_against(actor)
            then:
              - set: {turned_aside: yes}
              - say: >-
                  Raw damage {raw_damage} does not get past Hardness {target.hardness_against(actor)}.
                for_players: "The blow glances off {target}."

      - step: roll_damage
        title: 6. Roll damage, apply soak
        in_words: This is for a hit that gets past Hardness.
        when: hit and not turned_aside
        steps:
          - step: damage_roll
            in_words: Roll the damage dice, and add the automatic successes of Epic Strength.
            steps:
              - roll: damage
                dice: damage_dice
                die: damage_d10
              - set:
                  damage_successes: rolled(damage) + actor.epic_damage_against(target)
                  soak: target.soak_against(actor, damage_type)
          - step: apply_soak
            in_words: Take off the target's soak for that type of damage.
            steps:
              - set:
                  damage: max(0, damage_successes - soak)
          - step: take_wounds
            in_words: The target takes what is left as wounds of that type.
            steps:
              - add:
                  target.(damage_type): damage
              - {tally: {damage_taken: damage}, for: target}
              - say: >-
                  {target} takes {damage} {damage_type}
                  (raw damage {raw_damage}, successes {damage_successes}, soak {soak}).
                for_players: "{target} takes {damage} {damage_type}."

      - step: effects
        title: 7. Additional effects
        in_words: These follow any hit that gets past Hardness.
        when: hit and not turned_aside
        steps:
          - step: poison
            title: Poison
            in_words: >-
              A wound from a poisoned weapon leaves its doses and toxicity, unless the target
              already has more doses.
            when: actor.weapon.poison > 0 and damage > 0
            steps:
              - if: actor.weapon.poison >= target.poison_doses
                then:
                  - set:
                      target.poison_doses: actor.weapon.poison
                      target.poison_toxicity: actor.weapon.toxicity
                  - say: "{target} is poisoned: {actor.weapon.poison} {dose|doses}."
                    for_players: "{target} is poisoned."
          - step: knockback
            title: Knockback
            about: Works out the yards and the fall, even when soak stopped all the damage.
            in_words: >-
              Raw damage above the target's knockback threshold can floor them, even if soak
              stopped it all.
            steps:
              - if: raw_damage > target.knockback_threshold
                then:
                  - step: knockdown_check
                    in_words: They roll to keep their feet, and are knocked down if they fail.
                    steps:
                      - do: keep_feet
                        actor: target
                        with: {difficulty: check_difficulty}
                        as: check
                      - set: {knocked_down: check_failed}
                  - step: knockback_distance
                    in_words: >-
                      If knocked down, they fly a yard for every {damage_per_yard} raw damage.
                    when: knocked_down
                    steps:
                      - set:
                          knockback: round_down(raw_damage / damage_per_yard)
          - step: fall
            in_words: Whoever is knocked down is prone.
            steps:
              - if: knocked_down
                then:
                  - set: {target.prone: yes}
                  - if: knockback > 0
                    then:
                      - say: "{target} flies {knockback} yd and lands prone."
                        for_players: "{target} is knocked down."
                    else:
                      - say: "{target} is knocked down."
                else:
                  - if: knockback > 0
                    then:
                      - say: "{target} is driven back {knockback} yd but stays up."
                        for_players: "{target} is driven back but stays up."

      - step: spend_aim
        in_words: Your aim is spent.
        when: actor.aiming
        steps:
          - set: {actor.aiming: no}

      - step: defense_drop
        title: 8. Defense drop
        in_words: Your DV penalty is at least {attack_dv_drop} until your next action.
        steps:
          - set:
              actor.dv_penalty: max(actor.dv_penalty, dv_drop)

      - step: next_tick
        title: 9. Move to next tick
        in_words: You act again after as many ticks as your weapon's speed.
        steps:
          - add:
              actor.next_tick: speed

  double_attack:
    about: One attack roll with fewer dice, held against two targets or twice against one.
    in_words: >-
      Make one attack roll with {double_attack_dice} fewer dice, and hold it against two targets,
      or twice against one. Each blow rolls its own damage. It costs {double_attack_dv_drop} DV.
    options:
      second_target: {type: character, default: target, about: By default the same one again.}
    steps:
      - do: attack
        with: {extra_dice: -double_attack_dice}
        same_options: yes
        same_roll: attack
        skip: [spend_aim, defense_drop, next_tick]
        report: yes
      - if: not actor.takes_turns or actor.loses_turn  # A house rule has struck back at once.
        then:
          - stop
      - do: attack
        target: second_target
        with:
          is_second_blow: yes
          first_pool: pool
          extra_dice: -double_attack_dice
          dv_drop: double_attack_dv_drop
        same_options: yes
        same_roll: attack
        as: second
        report: yes

  stand:
    about: Get up from the ground.
    in_words: Get up from the ground. It takes {stand_speed} ticks and costs {stand_dv_drop} DV.
    offered_when: actor.prone
    targets: nobody
    results:
      speed: {default: stand_speed}
    costs: {speed: speed, dv_penalty: stand_dv_drop}
    steps:
      - set: {actor.prone: no}
      - say: "{actor} stands up."

  guard:
    about: Wait with your full DV.
    in_words: Wait {guard_speed} ticks with your full DV.
    targets: nobody
    results:
      speed: {default: guard_speed}
    costs: {speed: speed}
    steps:
      - say: "{actor} guards."

  aim:
    about: Take time now for more dice on the next attack.
    in_words: >-
      Take {aim_speed} ticks and lose {aim_dv_drop} DV, for {aim_dice} more dice on your next
      attack.
    targets: nobody
    results:
      speed: {default: aim_speed}
    costs: {speed: speed, dv_penalty: aim_dv_drop}
    steps:
      - set: {actor.aiming: yes}
      - say: "{actor} aims."

procedures:
  keep_feet:
    about: The check against being knocked down.
    in_words: >-
      Roll your knockdown pool and add your knockdown bonus. It usually takes
      {knockdown_difficulty} successes to stay up.
    values:
      difficulty: {default: knockdown_difficulty}
    results:
      failed: no
    steps:
      - roll: knockdown
        dice: actor.knockdown_pool
        die: d10
      - set:
          failed: rolled(knockdown) + actor.knockdown_bonus < difficulty
      - say: >-
          {actor} needs {difficulty} to stay up and gets {rolled(knockdown) + actor.knockdown_bonus}.

  roll_join_battle:
    about: One character's Join Battle roll.
    title: Roll Join Battle
    in_words: Roll your Join Battle dice, and add the automatic successes of Epic Wits.
    steps:
      - roll: join_battle
        dice: actor.join_pool
        die: d10
      - set:
          actor.join_result: rolled(join_battle) + epic(actor.epic_wits)

  take_place:
    about: Wait a tick for each success short of the best Join Battle.
    in_words: Find the tick on which you first act.
    values:
      wait: 0
    steps:
      - step: first_wait
        in_words: Wait a tick for each success short of the best Join Battle, up to {longest_wait}.
        steps:
          - set:
              wait: min(longest_wait, max(0, best_join_result - actor.join_result))
      - step: place_on_wheel
        in_words: Your first action comes after that wait.
        steps:
          - set:
              actor.next_tick: tick + wait
          - say: "{actor} joins battle with {actor.join_result} and starts on tick {actor.next_tick}."

  refresh:
    about: What a character gets back as their action comes round.
    in_words: Your DV penalty goes back to 0.
    steps:
      - set: {actor.dv_penalty: 0}
        at_once: yes

  resist_poison:
    about: A poisoned character spends a dose and rolls against it.
    in_words: >-
      Spend a dose, roll your poison pool and add the automatic successes of Epic Stamina. If that
      falls short of the toxicity, take {poison_damage} lethal.
    steps:
      - if: actor.poison_doses > 0
        then:
          - roll: poison
            dice: actor.poison_pool
            die: d10
          - add: {actor.poison_doses: -1}
          - if: rolled(poison) + epic(actor.epic_stamina) < actor.poison_toxicity
            then:
              - add: {actor.lethal: poison_damage}
              - tally: {damage_taken: poison_damage}
              - say: "Poison costs {actor} {poison_damage} lethal."
            else:
              - say: "{actor} resists the poison."

  take_action:
    about: One character's turn.
    in_words: Roll to resist poison, if there is any in you, and take an action.
    steps:
      - do: resist_poison
      - step: choose_action
        steps:
          - act: actor
            action: actor.usual_action
            target: actor.usual_target

  close_tick:
    about: Everything done on this tick now counts.
    in_words: >-
      Actions on one tick happen at once, so their wounds, falls and penalties count only now.
    steps:
      - for_each: fighter
        in: everyone
        where: pending(fighter.out) and not fighter.out
        steps:
          - say: "{fighter} is out."
      - settle

  see_who_is_left:
    about: Ends the fight if no more than one side stands.
    in_words: The last side standing wins. If nobody stands, it is a draw.
    steps:
      - let:
          survivor: first(fighter in everyone where not fighter.out)
      - if: survivor == nobody
        then:
          - end: draw
        else:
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
      with_lowest(foe.health_levels - foe.wounds
      for foe in actor.enemies where actor.would_attack(foe))
    ties: random
  spread_out:
    about: An enemy whom the fewest allies are on, until that enemy is out.
    target: >
      with_lowest(count(ally in actor.allies where ally.last_target == foe and not ally.out)
      for foe in actor.enemies where actor.would_attack(foe))
    ties: random
    keep_target: actor.would_attack(actor.last_target) or not actor.can_reach(actor.last_target)
  aim_first:
    about: Stands if prone, aims if not aiming, and otherwise does as usual.
    actions:
      - {action: stand, when: actor.prone}
      - {action: aim, when: not actor.aiming}
  always_double:
    about: Stands if prone, and otherwise makes a double attack on one target.
    actions:
      - {action: stand, when: actor.prone}
      - {action: double_attack}

fight:
  clock: {unit: tick, now: tick, due: next_tick, stops_for_effects: yes}
  health: {left: health_left, full: health_levels, tally: damage_taken}
  own_turn: {begins: refresh, ends: take_action}
  fates:
    dead_or_dying: lethal + aggravated >= health_levels
    knocked_out: out

  setup:
    - step: join_battle
      title: Join Battle
      in_words: Everyone rolls Join Battle, and then takes their place.
      steps:
        - for_each: actor
          in: everyone
          where: not actor.out
          steps:
            - do: roll_join_battle
        - set:
            best_join_result: highest(fighter.join_result for fighter in everyone)
        - for_each: actor
          in: everyone
          where: not actor.out
          steps:
            - do: take_place
    - do: see_who_is_left

  turn:
    - step: open_tick
      in_words: Move on to the next tick on which anyone acts. Those who are due refresh.
      steps:
        - set:
            tick: max(tick, next_busy_tick)
        - for_each: actor
          in: everyone
          where: actor.next_tick <= tick and actor.takes_turns
          steps:
            - set: {actor.next_tick: tick}  # Someone who was out, and is back, is overdue.
            - do: refresh
    - step: everyone_due_acts
      in_words: Everyone who is due takes their action.
      steps:
        - for_each: actor
          in: everyone
          where: actor.next_tick == tick and actor.takes_turns
          steps:
            - do: take_action
    - do: close_tick
    - do: see_who_is_left
    - step: time_limit
      in_words: A fight that would go past tick {last_tick} is a stalemate.
      when: next_busy_tick > last_tick
      steps:
        - end: stalemate

  lost_turn:
    - add: {actor.next_tick: lost_turn_speed}

  join:
    - do: roll_join_battle
    - do: take_place

  alone:
    - do: refresh
    - do: resist_poison

for_builder:
  moments:
    a blow has dealt its damage: {after: roll_damage}
    an attack is declared: {after: declare_attack}
    the target's DV is known: {after: declare_defense}
    an attack has hit or missed: {after: attack_roll}
    a hit's damage dice are counted: {after: damage_pool}
    knockback is worked out, in place of the usual way: {replace: knockback}
    knockback has been worked out: {after: knockback}
  effects:
    hurt, lethal: {add: {who.lethal: amount}}
    hurt, bashing: {add: {who.bashing: amount}}
    heal, lethal: {subtract: {who.lethal: amount}}
    heal, bashing: {subtract: {who.bashing: amount}}
    delay, in ticks: {add: {who.next_tick: amount}}
    knock down: {set: {who.prone: yes}}
  costs: {speed: 5, dv_penalty: 1}

# An older house rule that has one of these names keeps it for itself.
added_in:
  1.1.0:
    [attack_pool_against, base_damage_against, dodge_dv_against, parry_dv_against,
     dv_modifier_against, hardness_against, epic_damage_against, can_parry_against, soak_against,
     chosen_dv, yards_to, reach_of, can_reach, would_attack, aim_first, always_double, first_target,
     random_target, weakest_target, spread_out]
  1.2.0: [takes_turns, loses_turn, lost_turn_speed, health_left, is_a_counter]

# Unless an example says otherwise, both have 2 in each Attribute and fight bare-handed:
# 3 attack dice against DV 2, and a soak of 2 bashing or 1 lethal.
examples:
  - name: Matching the DV is a miss, which still costs DV and ticks
    rolls: {attack: 2}
    expect: {pool: 3, dv: 2, hit: no, raw_damage: 0, speed: 4}
    expect_state:
      actor: {dv_penalty: 1, next_tick: 4}

  - name: A pool of half the DV misses with no roll, even with Epic Dexterity
    actor: {epic_dexterity: 5}
    target: {cover: 4}
    expect: {pool: 3, dv: 6, auto_miss: yes, hit: no}

  - name: Epic Dexterity rolls over into damage, and Epic Strength adds successes
    actor: {epic_dexterity: 2, epic_strength: 3}
    rolls: {attack: 3, damage: 1, knockdown: 2}
    expect: {extra_successes: 3, raw_damage: 9, damage: 3, knocked_down: no}

  - name: Raw damage equal to Hardness does nothing
    target: {hardness: 3}
    rolls: {attack: 3}
    expect: {hit: yes, raw_damage: 3, damage: 0, knocked_down: no}

  - name: Bashing soak is Stamina, Epic successes and armor (3 + 4 + 1)
    actor: {weapon: flail, melee: 2}
    target: {stamina: 3, epic_stamina: 3, armor_bashing: 1, armor_lethal: 2}
    rolls: {attack: 3, damage: 10, knockdown: 0}
    expect: {damage: 2, damage_type: bashing}

  - name: Lethal soak halves Stamina, rounding up (2 + 4 + 2)
    actor: {weapon: labrys, melee: 2}
    target: {stamina: 3, epic_stamina: 3, armor_bashing: 1, armor_lethal: 2}
    rolls: {attack: 3, damage: 11, knockdown: 0}
    expect: {damage: 3, damage_type: lethal}

  - name: Aggravated soak is Epic Stamina dots and armor (3 + 2)
    actor: {weapon: {damage: 6, damage_type: aggravated}, melee: 2}
    target: {stamina: 3, epic_stamina: 3, armor_bashing: 1, armor_lethal: 2}
    rolls: {attack: 3, damage: 9, knockdown: 0}
    expect: {damage: 4}
    expect_state:
      target: {aggravated: 4}

  - name: A blow that soak stops can still knock down (raw damage 10 is 3 yards)
    actor: {weapon: flail, melee: 2}
    rolls: {attack: 4, damage: 1, knockdown: 1}
    expect: {raw_damage: 10, damage: 0, knockback: 3, knocked_down: yes}

  - name: A pulled blow is harder, weaker and bashing, but a fist still cannot parry it
    actor: {weapon: xiphos, melee: 2}
    options: {pulled: yes}
    rolls: {attack: 4, damage: 5, knockdown: 2}
    expect: {dv: 1, extra_successes: 2, raw_damage: 5, damage: 3, damage_type: bashing}

  - name: The better defense is a parry here (2 + 4 + 1, halved up), and cover adds to it
    target: {weapon: xiphos, melee: 4, cover: 2}
    expect: {dv: 6}

  - name: A defender may choose the worse defense (2 + 1 + 2, halved up)
    target: {weapon: xiphos, melee: 4, athletics: 1, legend: 2}
    choices: {defense: dodge}
    expect: {dv: 3}

  - name: Wounds, a DV penalty and lying prone all lower the DV (7 - 2 - 1 - 1)
    actor: {brawl: 3, bashing: 2, prone: yes}
    target: {dexterity: 5, athletics: 5, legend: 4, lethal: 4, dv_penalty: 1, prone: yes}
    rolls: {attack: 5, damage: 0, knockdown: 2}
    expect: {pool: 5, dv: 3, extra_successes: 1}

  - name: A double attack holds one roll against two targets
    sides:
      heroes: [{name: Ava, dexterity: 4, brawl: 4}]
      foes: [{name: Slow}, {name: Shielded, cover: 2}]
    action: double_attack
    options: {second_target: Shielded}
    rolls: {attack: 5, damage: [4, 3], knockdown: [2, 2]}
    expect: {pool: 5, raw_damage: 5, damage: 2, second_raw_damage: 3, second_damage: 1}
    expect_state:
      Ava: {dv_penalty: 2, next_tick: 4}

  - name: A wound from a poisoned weapon leaves its doses
    actor: {weapon: {poison: 2, toxicity: 3}}
    rolls: {attack: 3, damage: 3, knockdown: 2}
    expect_state:
      target: {bashing: 1, poison_doses: 2, poison_toxicity: 3}

  - name: Falling short of the toxicity costs a lethal level and a dose
    actor: {poison_doses: 2, poison_toxicity: 3}
    action: guard
    rolls: {poison: 2}
    expect_state:
      actor: {lethal: 1, poison_doses: 1}

  - name: Standing up takes 5 ticks and a point of DV
    actor: {prone: yes}
    action: stand
    expect_state:
      actor: {prone: no, dv_penalty: 1, next_tick: 5}

  - name: Guarding takes 3 ticks at full DV
    actor: {dv_penalty: 2}
    action: guard
    expect_state:
      actor: {dv_penalty: 0, next_tick: 3}

  - name: Aiming takes 3 ticks and a point of DV
    action: aim
    expect_state:
      actor: {aiming: yes, dv_penalty: 1, next_tick: 3}

  - name: The next attack spends the aim for 3 dice
    actor: {aiming: yes}
    expect: {pool: 6}
    expect_state:
      actor: {aiming: no}

  - name: Nine successes behind on Join Battle still starts on tick 6
    fight: yes
    actor: {wits: 5}
    rolls: {join_battle: [9, 0], attack: 6, damage: 9}
    expect: {winner: actors, length: 0}
    expect_state:
      target: {next_tick: 6}

  - name: Two who act on the same tick can both fall
    fight: yes
    rolls: {join_battle: [1, 1], attack: [6, 6], damage: [9, 9]}
    expect: {ending: draw, length: 0}
