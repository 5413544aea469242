format: 1
house_rule: formula-habits
for: game
changes:
  - after: hurt
    steps:
      - let:
          a: 3 ^ 2  # error at '^': no operator for powers
          b: "hit ? 1 : 2"  # error at '?': if a then b else c
          c: hit && hit  # error at '&&': a and b
          d: hit || hit  # error at '||': a or b
          e: if harm = 3 then 1 else 0  # error at '= 3': a == b
          f: "[harm] - [bonus]"  # error at '[harm': without brackets
          g: "!hit"  # error at '!hit': not a
          h: ">3"  # error at '>3': a value on each side
          i: 2d6 + 1  # error at 'd6': Use a roll step
          j: floor(harm / 2)  # error at 'floor': Did you mean 'round_down'?
          k: target.epic strength  # error at 'strength': epic_strength
          l: target.epic-strength  # error at 'epic': Write this name as epic_strength
          m: target's strength  # error: Put a dot between
          n: (harm + 1  # error: A ')' is missing
          o: harm + 1)  # error at ')': has no '('
          p: if hit then 1  # error: 'else' should come here
          q: =harm + 1  # error at '=': Leave out the '='
          r: 1 < harm < 5  # error at '< 5': two values at a time
          s: 50%  # error at '%': multiply
          t: harm +  # error: ends too soon
          u: harm 2  # error at '2': An operator
