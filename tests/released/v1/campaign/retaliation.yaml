summary: Dara has a trait that only the counterattack rule knows.
ruleset: scion
sides:
  heroes:
    - {name: Dara, dexterity: 4, melee: 3, weapon: xiphos, retaliation: yes, legend_points: 6}
  foes:
    - {name: Thrall, strength: 3, dexterity: 4, melee: 4, weapon: flail}
