format: 1
house_rule: all-in
for: scion
summary: Everyone attacks twice, and nobody measures knockback.
main_action: double_attack

actions:
  attack:
    withdraw: [knockback]
