format: 1
house_rule: clinch
for: scion
written_for: 1.2.0
summary: A grab holds its victim helpless, and whoever wins each struggle can crush.

settings:
  clinch_speed: {default: 6, min: 1, about: "Ticks for a grab, and for each struggle."}

sheet:
  grappler: {default: no, about: "Grabs in place of striking, when nobody chooses."}

state:
  clinched_with: {type: character, hidden: yes, resets: fight}

formulas:
  clinch_pool:
    in_words: Brawl, plus the better of Strength and Dexterity.
    formula: max(strength, dexterity) + brawl
  clinch_bonus:
    in_words: The automatic successes of Epic Strength or Epic Dexterity, to go with that pool.
    formula: epic(if strength >= dexterity then epic_strength else epic_dexterity)

conditions:
  clinched:
    about: Locked with someone, until either is out or knocked back.
    ends_when: >
      out or (clinched_with != nobody and (clinched_with.out or not clinched_with.clinched))
    changes:
      - after: fall
        in_words: A target who is knocked back is no longer clinched.
        as: target
        when: knockback > 0
        steps: [{lift: clinched, from: holder, at_once: no}]
      - before: declare_attack
        in_words: Any attack but a crush ends the attacker's clinch.
        when: not is_a_crush
        steps: [{lift: clinched, from: holder, at_once: no}]
  held:
    about: The other is in control. You have a DV of 0, and can only struggle.
    skips_turn: yes
    sets: {can_reach(foe): no}
    ends_when: clinched_with != nobody and not clinched
    changes:
      - {after: declare_defense, in_words: A held target has DV 0., as: target, steps: [set: {dv: 0}]}
  grabbing:
    about: The weapon counts for nothing in a grab, but other conditions do.
    hidden: yes
    lasts: until_next_turn  # In case a GM cuts the grab short.
    adds: {attack_pool: clinch_pool - attack_pool}
    sets: {reach_of(arm): 1}

actions:
  attack:
    values:
      is_a_grab: {default: no, hidden: yes}
      is_a_crush: {default: no, hidden: yes}

  wrestle:
    about: Struggle for control. The winner holds, lets go or crushes.
    in_words: >-
      Both roll their clinch pool, less their wound penalty, and add their clinch bonus. The winner
      is in control, and a tie leaves the holder so. Whoever is in control holds, lets go, or crushes
      for Strength plus the margin in bashing dice. It takes {clinch_speed} ticks.
    targets: nobody
    offered_when: actor.clinched and actor.clinched_with != nobody
    use_when: yes
    costs: {speed: clinch_speed, dv_penalty: attack_dv_drop}
    steps:
      - if: not actor.clinched or actor.clinched_with == nobody
        then: [refuse: "{actor} is holding nobody."]
      - {do: struggle, as: own}
      - {do: struggle, actor: actor.clinched_with, as: their}
      - let:
          winner: if their_successes > own_successes then actor.clinched_with else actor
          loser: winner.clinched_with
          best: max(own_successes, their_successes)
          worst: min(own_successes, their_successes)
      - say: "{winner} is in control of {loser}: {best} against {worst}."
        for_players: "{winner} is in control of {loser}."
      - {lift: held, from: winner, at_once: yes}
      - {give: held, to: loser, by: winner, at_once: yes}
      - choose: grip
        by: winner
        ask: "What does {winner} do with {loser}?"
        from: [crush, hold, let_go]
        default: crush
      - if: grip == let_go
        then: [{lift: clinched, from: winner}]
      - if: grip == crush
        then:
          - do: attack
            actor: winner
            target: loser
            with:
              is_a_crush: yes
              hit: yes
              base_dice: winner.strength
              extra_successes: best - worst
            skip: [declare_attack, declare_defense, attack_roll, effects, spend_aim, defense_drop, next_tick]

  grab:
    about: An attack that does no damage, and holds the target.
    in_words: >-
      Attack with your clinch pool and your clinch bonus, at Speed {clinch_speed}. A hit does no
      damage, and holds the target. Of two grabs on one tick, only the first listed holds.
    offered_when: not actor.clinched
    use_when: actor.grappler and not actor.prone and not target.clinched
    steps:
      - {give: grabbing, to: actor, at_once: yes}
      - {do: attack, with: {is_a_grab: yes}, skip: [raw_damage, hardness, roll_damage, effects], report: yes}
      - {lift: grabbing, from: actor, at_once: yes}

procedures:
  struggle:
    hidden: yes
    results: {successes: 0}
    steps:
      - {roll: clinch, dice: actor.clinch_pool - actor.wound_penalty, die: d10}
      - set: {successes: rolled(clinch) + actor.clinch_bonus}

changes:
  - after: declare_attack
    hidden: yes
    when: is_a_grab
    steps:
      - set: {speed: clinch_speed}
  - after: attack_dice
    hidden: yes
    when: is_a_grab
    steps:
      - add: {attack_successes: actor.clinch_bonus - epic(actor.epic_dexterity)}
  - after: attack  # And not in the grab, since another rule may turn the attack on someone else.
    hidden: yes
    when: is_a_grab and hit
    steps:
      - let: {is_floored: pending(actor.prone) and not actor.prone}
      - if: is_floored or pending(actor.clinched or target.clinched or actor.yards_to(target) > 1)
        then:
          - say: "{actor} gets no grip on {target}."
        else:
          - set: {actor.clinched_with: target, target.clinched_with: actor}
          - {give: clinched, to: actor}
          - {give: [clinched, held], to: target}

examples:
  - name: A grab rolls Strength and Brawl, takes 6 ticks and does no damage
    actor: {strength: 4, brawl: 2}
    action: grab
    rolls: {attack: 3}
    expect: {pool: 6, hit: yes, damage: 0}
    expect_state:
      actor: {next_tick: 6, held: no}
      target: {held: yes}

  - name: Whoever is held has a DV of 0
    target: {held: yes, cover: 3}
    expect: {dv: 0}

  - name: The held one wins by 2, takes control, and crushes for 2 + 2 dice less 2 soak
    actor: {clinched: yes, clinched_with: Target}
    target: {clinched: yes, held: yes, clinched_with: Actor}
    action: wrestle
    rolls: {clinch: [0, 2]}
    faces: {damage: [7, 7, 7, 1]}
    expect_state:
      actor: {held: yes, bashing: 1}
      target: {held: no}

  - name: A tie changes nothing, and letting go frees both
    actor: {clinched: yes, clinched_with: Target}
    target: {clinched: yes, held: yes, clinched_with: Actor}
    action: wrestle
    rolls: {clinch: [1, 1]}
    choices: {grip: let_go}
    expect_state:
      target: {held: no, clinched: no}

  - name: Of two grabs on one tick, only one holds
    fight: yes
    settings: {last_tick: 0}
    actor: {grappler: yes}
    target: {grappler: yes}
    rolls: {join_battle: [1, 1], attack: [3, 3]}
    expect_state:
      actor: {held: no}
      target: {held: yes}

  - name: Knocking the holder back frees the held
    sides:
      heroes: [{name: Ava, weapon: flail, melee: 2}, {name: Bo, clinched: yes, held: yes, clinched_with: Ogre}]
      foes: [{name: Ogre, clinched: yes, clinched_with: Bo}]
    rolls: {attack: 4, damage: 0, knockdown: 0}
    expect_state:
      Bo: {held: no}
