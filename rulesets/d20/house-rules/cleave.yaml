format: 1
house_rule: cleave
for: d20
written_for: 1.1.0
added_in: {1.1.0: [armor_class_against], 1.2.0: [from_attack, from_critical, places_before]}
summary: Damage beyond what drops a target passes on to other enemies whom the same roll would hit.

formulas:
  # An older copy of the ruleset lacks this.
  armor_class_against(attacker): {formula: armor_class, unless_declared: yes}
  places_before(foe):
    about: Counting down the list, and then round from the top.
    hidden: yes
    formula: >
      foe.list_position - list_position
      + (if foe.list_position < list_position then count(fighter in everyone) else 0)

procedures:
  wound:
    values: {from_attack: no, from_critical: no}  # And these.

changes:
  - after: take_damage
    in_words: >-
      Damage beyond what drops the target passes to the next enemy listed whom the same roll would
      hit, and so on.
    steps:
      - let: {last_foe: target}
      - repeat:
          - let:
              next_foe: >  # never the same one twice, though a rule may get them up again
                with_lowest(target.places_before(foe) for foe in actor.enemies
                where target.places_before(foe) > target.places_before(last_foe)
                and not foe.out and foe.hp_left > 0
                and (critical or attack_total >= foe.armor_class_against(actor)))
          - if: next_foe == nobody
            then:
              - set: {spare_damage: 0}
            else:
              - say: "{actor} cleaves on into {next_foe}."
              - do: wound
                target: next_foe
                with: {amount: spare_damage, from_attack: yes, from_critical: critical}
                as: wound
              - set: {spare_damage: wound_spare, last_foe: next_foe}
        until: spare_damage == 0

examples:
  - name: Eleven damage drops two goblins, passes the knight by and wounds the orc (11 - 3 - 3)
    sides:
      heroes: [{name: Ava, damage_bonus: 5}]
      foes:
        - {name: Goblin, count: 2, hp: 3}
        - {name: Knight, armor_class: 18}
        - {name: Orc, armor_class: 15}
    rolls: {attack: 15, damage: 6}
    expect_state:
      Goblin 2: {out: yes}
      Knight: {damage_taken: 0}
      Orc: {damage_taken: 5}

  - name: It goes on from the target, and then round from the top (8 - 3 - 3)
    sides:
      heroes: [{name: Ava, damage_bonus: 2}]
      foes: [{name: Goblin, count: 3, hp: 3}]
    target: Goblin 2
    rolls: {attack: 15, damage: 6}
    expect_state:
      Goblin 3: {out: yes}
      Goblin 1: {damage_taken: 2}

  - name: A natural 20 would hit anyone
    sides:
      heroes: [{name: Ava}]
      foes: [{name: Goblin, hp: 3}, {name: Knight, armor_class: 30}]
    rolls: {attack: 20, damage: 7}
    expect_state:
      Knight: {damage_taken: 4}

  - name: With nobody left, the rest is lost
    target: {hp: 1}
    rolls: {attack: 15, damage: 6}
    expect_state:
      actor: {damage_taken: 0}
      target: {out: yes}
