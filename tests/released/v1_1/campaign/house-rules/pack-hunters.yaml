format: 1
house_rule: pack-hunters
for: scion
summary: A tactic for wolves.

tactics:
  harry:
    about: Go for whoever is down, and guard when badly hurt.
    target: with_highest((if foe.prone then 1 else 0) for foe in actor.enemies where not foe.out)
    ties: random                 # by default, the first listed
    keep_target: yes             # until they are out
    actions:                     # the first that holds; otherwise the usual action
      - {action: guard, when: actor.wounds >= 5 and not actor.prone}
    choices:
      defense: if target.wounds > 0 then dodge else defense
