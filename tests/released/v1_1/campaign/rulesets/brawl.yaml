format: 1                       # required
ruleset: brawl                  # required: its name
summary: Take turns to punch.
state: {bruises: 0, distance: 0}
fight_state: {round: 0}
formulas:
  out: bruises >= 3             # required: a formula or state field of this name
actions:                        # required: the first is the main action
  punch:
    steps:
      - add: {target.bruises: 1}
fight:                          # required
  sides: 2                      # if the rules need an exact number
  clock: {unit: round, now: round, order: -bruises}   # required, with unit and now
  health: {left: 3 - bruises, full: 3}
  position: {at: distance, unit: yd, edge: 10}
  fates:
    floored: out
  setup:                        # once
    - say: "The bell rings."
  turn:                         # required: again and again, until a step is `end`
    - add: {round: 1}
    - for_each: actor
      in: everyone
      steps:
        - {act: actor, target: first(foe in actor.enemies)}
        - if: all(foe.out for foe in actor.enemies)
          then: [{end: victory, winner: actor.side}]
  join:                         # for a latecomer, who is the actor
    - say: "{actor} wades in."
  alone:                        # for the actor, before an action outside a fight
    - set: {round: 1}
