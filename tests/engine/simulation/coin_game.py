"""A fight whose every figure can be worked out on paper.

Each round Ann rolls a d4. On a 4 Cy is out, on a 3 she is out herself, and otherwise they go on.
"""

from engine.odds.tiny_game import write_game

STEPS = """
- {roll: it, sides: 4}
- set: {x: rolled(it)}
- step: outcome
  steps:
    - {if: x >= 4 - actor.might, then: [set: {target.hp: 0}]}
    - {if: x == 3 and not target.out, then: [set: {actor.hp: 0}]}
"""
TURN = """
- add: {round: 1}
- let:
    ann: first(it in side(1))
    cy: first(it in side(2))
- {act: ann, target: cy}
- {if: cy.out, then: [{end: victory, winner: ann.side}]}
- {if: ann.out, then: [{end: victory, winner: cy.side}]}
- {if: round == 3, then: [end: stalemate]}
"""


def write_coin_game(folder, steps=STEPS, red="red", ann="Ann"):
    sides = {red: [{"name": ann}], "blue": [{"name": "Cy"}]}
    tallies = {"rolls": 1, "ones": "x == 1"}
    return write_game(folder, steps, sides=sides, turn=TURN, tallies=tallies)


def write_rule(folder, name, text):
    path = folder / f"{name}.yaml"
    path.write_text(f"format: 1\nhouse_rule: {name}\nfor: tiny\n{text}", encoding="utf-8")
    return path
