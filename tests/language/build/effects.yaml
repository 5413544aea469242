# House rules for test_effects.py, each with examples that were worked by hand.
#
# In d20, both have 10 hp, armor class 10 and 1d6, and the actor goes first: a 2 misses and a 15 hits.
# In scion, bare hands have speed 4, 3 attack dice, DV 2 and a bashing soak of 2.
# In larp, fists do 1.

a turn that has begun does not count:
  for: d20
  conditions:
    keen: {lasts: {turns: 1}, adds: {damage_bonus: 2}}
  changes:
    - {before: attack, when: round == 1 and actor.list_position == 1, steps: [{give: keen, to: actor}]}
  examples:
    - name: It holds in rounds 1 and 2, and not in 3 (3 + 3 + 1)
      fight: yes
      settings: {last_round: 3}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2, 15, 2], damage: [1, 1, 1]}
      expect_state: {target: {damage_taken: 7}, actor: {keen: no}}

giving again renews, and a give can say how long:
  for: d20
  conditions:
    slow: {lasts: {turns: 1}, skips_turn: yes}
  changes:
    - {after: take_damage, steps: [{give: slow, to: target, lasts: {turns: damage}}]}
  examples:
    - name: Three turns, and then one in place of the two that are left
      fight: yes
      settings: {last_round: 3}
      rolls: {initiative: [20, 1], attack: [15, 15, 2, 15], damage: [3, 1, 4]}
      expect_state: {actor: {damage_taken: 4, slow: yes}, target: {slow: no}}

an end can give it again for a new time, or pass it on:
  for: d20
  conditions:
    keen:
      lasts: {turns: 1}
      adds: {damage_bonus: 2}
      on_end:
        - if: round == 1
          then: [{give: keen, to: holder, lasts: {turns: 2}}]
    itchy:
      lasts: {turns: 1}
      on_end: [{give: itchy, to: first(foe in holder.enemies)}]
  examples:
    - name: The itch goes to the target, and back as their turn ends
      fight: yes
      settings: {last_round: 1}
      actor: {itchy: yes}
      rolls: {initiative: [20, 1], attack: [2, 2]}
      expect_state: {actor: {itchy: yes}, target: {itchy: no}}
    - name: One turn and then two more, so 3 + 3 + 3 + 1
      fight: yes
      settings: {last_round: 4}
      actor: {keen: yes}
      target: {hp: 20}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2, 15, 2, 15, 2], damage: [1, 1, 1, 1]}
      expect_state: {target: {damage_taken: 10}, actor: {keen: no}}

what is given at once, beside what waits for the tick to close:
  for: scion
  settings: {trial: 1}
  state: {ends: 0}
  conditions:
    hexed: {givers: 3}
    marked: {one_per_giver: yes, on_end: [add: {holder.ends: 1}]}
    bleeding: {stacks: 5}
    prone: {adds: {dexterity: -1}}
  changes:
    - after: attack
      when: trial == 1
      steps:
        - {give: hexed, to: target}
        - {lift: hexed, from: target, by: actor}
        - {give: hexed, to: target, by: target, at_once: yes}
    - after: attack
      when: trial == 2
      steps: [{give: marked, to: actor}, {give: marked, to: target, at_once: yes}]
    - after: attack
      when: trial == 3
      steps: [{lift: marked, from: target}, {give: marked, to: target, at_once: yes}]
    - after: attack
      when: trial == 4
      steps: [{give: bleeding, to: target}, {give: bleeding, to: target, at_once: yes}]
    - after: attack
      when: trial == 5
      steps:
        - set: {target.prone: yes, actor.prone: no}
        - {give: prone, to: everyone, at_once: yes}
        - set: {target.prone: no}
  examples:
    - name: Lifting one giver's leaves the other's
      rolls: {attack: 0}
      expect_state: {target: {hexed: yes}}
    - name: A mark that moves never reaches the first
      settings: {trial: 2}
      rolls: {attack: 0}
      expect_state: {actor: {marked: no}, target: {marked: yes}}
    - name: Nor is it renewed there, and it ends once
      settings: {trial: 2}
      actor: {marked: yes}
      rolls: {attack: 0}
      expect_state: {actor: {marked: no, ends: 1}, target: {marked: yes}}
    - name: A gift outlasts the lift before it
      settings: {trial: 3}
      target: {marked: yes}
      rolls: {attack: 0}
      expect_state: {target: {marked: yes, ends: 1}}
    - name: One and one make two
      settings: {trial: 4}
      rolls: {attack: 0}
      expect_state: {target: {bleeding: 2}}
    - name: Being floored still beats standing up
      settings: {trial: 5}
      rolls: {attack: 0}
      expect_state: {actor: {prone: yes}, target: {prone: yes}}

one that ends with a fall can pass to the rest of the side:
  for: d20
  conditions:
    cursed: {ends_when: out, on_end: [{give: cursed, to: holder.side}]}
  examples:
    - name: The Orc falls, and the Imp has it
      sides: {a: [name: Ann], b: [{name: Orc, hp: 1, cursed: yes}, name: Imp]}
      rolls: {attack: 15, damage: 3}
      expect_state: {Orc: {cursed: no}, Imp: {cursed: yes}}

the giver's turns can be counted:
  for: d20
  conditions:
    marked: {lasts: {turns: 1}, counted_by: giver, adds: {armor_class: -5}}
    cowed: {lasts: until_next_turn, counted_by: giver, adds: {attack_bonus: -9}}
  changes:
    - after: take_damage
      when: round == 1 and actor.list_position == 1
      steps: [{give: [marked, cowed], to: target}]
  examples:
    - name: A 5 hits in round 2 and not in 3, and a 15 misses in round 1 and hits in 2
      fight: yes
      settings: {last_round: 3}
      rolls: {initiative: [20, 1], attack: [15, 15, 5, 15, 5, 2], damage: [1, 2, 3]}
      expect_state: {target: {damage_taken: 3}, actor: {damage_taken: 3}}
    - name: Once the giver is out, the holder's turns count
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Giver, hp: 1}, {name: Friend}]
        b: [{name: Holder}, {name: Avenger}]
      rolls: {initiative: [20, 1, 10, 15], attack: [15, 15, 2, 2, 2, 2, 2], damage: [1, 1]}
      expect_state: {Holder: {marked: no, cowed: no}, Giver: {out: yes}}
    - name: The giver falls, and the holder's 15 still misses in round 1, and hits in round 2
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Giver, hp: 1}, {name: Friend}]
        b: [{name: Holder}, {name: Avenger}]
      rolls: {initiative: [20, 1, 10, 15], attack: [15, 15, 15, 2, 2, 15, 2], damage: [1, 1, 4]}
      expect_state: {Friend: {damage_taken: 4}}
    - name: The giver falls after the holder's turn, and the holder's next 15 hits
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Giver, hp: 1}, {name: Friend}]
        b: [{name: Holder}, {name: Avenger}]
      rolls: {initiative: [20, 1, 15, 10], attack: [15, 15, 15, 2, 15, 2, 2], damage: [1, 1, 4]}
      expect_state: {Friend: {damage_taken: 4}}

an extra action is not paid for by someone who would lose it:
  for: d20
  state: {shaken: no}
  formulas: {loses_turn: loses_turn or shaken}
  conditions:
    dazed: {lasts: {turns: 2}, skips_turn: yes}
  powers:
    surge:
      after: take_turn
      uses: {per_fight: 1}
      steps: [{act: holder, target: holder.usual_target}]
    rally:
      after: take_turn
      uses: {per_fight: 1}
      steps: [set: {holder.shaken: no}, {act: holder, target: holder.usual_target}]
  examples:
    - name: One who first stops being shaken does strike
      fight: yes
      settings: {last_round: 1}
      actor: {powers: [Rally], shaken: yes}
      rolls: {initiative: [20, 1], attack: [15, 2], damage: 4}
      expect_state: {target: {damage_taken: 4}}
    - name: It is kept through a lost turn
      fight: yes
      settings: {last_round: 1}
      actor: {powers: [Surge], dazed: yes}
      rolls: {initiative: [20, 1], attack: 2}
      expect_state: {actor: {surge_uses: 1}}
    - name: Otherwise there are two blows
      fight: yes
      settings: {last_round: 1}
      actor: {powers: [Surge]}
      rolls: {initiative: [20, 1], attack: [15, 15, 2], damage: [1, 2]}
      expect_state: {actor: {surge_uses: 0}, target: {damage_taken: 3}}

a grab needs a yard, and its maker on their feet:
  for: scion
  requires: [clinch, counterattack, distance, ranged-weapons]
  examples:
    - name: With a spear, the grappler closes from 2 yards to 1
      settings: {starting_gap: 2}
      actor: {weapon: spear}
      action: grab
      rolls: {attack: 4}
      expect_state: {actor: {position: 1}, target: {held: yes}}
    - name: A pistol does not grab from 15 yards, so they dash
      settings: {starting_gap: 15}
      actor: {weapon: pistol}
      action: grab
      expect: {hit: no}
      expect_state: {actor: {position: 14}, target: {held: no}}
    - name: A counterattack throws the grabber back, and no hold forms
      actor: {brawl: 3}
      target: {retaliation: yes, legend_points: 3, weapon: flail, melee: 3}
      action: grab
      choices: {counterattack: yes}
      rolls: {attack: [6, 5], damage: 0, knockdown: 0}
      expect_state: {actor: {prone: yes}, target: {held: no}}

what a condition adds stops at the field's least:
  for: scion
  conditions:
    sundered: {stacks: 9, adds: {armor_bashing: -1}}
  examples:
    - name: One of 2 armor is left, beside Stamina 2
      target: {armor_bashing: 2, sundered: 1}
      expect_state: {target: {bashing_soak: 3}}
    - name: Four take all the armor, and none of the Stamina
      target: {armor_bashing: 2, sundered: 4}
      expect_state: {target: {bashing_soak: 2}}

a penalty to the attack pool counts for a grab:
  for: scion
  requires: [clinch]
  conditions:
    shaken: {adds: {attack_pool: -2}}
  examples:
    - name: Strength 4 and Brawl 2, less 2
      actor: {strength: 4, brawl: 2, shaken: yes}
      action: grab
      expect: {pool: 4}
    - name: A blow is still Dexterity 2, Brawl 2 and accuracy 1, less 2
      actor: {strength: 4, brawl: 2, shaken: yes, grappler: yes}
      expect: {pool: 3}

time is counted from the first turn:
  for: d20
  conditions:
    burning:
      lasts: {time: 3}
      each_turn: [{do: wound, target: actor, with: {amount: 2}}]
  changes:
    - {after: take_damage, steps: [{give: burning, to: target}]}
  examples:
    - name: Starting with it, three rounds burn
      fight: yes
      settings: {last_round: 5}
      actor: {burning: yes}
      rolls: {attack: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
      expect_state: {actor: {damage_taken: 6, burning: no}}
    - name: Given after their turn in round 1, it burns in rounds 2 and 3 (1 + 2 + 2)
      fight: yes
      settings: {last_round: 5}
      rolls: {initiative: [20, 1], attack: [2, 15, 2, 2, 2, 2, 2, 2, 2, 2], damage: 1}
      expect_state: {actor: {damage_taken: 5}}
    - name: Someone whom it fells does not act
      fight: yes
      actor: {burning: yes, hp: 2}
      rolls: {initiative: [20, 1]}
      expect: {winner: targets, length: 1}
      expect_state: {target: {damage_taken: 0}}

one ends as soon as its test holds, and can end another:
  for: d20
  conditions:
    held: {sets: {armor_class: 0}, adds: {armor_class: 4}, ends_when: giver.out}
    choking: {ends_when: not held}
  changes:
    - {after: take_damage, when: round == 1 and actor.hp == 1, steps: [{give: [held, choking], to: target}]}
  examples:
    - name: Sets wins over adds, and one with no giver goes on
      target: {held: yes}
      rolls: {attack: 2, damage: 1}
      expect: {hit: yes}
      expect_state: {target: {held: yes, armor_class: 0}}
    - name: The giver falls, and the very next blow misses
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Giver, hp: 1}, {name: Friend}]
        b: [{name: Holder}]
      rolls: {initiative: [20, 1, 10], attack: [15, 15, 5], damage: [1, 1]}
      expect_state: {Holder: {held: no, choking: no, damage_taken: 1}}

a modifier can use the old value, the opponent and the giver:
  for: d20
  conditions:
    mighty: {adds: {damage_bonus: damage_bonus}}
    weak: {sets: {attack_bonus: round_down(attack_bonus / 2)}}
    afraid:
      adds:
        attack_bonus_against(other): if other == giver then -4 else 0
    dented: {stacks: 3, adds: {armor_class: -2}}
  changes:
    - {before: attack, when: target.hp == 30, steps: [{give: afraid, to: actor, by: target}]}
    - {after: take_damage, steps: [{give: dented, to: target}]}
  examples:
    - name: Doubled and halved
      actor: {mighty: yes, weak: yes, damage_bonus: 3, attack_bonus: 5}
      rolls: {attack: 10, damage: 1}
      expect: {attack_total: 12, damage: 7}
    - name: Only against the giver
      target: {hp: 30}
      rolls: {attack: 10}
      expect: {attack_total: 6}
    - name: Not against anyone else, and a stack counts each time up to its most
      actor: {afraid: yes}
      target: {dented: 3}
      rolls: {attack: 4, damage: 1}
      expect: {attack_total: 4, hit: yes}
      expect_state: {target: {dented: 3, armor_class: 4}}

a condition answers moments:
  for: d20
  conditions:
    exposed:
      changes:
        - {before: attack_roll, as: target, steps: [set: {advantage: yes}, {lift: exposed, from: holder}]}
    blessed:
      changes:
        - {before_roll: d20, steps: [add: {extra_score: 1}]}
  examples:
    - name: Advantage once
      target: {exposed: yes}
      faces: {attack: [3, 9]}
      expect: {attack_total: 9}
      expect_state: {target: {exposed: no}}
    - name: The roller's, and not the target's
      actor: {blessed: yes, exposed: yes}
      target: {blessed: yes}
      rolls: {attack: 5}
      expect: {attack_total: 6}

on one tick, giving waits:
  for: scion
  conditions:
    stunned: {lasts: {turns: 1}, skips_turn: yes}
  changes:
    - {after: attack_roll, when: hit, steps: [{give: stunned, to: target}]}
  examples:
    - name: The target still acts on tick 0, loses tick 4, and is next due on 9
      fight: yes
      settings: {last_tick: 4}
      rolls: {join_battle: [1, 1], attack: [3, 0, 0], damage: 0, knockdown: 2}
      expect_state: {target: {next_tick: 9, stunned: no}, actor: {next_tick: 8}}
    - name: A renewal on the tick of the last turn holds, when the giver is listed first
      fight: yes
      settings: {last_tick: 4}
      rolls: {join_battle: [1, 1], attack: [3, 0, 3], damage: [0, 0], knockdown: [2, 2]}
      expect_state: {target: {stunned: yes}}
    - name: And when listed second
      fight: yes
      settings: {last_tick: 4}
      rolls: {join_battle: [1, 1], attack: [0, 3, 3], damage: [0, 0], knockdown: [2, 2]}
      expect_state: {actor: {stunned: yes}}

a shield drops before anyone acts on that tick:
  for: scion
  conditions:
    braced: {lasts: until_next_turn, adds: {cover: 9}}
    surprised: {lasts: {turns: 1}, skips_turn: yes}
    prone: {adds: {attack_pool: -1}}
  changes:
    - {after: setup, steps: [{give: surprised, to: first(fighter in side(2))}]}
  examples:
    - name: It is gone on tick 0, and what the set-up gave already counts
      fight: yes
      settings: {last_tick: 0}
      target: {braced: yes}
      rolls: {join_battle: [1, 1], attack: 3, damage: 3, knockdown: 2}
      expect_state: {target: {bashing: 1, next_tick: 5}}
    - name: The ruleset's own state can become a condition
      actor: {prone: yes}
      expect: {pool: 2}

ticks are time:
  for: scion
  conditions:
    hasted: {lasts: {time: 8}, adds: {strength: 2}}
  examples:
    - name: It is there on tick 4
      fight: yes
      settings: {last_tick: 7}
      actor: {hasted: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0, 0]}
      expect_state: {actor: {hasted: yes, base_damage: 4}}
    - name: And not on tick 8
      fight: yes
      settings: {last_tick: 8}
      actor: {hasted: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0, 0, 0, 0]}
      expect_state: {actor: {hasted: no, base_damage: 2}}

a turn on the wheel is put off:
  for: scion
  changes:
    - {after: attack_roll, when: actor.list_position == 1 and tick == 0, steps: [{put_off: target, by: 5}]}
  conditions:
    bleeding: {each_turn: [add: {actor.lethal: 1}]}
  examples:
    - name: They act on tick 5 and not on 0, in a turn that begins only once
      fight: yes
      settings: {last_tick: 5}
      target: {bleeding: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0]}
      expect_state: {target: {next_tick: 9, lethal: 1}}

a side's turn is each one's turn:
  for: larp
  conditions:
    dazed: {lasts: {turns: 2}, skips_turn: yes}
    bleeding: {each_turn: [{do: take_share, target: actor, with: {damage: 1}}]}
    mighty: {adds: {physical_ability: 6}}
  examples:
    - name: One of two adds nothing for two rounds (1 + 1 + 2 + 2)
      fight: yes
      scene: {first: a}
      sides:
        a: [{name: Ann, hp: 9, dazed: yes}, {name: Bo, hp: 9}]
        b: [{name: Cy, hp: 5}]
      expect: {winner: a, length: 4}
    - name: Rounds that a condition keeps quiet are no stalemate
      fight: yes
      actor: {hp: 9, dazed: yes, defense: 5}
      target: {hp: 0}
      expect: {winner: actors, length: 3}
    - name: Nor are those in which only it does damage
      fight: yes
      actor: {hp: 9, defense: 5}
      target: {hp: 3, defense: 5, bleeding: yes}
      expect: {winner: actors, length: 4}
    - name: One that does nothing more does not keep a fight going
      fight: yes
      actor: {hp: 9, defense: 5, mighty: yes}
      target: {hp: 3, defense: 5}
      expect: {ending: stalemate, length: 1}
    - name: A default follows the trait
      actor: {hp: 9, mighty: yes}
      target: {hp: 9}
      expect: {total_damage: 3}
    - name: A value that was given does not
      actor: {hp: 9, mighty: yes, unarmed_damage: 2}
      target: {hp: 9}
      expect: {total_damage: 2}

a default follows a trait that has become state:
  for: larp
  state: {physical_ability: {}}
  changes:
    - {after: open_round, steps: [add: {attacker.physical_ability: 3}]}
  examples:
    - name: Fists do 2 and then 3
      fight: yes
      actor: {hp: 9}
      target: {hp: 4}
      expect: {winner: actors, length: 2}

costs:
  for: d20
  state: {arrows: 2, cures: {min: 0}}
  actions:
    attack: {costs: {arrows: 1}}
    heal:
      targets: ally
      costs: {cures: 1}
      use_when: target.damage_taken >= 3
      steps: [subtract: {target.damage_taken: 4}]
  examples:
    - name: With no arrows left, a turn passes
      fight: yes
      settings: {last_round: 4}
      target: {arrows: 0}
      rolls: {attack: [15, 15], damage: [1, 1]}
      expect_state: {actor: {arrows: 0, damage_taken: 0}, target: {damage_taken: 2}}
    - name: The ally for whom it holds is healed, until the cures run out
      fight: yes
      settings: {last_round: 3}
      sides:
        a: [{name: Cleric, cures: 2, arrows: 0}, {name: Hurt, arrows: 0, hp: 20, damage_taken: 12}]
        b: [{name: Orc, arrows: 0, damage_taken: 5}]
      expect_state: {Hurt: {damage_taken: 4}, Cleric: {cures: 0}, Orc: {damage_taken: 5}}
    - name: A tactic that names an action comes first
      fight: yes
      settings: {last_round: 1}
      tactics: {actors: {actions: [{action: attack}]}}
      actor: {cures: 1, damage_taken: 5}
      rolls: {attack: [2, 2]}
      expect_state: {actor: {cures: 1, arrows: 1}}
    - name: A tactic for targets does not
      fight: yes
      settings: {last_round: 1}
      tactics: {actors: weakest_target}
      actor: {cures: 1, damage_taken: 5}
      rolls: {attack: 2}
      expect_state: {actor: {cures: 0, damage_taken: 1}}

on the wheel, someone who cannot pay waits:
  for: scion
  state: {breath: 0}
  actions:
    attack: {costs: {breath: 1}}
  examples:
    - name: Five ticks at a time
      fight: yes
      settings: {last_tick: 6}
      rolls: {join_battle: [1, 1]}
      expect_state: {actor: {next_tick: 10}}

powers:
  for: scion
  state: {legend_points: 0}
  powers:
    iron_skin: {listed_under: knacks, adds: {bashing_soak: 2}}
    veteran: {held_when: legend >= 4, adds: {attack_pool: 1}}
    mend:
      targets: nobody
      costs: {legend_points: 2, speed: 3, dv_penalty: 2}
      use_when: actor.bashing > 0
      steps: [subtract: {actor.bashing: 5}]
    ward:
      before: declare_defense
      as: target
      costs: {legend_points: 1, speed: 1}
      gives: {warded: {adds: {cover: 2}}}
    hex:
      after: attack_roll
      when: hit
      gives: {hexed: {adds: {attack_pool: -1}}}
      to: target
  examples:
    - name: What they always do
      actor: {legend: 4}
      target: {knacks: [Iron Skin]}
      rolls: {attack: 3, damage: 5, knockdown: 2}
      expect: {pool: 4, damage: 1}
    - name: An action
      fight: yes
      settings: {last_tick: 0}
      actor: {powers: [mend], legend_points: 3, bashing: 2}
      target: {legend_points: 3, bashing: 2}
      rolls: {join_battle: [1, 1], attack: 0}
      expect_state:
        actor: {bashing: 0, legend_points: 1, next_tick: 3, dv_penalty: 2}
        target: {bashing: 2, legend_points: 3}
    - name: A reaction counts at once, and is paid for only once in a double attack
      action: double_attack
      actor: {brawl: 5}
      target: {powers: [ward], legend_points: 3}
      rolls: {attack: 0}
      expect: {dv: 4, second_dv: 4}
      expect_state: {target: {legend_points: 2, next_tick: 1}, actor: {next_tick: 4}}
    - name: It can be declined
      target: {powers: [ward], legend_points: 3}
      choices: {ward: no}
      expect: {dv: 2}
    - name: One with no cost is not asked about
      actor: {powers: [hex]}
      rolls: {attack: 3, damage: 0, knockdown: 2}
      expect_state: {target: {hexed: yes}}

where nobody acts, every holder answers:
  for: d20
  powers:
    troll_blood: {after: open_round, steps: [subtract: {actor.damage_taken: 2}]}
  examples:
    - name: Two rounds of healing
      fight: yes
      settings: {last_round: 2}
      actor: {damage_taken: 5}
      target: {damage_taken: 5, powers: [Troll Blood]}
      rolls: {attack: [2, 2, 2, 2]}
      expect_state: {actor: {damage_taken: 5}, target: {damage_taken: 1}}

waiting:
  for: d20
  actions:
    wait: {targets: nobody, use_when: actor.hp == 9 and actor.last_action != wait, steps: [put_off: actor]}
  conditions:
    burning: {lasts: {turns: 2}, each_turn: [{do: wound, target: actor, with: {amount: 1}}]}
  changes:
    - {after: take_damage, when: critical, steps: [put_off: target]}
  examples:
    - name: They go last, in a turn that counts once
      fight: yes
      settings: {last_round: 1}
      actor: {hp: 9, burning: yes}
      rolls: {initiative: [20, 1], attack: [2, 15], damage: 3}
      expect_state: {actor: {damage_taken: 1, burning: yes}, target: {damage_taken: 3}}
    - name: Someone else's is put off behind the third
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann}]
        b: [{name: Bo}, {name: Cy, damage_bonus: 2}]
      rolls: {initiative: [20, 10, 1], attack: [20, 15, 2], damage: [2, 1]}
      expect_state: {Ann: {damage_taken: 3}}

a power goes off each time that its formula comes true:
  for: d20
  state: {flinches: 0}
  powers:
    flinch: {as_soon_as: hp_left <= 7, steps: [add: {holder.flinches: 1}]}
  changes:
    - {after: open_round, when: round == 3, steps: [{for_each: one, in: everyone, steps: [set: {one.damage_taken: 0}]}]}
  examples:
    - name: At the first wound but not the second, and again once they have been healed
      fight: yes
      settings: {last_round: 3}
      target: {powers: [Flinch]}
      rolls: {initiative: [20, 1], attack: [15, 15, 15, 2, 15, 2], damage: [3, 4, 1, 3]}
      expect_state: {target: {flinches: 2}, actor: {flinches: 0}}

only a holder's formula is asked, and it counts from when they get the power:
  for: d20
  sheet: {reserve: 0}
  state: {flinches: 0}
  powers:
    flinch:
      held_when: reserve > 0 and round >= 2
      as_soon_as: 4 / reserve < 3
      steps: [add: {holder.flinches: round}]
  examples:
    - name: Nobody divides by 0
      fight: yes
      settings: {last_round: 3}
      actor: {reserve: 2}
      rolls: {initiative: [20, 1], attack: [2, 2, 2, 2, 2, 2]}
      expect_state: {actor: {flinches: 2}, target: {flinches: 0}}

a power goes off as a condition runs out, or as its holder falls, if that is still so:
  for: d20
  state: {crashes: 0, gasps: 0}
  conditions:
    hasted: {lasts: {time: 1}}
  powers:
    crash: {as_soon_as: not hasted, steps: [add: {holder.crashes: 1}]}
    gasp: {as_soon_as: out, uses: {per_fight: 1}, steps: [add: {holder.gasps: 1}]}
    mend: {after: is_hurt, steps: [set: {holder.damage_taken: 0}]}
    wince: {as_soon_as: damage_taken > 0, steps: [add: {holder.gasps: 1}]}
  changes:
    - {after: open_round, when: round == 2, steps: [{give: hasted, to: everyone}]}
  examples:
    - name: Haste ends as round 2 opens, just before it is given again
      fight: yes
      settings: {last_round: 2}
      actor: {powers: [Crash], hasted: yes}
      rolls: {initiative: [20, 1], attack: [2, 2, 2, 2]}
      expect_state: {actor: {crashes: 1, hasted: yes}}
    - name: A last gasp
      target: {powers: [Gasp]}
      rolls: {attack: 20, damage: 12}
      expect_state: {target: {gasps: 1}}
    - name: A wound that is mended at once is no cause to wince
      target: {powers: [Mend, Wince]}
      rolls: {attack: 15, damage: 2}
      expect_state: {target: {gasps: 0}}

what a new round sets off lasts through that round:
  for: d20
  powers:
    surge: {as_soon_as: round == 2, gives: {mighty: {lasts: {time: 1}, adds: {damage_bonus: 2}}}}
  examples:
    - name: 1, 3 and 1
      fight: yes
      settings: {last_round: 3}
      actor: {powers: [Surge]}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2, 15, 2], damage: [1, 1, 1]}
      expect_state: {target: {damage_taken: 5}}

whoever is put off in the middle of their action does not take it again:
  for: d20
  sheet: {way: 0}
  procedures:
    stagger: {steps: [do: reel]}
    reel: {steps: [put_off: actor]}
  changes:
    - {after: take_damage, when: target.way > 0, steps: [{do: wound, actor: target, target: actor, with: {amount: 1}}]}
    - {after: wound, when: actor.way == 1, steps: [put_off: target]}
    - {before: wound, when: actor.way == 2, steps: [put_off: target]}
    - {after: is_hurt, when: actor.last_hurt_by != nobody and actor.last_hurt_by.way == 3, steps: [do: stagger]}
    - {after: attack_roll, when: actor.way == 0 and target.way == 4, steps: [do: stagger]}
    - {before: damage_roll, when: actor.way == 0 and target.way == 5, steps: [put_off: actor, {if: critical, then: [stop]}]}
  examples:
    - name: After the thorns' wound, so the hit comes first in round 1 and the miss last in round 2
      fight: yes
      settings: {last_round: 2}
      target: {way: 1}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 3]}
      expect_state: {target: {damage_taken: 1}, actor: {damage_taken: 4}}
    - name: Before it, so the hit comes first in round 1 and the miss last in round 2
      fight: yes
      settings: {last_round: 2}
      target: {way: 2}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 3]}
      expect_state: {target: {damage_taken: 1}, actor: {damage_taken: 4}}
    - name: By a procedure at is_hurt, so the hit comes first in round 1 and the miss last in round 2
      fight: yes
      settings: {last_round: 2}
      target: {way: 3}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 3]}
      expect_state: {target: {damage_taken: 1}, actor: {damage_taken: 4}}
    - name: By a procedure after the roll, so the hit comes first in round 1 and the miss last in round 2
      fight: yes
      settings: {last_round: 2}
      target: {way: 4}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 3]}
      expect_state: {target: {damage_taken: 1}, actor: {damage_taken: 4}}
    - name: By a hook that does not stop, so the hit comes first in round 1 and the miss last in round 2
      fight: yes
      settings: {last_round: 2}
      target: {way: 5}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 3]}
      expect_state: {target: {damage_taken: 1}, actor: {damage_taken: 4}}

a wait can be a procedure, and a wound before the action puts off this turn:
  for: d20
  sheet: {way: 0}
  procedures:
    hang_back: {steps: [put_off: actor]}
  actions:
    wait: {targets: nobody, use_when: actor.way == 1 and actor.last_action != wait, steps: [do: hang_back]}
  changes:
    - {after: start_of_turn, when: actor.way == 2, steps: [add: {actor.damage_taken: 1}]}
    - {after: is_hurt, when: actor.way == 2, steps: [put_off: actor]}
    - {before: attack, when: actor.way == 3 and actor.last_action == nothing, steps: [do: hang_back, stop]}
  examples:
    - name: After a hook that stops the attack, the foe misses first
      fight: yes
      settings: {last_round: 1}
      actor: {way: 3}
      rolls: {initiative: [20, 1], attack: [2, 15], damage: 3}
      expect_state: {target: {damage_taken: 3}}
    - name: After a wait, the foe misses first
      fight: yes
      settings: {last_round: 1}
      actor: {way: 1}
      rolls: {initiative: [20, 1], attack: [2, 15], damage: 3}
      expect_state: {target: {damage_taken: 3}}
    - name: After the wound, the foe misses first
      fight: yes
      settings: {last_round: 1}
      actor: {way: 2}
      rolls: {initiative: [20, 1], attack: [2, 15], damage: 3}
      expect_state: {target: {damage_taken: 3}}

lifting from a group reaches the fallen, and giving to it does not:
  for: d20
  conditions: {blessed: {adds: {attack_bonus: 1}}, roused: {adds: {attack_bonus: 1}}}
  changes:
    - {after: attack, steps: [{lift: blessed, from: actor.side}, {give: roused, to: actor.side}]}
  examples:
    - name: Bo is out
      sides:
        heroes: [{name: Ava, blessed: yes}, {name: Bo, blessed: yes, damage_taken: 10}]
        foes: [{name: Orc}]
      expect_state: {Ava: {blessed: no, roused: yes}, Bo: {blessed: no, roused: no}}

forbidding powers does not stop what happens to someone by itself:
  for: d20
  state: {tests: 0}
  conditions: {stunned: {forbids: powers}}
  powers:
    nerve: {held_when: yes, as_soon_as: hp_left <= 5, uses: {per_fight: 1}, steps: [add: {holder.tests: 1}]}
    rally: {held_when: yes, as_soon_as: hp_left <= 5, use_when: yes, steps: [add: {holder.tests: 10}]}
  examples:
    - name: Only the one that is a choice is forbidden
      target: {stunned: yes}
      rolls: {attack: 15, damage: 5}
      expect_state: {target: {tests: 1}}

a blow at one character counts in the total, and not in the share:
  for: larp
  changes:
    - {before: strike, when: actor.hp == 7, steps: [set: {lands_on: target}]}
  examples:
    - name: Otto takes 3 - 1 alone, and then half of 2 - 1, rounded up
      sides:
        hunters: [{name: Ines, hp: 7, weapon: sword}, {name: Joss, hp: 6, weapon: club}]
        vampires: [{name: Otto, hp: 9, defense: 1}, {name: Mina, hp: 9}]
      expect: {total_damage: 5, share: 1}
      expect_state: {Otto: {damage_taken: 3}, Mina: {damage_taken: 1}}

a trait that rules can change resets to the character's own:
  for: d20
  state: {armor_class: {resets: own_turn}}
  changes: [{after: take_damage, steps: [subtract: {target.armor_class: 3}]}]
  examples:
    - name: A hit takes 15 to 12, and the target's turn brings it back
      fight: yes
      settings: {last_round: 1}
      actor: {armor_class: 17}
      target: {armor_class: 15}
      rolls: {initiative: [20, 1], attack: [15, 16], damage: 1}
      expect_state: {actor: {armor_class: 17, damage_taken: 0}, target: {armor_class: 15, damage_taken: 1}}

conditions and listed attacks reach a trait that rules can change:
  for: d20
  state: {damage_bonus: {}}
  conditions: {raging: {lasts: {turns: 1}, adds: {damage_bonus: 10}}}
  changes: [{after: take_damage, steps: [set: {actor.damage_bonus: actor.damage_bonus + 1}]}]
  examples:
    - name: The rage is not kept (1 + 2 + 10, and then 1 + 3)
      fight: yes
      settings: {last_round: 2}
      actor: {damage_bonus: 2, raging: yes}
      target: {hp: 50}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 1]}
      expect_state: {actor: {damage_bonus: 4}, target: {damage_taken: 17}}
    - name: The claw has what the bite gained (1 + 4, and 1 + 2 + 1)
      fight: yes
      settings: {last_round: 1}
      actor: {attacks: [{name: Bite, damage: 1d6+4}, {name: Claw, damage: 1d6+2}]}
      rolls: {initiative: [20, 1], attack: [15, 15, 2], damage: [1, 1]}
      expect_state: {target: {damage_taken: 9}}

a cost can go by an option or by the target:
  for: d20
  state: {stamina: 1, mana: 0}
  actions:
    attack: {costs: {stamina: if advantage then 2 else 1}}
    bolt:
      costs: {mana: if target.hp > 20 then 2 else 1}
      use_when: yes
      steps: [{do: wound, with: {amount: 3}}]
  examples:
    - name: 3 mana buy a bolt at the ogre and one at the rat, and 1 stamina one attack
      fight: yes
      settings: {last_round: 4}
      sides:
        heroes: [{name: Mage, mana: 3}]
        foes: [{name: Ogre, hp: 30, stamina: 0}, {name: Rat, stamina: 0}]
      rolls: {initiative: [20, 2, 1], attack: 15, damage: 1}
      expect_state: {Mage: {mana: 0, stamina: 0}, Ogre: {damage_taken: 4}, Rat: {damage_taken: 3}}

whoever cannot pay to attack their target loses the turn:
  for: scion
  state: {nerve: 0, struck: 0}
  actions:
    attack: {costs: {nerve: 1 + target.legend}}
  changes: [{after: attack, steps: [add: {target.struck: 1}]}]
  examples:
    - name: Nerve for two blows, on ticks 0 and 4, and then turns of 5 ticks
      fight: yes
      settings: {last_tick: 20}
      actor: {nerve: 5, legend: 0}
      target: {legend: 1}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {nerve: 1, next_tick: 23}, target: {struck: 2}}

a blow that is done for someone is priced by its own options:
  for: d20
  state: {ki: 0}
  actions:
    attack: {options: {smite: yes}, costs: {ki: if smite then 1 else 0}}
    flurry:
      steps: [{do: attack}, {do: attack}, {do: attack, with: {smite: no}}]
  changes: [{after: damage_roll, when: smite, steps: [add: {damage: 5}]}]
  examples:
    - name: One smite (1 + 5), one passed over, and a plain blow (1)
      action: flurry
      actor: {ki: 1}
      rolls: {attack: [15, 15], damage: [1, 1]}
      expect_state: {target: {damage_taken: 7}}

with nobody to attack, time still passes:
  for: scion
  conditions: {unseen: {lasts: {time: 7}}}
  formulas: {would_attack(foe): would_attack(foe) and not foe.unseen}
  state: {turns: 0, blows: 0}
  changes:
    - {after: start_of_turn, steps: [add: {actor.turns: 1}]}
    - {after: attack, steps: [add: {actor.blows: 1}]}
  examples:
    - name: Ticks 0 and 5 are lost, and the blow comes on tick 10
      fight: yes
      settings: {last_tick: 11}
      target: {unseen: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0, 0]}
      expect_state: {actor: {turns: 3, blows: 1, next_tick: 14}}
    - name: In rounds, the turn still comes
      fight: yes
      house_rules: [fixed-turn-order]
      settings: {last_round: 2}
      target: {unseen: yes}
      rolls: {attack: [0, 0]}
      expect_state: {actor: {turns: 2, blows: 0}}

having no target costs time only if nothing else has dealt with it:
  for: scion
  sheet: {way: 0}
  state: {unseen: no}
  formulas: {would_attack(foe): would_attack(foe) and not foe.unseen}
  actions:
    draw: {targets: nobody, costs: {speed: 0}, steps: [say: Drawn.]}
    scan:
      targets: nobody
      costs: {speed: 0}
      use_when: actor.way == 2 and actor.usual_target == nobody
      steps: [{for_each: foe, in: actor.enemies, steps: [set: {foe.unseen: no}]}]
  changes:
    - {before: choose_action, when: actor.way == 1, steps: [{act: actor, action: draw}]}
    - {after: end_of_turn, when: actor.way == 3, steps: [add: {actor.next_tick: 2}]}
    - {replace: choose_action, when: actor.way == 9, with: [{act: actor, action: stand}]}
  examples:
    - name: Otherwise the turn is lost, whatever might have taken the action's place
      fight: yes
      settings: {last_tick: 1}
      target: {unseen: yes}
      rolls: {join_battle: [1, 1], attack: 0}
      expect_state: {actor: {next_tick: 5}}
    - name: A free extra action leaves the attack's 4 ticks
      fight: yes
      settings: {last_tick: 1}
      actor: {way: 1}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {next_tick: 4}}
    - name: So does a free action that finds the foe
      fight: yes
      settings: {last_tick: 1}
      actor: {way: 2}
      target: {unseen: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {next_tick: 4}}
    - name: A rule's own 2 ticks stand
      fight: yes
      settings: {last_tick: 1}
      actor: {way: 3}
      target: {unseen: yes}
      rolls: {join_battle: [1, 1], attack: 0}
      expect_state: {actor: {next_tick: 2}}

a double attack that cannot be paid for by its target takes a lost turn:
  for: scion
  state: {nerve: 0}
  actions:
    attack: {costs: {nerve: 1 + target.legend}}
    double_attack: {use_when: yes}
  examples:
    - name: Al could pay only for the mortal, and goes for the god
      fight: yes
      settings: {last_tick: 1}
      sides:
        one: [{name: Al, nerve: 2}]
        two: [{name: God, legend: 4}, {name: Mortal, legend: 0}]
      rolls: {join_battle: [1, 1, 1]}
      expect_state: {Al: {nerve: 2, next_tick: 5}, God: {next_tick: 5}}

asking whether a foe is out does not let the fallen strike back:
  for: d20
  state: {willpower: 1}
  powers:
    rebuke:
      held_when: yes
      after: take_damage
      as: target
      when: not actor.out
      costs: {willpower: 1}
      steps: [add: {actor.damage_taken: 2}]
  examples:
    - {name: Hurt, rolls: {attack: 15, damage: 5}, expect_state: {actor: {damage_taken: 2}}}
    - {name: Felled, target: {hp: 5}, rolls: {attack: 15, damage: 5}, expect_state: {actor: {damage_taken: 0}}}

a kill is no reason for the fallen to use a power:
  for: d20
  state: {kills: 0}
  powers:
    rampage: {held_when: yes, after: attack, when: target.out, uses: {per_fight: 1}, steps: [add: {holder.kills: 1}]}
    feast: {held_when: yes, after: attack, when: target.hp_left == 0, uses: {per_fight: 1}, steps: [subtract: {holder.damage_taken: 3}]}
  changes: [{after: take_damage, steps: [{do: wound, target: actor, with: {amount: 4}}]}]
  examples:
    - {name: Thorns hurt, rolls: {attack: 15, damage: 6}, target: {hp: 6}, expect_state: {actor: {kills: 1, damage_taken: 1}}}
    - {name: Thorns kill, rolls: {attack: 15, damage: 6}, target: {hp: 6}, actor: {hp: 4}, expect_state: {actor: {kills: 0, out: yes}}}

a riposte is not made in one's own turn:
  for: d20
  powers:
    keen: {held_when: in_own_turn, adds: {damage_bonus: 2}}
    riposte: {after: hit_or_miss, as: target, when: not hit and actor.in_own_turn, steps: [{do: attack, actor: holder, target: actor}]}
  actions: {wait: {targets: nobody, steps: [put_off: actor]}}
  examples:
    - {name: Outside a fight, rolls: {attack: 15, damage: 1}, expect: {damage: 3}}
    - name: The target's riposte does 1, and their own blow 1 + 2
      fight: yes
      settings: {last_round: 1}
      target: {powers: [Riposte]}
      rolls: {initiative: [20, 1], attack: [2, 15, 15], damage: [1, 1]}
      expect_state: {actor: {damage_taken: 4, in_own_turn: no}}
    - name: Nor while they wait (1), though it is when they go on (1 + 2)
      fight: yes
      settings: {last_round: 1}
      actor: {powers: [Riposte]}
      choices: {action: wait}
      rolls: {initiative: [20, 1], attack: [2, 15, 15], damage: [1, 1]}
      expect_state: {target: {damage_taken: 4}}

a turn that is cut short is over, and one that holds another goes on:
  for: d20
  state: {seen: 0}
  conditions: {poisoned: {each_turn: [add: {actor.damage_taken: 10}]}}
  powers: {surge: {after: attack, uses: {per_fight: 1}, steps: [do: take_turn]}}
  changes:
    - {after: end_of_turn, when: actor.in_own_turn, steps: [add: {actor.seen: count(one in everyone where one.in_own_turn)}]}
    - {after: end_of_round, steps: [add: {round: count(one in everyone where one.in_own_turn)}]}
  examples:
    - name: Bo has two turns, and Cy falls as the last one begins
      fight: yes
      settings: {last_round: 1}
      sides: {a: [{name: Al}, {name: Cy, poisoned: yes}], b: [{name: Bo, powers: [Surge]}]}
      rolls: {initiative: [20, 1, 10], attack: [2, 2, 2]}
      expect: {length: 1}
      expect_state: {Al: {seen: 1}, Bo: {seen: 2}}

a power is not used if what it gives its attack cannot be paid for:
  for: d20
  state: {arrows: 1, focus: 3}
  actions: {attack: {options: {shots: 1}, costs: {arrows: shots}}}
  powers:
    volley: {held_when: yes, costs: {focus: 1}, use_when: yes, steps: [{do: attack, with: {shots: 2}}]}
  examples:
    - name: One has an arrow too few
      fight: yes
      settings: {last_round: 1}
      target: {arrows: 2}
      rolls: {attack: [2, 2]}
      expect_state: {actor: {focus: 3, arrows: 0}, target: {focus: 2, arrows: 0}}

on one tick each has their own turn:
  for: scion
  state: {seen: 0}
  changes: [{before: attack, steps: [add: {actor.seen: count(one in everyone where one.in_own_turn)}]}]
  examples:
    - {name: Outside a fight, expect_state: {actor: {seen: 1, in_own_turn: no}}}
    - name: Both act on tick 0
      fight: yes
      settings: {last_tick: 1}
      rolls: {join_battle: [0, 0], attack: [0, 0]}
      expect_state: {actor: {seen: 1}, target: {seen: 1}}

a side has its turn together:
  for: larp
  state: {seen: 0}
  changes: [{before: strike, when: round == 1, steps: [add: {actor.seen: count(one in everyone where one.in_own_turn)}]}]
  examples:
    - name: Two, and then one
      fight: yes
      scene: {first: a}
      sides: {a: [{name: Al, hp: 9}, {name: Bo, hp: 9}], b: [{name: Cy, hp: 3}]}
      expect_state: {Al: {seen: 2}, Bo: {seen: 2}, Cy: {seen: 1}}

a count that a condition keeps up is no stalemate:
  for: larp
  state: {blood: 0}
  conditions:
    torpid:
      adds: {physical_ability: -3}
      ends_when: blood >= 3
      changes: [{after: strike, steps: [add: {holder.blood: 1}]}]
  examples:
    - name: They wake in round 3, and it takes two blows to pass 1 hp
      fight: yes
      scene: {first: actors}
      actor: {hp: 5, torpid: yes}
      target: {hp: 1, physical_ability: 0}
      expect: {winner: actors, length: 5}

poison does not follow someone who has just run away:
  for: d20
  conditions: {poisoned: {each_turn: [add: {actor.damage_taken: 1}]}}
  changes: [{after: start_of_turn, when: actor.poisoned, steps: [leave: actor]}]
  examples:
    - name: The plain change comes first
      fight: yes
      actor: {poisoned: yes}
      rolls: {initiative: [20, 1]}
      expect_state: {actor: {has_left: yes, damage_taken: 0}}

whoever may not close in loses their turns:
  for: scion
  requires: [distance]
  conditions: {rooted: {lasts: {turns: 2}, forbids: [dash]}}
  examples:
    - name: Two turns of 5 ticks
      fight: yes
      settings: {last_tick: 9, starting_gap: 20}
      actor: {rooted: yes}
      target: {rooted: yes}
      rolls: {join_battle: [1, 1]}
      expect_state: {actor: {next_tick: 10, rooted: no}}

with nobody to attack, a potion can still be drunk:
  for: d20
  sheet: {unseen: no}
  formulas: {would_attack(foe): would_attack(foe) and not foe.unseen}
  actions:
    drink: {targets: nobody, use_when: actor.damage_taken > 0, steps: [subtract: {actor.damage_taken: 2}]}
  examples:
    - name: 5 less 2
      fight: yes
      settings: {last_round: 1}
      actor: {damage_taken: 5}
      target: {unseen: yes}
      rolls: {attack: 2}
      expect_state: {actor: {damage_taken: 3}}

someone who takes no turns for a time comes back on that tick:
  for: scion
  conditions: {banished: {sets: {takes_turns: no}, lasts: {time: 6}}}
  actions:
    banish:
      use_when: tick == 0
      costs: {speed: 15 * (2 - actor.list_position) + 1}
      steps: [{give: banished, to: target}]
  examples:
    - name: Both are banished on tick 0, and the quicker strikes on tick 6
      fight: yes
      settings: {last_tick: 9}
      rolls: {join_battle: [1, 1], attack: 0}
      expect_state: {actor: {next_tick: 16}, target: {next_tick: 10}}

a cleave passes over someone who gets up again:
  for: d20
  requires: [cleave]
  powers:
    relentless: {after: goes_out, uses: {per_fight: 1}, steps: [subtract: {holder.damage_taken: 1}]}
  examples:
    - name: Of 16, each takes 3, and the rest is lost
      sides:
        foes: [{name: Ogre, damage_bonus: 10}]
        heroes: [{name: Al, hp: 3}, {name: Bo, hp: 3, powers: [Relentless]}, {name: Cy, hp: 3}]
      rolls: {attack: 15, damage: 6}
      expect_state: {Bo: {hp_left: 1}, Cy: {out: yes}}

a fast weapon's second blow is lost to a stun:
  for: scion
  requires: [fixed-turn-order]
  state: {blows: 0}
  conditions: {stunned: {skips_turn: yes}}
  changes:
    - {after: attack_roll, steps: [add: {actor.blows: 1}, {give: stunned, to: actor}]}
  examples:
    - name: One blow
      settings: {fast_speed: 9}
      rolls: {attack: 0}
      expect_state: {actor: {blows: 1}}

whoever loses their turn in a side's exchange has taken no action:
  for: larp
  conditions: {cowed: {skips_turn: yes}}
  formulas: {is_fresh: last_action == nothing}
  changes: [{after: strike, when: actor.is_fresh, steps: [add: {damage: 0}]}]
  examples:
    - name: Ines has acted, and Joss has not
      fight: yes
      settings: {last_round: 1}
      sides:
        hunters: [{name: Ines, hp: 6}, {name: Joss, hp: 6, cowed: yes}]
        vampires: [{name: Otto, hp: 9}]
      expect_state: {Ines: {is_fresh: no}, Joss: {is_fresh: yes}}

a trait's loss takes no listed attack below its least:
  for: d20
  state: {damage_sides: {}}
  changes: [{before: attack_roll, steps: [subtract: {actor.damage_sides: 5}]}]
  examples:
    - name: The d4 becomes a d1
      actor: {attacks: [{name: Bite, damage: 1d4}]}
      rolls: {attack: 15}
      expect: {damage: 1}

a turn that is put off by a wound in it is not taken twice:
  for: d20
  changes:
    - {after: take_damage, steps: [add: {actor.damage_taken: 1}]}
    - {after: is_hurt, when: actor.list_position == 1, steps: [put_off: actor]}
  examples:
    - name: One blow in the round
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [15, 2], damage: 1}
      expect_state: {target: {damage_taken: 1}}

a rule can give listed attacks a column of its own:
  for: d20
  catalogues:
    listed_attack: {fields: {venom: 0}}
  changes:
    - {before: take_damage, steps: [add: {damage: actor.current_attack.venom}]}
  examples:
    - name: Only the bite has its 3 more (1 + 3, and 1)
      fight: yes
      settings: {last_round: 1}
      actor: {attacks: [{name: Bite, venom: 3}, {name: Claw}]}
      rolls: {initiative: [20, 1], attack: [15, 15, 2], damage: [1, 1]}
      expect_state: {target: {damage_taken: 5}}

a power that goes off by itself pays, and waits for what happens between fights:
  for: d20
  state: {grit: 0}
  powers:
    second_wind:
      as_soon_as: damage_taken >= 5
      costs: {grit: 1}
      steps: [subtract: {holder.damage_taken: 2}]
  changes:
    - {after: between_fights, steps: [set: {actor.damage_taken: 0}]}
  examples:
    - name: Whoever comes in hurt uses it, unless a rest has healed them first
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann, damage_taken: 6, grit: 2, powers: [Second Wind], after_a_fight: yes}]
        b: [{name: Bo, damage_taken: 6, grit: 2, powers: [Second Wind]}]
      rolls: {initiative: [20, 1], attack: [2, 2]}
      expect_state: {Ann: {damage_taken: 0, grit: 2}, Bo: {damage_taken: 4, grit: 1}}

a condition that uses itself up leaves a dose of the same tick alone:
  for: scion
  conditions:
    chilled:
      changes: [{after: attack, steps: [{lift: chilled, from: holder, at_once: no}]}]
  changes:
    - {after: attack, when: actor.side != target.side and actor.brawl > 0, steps: [{give: chilled, to: target}]}
  examples:
    - name: The giver is listed first
      fight: yes
      settings: {last_tick: 0}
      sides: {a: [{name: Ann, brawl: 1}], b: [{name: Bo, chilled: yes}]}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {Bo: {chilled: yes}}
    - name: The giver is listed last
      fight: yes
      settings: {last_tick: 0}
      sides: {b: [{name: Bo, chilled: yes}], a: [{name: Ann, brawl: 1}]}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {Bo: {chilled: yes}}
    - name: With no new dose it is used up
      fight: yes
      settings: {last_tick: 0}
      sides: {a: [{name: Ann, brawl: 0}], b: [{name: Bo, chilled: yes}]}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {Bo: {chilled: no}}

a rule can replace the pick of whose turn it is:
  for: d20
  changes:
    - replace: whose_turn
      with:
        - set: {next_up: with_highest(one.list_position for one in everyone where one.yet_to_act)}
  examples:
    - name: The last listed goes first, and has the one hit
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [15, 2], damage: 1}
      expect_state: {actor: {damage_taken: 1}, target: {damage_taken: 0}}

whoever went last picks who goes next:
  for: d20
  changes:
    - after: whose_turn
      when: previous != nobody
      steps:
        - choose: next_up
          by: previous
          in: everyone
          where: next_up.yet_to_act
          default: with_highest(fighter.damage_bonus for fighter in everyone where fighter.yet_to_act)
  examples:
    - name: Cy goes before Bo
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann}]
        b: [{name: Bo}, {name: Cy, damage_bonus: 2}]
      rolls: {initiative: [20, 10, 1], attack: [2, 15, 2], damage: 1}
      expect_state: {Ann: {damage_taken: 3}}

only an action of their own is remembered:
  for: scion
  requires: [counterattack]
  formulas:
    attack_pool_against(foe): attack_pool_against(foe) + (if last_target == foe then 2 else 0)
  examples:
    - name: The same target again
      actor: {last_target: Target}
      expect: {pool: 5}
    - name: A double attack, and not its blows or a counterattack
      action: double_attack
      actor: {brawl: 4}
      target: {retaliation: yes, legend_points: 3}
      rolls: {attack: [0, 0]}
      expect: {pool: 3}
      expect_state:
        actor: {last_action: double_attack, last_target: Target}
        target: {last_action: nothing, last_target: nobody, legend_points: 0}

a set of characters, in a crowd:
  for: d20
  state:
    foes_met: {type: characters}
    total: 0
  changes:
    - after: attack
      steps:
        - add: {target.foes_met: actor}
        - add: {target.foes_met: actor}
        - if: remainder(actor.list_position, 2) == 0
          then: [subtract: {target.foes_met: actor}]
        - set:
            target.total: sum(foe.list_position for foe in target.foes_met where has(target.foes_met, foe))
  examples:
    - name: The odd numbers from 3 to 101 (51 * 51 - 1)
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann, hp: 9999}]
        b: [{name: Imp, count: 100, hp: 99}]
      expect_state: {Ann: {foes_met: 50, total: 2600}}

a side shares state:
  for: d20
  state:
    luck: {default: 1, shared_by: side}
  actions:
    attack: {costs: {luck: 1}}
  changes:
    - {after: take_damage, when: critical, steps: [set: {target.side: actor.side}]}
  examples:
    - name: What one was given is everyone's, and so is what they spend
      sides:
        a: [{name: Ann}, {name: Bo, luck: 5}]
        b: [{name: Cy}, {name: Di}]
      rolls: {attack: 2}
      expect_state: {Ann: {luck: 4}, Bo: {luck: 4}, Cy: {luck: 1}}
    - name: Whoever changes sides takes up the new side's
      sides:
        a: [{name: Ann, luck: 5}]
        b: [{name: Cy}, {name: Di}]
      rolls: {attack: 20, damage: 2}
      expect_state: {Cy: {luck: 4}, Di: {luck: 1}}

arithmetic:
  for: d20
  state: {up: 0, down: 0, free: 1}
  changes:
    - after: attack
      steps:
        - set:
            actor.up: remainder(7, 3)
            actor.down: remainder(-7, 3)
        - subtract: {actor.free: 3}
  examples:
    - name: A remainder is never below 0, and a field with no min can be
      expect_state: {actor: {up: 1, down: 2, free: -2}}

steps as one ends, groups, and state for one turn:
  for: d20
  state:
    parries: {default: 1, resets: any_turn}
  conditions:
    charmed: {lasts: {turns: 1}, on_end: [set: {actor.side: actor.starting_side}]}
    cheered: {stacks: 5, adds: {attack_bonus: 1}}
  powers:
    guardian:
      after: damage_roll
      as: target.allies
      costs: {parries: 1}
      steps: [subtract: {damage: 1}]
  changes:
    - after: take_damage
      when: critical
      steps:
        - {give: cheered, to: actor.allies, times: 3}
        - {give: charmed, to: target}
        - set: {target.side: actor.side}
  examples:
    - name: Both guardians take 1 off each of two blows (3 + 3), and the charmed one strikes and goes back
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann}, {name: Bo}]
        b: [{name: Cy}, {name: Di, count: 2, powers: guardian}]
      rolls: {initiative: [19, 20, 10, 2, 1], attack: [15, 20, 2, 2, 2], damage: [5, 5]}
      expect_state:
        Cy: {damage_taken: 6, side: b, charmed: no}
        Bo: {cheered: 3}
        Ann: {cheered: 0}

uses are counted for a fight, or for a turn:
  for: d20
  powers:
    surge: {after: damage_roll, uses: {per_fight: 2}, steps: [add: {damage: 10}]}
    sting: {after: damage_roll, uses: {per_own_turn: 1}, steps: [add: {damage: 100}]}
  actions:
    mend: {targets: nobody, uses: {per_fight: 1}, use_when: actor.hp == 999, steps: [subtract: {actor.damage_taken: 3}]}
  examples:
    - name: Of four blows in two turns, two surge and two sting (4 + 20 + 200), and one mending takes 3 off
      fight: yes
      settings: {last_round: 2}
      actor: {powers: [surge, sting], attacks: [{name: Jab, times: 2}]}
      target: {hp: 999}
      rolls: {initiative: [20, 1], attack: [15, 15, 15, 15, 2], damage: [1, 1, 1, 1]}
      expect_state: {target: {damage_taken: 221, mend_uses: 0}, actor: {surge_uses: 0}}

the clock brings something round again:
  for: scion
  conditions:
    bleeding: {lasts: {time: 9}, every: {time: 3, steps: [add: {holder.bashing: 1}]}}
    burning: {every: {time: 7, steps: [add: {holder.aggravated: 1}]}}
  settings: {guard_speed: 10}
  formulas: {usual_action: guard}
  examples:
    - name: By tick 10, those of ticks 3, 6 and 9 have happened to both, and it has ended
      fight: yes
      settings: {last_tick: 10}
      actor: {bleeding: yes}
      target: {bleeding: yes}
      rolls: {join_battle: [1, 1]}
      expect_state: {actor: {bashing: 3, bleeding: no}, target: {bashing: 3}}
    - name: It does not drift, so by tick 30 it has burnt on 7, 14, 21 and 28
      fight: yes
      settings: {last_tick: 30}
      actor: {burning: yes}
      rolls: {join_battle: [1, 1]}
      expect_state: {actor: {aggravated: 4}}

a power picks a target, and a giver keeps one at a time:
  for: d20
  conditions:
    marked: {one_per_giver: yes, adds: {armor_class: -marked}}
  powers:
    mark:
      after: start_of_turn
      targets: enemy
      when: target.marked == 0
      use_when: target.hp > 10
      steps: [{give: marked, to: target, amount: round + 2}, {lift: marked, from: holder.last_target}]
    salve:
      after: end_of_turn
      targets: ally
      use_when: target.out
      uses: {per_fight: 1}
      steps: [subtract: {target.damage_taken: 4}]
  examples:
    - name: The holder can pick another than the usual one
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ann, powers: mark}]
        b: [{name: Cy}, {name: Di, hp: 11}]
      choices: {mark_target: Cy}
      rolls: {initiative: [20, 2, 1], attack: [7, 2, 2], damage: 1}
      expect_state: {Cy: {marked: 3, damage_taken: 1}, Di: {marked: 0}}
    - name: Ann marks Di and then Ed, which frees Di. Bo's salve goes to the one who is out.
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Ann, powers: mark}, {name: Bo, powers: salve}, {name: Flo, damage_taken: 10}]
        b: [{name: Cy}, {name: Di, hp: 11}, {name: Ed, hp: 12}]
      rolls: {initiative: [20, 10, 3, 2, 1], attack: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
      expect_state: {Cy: {marked: 0}, Di: {marked: 0}, Ed: {marked: 4, armor_class: 6}, Flo: {damage_taken: 6}}

one character strikes again, but not once the fight is over:
  for: larp
  state: {blood: 0}
  powers:
    celerity: {after: second_exchange, costs: {blood: 1}, steps: [do: extra_strike]}
  examples:
    - name: A victory in the second exchange saves the blood
      fight: yes
      scene: {first: targets}
      actor: {hp: 9, celerity: 1, blood: 1}
      target: {hp: 0}
      expect_state: {actor: {blood: 1}}
    - name: Two strike for 2 + 3, and Otto alone for 2 more, which ends round 1
      fight: yes
      sides:
        vampires: [{name: Otto, hp: 9, weapon: knife, celerity: 1, blood: 5}, {name: Mina, hp: 9, weapon: sword}]
        hunters: [{name: Ines, hp: 6}]
      expect: {winner: vampires, length: 1}
      expect_state: {Ines: {damage_taken: 7}, Otto: {blood: 4}}

uses come back with a round, or with anyone's turn:
  for: d20
  powers:
    shrug: {after: damage_roll, as: target, uses: {per_round: 1}, steps: [subtract: {damage: 4}]}
    flinch: {after: damage_roll, as: target, uses: {per_turn: 1}, steps: [subtract: {damage: 1}]}
  examples:
    - name: Ann goes between two who strike twice for 6. Each round, one is shrugged and two flinched (2 * 18).
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Ann, hp: 99, powers: [shrug, flinch]}]
        b: [{name: Imp, count: 2, attacks: [{name: Jab, times: 2}]}]
      rolls:
        initiative: [10, 20, 1]
        attack: [15, 15, 2, 15, 15, 15, 15, 2, 15, 15]
        damage: [6, 6, 6, 6, 6, 6, 6, 6]
      expect_state: {Ann: {damage_taken: 36}}

being hurt and going out are moments, whatever the cause:
  for: d20
  state: {pain: 0, souls: 0}
  conditions:
    burning: {each_turn: [{do: wound, target: actor, with: {amount: 3}}]}
  powers:
    relentless: {after: goes_out, uses: {per_fight: 1}, steps: [set: {holder.damage_taken: holder.hp - 1}]}
    reaper: {after: goes_out, as: actor.enemies, when: actor.out, steps: [add: {holder.souls: 1}]}
  changes:
    - {after: is_hurt, steps: [add: {actor.pain: amount}]}
  examples:
    - name: Wounds that they came with are no news
      actor: {damage_taken: 4, powers: reaper}
      target: {damage_taken: 10}
      rolls: {attack: 2}
      expect_state: {actor: {pain: 0, souls: 0}}
    - name: Bo takes 5, burns 3, takes the last 2 and stays up, and then burns out (5 + 3 + 2 + 1)
      fight: yes
      sides:
        a: [{name: Ann, powers: reaper}]
        b: [{name: Bo, burning: yes, powers: relentless}]
      rolls: {initiative: [20, 1], attack: [15, 2, 15], damage: [5, 6]}
      expect: {winner: a, length: 2}
      expect_state: {Bo: {pain: 11}, Ann: {souls: 1}}

wounds on one tick are one hurt, as it closes:
  for: scion
  state: {hurts: 0}
  changes:
    - {after: is_hurt, steps: [add: {actor.hurts: 10 + amount}]}
  examples:
    - name: Two blows of 1 and 2
      fight: yes
      settings: {last_tick: 0}
      sides:
        a: [{name: Imp, count: 2}]
        b: [{name: Bo}]
      rolls: {join_battle: [2, 2, 0], attack: [3, 3], damage: [3, 4], knockdown: [2, 2]}
      expect_state: {Bo: {hurts: 13}}

a round's end can decide the fight, and no strike is below 0:
  for: larp
  conditions:
    weak: {adds: {melee_damage: -5}}
  changes:
    - {after: end_of_round, steps: [leave: first(one in side(2))]}
  examples:
    - name: One of two does 1, and the foe runs in round 1
      fight: yes
      sides:
        a: [{name: Ann, hp: 9, weak: yes}, {name: Bo, hp: 9}]
        b: [{name: Cy, hp: 9}]
      expect: {winner: a, length: 1}
      expect_state: {Cy: {damage_taken: 1}}

a limit asks nobody, a reduction stops at 0, and fleeing is no fall:
  for: d20
  state: {falls: 0}
  powers:
    tough: {after: damage_roll, as: target, uses: {per_fight: 1}, steps: [subtract: {damage: 3}]}
  changes:
    - {after: take_damage, steps: [leave: target]}
    - {after: goes_out, steps: [add: {actor.falls: 1}]}
  examples:
    - name: One damage less three
      target: {powers: tough, damage_taken: 5}
      rolls: {attack: 15, damage: 1}
      expect_state: {target: {damage_taken: 5, tough_uses: 0, falls: 0, out: yes}}

a fight in which every share is stopped still ends:
  for: larp
  settings: {last_round: 4}
  written_for: 1.2.0
  changes:
    - {before: take_share, steps: [subtract: {damage: 2}]}
  examples:
    - name: After the last round
      fight: yes
      actor: {hp: 1}
      target: {hp: 1}
      expect: {ending: stalemate, length: 4}

a long chain of falls, and a bonus that runs out:
  for: d20
  state: {pain: 0}
  conditions:
    aided: {lasts: {time: 1}, adds: {hp: 5}}
  powers:
    boom:
      after: goes_out
      steps:
        - let: {next: first(ally in holder.allies where not ally.out)}
        - {if: next != nobody, then: [{do: wound, target: next, with: {amount: 1}}]}
  changes:
    - {after: is_hurt, steps: [add: {actor.pain: amount}]}
  examples:
    - name: The end of extra hit points is no wound
      fight: yes
      settings: {last_round: 2}
      actor: {aided: yes}
      rolls: {attack: [2, 2, 2, 2]}
      expect_state: {actor: {aided: no, pain: 0}}
    - name: Thirty go up, one after another
      sides:
        a: [{name: Ann}]
        b: [{name: Imp, count: 30, hp: 1, powers: boom}]
      rolls: {attack: 15, damage: 1}
      expect_state: {Imp 30: {out: yes, pain: 1}}

on a wheel, a rescue counts before the fight is decided:
  for: scion
  powers:
    defy: {after: goes_out, uses: {per_fight: 1}, steps: [subtract: {holder.bashing: 2}]}
  examples:
    - name: Seven wounds become five
      fight: yes
      settings: {last_tick: 0}
      target: {powers: defy}
      rolls: {join_battle: [2, 0], attack: 6, damage: 9, knockdown: 2}
      expect: {ending: stalemate}
      expect_state: {target: {bashing: 5, defy_uses: 0}, actor: {defy_uses: 0}}

the fallen use no power unless it asks, and paying can end a condition:
  for: d20
  state: {slots: 2}
  conditions:
    sated: {ends_when: slots < 2}
  powers:
    rebuke: {after: take_damage, as: target, costs: {slots: 1}, steps: [say: Take that.]}
    endure: {after: wound, as: target, when: holder.out, costs: {slots: 2}, steps: [subtract: {holder.damage_taken: 1}]}
    quick: {after: [roll_initiative, damage_roll], uses: {per_round: 1}, steps: [subtract: {holder.slots: 1}]}
  examples:
    - name: Dropped by the blow
      target: {hp: 1, powers: rebuke}
      rolls: {attack: 15, damage: 1}
      expect_state: {target: {slots: 2}}
    - name: Still standing
      target: {sated: yes, powers: rebuke}
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [1, 20], attack: [2, 15], damage: 1}
      expect_state: {target: {slots: 1, sated: no}}
    - name: One that is for the fallen
      target: {hp: 1, powers: endure}
      rolls: {attack: 15, damage: 1}
      expect_state: {target: {slots: 0, out: no}}
    - name: A use before round 1 is back for it
      fight: yes
      settings: {last_round: 1}
      actor: {powers: quick}
      rolls: {initiative: [20, 1], attack: [15, 2], damage: 1}
      expect_state: {actor: {slots: 0}}

the wheel stops for a condition:
  for: scion
  conditions:
    bleeding: {every: {time: 5, steps: [add: {holder.lethal: 1}]}}
    doomed: {lasts: {time: 3}, on_end: [add: {holder.lethal: 7}]}
  settings: {guard_speed: 10}
  formulas: {usual_action: guard}
  examples:
    - name: The last level bleeds away on tick 5, between two actions
      fight: yes
      target: {bleeding: yes, lethal: 6}
      rolls: {join_battle: [1, 1]}
      expect: {winner: actors, length: 5}
    - name: Whoever lasts two ticks longer wins
      fight: yes
      actor: {bleeding: yes, lethal: 6}
      target: {doomed: yes}
      rolls: {join_battle: [1, 1]}
      expect: {winner: actors, length: 3}

one condition leads into another with no gap:
  for: scion
  conditions:
    keen: {lasts: {time: 4}, on_end: [{give: spent, to: holder, at_once: yes}]}
    spent: {lasts: {turns: 1}, skips_turn: yes}
  state: {blows: 0}
  changes:
    - {after: attack, steps: [add: {actor.blows: 1}]}
  examples:
    - name: It ends as tick 4 opens, so the turn on that tick is the one that is lost
      fight: yes
      settings: {last_tick: 4}
      actor: {keen: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0]}
      expect_state: {actor: {blows: 1, spent: no}, target: {blows: 2}}

what an end gives lasts until the next turn after:
  for: d20
  conditions:
    coiled: {lasts: until_next_turn, on_end: [{give: sprung, to: holder}]}
    sprung: {lasts: until_next_turn, adds: {damage_bonus: 2}}
  examples:
    - name: It counts in round 1, and not in round 2 (3 + 1)
      fight: yes
      settings: {last_round: 2}
      actor: {coiled: yes}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 1]}
      expect_state: {target: {damage_taken: 4}}

an end can renew another for longer:
  for: d20
  conditions:
    coiled: {lasts: until_next_turn, on_end: [{give: sprung, to: holder, lasts: {time: 2}}]}
    sprung: {lasts: until_next_turn, adds: {damage_bonus: 2}}
  examples:
    - name: It counts in both rounds (3 + 3)
      fight: yes
      settings: {last_round: 2}
      actor: {coiled: yes, sprung: yes}
      rolls: {initiative: [20, 1], attack: [15, 2, 15, 2], damage: [1, 1]}
      expect_state: {target: {damage_taken: 6}}

healed before their place in the order:
  for: d20
  formulas: {takes_turns: yes, loses_turn: loses_turn or out}
  changes:
    - {after: start_of_turn, when: round == 2, steps: [{for_each: friend, in: actor.allies, steps: [set: {friend.damage_taken: 0}]}]}
  examples:
    - name: Ava falls in round 1, and strikes after Bo in round 2
      fight: yes
      settings: {last_round: 2}
      sides:
        heroes: [{name: Ava, hp: 1}, {name: Bo}]
        foes: [{name: Orc}]
      rolls: {initiative: [10, 20, 1], attack: [2, 2, 15, 2, 15, 2], damage: [1, 4]}
      expect_state: {Orc: {damage_taken: 4}}

felled between two blows:
  for: scion
  changes:
    - {after: attack_roll, when: not is_second_blow, steps: [{add: {actor.lethal: 7}, at_once: yes}]}
  examples:
    - name: The second is never struck
      action: double_attack
      actor: {brawl: 5}
      target: {fortitude: 30}
      rolls: {attack: 0}
      expect_state: {actor: {next_tick: 0}}

changes that follow one another set off nothing in between:
  for: d20
  state: {falls: 0}
  conditions:
    drained: {adds: {hp: -drained}}
  changes:
    - {after: goes_out, steps: [add: {actor.falls: 1}]}
    - after: take_damage
      steps:
        - {give: drained, to: target, amount: damage}
        - subtract: {target.damage_taken: damage}
  examples:
    - name: Six damage becomes six off the most hp, and 12 of 10 is never counted
      rolls: {attack: 15, damage: 6}
      expect_state: {target: {hp_left: 4, falls: 0}}

a loop hurts everyone before anyone goes out:
  for: larp
  state: {fallen_by_then: 0}
  changes:
    - {after: goes_out, steps: [set: {actor.fallen_by_then: "count(it in actor.side where it.out)"}]}
  examples:
    - name: Both fall to one exchange
      sides:
        a: [{name: Otto, hp: 9, potence: 5}]
        b: [{name: Ines, hp: 1}, {name: Joss, hp: 1}]
      expect_state: {Ines: {fallen_by_then: 2}, Joss: {fallen_by_then: 2}}

a loop of attacks does not wait:
  for: d20
  state: {fallen_by_then: 0}
  actions:
    sweep: {steps: [{for_each: foe, in: actor.enemies, steps: [{do: attack, target: foe}]}]}
  changes:
    - {after: goes_out, steps: [set: {actor.fallen_by_then: "count(it in actor.side where it.out)"}]}
  examples:
    - name: One falls, and then the other
      action: sweep
      sides:
        a: [{name: Ava}]
        b: [{name: Imp, count: 2, hp: 1}]
      rolls: {attack: [15, 15]}
      expect_state: {Imp 1: {fallen_by_then: 1}, Imp 2: {fallen_by_then: 2}}

an attack that cannot be paid for is passed over:
  for: d20
  state: {arrows: 0}
  actions: {attack: {costs: {arrows: 1}}}
  examples:
    - name: Three arrows last a round and a half
      fight: yes
      settings: {last_round: 3}
      actor: {arrows: 3, attacks: [{name: Shot, times: 2}]}
      rolls: {attack: [15, 15, 15], damage: [1, 2, 4]}
      expect_state: {actor: {arrows: 0}, target: {damage_taken: 7}}

a double attack with too few arrows still takes time:
  for: scion
  state: {arrows: 0}
  actions: {attack: {costs: {arrows: 1}}}
  main_action: double_attack
  examples:
    - name: Nobody is stuck on one tick
      fight: yes
      settings: {last_tick: 20}
      actor: {arrows: 1}
      expect: {ending: stalemate}
      expect_state: {actor: {arrows: 0}}

a condition forbids:
  for: d20
  state: {reactions: 1, luck: 1}
  conditions:
    calmed: {forbids: attack}
    slowed: {forbids: reactions}
    asleep: {forbids: powers}
    exposed: {forbids: tough}
  powers:
    dodge: {held_when: yes, before: take_damage, as: target, costs: {reactions: 1}, steps: [subtract: {damage: 1}]}
    lucky: {held_when: yes, before: take_damage, as: target, costs: {luck: 1}, steps: [subtract: {damage: 2}]}
    tough: {held_when: yes, before: take_damage, as: target, steps: [subtract: {damage: 4}]}
  examples:
    - {name: Nothing, actor: {damage_bonus: 8}, rolls: {attack: 15, damage: 1}, expect: {damage: 2}}
    - name: State to pay with
      actor: {damage_bonus: 8}
      target: {slowed: yes}
      rolls: {attack: 15, damage: 1}
      expect: {damage: 3}
    - name: Every power that is used, but not one that always works
      actor: {damage_bonus: 8}
      target: {asleep: yes}
      rolls: {attack: 15, damage: 1}
      expect: {damage: 5}
    - name: One power by name
      actor: {damage_bonus: 8}
      target: {exposed: yes}
      rolls: {attack: 15, damage: 1}
      expect: {damage: 6}
    - name: An action, even inside another
      fight: yes
      settings: {last_round: 2}
      actor: {calmed: yes, damage_bonus: 20}
      target: {calmed: yes, attacks: [{name: Claw, attack_bonus: 20, damage: 1d6+20}]}
      expect: {ending: stalemate}
      expect_state: {actor: {damage_taken: 0}, target: {damage_taken: 0}}

a number that reaches 0 ends its condition:
  for: d20
  state: {endings: 0}
  conditions:
    frightened:
      on_end: [add: {holder.endings: 1}]
      changes: [{after: end_of_turn, steps: [subtract: {holder.frightened: 1}]}]
  changes:
    - {after: take_damage, steps: [{give: frightened, to: target, amount: damage - 1}]}
  examples:
    - name: By being given
      target: {frightened: 2}
      rolls: {attack: 15, damage: 1}
      expect_state: {target: {frightened: 0, endings: 1}}
    - {name: But not if it never began, rolls: {attack: 15, damage: 1}, expect_state: {target: {endings: 0}}}
    - name: By being subtracted, once
      fight: yes
      settings: {last_round: 3}
      actor: {frightened: 2}
      rolls: {attack: [2, 2, 2, 2, 2, 2]}
      expect_state: {actor: {frightened: 0, endings: 1}}

healing as a wound settles counts outside a fight too:
  for: scion
  changes:
    - {after: is_hurt, when: actor.wounds == 7, steps: [subtract: {actor.bashing: 1}]}
  examples:
    - name: Nine successes less 2 soak, and 1 back
      actor: {strength: 9}
      rolls: {attack: 3, damage: 9}
      expect_state: {target: {bashing: 6, out: no}}

the fallen use only the powers that are meant for them:
  for: d20
  state: {roars: 0, bursts: 0}
  powers:
    roar: {after: is_hurt, when: holder.hp_left < 5, uses: {per_fight: 1}, steps: [add: {holder.roars: 1}]}
    burst: {after: is_hurt, when: holder.out, uses: {per_fight: 1}, steps: [add: {holder.bursts: 1}]}
    endure: {after: is_hurt, when: holder.hp_left == 0, uses: {per_fight: 1}, steps: [subtract: {holder.damage_taken: 1}]}
  examples:
    - name: Asking about health is not enough
      target: {hp: 3, powers: [roar, burst, endure]}
      rolls: {attack: 15, damage: 3}
      expect_state: {target: {roars: 0, bursts: 1, hp_left: 1}}

a power can be aimed at the fallen:
  for: larp
  conditions:
    staked: {sets: {out: yes}}
  powers:
    pull: {after: start_of_turn, targets: ally, when: target.staked, steps: [{lift: staked, from: target}]}
  examples:
    - name: With no use_when
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Otto, hp: 9, powers: [pull]}, {name: Mina, hp: 9, staked: yes}]
        b: [{name: Ines, hp: 9}]
      expect_state: {Mina: {staked: no}}

cleave passes by someone who stands with no hp:
  for: d20
  requires: [cleave]
  sheet: {troll: no}
  formulas: {out: out and not troll}
  examples:
    - name: The rest goes to the goblin
      sides:
        a: [{name: Ava}]
        b: [{name: Troll, hp: 2, troll: yes}, {name: Goblin}]
      rolls: {attack: 15, damage: 6}
      expect_state: {Goblin: {damage_taken: 4}}

whoever last hurt someone is remembered:
  for: scion
  state: {credit: 0}
  changes:
    - {after: goes_out, steps: [add: {actor.last_hurt_by.credit: 1}]}
  examples:
    - name: A blow that does no harm does not count
      rolls: {attack: 3, damage: 2}
      expect_state: {target: {last_hurt_by: nobody}}
    - name: Six levels from the blade and one from its poison
      fight: yes
      actor: {weapon: {damage: 9, poison: 1, toxicity: 9, speed: 9}}
      rolls: {join_battle: [1, 0], attack: 3, damage: 8, knockdown: 2, poison: 0}
      expect_state: {actor: {credit: 1}, target: {wounds: 7}}

nobody pays for a blow that they are forbidden:
  for: scion
  requires: [counterattack]
  state: {willpower: 2}
  conditions:
    defending: {forbids: attack}
  powers:
    riposte:
      held_when: yes
      after: attack_roll
      as: target
      costs: {willpower: 1}
      steps: [{do: attack, actor: holder, target: actor, skip: [riposte, next_tick]}]
  examples:
    - name: Neither Legend nor Willpower
      target: {defending: yes, retaliation: yes, legend_points: 3}
      rolls: {attack: 0}
      expect_state: {target: {legend_points: 3, willpower: 2}}

a holder who has just been felled does not answer:
  for: d20
  powers:
    first_blood: {held_when: yes, after: open_round, steps: [{do: wound, target: actor.usual_target, with: {amount: 10}}]}
  examples:
    - {name: Only the first listed strikes, fight: yes, expect: {winner: actors}}

the holder rolls:
  for: d20
  sheet: {lucky: no}
  powers:
    grit: {held_when: yes, before: take_damage, as: target, steps: [{roll: grit, sides: 4}, subtract: {damage: rolled(grit)}]}
  changes:
    - {before_roll: grit, when: roller.lucky, steps: [add: {extra_score: 2}]}
  examples:
    - {name: 6 - 1 - 2, target: {lucky: yes}, rolls: {attack: 15, damage: 6, grit: 1}, expect: {damage: 3}}

a fumble puts off the next turn, and not the one that is over:
  for: d20
  changes:
    - {after: attack, when: rolled(attack) == 1, steps: [put_off: actor]}
  examples:
    - name: The actor goes first, last and first (1 + 2 + 6 against 3 + 4)
      fight: yes
      settings: {last_round: 3}
      actor: {hp: 99}
      target: {hp: 99}
      rolls: {initiative: [20, 1], attack: [1, 15, 15, 15, 15, 15], damage: [1, 2, 3, 4, 6]}
      expect_state: {actor: {damage_taken: 9}, target: {damage_taken: 7}}

a round in which a rule deals the shares is no stalemate:
  for: larp
  changes:
    - {replace: take_damage, with: [{do: take_share, with: {damage: total_damage}}]}
  examples:
    - {name: One a round, fight: yes, actor: {hp: 9}, target: {hp: 2}, expect: {winner: actors, length: 3}}

a double attack that is cut short ends the turn:
  for: scion
  state: {breath: {default: 1, resets: own_turn}, blows: 0}
  actions: {attack: {costs: {breath: 1}}}
  changes: [{after: attack_roll, steps: [add: {actor.blows: 1}]}]
  main_action: double_attack
  examples:
    - name: One blow on tick 0, and one on tick 5
      fight: yes
      settings: {last_tick: 9}
      rolls: {join_battle: [0, 0]}
      expect_state: {actor: {blows: 2}}

no times over is not at all:
  for: d20
  conditions: {doses: {stacks: 3}}
  changes: [{after: take_damage, steps: [{give: doses, to: target, times: damage - 2}]}]
  examples:
    - {name: One damage, target: {doses: 2}, rolls: {attack: 15, damage: 1}, expect_state: {target: {doses: 2}}}

getting up:
  for: d20
  state: {exhaustion: 0}
  actions:
    heal: {targets: ally, steps: [subtract: {target.damage_taken: 2}]}
    carry_off: {targets: ally, steps: [leave: target]}
  changes: [{after: gets_up, steps: [add: {actor.exhaustion: 1}]}]
  examples:
    - name: Someone who starts out
      action: heal
      sides: {a: [{name: Ava}, {name: Bo, damage_taken: 10}], b: [{name: Orc}]}
      target: Bo
      expect_state: {Bo: {exhaustion: 1}}
    - name: Not someone who never fell
      action: heal
      sides: {a: [{name: Ava}, {name: Bo, damage_taken: 9}], b: [{name: Orc}]}
      target: Bo
      expect_state: {Bo: {exhaustion: 0}}
    - name: Nor someone who is carried off
      action: carry_off
      sides: {a: [{name: Ava}, {name: Bo, damage_taken: 10}], b: [{name: Orc}]}
      target: Bo
      expect_state: {Bo: {exhaustion: 0}}

a new round begins before the next change:
  for: d20
  state: {breath: {resets: round}}
  changes:
    - {replace: open_round, with: [let: {ann: first(it in everyone)}, add: {round: 1}, set: {ann.breath: 3}]}
  examples:
    - {name: It is not reset, fight: yes, settings: {last_round: 1}, expect_state: {actor: {breath: 3}}}

an action can earn what its blow costs:
  for: d20
  state: {stamina: 0}
  actions:
    attack: {costs: {stamina: 1}}
    gather: {use_when: yes, steps: [set: {actor.stamina: 1}, do: attack]}
  examples:
    - name: It is taken with no stamina
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [15, 2], damage: 4}
      expect_state: {target: {damage_taken: 4}}

waiting before the blow is struck keeps the turn:
  for: d20
  state: {waited: no}
  changes:
    - before: attack_roll
      when: actor.list_position == 1 and not actor.waited
      steps: [set: {actor.waited: yes}, put_off: actor, stop]
  examples:
    - name: The actor strikes second
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [2, 15], damage: 4}
      expect_state: {target: {damage_taken: 4}}

a loop is one blow whatever would answer it:
  for: d20
  state: {fallen_by_then: 0}
  actions:
    burst: {steps: [{for_each: foe, in: actor.enemies, steps: [{do: wound, target: foe, with: {amount: 5}}]}]}
  changes:
    - after: goes_out
      steps:
        - set: {actor.fallen_by_then: "count(it in actor.side where it.out)"}
        - {if: actor.hp > 5, then: [{do: attack, target: actor.last_hurt_by}]}
  examples:
    - name: Even an attack
      action: burst
      sides: {a: [{name: Ava}], b: [{name: Imp, count: 2, hp: 1}]}
      expect_state: {Imp 1: {fallen_by_then: 2}}

another action can be the main one:
  for: d20
  actions: {shove: {steps: [add: {target.damage_taken: 5}]}}
  main_action: shove
  examples:
    - {name: Two shoves, fight: yes, rolls: {initiative: [20, 1]}, expect: {winner: actors, length: 2}}

giving it again keeps its beat:
  for: d20
  conditions:
    poisoned: {every: {time: 2, steps: [add: {holder.damage_taken: 3}]}}
  changes: [{after: attack, when: actor.list_position == 1, steps: [{give: poisoned, to: target}]}]
  examples:
    - name: Given in every round, it bites as rounds 3 and 5 open
      fight: yes
      settings: {last_round: 5}
      rolls: {initiative: [20, 1], attack: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
      expect_state: {target: {damage_taken: 6}}

the fight's own state can reset:
  for: d20
  fight_state: {swings: {resets: round}}
  formulas:
    damage_bonus_against(foe): damage_bonus_against(foe) + swings
  changes:
    - {after: attack, steps: [add: {swings: 1}]}
  examples:
    - name: Whoever swings second does 1 more, in both rounds
      fight: yes
      settings: {last_round: 2}
      rolls: {initiative: [20, 1], attack: [15, 15, 15, 15], damage: [1, 1, 1, 1]}
      expect_state: {actor: {damage_taken: 4}, target: {damage_taken: 2}}

a side is still hit after the first of it is won over:
  for: larp
  powers:
    dominate: {before: strike, targets: enemy, steps: [set: {target.side: holder.side}]}
  examples:
    - name: With nobody left, nobody is hurt
      actor: {hp: 9, powers: [Dominate]}
      target: {hp: 9}
      expect: {victory: yes}
      expect_state: {actor: {damage_taken: 0}, target: {damage_taken: 0}}
    - name: Joss takes all 4
      sides:
        vampires: [{name: Otto, hp: 9, weapon: great_axe, powers: [Dominate]}]
        hunters: [{name: Ines, hp: 9}, {name: Joss, hp: 9}]
      expect_state: {Otto: {damage_taken: 0}, Ines: {damage_taken: 0}, Joss: {damage_taken: 4}}

a grab holds whoever steps in:
  for: scion
  requires: [clinch]
  changes:
    - before: declare_defense
      when: count(ally in target.allies) > 0
      steps: [set: {target: first(ally in target.allies)}]
  examples:
    - name: The guard is held, and the king is not
      action: grab
      sides:
        a: [{name: Thug}]
        b: [{name: King}, {name: Guard}]
      rolls: {attack: 3}
      expect_state: {King: {held: no}, Guard: {held: yes}}

a blow that costs the turn ends a string of attacks:
  for: d20
  conditions:
    reeling: {lasts: {turns: 0}, skips_turn: yes}
  changes:
    - {after: take_damage, steps: [{give: reeling, to: actor}]}
  examples:
    - name: Only the first of two lands
      action: multiattack
      actor: {attacks: [{name: Claw, times: 2}]}
      rolls: {attack: 15, damage: 3}
      expect_state: {target: {damage_taken: 3}}

the fallen who fight on are not countered by nobody, and heal only as a blow lands:
  for: scion
  requires: [counterattack]
  formulas: {takes_turns: yes}
  powers:
    mend:
      after: start_of_turn
      when: holder.lethal > 0
      uses: {per_fight: 1}
      steps: [subtract: {holder.lethal: 1}]
  examples:
    - name: Out at 7 lethal, they stay so, and 9 successes still hit
      actor: {lethal: 7, dexterity: 9, powers: [Mend]}
      rolls: {attack: 9, damage: 0, knockdown: 2}
      expect: {hit: yes}
      expect_state: {actor: {lethal: 7}}

a rule can still turn an exchange on the side that deals it:
  for: larp
  changes:
    - {after: sum_damage, steps: [set: {target: actor}]}
  examples:
    - name: The actor takes their own 1
      actor: {hp: 9}
      target: {hp: 9}
      expect_state: {actor: {damage_taken: 1}, target: {damage_taken: 0}}

a turn is lost even with no foe left:
  for: d20
  state: {lost: 0}
  conditions:
    stunned: {skips_turn: yes}
  changes:
    - {after: lost_turn, steps: [add: {actor.lost: 1}]}
  examples:
    - name: The rat falls before the sleeper's turn
      fight: yes
      sides:
        a: [{name: Monk}, {name: Sleeper, stunned: yes}]
        b: [{name: Rat, hp: 1}]
      rolls: {initiative: [20, 10, 1], attack: 15, damage: 3}
      expect_state: {Sleeper: {lost: 1}}

a field that is below its min is not raised by a condition that nobody has:
  for: d20
  sheet: {wits: 0, luck: {default: wits - 2, min: 0}}
  conditions:
    lucky: {adds: {luck: 1}}
  formulas:
    attack_bonus_against(foe): luck
  examples:
    - {name: 10 - 2, rolls: {attack: 10}, expect: {attack_total: 8}}
    - {name: 10 - 2 + 1, actor: {lucky: yes}, rolls: {attack: 10}, expect: {attack_total: 9}}

healing is a moment, and its amount is what was got back:
  for: d20
  state: {mended: 0}
  conditions:
    bleeding:
      changes: [{after: is_healed, steps: [{lift: bleeding, from: holder}, add: {holder.mended: amount}]}]
    hale: {adds: {hp: 5}}
    drained: {adds: {hp: -5}}
  actions:
    heal: {targets: nobody, steps: [subtract: {actor.damage_taken: 5}]}
    swell: {targets: nobody, steps: [{give: hale, to: actor}]}
    drain: {steps: [{give: drained, to: target}]}
    restore: {targets: ally, steps: [{lift: drained, from: target}]}
  changes: [{after: is_hurt, steps: [subtract: {actor.mended: amount}]}]
  examples:
    - name: To get back hit points in all is no wound
      action: restore
      actor: {hp: 10, drained: yes, damage_taken: 8}
      expect_state: {actor: {hp_left: 2, mended: 0}}
    - name: To fall by losing hit points in all is no healing
      action: drain
      target: {hp: 10, bleeding: yes, damage_taken: 8}
      expect_state: {target: {out: yes, bleeding: yes, mended: 0}}
    - name: More hit points in all are no healing
      action: swell
      actor: {bleeding: yes, damage_taken: 3}
      expect_state: {actor: {bleeding: yes, mended: 0}}
    - name: Nor is a cure of someone unhurt
      action: heal
      actor: {bleeding: yes}
      expect_state: {actor: {bleeding: yes}}
    - name: A cure of 5 gives back the 3 that were lost
      action: heal
      actor: {bleeding: yes, damage_taken: 3}
      expect_state: {actor: {bleeding: no, mended: 3}}

running away saves nobody who is already out:
  for: d20
  powers:
    nerves:
      after: is_hurt
      when: holder.hp_left <= holder.hp / 2
      uses: {per_fight: 1}
      steps: [leave: holder]
  examples:
    - name: 6 of 10 sends them running
      target: {hp: 10, powers: [Nerves]}
      rolls: {attack: 15, damage: 6}
      expect_state: {target: {has_left: yes}}
    - name: 6 of 6 drops them where they stand
      target: {hp: 6, powers: [Nerves]}
      rolls: {attack: 15, damage: 6}
      expect_state: {target: {has_left: no, nerves_uses: 1}}

healing counts where health goes below 0:
  for: larp
  state: {mended: 0}
  actions:
    heal: {steps: [subtract: {target.damage_taken: 5}]}
  changes: [{after: is_healed, steps: [add: {actor.mended: amount}]}]
  examples:
    - name: From -5 to 0
      action: heal
      actor: {hp: 10}
      target: {hp: 10, damage_taken: 15}
      expect_state: {target: {mended: 5}}

further blows spare someone who has been won over:
  for: d20
  changes: [{after: take_damage, steps: [set: {target.side: actor.side}]}]
  examples:
    - name: The first claw wins Ava over, and the second hits Bo
      sides:
        trolls: [{name: Troll, attacks: [{name: Claw, damage: 1d6, times: 2}]}]
        prey: [{name: Ava}, {name: Bo}]
      action: multiattack
      rolls: {attack: [15, 15], damage: [1, 2]}
      expect_state: {Ava: {damage_taken: 1}, Bo: {damage_taken: 2}}

where nobody acts, a change of actor leaves the holder as they were:
  for: d20
  state: {gifts: 0}
  powers:
    generous:
      after: open_round
      steps:
        - set: {actor: first(foe in holder.enemies)}
        - add: {holder.gifts: 1, actor.gifts: 10}
  examples:
    - name: One each
      fight: yes
      settings: {last_round: 1}
      actor: {powers: [Generous]}
      rolls: {attack: [1, 1]}
      expect_state: {actor: {gifts: 1}, target: {gifts: 10}}

a wait is one turn, with one check against poison:
  for: scion
  state: {order: 0, turns: 0, checks: 0}
  fight_state: {acted: 0}
  actions:
    wait:
      targets: nobody
      use_when: actor.last_action == nothing and actor.list_position == 1
      steps: [put_off: actor]
  changes:
    - {after: start_of_turn, steps: [add: {actor.turns: 1}]}
    - {after: take_action, steps: [add: {actor.turns: 10}]}
    - {after: resist_poison, steps: [add: {actor.checks: 1}]}
    - {after: attack, steps: [add: {acted: 1}, set: {actor.order: acted}]}
    - {after: attack, when: actor.list_position == 2, steps: [put_off: first(foe in actor.enemies)]}
  examples:
    - name: In rounds
      fight: yes
      house_rules: [fixed-turn-order]
      settings: {last_round: 1}
      actor: {poison_doses: 3}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {checks: 1, turns: 11, order: 2}}
    - name: On a tick, Al waits, Di then puts off Bo, and so they go Di, Cy, Al, Bo
      fight: yes
      settings: {last_tick: 1}
      sides:
        one: [{name: Al, poison_doses: 3}, {name: Di}]
        two: [{name: Bo}, {name: Cy}]
      rolls: {join_battle: [1, 1, 1, 1], attack: [0, 0, 0, 0]}
      expect_state: {Al: {checks: 1, turns: 11, order: 3}, Bo: {order: 4}}

someone who falls while they wait begins their next turn afresh:
  for: d20
  state: {turns: 0}
  actions:
    wait: {targets: nobody, use_when: round == 1 and actor.list_position == 1, steps: [put_off: actor]}
  changes:
    - {after: start_of_turn, steps: [add: {actor.turns: 1}]}
    - after: end_of_round
      steps: [{for_each: fighter, in: everyone, steps: [set: {fighter.damage_taken: 0}]}]
  examples:
    - name: Felled in round 1, and up again for round 2
      fight: yes
      settings: {last_round: 2}
      actor: {hp: 1}
      rolls: {initiative: [20, 1], attack: [15, 2, 2]}
      expect_state: {actor: {turns: 2}}

a wait that nobody takes leaves an extra turn whole:
  for: scion
  state: {checks: 0}
  actions:
    wait: {targets: nobody, steps: [put_off: actor]}
  changes:
    - {after: resist_poison, steps: [add: {actor.checks: 1}]}
    - {after: attack, when: actor.list_position == 2, steps: [{do: take_action, actor: target}]}
  examples:
    - name: One check for their own turn, and one for the extra
      fight: yes
      settings: {last_tick: 1}
      actor: {poison_doses: 3}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0]}
      expect_state: {actor: {checks: 2}}

a turn that is put off before its action goes on from there:
  for: scion
  sheet: {way: 0}
  conditions: {dazed: {lasts: {turns: 1}}}
  state: {waited: no, checks: 0, blows: 0, starts: 0}
  actions:
    wait:
      targets: nobody
      use_when: actor.way == 3 and not actor.waited
      steps: [set: {actor.waited: yes}, put_off: actor, do: refresh]
  changes:
    - before: take_action
      when: actor.way == 1 and not actor.waited
      steps: [set: {actor.waited: yes}, put_off: actor, stop]
    - {before: take_action, when: actor.dazed, steps: [{put_off: actor, by: 3}, stop]}
    - {after: start_of_turn, steps: [add: {actor.starts: 1}]}
    - {after: resist_poison, steps: [add: {actor.checks: 1}]}
    - {after: attack, steps: [add: {actor.blows: 1}]}
    - {after: attack, when: target.way == 3, steps: [{put_off: target, by: 2}]}
  examples:
    - name: Put off and stopped before the check against poison
      fight: yes
      settings: {last_tick: 3}
      actor: {way: 1}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {starts: 1, checks: 1, blows: 1, next_tick: 4}}
    - name: Put off by 3, that turn ends, and the blow comes on tick 3
      fight: yes
      settings: {last_tick: 3}
      actor: {dazed: yes}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {starts: 2, checks: 1, blows: 1, next_tick: 7}}
    - name: After a wait, the foe puts it off to tick 2
      fight: yes
      settings: {last_tick: 3}
      actor: {way: 3}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {actor: {starts: 1, checks: 1, blows: 1, next_tick: 6}}

two hooks with a roll of one name each run once around a wait:
  for: d20
  state: {saves: 0}
  actions:
    wait: {targets: nobody, use_when: actor.last_action == nothing, steps: [put_off: actor]}
  changes:
    - {before: take_turn, steps: [{roll: save, sides: 1}, add: {actor.saves: rolled(save)}]}
    - {after: take_turn, steps: [{roll: save, sides: 1}, add: {actor.saves: 10 * rolled(save)}]}
  examples:
    - {name: One round, fight: yes, settings: {last_round: 1}, expect_state: {actor: {saves: 11}}}

a side keeps its turn when the first of them is won over:
  for: larp
  changes:
    - {after: start_of_turn, when: actor.hp == 7, steps: [set: {actor.side: side(2)}]}
  examples:
    - name: Cy strikes alone for 1, shared by two, and takes 1 + 1
      fight: yes
      settings: {last_round: 1}
      scene: {first: us}
      sides:
        us: [{name: Al, hp: 7}, {name: Cy, hp: 9}]
        them: [{name: Bo, hp: 9}]
      expect_state: {Al: {damage_taken: 1}, Bo: {damage_taken: 1}, Cy: {damage_taken: 2}}

nobody pays for a stack that is full:
  for: d20
  state: {mana: 5}
  powers:
    harden:
      held_when: yes
      after: start_of_turn
      costs: {mana: 1}
      gives: {hardened: {stacks: 2, adds: {armor_class: 20}}}
    focus:
      after: start_of_turn
      costs: {mana: 1}
      gives: {firm: {stacks: 1, adds: {hp: 1}}, keen: {lasts: {turns: 0}, adds: {attack_bonus: 1}}}
  examples:
    - name: Unless something else comes with it (2 + 3)
      fight: yes
      settings: {last_round: 3}
      actor: {hp: 99, powers: [Focus]}
      target: {hp: 99}
      expect_state: {actor: {mana: 0}}
    - name: Two of four turns
      fight: yes
      settings: {last_round: 4}
      actor: {hp: 99}
      target: {hp: 99}
      expect_state: {actor: {mana: 3, hardened: 2}}

a power is asked about by name, and its test is not put to the fallen:
  for: d20
  state: {luck: 1, roars: 0}
  powers:
    roar: {targets: nobody, costs: {luck: 1}, steps: [say: Roar.]}
    flinch:
      held_when: yes
      after: take_damage
      as: target
      when: damage / holder.hp_left >= 1
      costs: {luck: 1}
      steps: [say: Flinch.]
  changes: [{after: attack, when: actor.can_take(roar), steps: [add: {actor.roars: 1}]}]
  examples:
    - name: A killing blow
      actor: {powers: [Roar]}
      target: {hp: 4}
      rolls: {attack: 15, damage: 4}
      expect_state: {actor: {roars: 1}, target: {luck: 1}}

dice that a power has a procedure roll keep a round from being quiet:
  for: larp
  procedures:
    throw: {results: {won: no}, steps: [{roll: chop, sides: 3}, set: {won: rolled(chop) == 3}]}
  powers:
    challenge:
      held_when: yes
      before: strike
      steps: [{do: throw, as: test}, {if: not test_won, then: stop}]
  examples:
    - name: Both miss in round 1, and the first blow of round 2 ends it
      fight: yes
      scene: {first: actors}
      actor: {hp: 0}
      target: {hp: 0}
      rolls: {chop: [1, 1, 3]}
      expect: {winner: actors, length: 2}

a power renews what it gives to its holder by name:
  for: d20
  powers:
    brace: {after: end_of_round, gives: {braced: {lasts: {time: 3}, adds: {armor_class: 2}}}, to: holder}
  examples:
    - name: Given as each round ends, it still turns an 11 in round 4
      fight: yes
      settings: {last_round: 4}
      actor: {powers: [Brace]}
      rolls: {initiative: [20, 1], attack: [2, 2, 2, 2, 2, 2, 2, 11]}
      expect_state: {actor: {damage_taken: 0}}

a frenzy turns special blows on whoever caused it:
  for: larp
  state: {burns: 0}
  conditions:
    frenzied: {lasts: {turns: 1}, sets: {would_attack(foe): foe == giver}}
  powers:
    claws: {before: strike, steps: [set: {is_special: yes}]}
    goad: {after: strike, targets: enemy, uses: {per_fight: 1}, gives: frenzied, to: target}
  changes: [{after: take_share, steps: [add: {target.burns: special_damage}]}]
  examples:
    - name: Joss takes all 4 in round 1, and half of them in round 2
      fight: yes
      settings: {last_round: 2}
      sides:
        hunters: [{name: Ines, hp: 9}, {name: Joss, hp: 9, powers: [Goad]}]
        wolves: [{name: Otto, hp: 9, unarmed_damage: 4, powers: [Claws]}]
      expect_state: {Ines: {burns: 2}, Joss: {burns: 6}}

what an end gives as a turn begins lasts until the next one:
  for: d20
  conditions:
    poised: {lasts: until_next_turn, on_end: [{give: [braced, keen], to: actor}]}
    braced: {lasts: until_next_turn, adds: {armor_class: 10}}
    keen: {lasts: until_next_turn, counted_by: giver, adds: {damage_bonus: 2}}
  examples:
    - name: Braced is renewed and keen is new, for round 1 alone (1 + 2, then 1)
      fight: yes
      settings: {last_round: 2}
      actor: {poised: yes, braced: yes}
      rolls: {initiative: [20, 1], attack: [15, 15, 15, 15], damage: [1, 1, 4]}
      expect_state: {target: {damage_taken: 4}, actor: {damage_taken: 4, braced: no, keen: no}}

a shared strike is the doing of the last who added to it:
  for: larp
  conditions:
    hated: {}
  changes:
    - {after: is_hurt, steps: [{give: hated, to: actor.last_hurt_by}]}
  examples:
    - name: Not of the first listed, nor of one who is out of reach
      sides:
        hunters:
          - {name: Far, hp: 5, range: long}
          - {name: Ines, hp: 5}
          - {name: Joss, hp: 5}
          - {name: Further, hp: 5, range: long}
        vampires: [{name: Otto, hp: 9}]
      expect_state: {Far: {hated: no}, Ines: {hated: no}, Joss: {hated: yes}, Further: {hated: no}}

a wound can be credited to another:
  for: scion
  conditions:
    hated: {}
    burning: {each_turn: [{add: {actor.lethal: 1}, by: giver}]}
  changes:
    - {before: turn, when: tick == 0, steps: [{give: burning, to: side(2), by: first(one in everyone), at_once: yes}]}
    - {after: is_hurt, steps: [{give: hated, to: actor.last_hurt_by}]}
  examples:
    - name: Both miss, and the fire is the actor's doing
      fight: yes
      settings: {last_tick: 0}
      rolls: {join_battle: [1, 1], attack: [0, 0]}
      expect_state: {target: {lethal: 1, hated: no}, actor: {hated: yes}}

a blow at one character knows what they really lost:
  for: larp
  state: {drunk: 0}
  changes:
    - {before: strike, steps: [set: {lands_on: target}]}
    - {before: take_share, steps: [subtract: {damage: 2}]}
    - {after: land_on_one, steps: [add: {actor.drunk: hp_lost}]}
  examples:
    - name: An axe's 4, less 1 Defense and 2 more
      actor: {hp: 5, weapon: great_axe}
      target: {hp: 9, defense: 1, damage_taken: 3}
      expect_state: {actor: {drunk: 1}}

a power can give at once, and does to its own holder:
  for: scion
  powers:
    cry: {after: start_of_turn, gives: {shaken: {adds: {attack_pool: -2}}}, to: holder.enemies, at_once: yes}
    focus: {after: start_of_turn, gives: {keen: {adds: {attack_pool: 4}}}, to: holder}
  examples:
    - name: On tick 0, one die cannot hit DV 2, and seven can
      fight: yes
      settings: {last_tick: 0}
      actor: {powers: [Cry, Focus]}
      faces: {attack: [7, 7, 7, 7, 1, 1, 1]}
      rolls: {join_battle: [1, 1], damage: 3, knockdown: 2}
      expect_state: {target: {bashing: 1}, actor: {bashing: 0}}

no turns at all is the turn that is being played:
  for: d20
  conditions:
    reeling: {lasts: {turns: 0}, skips_turn: yes}
    exposed: {adds: {armor_class: -9}}
  changes:
    - after: take_damage
      steps: [{give: reeling, to: target}, {give: exposed, to: target, lasts: {turns: 0}}]
  examples:
    - name: The second claw hits with a 2, the victim still acts, and a 2 then misses
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Cat, attacks: [{name: Claw, times: 2}]}, {name: Dog}]
        b: [{name: Rat}]
      rolls: {initiative: [20, 10, 1], attack: [15, 2, 2, 15], damage: [1, 2, 4]}
      expect_state: {Rat: {damage_taken: 3}, Cat: {damage_taken: 4}}

one for this turn outlasts the others on its tick:
  for: scion
  powers:
    focus: {after: start_of_turn, gives: {keen: {lasts: {turns: 0}, adds: {attack_pool: 4}}}}
  examples:
    - name: The second to act still has seven dice
      fight: yes
      settings: {last_tick: 0}
      target: {powers: [Focus]}
      faces: {attack: [[1, 1, 1], [7, 7, 7, 7, 1, 1, 1]]}
      rolls: {join_battle: [1, 1], damage: 3, knockdown: 2}
      expect_state: {actor: {bashing: 1}, target: {keen: no}}

a string of attacks leaves one who must now be spared:
  for: d20
  sheet: {swallowed_by: {type: character}}
  formulas:
    would_attack(foe): would_attack(foe) and foe.swallowed_by != self
  conditions:
    swallowed: {sets: {swallowed_by: giver}}
  changes:
    - {after: take_damage, steps: [{give: swallowed, to: target}]}
  examples:
    - name: One bite each
      action: multiattack
      sides:
        a: [{name: Toad, attacks: [{name: Bite, times: 2}]}]
        b: [{name: Ava}, {name: Bo}]
      rolls: {attack: [15, 15], damage: [1, 2]}
      expect_state: {Ava: {damage_taken: 1, swallowed_by: Toad}, Bo: {damage_taken: 2}}

a blow that was never struck lands on nobody:
  for: larp
  conditions:
    burning: {}
  changes:
    - {before: strike, steps: [set: {lands_on: target}]}
    - {after: land_on_one, steps: [{give: burning, to: target}]}
  examples:
    - name: Out of reach
      actor: {hp: 5, range: long}
      target: {hp: 5, range: long}
      expect_state: {target: {burning: no}}
    - name: In reach, though Defense stops it all
      actor: {hp: 5}
      target: {hp: 5, defense: 3}
      expect_state: {target: {burning: yes, damage_taken: 0}}

a formula of no turns loses no turn, and a giver's last turn still ends:
  for: d20
  conditions:
    slow: {skips_turn: yes}
    exposed: {lasts: {turns: 0}, counted_by: giver, adds: {armor_class: -9}}
  changes:
    - after: take_damage
      when: actor.list_position == 1
      steps:
        - {give: slow, to: target, lasts: {turns: damage - 1}}
        - {give: exposed, to: target}
        - set: {actor.damage_taken: 10}
  examples:
    - name: The cat falls as it strikes, the dog's 2 misses, and the rat acts
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Cat}, {name: Dog}]
        b: [{name: Rat}]
      rolls: {initiative: [20, 10, 1], attack: [15, 2, 15], damage: [1, 4]}
      expect_state: {Rat: {damage_taken: 1}, Dog: {damage_taken: 4}}

no turns between turns is the holder's next, and an end can give it:
  for: d20
  conditions:
    tired: {lasts: {turns: 0}, skips_turn: yes}
    hasty: {lasts: {turns: 1}, on_end: [{give: tired, to: actor}]}
  changes:
    - {after: open_round, when: round == 3, steps: [{give: tired, to: everyone}]}
  examples:
    - name: Both hit in rounds 1 and 2, and neither in 3
      fight: yes
      settings: {last_round: 3}
      actor: {hasty: yes}
      rolls: {initiative: [20, 1], attack: [15, 15, 15, 15], damage: [1, 2, 1, 2]}
      expect_state: {target: {damage_taken: 2, tired: no}, actor: {damage_taken: 4}}

on a tick, no turns is over before the next blow:
  for: scion
  sheet: {daze: 0}
  conditions:
    open: {lasts: {turns: 0}, sets: {dodge_dv: 0, parry_dv: 0}}
    dazed: {skips_turn: yes}
  changes:
    - before: declare_defense
      when: actor.list_position == 1
      steps:
        - {give: open, to: target, at_once: yes}
        - {give: dazed, to: target, lasts: {turns: actor.daze}}
  examples:
    - name: One success beats DV 0 and then not DV 2, and the victim strikes on tick 1
      fight: yes
      settings: {last_tick: 1}
      sides:
        a: [{name: Ava}, {name: Bo}]
        b: [{name: Orc}]
      rolls: {join_battle: [1, 1, 0], attack: [1, 1, 3], damage: [3, 4], knockdown: [2, 2]}
      expect_state: {Orc: {bashing: 1}, Ava: {bashing: 2}}

no turns ends with the giver's turn, whoever acts before that:
  for: scion
  conditions:
    open: {lasts: {turns: 0}, sets: {dodge_dv: 0, parry_dv: 0}}
  changes:
    - after: start_of_turn
      when: actor.list_position == 2
      steps: [{give: open, to: everyone, at_once: yes}]
  examples:
    - name: Ava and Bo each beat DV 0 with one success, and then the orc misses DV 2
      fight: yes
      settings: {last_tick: 1}
      sides:
        a: [{name: Ava}, {name: Bo}]
        b: [{name: Orc}]
      rolls: {join_battle: [1, 1, 1], attack: [1, 1, 1], damage: [3, 4], knockdown: [2, 2]}
      expect_state: {Orc: {bashing: 3, open: no}, Ava: {bashing: 0, open: no}}

no turns lasts through the giver's wait:
  for: d20
  conditions:
    open: {lasts: {turns: 0}, adds: {armor_class: -9}}
  changes:
    - after: start_of_turn
      when: actor.list_position == 1
      steps: [{give: open, to: actor.enemies}, put_off: actor]
  examples:
    - name: The orc goes first and misses, and a 2 still hits it
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [2, 2], damage: 3}
      expect_state: {target: {damage_taken: 3, open: no}, actor: {damage_taken: 0}}

no turns that is given as a side's turn ends is over with it:
  for: larp
  conditions:
    tired: {lasts: {turns: 0}, skips_turn: yes}
    hasty: {lasts: {turns: 0}, on_end: [{give: tired, to: actor.side}]}
  changes:
    - {after: end_of_turn, when: actor.list_position == 2, steps: [{give: hasty, to: actor}]}
  examples:
    - name: Both strike in both rounds (2 + 2)
      fight: yes
      scene: {first: a}
      settings: {last_round: 2}
      sides:
        a: [{name: Ava, hp: 9}, {name: Bo, hp: 9}]
        b: [{name: Orc, hp: 9}]
      expect_state: {Orc: {damage_taken: 4}, Ava: {tired: no}}

a giver who falls in their last counted turn does not prolong it:
  for: d20
  conditions:
    dazed: {lasts: {turns: 1}, counted_by: giver, skips_turn: yes}
  changes:
    - {before: attack, when: round == 1 and actor.hp == 5, steps: [{give: dazed, to: target}]}
    - {after: attack, when: round == 2 and actor.hp == 5, steps: [set: {actor.damage_taken: 5}]}
  examples:
    - name: The orc loses round 1, and hits in round 2
      fight: yes
      settings: {last_round: 2}
      sides:
        a: [{name: Ava, hp: 5}, {name: Bo}]
        b: [{name: Orc}]
      rolls: {initiative: [20, 10, 1], attack: [2, 2, 2, 2, 15], damage: 4}
      expect_state: {Bo: {damage_taken: 4}}

nor does one who falls in their side's turn:
  for: larp
  conditions:
    dazed: {lasts: {turns: 1}, counted_by: giver, skips_turn: yes}
  changes:
    - {after: strike, when: round == 1 and actor.hp == 5, steps: [{give: dazed, to: actor.enemies}]}
    - {after: strike, when: round == 2 and actor.hp == 5, steps: [set: {actor.damage_taken: 9}]}
  examples:
    - name: The orc loses round 1, and strikes Bo in round 2
      fight: yes
      scene: {first: a}
      settings: {last_round: 2}
      sides:
        a: [{name: Ava, hp: 5}, {name: Bo, hp: 9}]
        b: [{name: Orc, hp: 9}]
      expect_state: {Bo: {damage_taken: 1}}

once the giver is out, each holder has the whole of their last turn:
  for: larp
  conditions:
    burning:
      lasts: {turns: 2}
      counted_by: giver
      changes: [{after: end_of_turn, steps: [add: {holder.damage_taken: 10}]}]
  changes:
    - after: strike
      when: actor.hp == 5
      steps: [{give: burning, to: actor.enemies}, set: {actor.damage_taken: 9}]
  examples:
    - name: Each burns twice, and takes a share of 1 in each of three rounds
      fight: yes
      scene: {first: a}
      settings: {last_round: 3}
      sides:
        a: [{name: Mage, hp: 5}, {name: Ava, hp: 30}]
        b: [{name: Orc, hp: 30}, {name: Gob, hp: 30}]
      expect_state: {Orc: {damage_taken: 23}, Gob: {damage_taken: 23}}

what does not name the giver counts once:
  for: d20
  conditions:
    hexed:
      givers: 3
      adds: {armor_class: -2, damage_bonus: giver.list_position}
      each_turn: [{do: wound, target: actor, with: {amount: 1}}]
  changes:
    - {after: attack, when: actor.side != target.side and target.hp == 20, steps: [{give: hexed, to: target}]}
  examples:
    - name: The third attacker's 7 misses 8, the orc is hurt by 1, and it deals 1 + 1 + 2 + 3
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ava}, {name: Bo}, {name: Cy}]
        b: [{name: Orc, hp: 20}]
      rolls: {initiative: [20, 19, 18, 1], attack: [2, 2, 7, 15], damage: 1}
      expect_state: {Orc: {damage_taken: 1}, Ava: {damage_taken: 7}}

one giver too many gives nothing:
  for: d20
  conditions:
    hexed: {givers: 2, adds: {damage_bonus: giver.list_position}}
  changes:
    - {after: attack, steps: [{give: hexed, to: target}]}
  examples:
    - name: The orc is hexed by Ava and Bo, and deals 1 + 1 + 2
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ava}, {name: Bo}, {name: Cy}]
        b: [{name: Orc}]
      rolls: {initiative: [20, 19, 18, 1], attack: [2, 2, 2, 15], damage: 1}
      expect_state: {Ava: {damage_taken: 4}}

one that a sheet gives is the holder's own, beside another giver's:
  for: d20
  conditions:
    hexed: {givers: 2, lasts: {turns: 1}, adds: {damage_bonus: giver.list_position}}
  changes:
    - after: attack
      when: round == 1 and actor.list_position == 1
      steps: [{give: hexed, to: target, lasts: until_lifted}]
  examples:
    - name: The target deals 1 + 2 + 1, and then 1 + 1
      fight: yes
      settings: {last_round: 2}
      target: {hexed: yes}
      rolls: {initiative: [20, 1], attack: [2, 15, 2, 15], damage: [1, 1]}
      expect_state: {actor: {damage_taken: 6}, target: {hexed: yes, hexed_until_lifted: yes}}

a lift takes every giver's, unless it says whose:
  for: d20
  conditions:
    hexed: {givers: 2}
    marked: {}
  changes:
    - {after: attack, when: round == 1, steps: [{give: [hexed, marked], to: target}]}
    - {after: attack, when: round == 2 and actor.list_position == 1, steps: [{lift: [hexed, marked], from: target, by: actor}]}
    - {after: attack, when: round == 3, steps: [{lift: hexed, from: actor}]}
  examples:
    - name: Ava cannot lift what Bo gave
      fight: yes
      settings: {last_round: 2}
      sides: {a: [{name: Ava}, {name: Bo}], b: [{name: Orc}]}
      rolls: {initiative: [20, 19, 1], attack: [2, 2, 2, 2, 2, 2]}
      expect_state: {Orc: {hexed: yes, marked: yes}}
    - name: The orc shakes it off
      fight: yes
      settings: {last_round: 3}
      sides: {a: [{name: Ava}, {name: Bo}], b: [{name: Orc}]}
      rolls: {initiative: [20, 19, 1], attack: [2, 2, 2, 2, 2, 2, 2, 2, 2]}
      expect_state: {Orc: {hexed: no, marked: yes}}

a condition's steps know its giver after they have lifted it:
  for: d20
  conditions:
    thorned:
      changes:
        - after: end_of_turn
          steps: [{lift: thorned, from: holder}, {do: wound, target: giver, with: {amount: 3}}]
  changes:
    - {after: attack, when: actor.list_position == 1, steps: [{give: thorned, to: target}]}
  examples:
    - name: The actor takes the 3
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [2, 2]}
      expect_state: {actor: {damage_taken: 3}, target: {damage_taken: 0}}

two conditions that each spare a foe both count:
  for: d20
  conditions:
    charmed: {sets: {would_attack(foe): would_attack(foe) and foe != giver}}
    awed: {sets: {would_attack(foe): would_attack(foe) and foe != giver}}
  changes:
    - {after: attack, when: actor.list_position == 1, steps: [{give: charmed, to: target}]}
    - {after: attack, when: actor.list_position == 2, steps: [{give: awed, to: target}]}
  examples:
    - name: The orc can only turn on Cy
      fight: yes
      settings: {last_round: 1}
      sides:
        a: [{name: Ava}, {name: Bo}, {name: Cy}]
        b: [{name: Orc}]
      rolls: {initiative: [20, 19, 18, 1], attack: [2, 2, 2, 15], damage: 4}
      expect_state: {Cy: {damage_taken: 4}}

a duration can go by the giver, though the giving waits:
  for: scion
  conditions:
    dazed: {lasts: {time: giver.charisma}, on_end: [set: {holder.freed: tick}]}
  sheet: {charisma: 1}
  state: {freed: 0}
  changes:
    - {after: attack, when: tick == 0 and actor.list_position == 1, steps: [{give: dazed, to: target}]}
  examples:
    - name: It lasts for the actor's 3 ticks, and not the target's 1
      fight: yes
      settings: {last_tick: 5}
      actor: {charisma: 3}
      rolls: {join_battle: [1, 1], attack: [0, 0, 0, 0]}
      expect_state: {target: {freed: 3}}

a declared cost is paid from all of its state:
  for: d20
  state: {mana: 5, allowance: {default: 3, resets: own_turn}}
  costs:
    mana: {paid_from: [mana, allowance]}
  powers:
    smite: {before: attack_roll, costs: {mana: 2}, steps: [{do: wound, with: {amount: 1}}]}
    sear: {after: attack_roll, costs: {mana: 2}, steps: [{do: wound, with: {amount: 5}}]}
  examples:
    - name: There is no allowance for the second power, and no mana for the third round
      fight: yes
      settings: {last_round: 3}
      actor: {powers: [Smite, Sear]}
      rolls: {initiative: [20, 1], attack: [2, 2, 2, 2, 2, 2]}
      expect_state: {actor: {mana: 1}, target: {damage_taken: 2}}

a sets that copies another character's yes or no still wins:
  for: d20
  sheet: {flying: no}
  conditions:
    aloft: {sets: {flying: yes}}
    tethered: {sets: {flying: giver.flying}}
  changes:
    - {after: attack, steps: [{give: [aloft, tethered], to: target}]}
  examples:
    - name: The actor cannot fly, so nor can the target
      expect_state: {target: {flying: no}}

costs are worked out before any is paid, and those from one purse add up:
  for: d20
  state: {mana: 3, will: 1, allowance: 4}
  costs:
    mana: {paid_from: [mana, allowance]}
    will: {paid_from: [will, allowance]}
  powers:
    all_in: {before: attack_roll, costs: {mana: holder.mana, will: 1}, steps: [{do: wound, with: {amount: 5}}]}
  examples:
    - name: Three mana and one will are too much for an allowance of 3
      actor: {powers: [All In], allowance: 3}
      rolls: {attack: 2}
      expect_state: {actor: {mana: 3, allowance: 3}}
    - name: They use up an allowance of 4
      actor: {powers: [All In]}
      rolls: {attack: 2}
      expect_state: {actor: {mana: 0, will: 0, allowance: 0}}

a hook on a condition's own step knows its giver:
  for: d20
  conditions:
    cursed: {lasts: {turns: 1}, on_end: [{step: fading, steps: [say: It fades.]}]}
  changes:
    - {after: attack, when: actor.list_position == 1, steps: [{give: cursed, to: target}]}
    - {after: fading, steps: [{do: wound, target: giver, with: {amount: 3}}]}
  examples:
    - name: The actor takes 3 as it ends
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [2, 2]}
      expect_state: {actor: {damage_taken: 3}}

a dose keeps its place until its lifting has settled:
  for: scion
  conditions:
    hexed: {givers: 2}
  changes:
    - after: attack
      steps: [{give: hexed, to: target, by: actor, at_once: yes}, {give: hexed, to: target, by: target, at_once: yes}]
    - after: attack
      steps: [{lift: hexed, from: target}, {give: hexed, to: target, by: first(ally in actor.allies)}]
  examples:
    - name: Both are lifted, too late to make room for Bo's
      sides: {a: [{name: Ava}, {name: Bo}], b: [{name: Orc}]}
      rolls: {attack: 0}
      expect_state: {Orc: {hexed: no}}

a giver too many keeps the one that they had given:
  for: d20
  conditions:
    hexed: {givers: 2, one_per_giver: yes}
  changes:
    - {before: attack, steps: [{give: hexed, to: actor}]}
    - {after: attack, steps: [{give: hexed, to: target, by: first(ally in actor.allies)}, {give: hexed, to: target}]}
  examples:
    - name: The orc has its own and Bo's, so Ava's stays on her
      sides: {a: [{name: Ava}, {name: Bo}], b: [{name: Orc, hexed: yes}]}
      rolls: {attack: 2}
      expect_state: {Ava: {hexed: yes}}

a mark that is moved leaves room for what its end gives:
  for: d20
  conditions:
    marked:
      givers: 2
      one_per_giver: yes
      adds: {armor_class: giver.list_position}
      on_end: [{give: marked, to: first(ally in holder.allies)}]
  changes:
    - after: attack
      steps: [{give: marked, to: target}, {give: marked, to: first(ally in target.allies)}]
  examples:
    - name: The imp has Ava's 1 and the orc's 2
      sides: {a: [{name: Ava}], b: [{name: Orc}, {name: Imp}]}
      rolls: {attack: 2}
      expect_state: {Orc: {marked: no}, Imp: {armor_class: 13}}

a hook on a roll in a condition's end knows its giver:
  for: d20
  conditions:
    cursed: {lasts: {turns: 1}, on_end: [{roll: fade, die: d20}, say: "{rolled(fade)}"]}
  changes:
    - {after: attack, when: actor.list_position == 1, steps: [{give: cursed, to: target}]}
    - {after_roll: fade, steps: [{do: wound, target: giver, with: {amount: 3}}]}
  examples:
    - name: The actor takes 3 as it ends
      fight: yes
      settings: {last_round: 1}
      rolls: {initiative: [20, 1], attack: [2, 2], fade: 1}
      expect_state: {actor: {damage_taken: 3}}
