format: 1
ruleset: unfinished
actions:
  wait: {steps: [stop]}
fight:
  clock: {unit: round, now: 1}  # error: must say who is out
  turn: [{end: draw}]
