format: 1
house_rule: fireball
for: d20
summary: 3d6 to every enemy, and half to those who roll 11 or more.

actions:
  fireball:
    targets: nobody
    results: {damage: 0}
    steps:
      - {roll: damage, dice: 3, sides: 6}
      - set: {damage: rolled(damage)}
      - for_each: foe
        in: actor.enemies
        where: not foe.out
        steps:
          - {roll: save, by: foe, die: d20}
          - do: wound
            target: foe
            with:
              amount: if rolled(save) >= 11 then round_down(damage / 2) else damage

examples:
  - name: One goblin saves
    sides:
      heroes: [{name: Mage}]
      foes: [{name: Goblin, count: 2}]
    action: fireball
    rolls: {damage: 9, save: [11, 10]}
    expect_state:
      Goblin 1: {damage_taken: 4}
      Goblin 2: {damage_taken: 9}
