"""A tally that outgrows the limit on numbers is a fault, and never wraps round."""

import pytest

import tablelaw
from engine.odds.tiny_game import game

STEPS = "[{repeat: [{tally: {gold: 1000000000000000}}], times: 9500}]"
TURN = "[{act: first(it in side(1)), target: first(it in side(2))}, end: draw]"


@pytest.mark.parametrize("play", [tablelaw.Encounter.fight, tablelaw.Encounter.simulate])
def test_it_is_located(tmp_path, play):
    with pytest.raises(tablelaw.TablelawError, match=r"rules.yaml:\d+.*past the limit"):
        play(game(tmp_path, STEPS, turn=TURN))
