format: 1
ruleset: game
actions: {}
tables:
  bonus: {about: No rows.}  # error: needs 'rows'
fight:  # error: needs 'clock'
  turn: stop
