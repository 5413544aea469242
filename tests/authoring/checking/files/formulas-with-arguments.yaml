format: 1
house_rule: formulas-with-arguments
for: ../rulesets/game.yaml
sheet:
  gifts: {list_of: [quick, tough]}
formulas:
  empty(): 1  # error: Name its values in brackets
  twice(a, a): a  # error: already takes a value called 'a'
  half(a): a / 2  # error at 'a / 2': This is yes or no, but a number is needed
  round_about(a): round_about(a)  # error: round_about needs round_about
  ping(a): pong(a)
  pong(a): ping(a)  # error: ping needs pong needs ping
  lead(foe): strength - foe.strength
changes:
  - after: hurt
    steps:
      - let: {a: half(hit), b: round_about(1), c: ping(1)}
      - let: {d: "half(1, 2)"}  # error: Write it as: half(a)
      - let: {e: half}  # error: takes values, as in: half(a)
      - let: {f: actor.lead}  # error: takes values, as in: lead(foe)
      - let: {g: lead(target)}  # error: Whose lead
      - let: {h: actor.laed(target)}  # error: Did you mean 'lead'?
      - let: {i: count(n in 1 until 3)}  # error at 'until': as: 1 to 10
      - let: {j: "has(actor.gifts, quik)"}  # error at 'quik': Did you mean 'quick'?
      - let: {k: "has(actor.strength, quick)"}  # error: a field with 'list_of' is needed
  - before_roll: strikke  # error: Did you mean 'strike'?
    steps: [{add: {dice: 1}}]
