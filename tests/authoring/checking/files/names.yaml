format: 1
house_rule: names
for: game
changes:
  - after: hurt
    steps:
      - let:
          a: target.strenght  # error at 'strenght': Did you mean 'strength'?
          b: strength + 1  # error: Write actor.strength or target.strength
          c: cut + 1  # error: Write actor.cut or target.cut
          d: attacker.strength  # error: Did you mean 'actor'?
          e: actor.weapon == dager  # error at 'dager': Did you mean 'dagger'?
          f: actor.weapon.wieght  # error: Did you mean 'weight'?
          g: rolled(strke)  # error: Did you mean 'strike'?
          h: egde(3)  # error: Did you mean 'edge'?
          i: edge + 1  # error: edge(3)
          j: total  # error: declare it under the action's 'values'
          k: target.name  # error: Leave out '.name'
          l: zzz  # error: name it first in a 'let' step
          2nd: 1  # error: Start with a letter
          where: 1  # error: Pick another name
