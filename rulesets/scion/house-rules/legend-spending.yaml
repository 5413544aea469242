format: 1
house_rule: legend-spending
for: scion
written_for: 1.1.0
summary: Legend points buy deeds, rerolls and do-overs, Willpower buys a success, and stunts pay back.

state:
  legend_points: {default: legend * legend, min: 0}
  deeds_left: {default: legend, min: 0, about: Legendary Deeds left in this story.}
  willpower: {min: 0, about: Points left to spend.}
  successes_needed:
    about: During an attack roll, what the dice must score to hit.
    hidden: yes
    resets: fight

other_names:
  legend_points: [lp, legend pts, legend pool]
  willpower: [wp, will, willpower points]

actions:
  attack:
    options:
      stunt: {min: 0, max: 3, about: "Dice for a stunt, which give back as many Legend points."}

procedures:
  spend_legend:
    hidden: yes
    tallies: {legend_spent: 1}
    steps:
      - add: {actor.legend_points: -1}

changes:
  - after: declare_attack
    in_words: A stunt adds 1 to 3 dice, and gives back as many Legend points, up to Legend squared.
    when: stunt > 0 and not is_second_blow
    steps:
      - add:
          pool: stunt
          actor.legend_points: max(0, min(stunt, actor.legend * actor.legend - actor.legend_points))
      - say: "{actor} pulls off a stunt for {stunt} {die|dice}."
        for_players: "{actor} pulls off a stunt."

  - before: attack_dice
    hidden: yes
    steps:
      - set:
          actor.successes_needed: dv + difficulty + successes_to_hit - epic(actor.epic_dexterity)
  - after: attack_dice
    hidden: yes
    steps:
      - set: {actor.successes_needed: 0}

  - before_roll: [d10, damage_d10]
    in_words: Before any roll, 1 Willpower adds a success.
    when: roller != nobody and roller.willpower > 0
    steps:
      - choose: spend_willpower
        by: roller
        optional: yes
        ask: "Spend 1 Willpower for a success?"
        default: 2 * roller.successes_needed >= dice  # on an attack that is no better than even
      - if: spend_willpower
        then:
          - add: {roller.willpower: -1, extra_score: 1}
          - {tally: {willpower_spent: 1}, for: roller}
          - say: "{roller} spends Willpower for a success, and has {roller.willpower} left."
            for_players: "{roller} spends Willpower for a success."

  - after_roll: attack
    in_words: After a miss, 1 Legend point rolls the attack again, once.
    when: roller.legend_points > 0 and score < roller.successes_needed
    steps:
      - choose: reroll
        by: roller
        optional: yes
        ask: "Spend 1 Legend point to roll again? It scored {score}, and needs {roller.successes_needed}."
        default: 2 * roller.successes_needed <= dice + 2 * extra_score  # if it is even or better
      - if: reroll
        then:
          - {do: spend_legend, actor: roller}
          - say: "{roller} spends a Legend point to roll again."
          - redo: this_roll

  - after_roll: [d10, damage_d10]
    in_words: >-
      A Legendary Deed costs 1 Legend point and adds Legend successes to any roll, once a story for
      each dot of Legend.
    when: roller != nobody and roller.legend_points > 0 and roller.deeds_left > 0
    steps:
      - choose: legendary_deed
        by: roller
        optional: yes
        ask: "Spend 1 Legend point on a Legendary Deed, to make {score} into {score + roller.legend}?"
        default: score < roller.successes_needed and score + roller.legend >= roller.successes_needed
      - if: legendary_deed
        then:
          - {do: spend_legend, actor: roller}
          - add: {roller.deeds_left: -1, score: roller.legend}
          - say: "{roller} does a Legendary Deed for {roller.legend} {success|successes}."
            for_players: "{roller} does a Legendary Deed."

  - after: hit_or_miss
    in_words: Against a hit, the target may pay 1 Legend point to add half their Athletics to the DV.
    when: hit and target.legend_points > 0 and target.athletics > 0
    steps:
      - let:
          added: round_up(target.athletics / 2)
      - choose: do_over
        by: target
        optional: yes
        ask: "Spend 1 Legend point to add {added} to the DV? The blow hits by {extra_successes}."
        default: extra_successes - added < successes_to_hit
      - if: do_over
        then:
          - {do: spend_legend, actor: target}
          - add: {dv: added}
          - say: "{target} spends a Legend point on a do-over."
          - redo: hit_or_miss

# Unless an example says otherwise, 3 attack dice meet DV 2, so the dice must score 3.
examples:
  - name: Legend 3 starts with 9 points, and a plain hit spends none
    actor: {legend: 3}
    rolls: {attack: 3}
    expect_state:
      actor: {legend_points: 9, deeds_left: 3}

  - name: A deed turns a miss into a hit (1 + 2)
    actor: {legend: 2}
    rolls: {attack: 1}
    expect: {hit: yes, extra_successes: 1}
    expect_state:
      actor: {legend_points: 3, deeds_left: 1}

  - name: With no deeds left, the miss stands
    actor: {legend: 2, deeds_left: 0}
    rolls: {attack: 1}
    expect: {hit: no}

  - name: A deed can go on the damage (3 + 2 - 2 soak)
    actor: {legend: 2}
    rolls: {attack: 3, damage: 3}
    choices: {legendary_deed: [no, yes]}
    expect: {damage: 3}

  - name: Six dice roll again, but only once
    actor: {brawl: 3, legend_points: 5}
    rolls: {attack: [0, 2]}
    expect: {hit: no, extra_successes: 0}
    expect_state:
      actor: {legend_points: 4}

  - name: A do-over adds half of Athletics 3 to DV 3, and turns the hit
    target: {athletics: 3, legend_points: 2}
    rolls: {attack: 5}
    expect: {dv: 5, hit: no}
    expect_state:
      target: {legend_points: 1}

  - name: It is not taken when the blow would land anyway
    target: {athletics: 3, legend_points: 2}
    rolls: {attack: 6}
    expect: {dv: 3, hit: yes}
    expect_state:
      target: {legend_points: 2}

  - name: Willpower adds a success, which a reroll keeps
    actor: {willpower: 1, legend_points: 1}
    rolls: {attack: [0, 2]}
    choices: {reroll: yes}
    expect: {hit: yes, extra_successes: 1}
    expect_state:
      actor: {willpower: 0, legend_points: 0}

  - name: A stunt of 3 adds 3 dice, and gives back the 2 points that are missing
    actor: {legend: 2, legend_points: 2}
    options: {stunt: 3}
    rolls: {attack: 3}
    expect: {pool: 6}
    expect_state:
      actor: {legend_points: 4}

  - name: A double attack has one stunt, one roll and one deed for both blows
    actor: {dexterity: 4, legend: 2, legend_points: 1}
    action: double_attack
    options: {stunt: 2}
    rolls: {attack: 1}
    expect: {pool: 3, hit: yes, second_hit: yes}
    expect_state:
      actor: {legend_points: 2, deeds_left: 1}
