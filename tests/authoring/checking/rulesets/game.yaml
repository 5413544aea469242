# The sound ruleset that the faulty files are written for.
format: 1
ruleset: game
settings:
  bonus: 1
  parts: {default: 2, min: 1}
  shares: 1
words:
  wound: [bruise, cut]
catalogues:
  weapon:
    fields: {weight: 1, wound: {type: wound}}
    entries:
      club: {weight: 2}
      dagger: {wound: cut}
tables:
  edge: {rows: {0: 0, 4: 1}}
dice:
  d8: {sides: 8}
sheet:
  strength: {default: 2, max: 5}
  epic_strength: 0
  weapon: {type: weapon, default: club}
state:
  bruise: 0
  cut: 0
  prone: no
formulas:
  power: strength + weapon.weight
  out: bruise + cut >= 6
actions:
  strike:
    results: {hit: no, harm: 0}
    steps:
      - step: aim
        steps:
          - step: throw
            steps:
              - roll: strike
                die: d8
          - let: {total: rolled(strike) + bonus + edge(actor.strength)}
          - set: {hit: total >= 5}
      - step: hurt
        when: hit
        steps:
          - set: {harm: actor.power}
          - add:
              target.(actor.weapon.wound): round_up(harm / shares / parts)
procedures:
  keep_feet:
    values: {difficulty: 2}
    results: {failed: no}
    steps:
      - set: {failed: actor.strength < difficulty}
fight:
  clock: {unit: round, now: 1}
  turn:
    - end: draw
