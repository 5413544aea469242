import pytest

from session.fights import begin
from tablelaw import Workspace

SMALL_GAME = """
format: 1
ruleset: small
sheet: {{armor: 1}}
state: {{hp: 3}}
fight_state: {{round: 0}}
formulas: {{out: hp <= 0}}
actions:
  hit:
    steps: {hit}
fight:
  clock: {{unit: round, now: round}}
  turn:
    - add: {{round: 1}}
    - let: {{one: first(it in side(1)), other: first(it in side(2))}}
    - {acting}
    - if: other.out
      then: [{{end: victory, winner: one.side}}]
"""


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "campaign").mkdir()
    return Workspace(tmp_path / "campaign")


@pytest.fixture
def small_game(workspace):
    def started(hit, acting="{act: one, target: other}"):
        workspace.disk.write("small.yaml", SMALL_GAME.format(hit=hit, acting=acting))
        sides = "sides: {west: [{name: Al}], east: [{name: Bo}, {name: Cy}]}"
        return begin(f"ruleset: small.yaml\n{sides}", workspace=workspace)

    return started
