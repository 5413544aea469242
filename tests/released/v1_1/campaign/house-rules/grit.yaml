format: 1
house_rule: grit
for: d20
summary: The tough shrug off small wounds.

settings:
  hp_per_grit: 10

formulas:
  grit:
    formula: round_down(hp / hp_per_grit)
    in_words: "1 for every {hp_per_grit} HP."
    on_card: yes

changes:
  - after: damage_roll
    in_words: The target's grit comes off the damage.
    steps:
      - set:
          damage: max(0, damage - target.grit)
