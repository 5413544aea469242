ruleset: game
sides:
  heroes:
    - &goblin {name: Gob}
    - <<: *gobiln  # error: Did you mean 'goblin'?
