ruleset: game
sides: {}
---
ruleset: other  # error: second document
