format: 1
house_rule: knacks
for: scion
written_for: 1.2.0
summary: Ten knacks, which a character lists under knacks.

settings:
  untouchable_adds_dots:
    default: no
    about: Untouchable Opponent adds the dots of Epic Dexterity, and not its successes again.

sheet:
  mobility_penalty: {min: 0, about: Comes off the Dodge DV.}

state:
  legend_points: {default: legend * legend, min: 0}
  willpower: {min: 0, about: Points left to spend.}

formulas:
  dodge_bonus: {formula: 0, hidden: yes}
  dodge_dv: dodge_dv + dodge_bonus - mobility_penalty
  fights_close: {formula: weapon.ability == melee or weapon.ability == brawl, hidden: yes}
  armor_against(type):
    hidden: yes
    formula: >
      (if type == bashing then armor_bashing else armor_lethal)
      + (if ichor_armor and type != aggravated then legend else 0)
  can_parry_against(attacker): >
    can_parry_against(attacker)
    and not (weapon.ability == brawl and attacker.divine_wrath and attacker.weapon.ability == brawl)

actions:
  attack:
    values:
      is_a_throw: {default: no, hidden: yes}
      is_a_crush: {default: no, hidden: yes}  # The clinch rule sets this.

powers:
  cats_grace:
    title: Cat's Grace
    about: You are never knocked down, though you can be knocked back.
    listed_under: knacks
    before: fall
    in_words: Someone with this knack is not knocked down.
    as: target
    steps:
      - set: {knocked_down: no}

  untouchable_opponent:
    title: Untouchable Opponent
    about: For 1 Legend, Epic Dexterity counts twice in your Dodge DV for the fight.
    listed_under: knacks
    before: declare_defense
    in_words: A target with this knack may pay 1 Legend to become untouchable.
    as: target
    when: holder.epic_dexterity > 0
    costs: {legend_points: 1}
    use_when: holder.defense != parry
    gives:
      untouchable:
        adds:
          dodge_bonus: if untouchable_adds_dots then epic_dexterity else epic(epic_dexterity)

  body_armor:
    title: Body Armor
    about: >-
      Your bare hands can parry lethal close blows. For 1 Legend, you add your Legend to bashing
      and lethal soak for the fight, with a mobility penalty of 1.
    listed_under: knacks
    sets:
      can_parry_against(attacker): >
        can_parry_against(attacker) or (weapon.ability == brawl and attacker.fights_close
        and attacker.weapon.damage_type != aggravated)
    before: declare_defense
    in_words: A target with this knack may pay 1 Legend for ichor armor.
    as: target
    costs: {legend_points: 1}
    use_when: holder.legend > 0
    gives:
      ichor_armor:
        adds: {bashing_soak: legend, lethal_soak: legend, mobility_penalty: 1}

  self_healing:
    title: Self-Healing
    about: As your action comes round, 1 Legend heals one lethal level, or else one bashing level.
    listed_under: knacks
    after: start_of_turn
    in_words: With this knack, 1 Legend may heal a lethal level, or else a bashing one.
    when: holder.lethal + holder.bashing > 0
    costs: {legend_points: 1}
    use_when: yes
    steps:
      - if: holder.lethal > 0
        then: [{subtract: {holder.lethal: 1}, at_once: yes}]
        else: [{subtract: {holder.bashing: 1}, at_once: yes}]

  damage_conversion:
    title: Damage Conversion
    about: For 1 Legend, the lethal damage of one blow is bashing, after soak.
    listed_under: knacks
    before: take_wounds
    in_words: A target with this knack may pay 1 Legend to make lethal damage bashing.
    as: target
    when: damage_type == lethal and damage > 0
    costs: {legend_points: 1}
    use_when: damage >= 2
    steps:
      - set: {damage_type: bashing}

  knockback_attack:
    title: Knockback Attack
    about: >-
      For 1 Willpower, a hit that gets past Hardness does no damage, and throws the target a yard
      for each extra success.
    listed_under: knacks
    before: roll_damage
    in_words: With this knack, 1 Willpower may make any blow but a crush a throw, with no damage.
    when: not is_a_crush
    costs: {willpower: 1}
    use_when: raw_damage <= 2 * target.soak_against(actor, damage_type) and not target.prone
    steps:
      - set: {is_a_throw: yes}

  crushing_grip:
    title: Crushing Grip
    about: Your damage in a clinch can be lethal.
    listed_under: knacks
    before: raw_damage
    in_words: With this knack, you may make a crush lethal.
    when: is_a_crush
    use_when: yes
    steps:
      - set: {damage_type: lethal}

  divine_wrath:
    title: Divine Wrath
    about: Your unarmed blows are lethal. For 1 Legend, one crush in a clinch is aggravated.
    listed_under: knacks
    before: roll_damage
    in_words: With this knack, 1 Legend may make a crush aggravated.
    when: is_a_crush
    costs: {legend_points: 1}
    use_when: yes
    steps:
      - set: {damage_type: aggravated}
    changes:
      - before: raw_damage
        in_words: With this knack, a bashing crush or unarmed blow is lethal, unless it is pulled.
        when: (is_a_crush or holder.weapon.ability == brawl) and damage_type == bashing and not pulled
        steps:
          - set: {damage_type: lethal}

  armor_crusher:
    title: Armor Crusher
    about: For 5 Legend, your close attacks halve the soak from armor for the fight.
    listed_under: knacks
    before: roll_damage
    in_words: With this knack, you may pay 5 Legend in a close attack to become piercing.
    when: holder.fights_close and not is_a_throw
    costs: {legend_points: 5}
    use_when: target.armor_against(damage_type) >= 2
    gives:
      piercing:
        about: Your close attacks halve the soak from armor, rounding the soak up.
        changes:
          - before: apply_soak
            in_words: A piercing close attack takes half the armor, rounded down, off the soak.
            when: holder.fights_close
            steps:
              - set:
                  soak: max(0, soak - round_down(target.armor_against(damage_type) / 2))

  opening_gambit:
    title: Opening Gambit
    about: For 1 Legend, you act on the first tick, whatever you rolled for Join Battle.
    listed_under: knacks
    before: place_on_wheel
    in_words: With this knack, 1 Legend may give you the best Join Battle result, and no wait.
    when: wait > 0
    costs: {legend_points: 1}
    use_when: yes
    steps:
      - set: {wait: 0, holder.join_result: best_join_result}

changes:
  - remove: [damage_roll, apply_soak, take_wounds]
    when: is_a_throw
  - replace: knockback
    in_words: A Knockback Attack throws the target a yard for each extra success, and floors them.
    when: is_a_throw
    with:
      - set: {knockback: extra_successes, knocked_down: yes}

# Unless an example says otherwise, 3 attack dice meet DV 2, and soak is 2 bashing or 1 lethal.
examples:
  - name: Cat's Grace keeps the 3 yards and not the fall
    actor: {weapon: flail, melee: 2}
    target: {knacks: [Cat's Grace]}
    rolls: {attack: 4, damage: 1, knockdown: 0}
    expect: {knockback: 3, knocked_down: no}

  - name: Untouchable Opponent (2 + 2, halved, + 4 + 4)
    target: {knacks: [Untouchable Opponent], legend: 2, epic_dexterity: 3}
    expect: {dv: 10}
    expect_state:
      target: {legend_points: 3}

  - name: With the dots in place of the successes (2 + 4 + 3)
    settings: {untouchable_adds_dots: yes}
    target: {knacks: [Untouchable Opponent], legend: 2, epic_dexterity: 3}
    expect: {dv: 9}

  - name: Body Armor parries a sword (2 + 5 + 1, halved), and soaks 1 + 3
    actor: {weapon: xiphos, melee: 4}
    target: {knacks: [Body Armor], legend: 3, brawl: 5}
    rolls: {attack: 5, damage: 6, knockdown: 2}
    expect: {dv: 4, damage: 2}
    expect_state:
      target: {dodge_dv: 2, legend_points: 8}

  - name: Self-Healing mends a lethal level first
    actor: {knacks: [Self-Healing], legend: 1, lethal: 1, bashing: 1}
    action: guard
    expect_state:
      actor: {lethal: 0, bashing: 1, legend_points: 0}

  - name: Damage Conversion (4 successes less 1 lethal soak)
    actor: {weapon: xiphos}
    target: {knacks: [Damage Conversion], legend_points: 1}
    rolls: {attack: 3, damage: 4, knockdown: 2}
    expect_state:
      target: {bashing: 3, lethal: 0, legend_points: 0}

  - name: Knockback Attack with 2 extra successes
    actor: {knacks: [Knockback Attack], willpower: 1, brawl: 5}
    rolls: {attack: 4}
    expect: {damage: 0, knockback: 2, knocked_down: yes}

  - name: Hardness stops it, and nothing is paid
    actor: {knacks: [Knockback Attack], willpower: 1, brawl: 5}
    target: {hardness: 4}
    rolls: {attack: 4}
    expect: {knockback: 0}
    expect_state:
      actor: {willpower: 1}

  - name: Crushing Grip (4 successes less 1 lethal soak)
    house_rules: [clinch]
    actor: {knacks: [Crushing Grip], clinched: yes, clinched_with: Target}
    target: {clinched: yes, held: yes, clinched_with: Actor}
    action: wrestle
    rolls: {clinch: [2, 1], damage: 4}
    expect_state:
      target: {lethal: 3}

  - name: Divine Wrath makes a fist lethal, so that a bare hand cannot parry it
    actor: {knacks: [Divine Wrath]}
    rolls: {attack: 2, damage: 3, knockdown: 2}
    expect: {dv: 1, damage: 2, damage_type: lethal}

  - name: And for 1 Legend it makes a crush aggravated, which has no soak here
    house_rules: [clinch]
    actor: {knacks: [Divine Wrath], legend: 1, clinched: yes, clinched_with: Target}
    target: {clinched: yes, held: yes, clinched_with: Actor}
    action: wrestle
    rolls: {clinch: [2, 1], damage: 4}
    expect_state:
      target: {aggravated: 4}

  - name: Armor Crusher (6 successes less 2 and half of 4)
    actor: {knacks: [Armor Crusher], legend: 3}
    target: {armor_bashing: 4}
    rolls: {attack: 3, damage: 6}
    expect: {damage: 2}
    expect_state:
      actor: {legend_points: 4}

  - name: Opening Gambit acts on tick 0 from four successes behind
    fight: yes
    settings: {last_tick: 0}
    actor: {knacks: [Opening Gambit], legend: 1}
    rolls: {join_battle: [0, 4], attack: [0, 0]}
    expect_state:
      actor: {next_tick: 4, legend_points: 0}
