ruleset: game
summary: “Round one: the bridge”  # error: Type straight ones
