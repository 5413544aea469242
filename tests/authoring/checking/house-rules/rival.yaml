format: 1
house_rule: rival
for: game
alternative: aiming
