format: 1
house_rule: division-by-zero
for: game
changes:
  - before: aim
    steps:
      - let:
          share: 6 / count(ally in actor.allies)  # error at 'count': divided by 0
examples:
  - name: A share among nobody
    expect: {hit: no}
