format: 1
house_rule: summoning
for: d20
summary: A summoner's first action calls in a reserve.

sheet:
  summoner: no

formulas:
  reserve: first(ally in self.allies where ally.has_left)
  usual_action: if summoner and reserve != nobody then summon else usual_action

actions:
  summon:
    targets: nobody
    offered_when: actor.reserve != nobody
    steps:
      - let: {called: actor.reserve}
      - set: {called.has_left: no}
      - {do: roll_initiative, actor: called}

examples:
  - name: The wolf is called in round 1, and bites in round 2
    fight: yes
    sides:
      heroes: [{name: Druid, summoner: yes}, {name: Wolf, has_left: yes}]
      foes: [{name: Orc, hp: 1}]
    rolls: {initiative: [10, 1, 20], attack: [2, 15]}
    expect: {winner: heroes, length: 2}
