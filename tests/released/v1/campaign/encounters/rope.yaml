ruleset: tug
sides:
  north: [{name: Nils}]
  south: [{name: Sefa}]
