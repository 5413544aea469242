format: 1
house_rule: steps
for: game
changes:
  - after: hurt
    steps:
      - roll: a
        dice: 2d6  # error: 'dice: 2' and 'sides: 6'
      - roll: b
        die: d6  # error: 'dice: 1' and 'sides: 6'
      - roll: c  # error: Say what to roll
      - set: {harm: c}  # error: write rolled(c)
      - do: keep_feet
        skip: [amy]  # error: has no step 'amy'
      - do: nothing_like_it  # error: Use strike or keep_feet
      - for_each: foe
        in: enemies  # error: actor.enemies
        steps: [stop]
      - repeat: [stop]  # error: 'until' or 'times'
      - end: win  # error: victory, draw or stalemate
      - end: victory  # error: winner: actor.side
      - step: aim  # error: already a step
        steps: [stop]
  - replace: hrut  # error at 'hrut': Did you mean 'hurt'?
    with: [stop]
