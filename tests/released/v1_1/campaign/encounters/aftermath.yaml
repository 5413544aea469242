ruleset: scion
sides:
  heroes:
    - from: ../rosters/after-duel.yaml
  foes:
    - {name: Thrall, count: 2}
