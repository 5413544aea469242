format: 1
house_rule: counterattack
for: scion
written_for: 1.1.0
added_in: {1.1.0: [can_reach], 1.2.0: [can_take, is_a_counter, takes_turns, loses_turn]}
summary: A defender with Retaliation may pay 3 Legend points to strike back before damage lands.

settings:
  counter_cost: {default: 3, min: 0, about: Legend points for a counterattack.}

sheet:
  retaliation: {default: no, about: Can counterattack.}

state:
  legend_points: {min: 0}

formulas:
  # An older copy of the ruleset lacks these.
  can_reach(foe): {formula: yes, unless_declared: yes}
  takes_turns: {formula: not out, hidden: yes, unless_declared: yes}
  loses_turn: {formula: no, hidden: yes, unless_declared: yes}

actions:
  attack:
    values: {is_a_counter: no}  # And this.

changes:
  - after: attack_roll
    in_words: >-
      A target with Retaliation may pay {counter_cost} Legend points to attack back. It takes no
      ticks, cannot be countered, and its wounds count at once: if the attacker is out, the first
      blow never lands.
    steps:
      - step: offer_counter
        when: >
          target.retaliation and target.legend_points >= counter_cost
          and not target.out and not actor.out and target.can_reach(actor)
          and target.can_take(attack) and not is_a_counter
        steps:
          - choose: counterattack
            by: target
            ask: "Pay {counter_cost} Legend points to strike back at {actor}?"
            default: yes
            optional: yes
          - if: counterattack
            then:
              - add: {target.legend_points: -counter_cost}
              - {tally: {legend_spent: counter_cost}, for: target}
              - say: "{target} pays {counter_cost} Legend {point|points} and strikes back."
                for_players: "{target} strikes back."
              - do: attack
                actor: target
                target: actor
                with: {is_a_counter: yes}
                skip: next_tick
                at_once: damage_type
      - if: actor.out and (actor.loses_turn or not actor.takes_turns)
        then:
          - set: {hit: no}
          - say: "{actor} is out, and the blow never lands."

examples:
  - name: The counter costs 3 points and a DV drop but no ticks, and the attack goes on
    target: {retaliation: yes, legend_points: 4}
    rolls: {attack: [3, 4], damage: [4, 3], knockdown: [2, 2]}
    expect: {hit: yes, damage: 1}
    expect_state:
      actor: {bashing: 2}
      target: {legend_points: 1, dv_penalty: 1, next_tick: 0}

  - name: A counter that drops the attacker stops the attack
    target: {retaliation: yes, legend_points: 3}
    rolls: {attack: [6, 6], damage: 9}
    expect: {hit: no, damage: 0}
    expect_state:
      actor: {out: yes}
      target: {wounds: 0}

  - name: It stops both blows of a double attack
    actor: {dexterity: 5, brawl: 5, defense: dodge}
    target: {retaliation: yes, legend_points: 6}
    action: double_attack
    rolls: {attack: [6, 6], damage: 9}
    expect: {hit: no, second_hit: no}
    expect_state:
      target: {wounds: 0, legend_points: 3}

  - name: Wounds from a counter do not shrink the one roll of a double attack (3 dice against DV 4)
    actor: {dexterity: 4, melee: 3, weapon: flail}
    target: {dexterity: 4, athletics: 4, retaliation: yes, legend_points: 3}
    action: double_attack
    rolls: {attack: [6, 8], damage: 4}
    expect: {pool: 3, second_pool: 3, second_hit: yes}

  - name: A counter cannot be countered
    actor: {retaliation: yes, legend_points: 3}
    target: {retaliation: yes, legend_points: 3}
    rolls: {attack: [0, 0]}
    expect_state:
      actor: {legend_points: 3}
      target: {legend_points: 0}

  - name: The defender may decline
    target: {retaliation: yes, legend_points: 3}
    choices: {counterattack: no}
    expect_state:
      target: {legend_points: 3, dv_penalty: 0}

  - name: Two points are not enough
    target: {retaliation: yes, legend_points: 2}
    expect_state:
      target: {legend_points: 2, dv_penalty: 0}
