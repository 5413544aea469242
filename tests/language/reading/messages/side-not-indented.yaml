ruleset: game
sides:
  heroes:
    - name: Ava
foes:  # error: If it belongs under 'sides'
  - name: Bo
