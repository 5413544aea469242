format: 1
house_rule: broken
for: game
changes:
  - after: strike
    steps:
      - rol: strike  # error: Did you mean 'roll'?
      - stpo  # error: Did you mean 'stop'?
      - stop:  # error: with no ':'
      - say hello  # error: 'say: hello'
      - if: hit  # error: needs 'then'
      - then: stop  # error: remove the '-'
      - if: hit
        than: stop  # error: Did you mean 'then'?
      - set: {a: 1}
        add: {b: 1}  # error: starts a step of its own
      - set:
        force: 1  # error: indent it further
      - set: force = 1  # error: as 'force: 1'
      -  # error: A step belongs here
