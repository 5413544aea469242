ruleset: game
settings: [a, b]  # error: This is a list
sides:
  heroes:
    - Ava  # error: '- name: Ava'
    - name: Bo
      tool: [[axe, bow]]  # error: a single value
