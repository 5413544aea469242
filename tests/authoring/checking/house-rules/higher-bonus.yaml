format: 1
house_rule: higher-bonus
for: game
settings: {bonus: 3}
