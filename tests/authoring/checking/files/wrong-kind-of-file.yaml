ruleset: ../house-rules/rival.yaml  # error: is a house rule, but a ruleset is needed
sides: {a: {name: Ann}, b: {name: Bob}}
