format: 1
house_rule: fixed-turn-order
for: scion
added_in: {1.2.0: [takes_turns, loses_turn]}
summary: Rounds in Join Battle order, with no ticks or DV drop. Fast weapons attack twice.

settings:
  fast_speed: {default: 3, about: A weapon of this speed or less attacks twice.}
  last_round: {default: 120, min: 1, about: A fight still open after this round is a stalemate.}

fight_state:
  round: 0

formulas:
  # An older copy of the ruleset lacks these.
  takes_turns: {formula: not out, hidden: yes, unless_declared: yes}
  loses_turn: {formula: no, hidden: yes, unless_declared: yes}

fight:
  clock: {unit: round, now: round, order: join_result}

changes:
  - remove: defense_drop
  - replace: place_on_wheel
    in_words: "Nobody waits: the Join Battle results are the order of every round."
    with:
      - say: "{actor} joins battle with {actor.join_result}."
  - before: choose_action
    in_words: Poison counts before its victim acts.
    steps:
      - do: close_tick  # so that poison counts before its victim acts
      - {if: actor.out, then: stop}
  - replace: next_tick
    in_words: The blow counts at once. A weapon of speed {fast_speed} or less attacks once more.
    with:
      - do: close_tick  # so that the first blow counts before the second
      - if: >
          speed <= fast_speed and not actor.out and not actor.loses_turn
          and actor.usual_target != nobody
        then:
          - do: attack
            target: if target.out then actor.usual_target else target
            same_options: yes
            skip: next_tick
  - replace: turn
    in_words: >-
      Highest Join Battle first, everyone standing refreshes and takes an action, which counts at
      once. The last side standing wins, and a fight still open after round {last_round} is a
      stalemate.
    with:
      - add: {round: 1}
      - for_each: actor
        in: everyone
        highest_first: actor.join_result
        steps:
          - if: actor.takes_turns and any(not foe.out for foe in actor.enemies)
            then: [do: refresh, do: take_action, do: close_tick]
      - do: see_who_is_left
      - if: round >= last_round
        then: [end: stalemate]

examples:
  - name: The better Join Battle strikes first, and the fallen do not answer
    fight: yes
    rolls: {join_battle: [1, 2], attack: 6, damage: 9}
    expect: {winner: targets, length: 1}
    expect_state:
      target: {wounds: 0, dv_penalty: 0}

  - name: A fighter whom poison drops does not act
    fight: yes
    actor: {lethal: 6, poison_doses: 1, poison_toxicity: 1}
    rolls: {join_battle: [2, 0], poison: 0}
    expect: {winner: targets}
    expect_state:
      target: {wounds: 0}

  - name: A slow weapon acts once a round like any other
    fight: yes
    actor: {weapon: labrys}
    rolls: {join_battle: [2, 1], attack: [0, 0, 4], damage: 8}
    expect: {winner: actors, length: 2}

  - name: Speed 3 attacks twice, and the first wound lowers the DV for the second blow
    actor: {weapon: {speed: 3}}
    rolls: {attack: [3, 2], damage: [4, 3], knockdown: [2, 2]}
    expect: {damage: 2}
    expect_state:
      target: {bashing: 3}
