"""Commands give what they gave in the release."""

import pytest

from released.v1.driving import printed, recorded
from released.v1.matching import assert_close_figures, assert_same_odds, assert_same_play

PLAYS, ODDS, SIMULATIONS = map(recorded, ("plays", "odds", "simulations"))
FIGHTS = 3000


@pytest.mark.parametrize("line", PLAYS)
def test_a_seed_gives_the_same_dice_and_the_same_end(line, on_shipped_rulesets):
    assert_same_play(printed(line), PLAYS[line])


@pytest.mark.parametrize("line", [line for line in PLAYS if line.startswith("fight")][::3])
def test_so_it_does_on_the_kept_rulesets(line, on_kept_rulesets):
    assert_same_play(printed(line), PLAYS[line])


@pytest.mark.parametrize("line", ODDS)
def test_odds_are_the_same(line, on_shipped_rulesets):
    assert_same_odds(printed(line), ODDS[line])


@pytest.mark.parametrize("line", SIMULATIONS)
def test_simulated_figures_are_the_same_but_for_sampling(line, on_shipped_rulesets):
    found = printed(f"{line} --fights {FIGHTS} --seed 2 --jobs 1")
    assert_close_figures(found, SIMULATIONS[line], FIGHTS)
