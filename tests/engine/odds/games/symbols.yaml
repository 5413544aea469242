format: 1
ruleset: symbols
sheet: {skill: 2, guard: 2}
formulas: {out: no}
dice:
  skill: {faces: [blank, hit, hit, [hit, hit], [hit, luck], luck]}
  danger: {faces: [blank, miss, [miss, trouble], [trouble, trouble]]}
actions:
  try:
    about: Misses cancel hits, and trouble cancels luck.
    results: {succeeds: no, fortune: 0}
    steps:
      - roll: check
        pool:
          - {die: skill, dice: actor.skill}
          - {die: danger, dice: target.guard}
      - set:
          succeeds: showing(check, hit) > showing(check, miss)
          fortune: showing(check, luck) - showing(check, trouble)
fight: {clock: {unit: round, now: 1}, turn: [end: draw]}
examples:
  - name: A success that comes with trouble
    faces: {check: [hit+hit, luck+hit, miss, trouble+trouble]}
    expect: {succeeds: yes, fortune: -1}
