# yaml-language-server: $schema=../schemas/encounter.schema.json
# An encounter: who fights, and under which rules. To play it: tablelaw fight first-fight
# Everything after a # is a comment. Indent with spaces, not tabs.
ruleset: scion
summary: One against two.

# Names of house rules, with commas between them. `tablelaw list` shows them all.
house_rules: []

# A character can give any of these fields. One that is left out takes its default.
#   strength, dexterity, stamina, wits, epic_strength, epic_dexterity, epic_stamina, epic_wits,
#   athletics, awareness, brawl, melee, fortitude, legend, hardness, armor_bashing,
#   armor_lethal, cover, defense, weapon, bashing, lethal, aggravated, dv_penalty, prone,
#   aiming, poison_doses
# A side can also be a spreadsheet with these as its column titles, as in `guests: roster.csv`.
sides:
  heroes:
    - name: Hero
      strength: 2
      dexterity: 2
      stamina: 2
      wits: 2
  foes:
    - name: Foe
      count: 2  # Foe 1 and Foe 2
      strength: 2
      dexterity: 2
      stamina: 2
      wits: 2
