format: 1
house_rule: broken
ruleset: game  # error: Did you mean 'for'?
changes:
  - after: strike
    with: [stop]  # error: Did you mean 'steps'?
  - before: strike
    if: hit  # error: write 'when'
    steps:
      - set: harm = harm + 2  # error: as 'harm: harm + 2'
      - harm: harm + 2  # error: write '- set:'
      - add: {harm: 1}
        when: hit  # error: put this step under '- if:' and 'then:'
