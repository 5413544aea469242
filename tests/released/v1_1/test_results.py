"""Commands give what they gave in the release."""

import pytest

from released.v1.driving import printed
from released.v1.matching import (
    assert_close_figures,
    assert_holds,
    assert_same_odds,
    assert_same_play,
)
from released.v1_1.driving import keys_in, recorded

PLAYS = recorded("plays")
ODDS = recorded("odds")
SIMULATIONS = recorded("simulations")
SHEETS = recorded("sheets")
KEYS = recorded("keys")
FIGHTS = 2000


@pytest.mark.parametrize("line", PLAYS)
def test_a_seed_gives_the_same_dice_and_the_same_end(line, on_shipped_rulesets):
    assert_same_play(printed(line), PLAYS[line])


@pytest.mark.parametrize("line", list(PLAYS)[::3])
def test_so_it_does_on_the_kept_rulesets(line, on_kept_rulesets):
    assert_same_play(printed(line), PLAYS[line])


@pytest.mark.parametrize("line", ODDS)
def test_odds_are_the_same(line, on_shipped_rulesets):
    found = printed(line)
    expected = dict(ODDS[line])
    if chance := expected.pop("given_chance", None):
        assert found["given_chance"] == pytest.approx(chance)
    assert_same_odds(found, expected)


@pytest.mark.parametrize("line", SIMULATIONS)
def test_simulated_figures_are_the_same_but_for_sampling(line, on_shipped_rulesets):
    found = printed(f"{line} --fights {FIGHTS} --seed 2 --jobs 1")
    assert_close_figures(found, SIMULATIONS[line], FIGHTS)


@pytest.mark.parametrize("encounter", SHEETS)
def test_rosters_give_the_same_sheets(encounter, on_shipped_rulesets):
    found = {sheet["name"]: sheet for sheet in printed(f"show {encounter}")["characters"]}
    assert list(found) == list(SHEETS[encounter])
    assert_holds(found, SHEETS[encounter])
    for name, sheet in SHEETS[encounter].items():
        given = {field for field in sheet["values"] if "." not in field}
        assert not given & set(found[name]["defaults"])


@pytest.mark.parametrize("line", KEYS)
def test_json_keeps_its_keys_and_their_types(line, campaign):
    assert set(KEYS[line]) - set(keys_in(printed(line))) == set()
