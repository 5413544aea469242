format: 1
house_rule: stunts
for: scion
summary: A stunt adds up to 3 attack dice, and a stunt that lands earns that many Legend points.

state:
  legend_points: {min: 0}

actions:
  attack:
    options:
      stunt: {min: 0, max: 3}

changes:
  - after: declare_attack
    steps:
      - add: {pool: stunt}
  - after: take_wounds
    steps:
      - add: {actor.legend_points: stunt}

examples:
  - name: A two-die stunt
    options: {stunt: 2}
    rolls: {attack: 3}
    expect: {pool: 5}
    expect_state:
      actor: {legend_points: 2}

  - name: The new option reaches a double attack (7 + 2 - 4 dice)
    action: double_attack
    actor: {brawl: 4}
    options: {stunt: 2}
    expect: {pool: 5, second_pool: 5}
