# yaml-language-server: $schema=../schemas/encounter.schema.json
# An encounter: who fights, and under which rules. To play it: tablelaw fight bar-brawl
# Everything after a # is a comment. Indent with spaces, not tabs.
ruleset: our-system
summary: One against two.

# Names of house rules, with commas between them. `tablelaw list` shows them all.
house_rules: []

# A character can give any of these fields. One that is left out takes its default.
#   skill, armor, power, health, harm
# A side can also be a spreadsheet with these as its column titles, as in `guests: roster.csv`.
sides:
  heroes:
    - name: Hero
      skill: 2
      armor: 6
      power: 3
      health: 10
  foes:
    - name: Foe
      count: 2  # Foe 1 and Foe 2
      skill: 2
      armor: 6
      power: 3
      health: 10
