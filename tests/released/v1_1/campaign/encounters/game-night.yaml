ruleset: tavern
sides:
  house: [{name: Dealer, skill: 10, tricks: [Palming]}]
  guests: [{name: Sailor}]
