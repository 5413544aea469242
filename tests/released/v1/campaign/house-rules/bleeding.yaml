format: 1
house_rule: bleeding
for: scion
summary: Three lethal levels in one blow start a bleed of 1 level every 5 ticks.

state:
  bleeds_at: {default: -1, hidden: yes}

formulas:
  next_bleed: lowest(it.bleeds_at for it in everyone where it.bleeds_at >= 0 and not it.out)
  next_busy_tick: if next_bleed > 0 then min(next_busy_tick, next_bleed) else next_busy_tick

changes:
  - after: take_wounds
    steps:
      - if: damage >= 3 and damage_type == lethal and target.bleeds_at < 0
        then:
          - set: {target.bleeds_at: tick + 5}
  - after: open_tick
    steps:
      - for_each: victim
        in: everyone
        where: victim.bleeds_at == tick and not victim.out
        steps:
          - add: {victim.lethal: 1, victim.bleeds_at: 5}

examples:
  - name: Six levels on tick 0 are seven on tick 5, when nobody acts
    fight: yes
    actor: {weapon: labrys, wits: 5}
    rolls: {join_battle: [6, 0], attack: 3, damage: 7}
    expect: {winner: actors, length: 5}
