# yaml-language-server: $schema=../schemas/house-rule.schema.json
# A house rule. It works as it is: change one thing at a time, and run `tablelaw check .`
# Everything after a # is a comment. Indent with spaces, not tabs.
format: 1
house_rule: lucky-break
for: scion
summary: A six-sided die says whether luck is with whoever acts.

# Numbers that an encounter, or --set, can change.
settings:
  lucky_break_needs: 6

# One more result for the main action to report.
actions:
  attack:
    results:
      lucky_break_happens: no

# A change goes `before:` or `after:` a step, or can `replace:` or `remove:` it.
# `attack` is the whole action. The steps inside it are:
#   declare_attack, declare_defense, dodge_or_parry, attack_roll, automatic_miss, attack_dice,
#   hit_or_miss, raw_damage, damage_pool, hardness, roll_damage, damage_roll, apply_soak,
#   take_wounds, effects, poison, knockback, knockdown_check, knockback_distance, fall,
#   spend_aim, defense_drop, next_tick
# To read them, run: tablelaw show scion
changes:
  - before: attack
    steps:
      - roll: lucky_break_die
        sides: 6
      - set:
          lucky_break_happens: rolled(lucky_break_die) >= lucky_break_needs
      - if: lucky_break_happens
        then:
          - say: "Luck is with {actor}."

# `tablelaw check` plays each example, and says so if it turns out differently.
examples:
  - name: A 6 is lucky
    rolls:
      lucky_break_die: 6
    expect:
      lucky_break_happens: yes
  - name: A 5 is not
    rolls:
      lucky_break_die: 5
    expect:
      lucky_break_happens: no
