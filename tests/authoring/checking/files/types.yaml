format: 1
house_rule: types
for: game
changes:
  - after: hurt
    steps:
      - set:
          harm: harm / 2  # error: round_down(...) or round_up(...)
          hit: 1  # error: yes or no is needed
          target.strength: 1  # error: Declare it under 'state'
          target.power: 1  # error: worked out by a formula
          bonus: 1  # error: Only values, results and state can
      - add: {harm: hit}  # error at 'hit': if ... then 1 else 0
      - {step: never, when: nobody, steps: [stop]}  # error at 'nobody': yes or no is needed
      - if: harm  # error: Compare it with something
        then:
          - let:
              a: if hit then 1 else no  # error at 'no': what it goes with
              b: max(harm)  # error: max(a, b)
              c: harm.size  # error: no fields to follow a dot
              d: count(everyone)  # error: count(foe in actor.enemies)
              e: actor == actor.side  # error: Add .side
