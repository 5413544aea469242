"""Odds under a condition, from several threads, and stopped halfway."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from engine.odds.agreement import assert_exact
from engine.odds.tiny_game import exactly, game
from tablelaw import TablelawError
from tablelaw.engine.dice.distributions import TooManyWorldsError
from tablelaw.language.formulas.tree import Constant, Local, Relation
from tablelaw.language.formulas.types import WHOLE, YES_NO

THREE_ROLLS = """
- {roll: first, sides: 4}
- set: {x: rolled(first)}
- {roll: second, sides: 4}
- set: {y: x + rolled(second)}
- {roll: third, sides: 2}
- set: {z: rolled(third)}
"""


def given(folder, name, at_least):
    encounter = game(folder, THREE_ROLLS, results=dict.fromkeys("xyz", 0))
    result = encounter.loaded.prepared.program.main_action.fields[name]
    left, right = Local(WHOLE, result.place, result), Constant(WHOLE, result.place, at_least, "")
    return exactly(encounter, given=Relation(YES_NO, result.place, ">=", left, right))


@pytest.mark.usefixtures("either_way")
def test_a_condition_reaches_back_to_a_result_that_was_already_final(tmp_path):
    odds = given(tmp_path, "y", 7)  # 3 and 4, 4 and 3, or 4 and 4.
    assert odds.to_json()["given_chance"] == pytest.approx(3 / 16)
    assert_exact(odds.results["x"], {3: 1 / 3, 4: 2 / 3})
    assert_exact(odds.results["y"], {7: 2 / 3, 8: 1 / 3})
    assert_exact(odds.results["z"], {1: 1 / 2, 2: 1 / 2})


@pytest.mark.usefixtures("either_way")
def test_a_condition_on_an_early_result(tmp_path):
    assert_exact(given(tmp_path, "x", 4).results["y"], dict.fromkeys(range(5, 9), 1 / 4))


def test_a_condition_that_never_holds_is_refused(tmp_path):
    with pytest.raises(TablelawError, match="never holds"):
        given(tmp_path, "y", 9)


class SetAfter(Event):
    def __init__(self, looks):
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


def test_stopping_in_the_middle_of_a_pool_spoils_no_later_odds(tmp_path):
    encounter = game(tmp_path, "[{roll: it, dice: 200, sides: 6}, set: {x: rolled(it)}]")
    with pytest.raises(TooManyWorldsError):
        exactly(encounter, stop=SetAfter(50).is_set)
    assert exactly(encounter, stop=Event().is_set).results["x"].mean == pytest.approx(700)


def test_threads_may_ask_one_encounter_at_once(tmp_path):
    steps = """
    - {roll: many, dice: 150, sides: 6}
    - {roll: best, dice: 2, sides: 20, keep_highest: 1}
    - set: {x: rolled(many) + rolled(best)}
    """
    encounter, together = game(tmp_path, steps), Barrier(4)

    def ask(_):
        together.wait()
        return exactly(encounter).results["x"].mean

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            for _ in range(5):
                encounter.loaded.prepared.dice.forget()
                assert list(threads.map(ask, range(4))) == pytest.approx([525 + 13.825] * 4)
    finally:
        sys.setswitchinterval(usual)
