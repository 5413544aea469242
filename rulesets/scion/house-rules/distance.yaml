format: 1
house_rule: distance
for: scion
written_for: 1.1.0
summary: Everyone stands on one line, attacks need reach, and knockback moves its target.
conflicts_with: fixed-turn-order  # Movement is counted in ticks.

settings:
  starting_gap: {default: 1, min: 0, about: Yards between the first side and the others.}
  dash_speed: {default: 3, min: 1, about: Ticks to dash.}
  dash_dv_drop: {default: 2, about: DV lost for dashing.}
  dash_yards: {default: 6, min: 1, about: Further yards for each tick of a dash.}

scene:
  ground: {one_of: [open, walled, ledge], default: open, about: How the ground ends.}
  ground_ends_at: {default: 10, min: 1, about: Yards from 0 to the walls or the ledges.}

catalogues:
  weapon:
    fields:
      reach: {default: 1, min: 0, about: Yards.}

state:
  position:
    default: if starting_side == side(1) then 0 else starting_gap
    deferred: add
    about: Yards along the line.
  moved_until:
    about: The tick up to which movement is used up.
    default: -1
    hidden: yes
    resets: fight

formulas:
  pace:
    about: Yards a tick.
    on_card: yes
    formula: if prone then 0 else dexterity + epic(epic_dexterity)
  free_yards: pace * max(0, tick - moved_until)
  yards_to(foe):
    in_words: The difference between their positions.
    formula: abs(foe.position - position)
  reach_of(arm):
    hidden: yes
    formula: arm.reach
  yards_short_of(foe): max(0, yards_to(foe) - reach_of(weapon))
  is_dashing: moved_until > tick
  can_reach(foe): yards_short_of(foe) <= free_yards and not is_dashing
  reaches_anyone:
    hidden: yes
    formula: any(can_reach(foe) for foe in self.enemies where not foe.out)
  way_to(foe):
    about: 1 up the line and -1 down it. On one spot, the first side faces up.
    hidden: yes
    formula: >
      if foe.position > position or (foe.position == position and starting_side == side(1))
      then 1 else -1
  is_past_the_end:
    in_words: The ground has walls or ledges, and the character is beyond them.
    formula: ground != open and abs(position) > ground_ends_at
  out: out or is_past_the_end
  would_attack(foe):
    hidden: yes
    formula: would_attack(foe) and (can_reach(foe) or not reaches_anyone)
  usual_action:
    hidden: yes
    formula: if prone or reaches_anyone then usual_action else dash

checks:
  starts_off_the_ground:
    when: is_past_the_end
    refuse: "{self} starts at {position}, but the ground ends at {ground_ends_at} either side of 0."

actions:
  dash:
    about: Run toward an enemy.
    in_words: >-
      Run toward an enemy for {dash_speed} ticks, at {dash_yards} yards a tick more than your pace.
      It costs {dash_dv_drop} DV.
    offered_when: not actor.prone
    results:
      yards: 0
      speed: {default: dash_speed}
    steps:
      - set:
          yards: if actor.prone then 0 else min(actor.yards_short_of(target), speed * (actor.pace + dash_yards))
          actor.dv_penalty: dash_dv_drop
      - {do: move_toward, with: {yards: yards, until: tick + speed}}
      - add: {actor.next_tick: speed}
      - say: "{actor} dashes {yards} yd toward {target}."
        for_players: "{actor} dashes toward {target}."

procedures:
  move_toward:
    hidden: yes
    values: {yards: 0, until: tick}
    steps:
      - add: {actor.position: yards * actor.way_to(target)}
        at_once: yes
      - set: {actor.moved_until: until}

fight:
  position: {at: position, unit: yd, edge: if ground == open then 0 else ground_ends_at}
  fates:
    gone: is_past_the_end

changes:
  - before: attack
    in_words: >-
      The second blow of a double attack is lost if you cannot reach its target. You still pay for
      the whole attack.
    when: is_second_blow and not actor.can_reach(target)
    steps:
      - say: "{actor} cannot reach {target}, {actor.yards_to(target)} yd away, and loses that blow."
        for_players: "{actor} cannot reach {target}, and loses that blow."
      - stop
  - after: attack
    hidden: yes
    when: is_second_blow and speed == 0  # A lost blow stopped short of its costs.
    steps:
      - set: {speed: actor.weapon.speed}
      - redo: [spend_aim, defense_drop, next_tick]
  - before: [attack, double_attack]
    in_words: If you cannot come within reach of your target, you dash toward them instead.
    when: not actor.can_reach(target)
    steps:
      - if: not actor.is_dashing  # An action of several attacks dashes only once.
        then:
          - say: "{actor} cannot reach {target}, {actor.yards_to(target)} yd away."
            for_players: "{actor} cannot reach {target}."
          - do: dash
      - stop
  - before: declare_attack
    in_words: First close to within reach, by up to your pace for each tick since you last acted.
    when: actor.yards_short_of(target) > 0
    steps:
      - say: "{actor} closes {actor.yards_short_of(target)} yd on {target}."
        for_players: "{actor} closes on {target}."
      - {do: move_toward, with: {yards: actor.yards_short_of(target)}}
  - after: place_on_wheel
    hidden: yes
    steps:
      - set:
          actor.moved_until: min(tick, actor.next_tick - 1)
  - after: choose_action
    hidden: yes
    steps:
      - set:
          actor.moved_until: max(tick, actor.moved_until)
  - after: fall
    in_words: >-
      Knockback throws the target straight away from you. A wall stops them, and each yard not flown
      is a die of bashing damage, less soak. Whoever is thrown past a ledge has left the fight.
    when: knockback > 0
    steps:
      - let:
          way: actor.way_to(target)
          room: max(0, ground_ends_at - way * pending(target.position))
          not_flown: if ground == walled then max(0, knockback - room) else 0
      - add: {target.position: way * (knockback - not_flown)}
      - if: not_flown > 0
        then:
          - {roll: wall, by: target, dice: not_flown, die: damage_d10}
          - let:
              harm: max(0, rolled(wall) - target.soak_against(actor, bashing))
          - add: {target.bashing: harm}
          - {tally: {damage_taken: harm}, for: target}
          - say: "{target} hits the wall with {not_flown} yd to go, and takes {harm} bashing."
            for_players: "{target} hits the wall."
      - if: ground == ledge and knockback > room
        then:
          - tally: {thrown_off: 1}
          - say: "{target} goes over the edge."

# Unless an example says otherwise, the actor is at 0 and the target at 1, both with a pace of 2.
examples:
  - name: At the start, an attacker closes by one tick's pace (3 + 2), to within reach
    settings: {starting_gap: 6}
    actor: {dexterity: 3, epic_dexterity: 2}
    rolls: {attack: 1}
    expect: {hit: yes}
    expect_state:
      actor: {position: 5}

  - name: One yard further, the attack becomes a dash
    settings: {starting_gap: 7}
    actor: {dexterity: 3, epic_dexterity: 2}
    expect: {hit: no}
    expect_state:
      actor: {position: 6, next_tick: 3, dv_penalty: 2}

  - name: A second blow that cannot reach is lost, and the double attack costs its usual 5 ticks
    sides:
      heroes: [{name: Ava, weapon: flail, dexterity: 4, melee: 4, aiming: yes}]
      foes: [{name: Near}, {name: Far, position: 30}]
    action: double_attack
    options: {second_target: Far}
    rolls: {attack: 3, damage: 0, knockdown: 2}
    expect: {hit: yes, second_hit: no}
    expect_state:
      Ava: {position: 0, next_tick: 5, dv_penalty: 2, aiming: no}

  - name: A long weapon need not close as far
    settings: {starting_gap: 4}
    actor: {weapon: {reach: 3}}
    expect_state:
      actor: {position: 1, next_tick: 5}

  - name: A dash covers 3 ticks of 2 + 6 yards
    actor: {position: 50}
    action: dash
    expect: {yards: 24}
    expect_state:
      actor: {position: 26}

  - name: Someone who starts on tick 3 has had 3 ticks to close (3 * 2 + reach 1)
    fight: yes
    settings: {starting_gap: 7}
    rolls: {join_battle: [0, 3], attack: 6, damage: 9}
    target: {prone: yes}
    expect: {winner: actors, length: 3}
    expect_state:
      actor: {position: 6}

  - name: Raw damage 9 throws the target 3 yards away from the attacker
    actor: {weapon: flail, position: 2}
    rolls: {attack: 3, damage: 0, knockdown: 0}
    expect_state:
      target: {position: -2, out: no}

  - name: A wall at 2 stops the last 2 of 3 yards, for 2 dice less 2 soak
    scene: {ground: walled, ground_ends_at: 2}
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0, knockdown: 0, wall: 3}
    expect_state:
      target: {position: 2, bashing: 1}

  - name: Past a ledge, the target is out with no wound
    scene: {ground: ledge, ground_ends_at: 3}
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0, knockdown: 0}
    expect_state:
      target: {position: 4, wounds: 0, out: yes}

  - name: On the very edge, they are still in
    scene: {ground: ledge, ground_ends_at: 4}
    actor: {weapon: flail}
    rolls: {attack: 3, damage: 0, knockdown: 0}
    expect_state:
      target: {position: 4, out: no}
