format: 1
ruleset: matched-sets
sheet: {skill: 4}
formulas: {out: no}
actions:
  try:
    about: Dice that match are a set. The largest set counts, and then the highest.
    results: {width: 0, height: 0, sets: 0}
    steps:
      - {roll: pool, dice: actor.skill, sides: 6}
      - set:
          sets: count(face in 1 to 6 where showing(pool, face) >= 2)
      - if: sets > 0
        then:
          - set:
              width: highest(showing(pool, face) for face in 1 to 6)
              height: highest(face for face in 1 to 6 where showing(pool, face) == width)
fight: {clock: {unit: round, now: 1}, turn: [end: draw]}
examples:
  - name: Of two pairs the higher counts
    faces: {pool: [2, 5, 2, 5]}
    expect: {width: 2, height: 5, sets: 2}
