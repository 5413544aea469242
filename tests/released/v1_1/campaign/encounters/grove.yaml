ruleset: d20
house_rules: [summoning, grit, steady-hands, loaded-dice, my-headings]
sides:
  grove:
    - {name: Druid, summoner: yes, rk: 13, hp: 20, cure: 2d8}
    - {name: Wolf, has_left: yes, damage: 2d4+2}
  loggers:
    - {name: Foreman, hp: 25, damage: 1d8+1}
