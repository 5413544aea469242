format: 1
ruleset: tug
summary: A tug of war. Nobody picks an action, so there is no act step.

sheet:
  grip: 12
state:
  slipped: 0
fight_state:
  round: 0
formulas:
  out: slipped >= grip

actions:
  pull:
    results: {ground: 0}
    steps:
      - {roll: pull, sides: 3}
      - set: {ground: rolled(pull)}
      - add: {target.slipped: ground}
      - say: "{actor} drags {target} {ground} feet, to {target.slipped}."

fight:
  clock: {unit: round, now: round}
  turn:
    - add: {round: 1}
    - for_each: puller
      in: everyone
      steps:
        - do: pull
          actor: puller
          target: first(rival in puller.enemies)
        - if: any(rival.out for rival in puller.enemies)
          then:
            - {end: victory, winner: puller.side}
