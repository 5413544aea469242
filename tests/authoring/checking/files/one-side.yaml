ruleset: game
sides:  # error: at least two sides
  heroes: {name: Ann}
