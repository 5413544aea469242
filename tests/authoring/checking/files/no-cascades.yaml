format: 1
house_rule: no-cascades
for: game
# Each fault here is used further down, where nothing more must be said.
sheet:
  luck: {type: numbr}  # error: Did you mean 'number'?
formulas:
  lucky: luck > 3
  broken: 1 +  # error: ends too soon
tables:
  fate: {rows: }  # error: needs its rows
dice:
  odd: {sides: many}  # error: 'many'
procedures:
  keep_feet:
    results: {margin: nonsense}  # error: 'nonsense'
changes:
  - after: hurt
    steps:
      - let:
          a: bonsu  # error: Did you mean 'bonus'?
          b: a + broken + fate(1)
      - roll: first
        die: odd
      - roll: second
        by: targt  # error: Did you mean 'target'?
        sides: 6
      - choose: press
        by: targt  # error: Did you mean 'target'?
        default: yes
      - do: keep_fet  # error: Did you mean 'keep_feet'?
        with: {dificulty: 3}  # error: Did you mean 'difficulty'?
        as: check
      - if: check_failed and press and rolled(first) > rolled(second)
        then:
          - say: "{b}"
          - say: "{actor.lucky}"
          - say: "{check_margin}"
