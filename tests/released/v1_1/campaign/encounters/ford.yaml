summary: The party meets an ogre and his goblins.
ruleset: d20
house_rules: [party-luck, healing, morale]
columns:
  Guard: armor_class
  Player: ignore
  actions.2.attack_bonus: attack_bonus
  actions.2.damage: damage
tactics:
  party: weakest_target
  Goblin: random_target
  Ogre:
    target: with_highest(foe.hp_left for foe in actor.enemies where not foe.out)
    keep_target: yes
sides:
  party: ../rosters/party.csv
  raiders:
    - {from: ../rosters/bestiary.json, name: goblin, count: 3, hp: 9}
    - {from: ../rosters/bestiary.json, name: Ogre}
