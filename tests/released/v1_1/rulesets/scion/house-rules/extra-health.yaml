format: 1
house_rule: extra-health
for: scion
summary: Epic Stamina adds health levels from the first dot.

settings:
  epic_health_from: 1

examples:
  - name: Three dots add 4 levels, so 10 wounds leave one
    target: {epic_stamina: 3, lethal: 10}
    rolls: {attack: 0}
    expect_state:
      target: {health_levels: 11, out: no}

  - name: A mortal still has 7
    expect_state:
      target: {health_levels: 7}
