format: 1
ruleset: wild-die
sheet: {skill: 8, guard: 5}
formulas:
  out: no
  raises_over(total, needed): max(0, round_down((total - needed) / 4))
dice:
  ace: {explode: face == sides}
actions:
  try:
    about: The better of the skill die and a wild d6 counts. Each 4 to spare is a raise.
    results: {succeeds: no, raises: 0}
    steps:
      - roll: check
        pool:
          - {die: ace, sides: actor.skill}
          - {die: ace, sides: 6}
        keep_highest: 1
      - set:
          succeeds: rolled(check) >= target.guard
          raises: raises_over(rolled(check), target.guard)
fight: {clock: {unit: round, now: 1}, turn: [end: draw]}
examples:
  - name: The wild die explodes twice
    faces: {check: [7, 6, 6, 2]}
    expect: {succeeds: yes, raises: 2}
