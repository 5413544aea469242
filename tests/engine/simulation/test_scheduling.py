"""Cores, time limits and interruptions change how many fights run, and never what they show."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

import tablelaw
from engine.odds.tiny_game import write_game
from engine.simulation.coin_game import write_coin_game
from tablelaw import Share
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import simulate_all
from tablelaw.engine.wasm.scenario import Scenario

INTERRUPTED = """
import os, signal, sys
from contextlib import nullcontext
from tablelaw.cli import main, studies
pressed = []
def press_control_c(done, wanted):
    if done >= 40_000 and not pressed:
        pressed.append(os.killpg(0, signal.SIGINT))
studies.progress_bar = lambda: nullcontext(press_control_c)
main(sys.argv[1:])
"""


def test_jobs_never_change_the_result():
    encounter = tablelaw.Encounter("scion/duel", house_rules=["harsh-botches"])
    alone, shared = (encounter.simulate(45_000, seed=3, jobs=jobs) for jobs in (1, 3))
    assert alone == shared
    assert alone.fights == 45_000
    assert encounter.simulate(45_000, seed=4).length != alone.length


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_that_time_cuts_short_can_be_repeated(tmp_path, jobs):
    encounter = tablelaw.Encounter(write_coin_game(tmp_path))
    (hurried,) = simulate_all(
        [Scenario(encounter._prepared)], RunOptions(seed=5, jobs=jobs, seconds=-1)
    )
    assert hurried.cut_short == "time"
    assert replace(hurried, cut_short=None) == encounter.simulate(hurried.fights, seed=5)


def test_the_time_limit_does_not_apply_to_a_number_that_was_asked_for(tmp_path):
    prepared = tablelaw.Encounter(write_coin_game(tmp_path))._prepared
    (found,) = simulate_all([Scenario(prepared)], RunOptions(seed=5, fights=50_000, seconds=-1))
    assert found.fights == 50_000


def test_a_stopped_comparison_has_as_many_fights_for_each_variant(tmp_path):
    stop, encounter = threading.Event(), tablelaw.Encounter(write_coin_game(tmp_path))
    found = encounter.compare(
        vary={"Ann.might": [1]},
        fights=10**9,
        stop=stop,
        progress=lambda done, _: done > 300 and stop.set(),
    )
    ((fights, why),) = {(it.simulation.fights, it.simulation.cut_short) for it in found.variants}
    assert (100 <= fights < 10**9, why) == (True, "stopped")


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs process groups")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_control_c_reports_what_was_finished(tmp_path, jobs):
    command = ["simulate", write_coin_game(tmp_path), "--fights", "1000000000", "--jobs", jobs]
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, *command],
        capture_output=True,
        text=True,
        start_new_session=True,  # So that the signal reaches only this command.
        timeout=120,
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "Who wins" in ended.stdout
    assert "Stopped early" in ended.stdout


def test_a_fault_on_another_thread_is_a_located_message(tmp_path, run):
    write_coin_game(tmp_path, "[{roll: it, sides: 4}, set: {x: round(1 / (rolled(it) - 1))}]")
    alone, shared = (run(f"simulate fight.yaml --fights 400 --jobs {jobs}") for jobs in (1, 2))
    assert (shared.exit_code, shared.stderr) == (1, alone.stderr)
    assert shared.stderr.startswith("rules.yaml:")
    assert "divided by 0" in shared.stderr


def test_a_stop_that_comes_first_is_no_error(tmp_path):
    stop, encounter = threading.Event(), tablelaw.Encounter(write_coin_game(tmp_path))
    stop.set()
    assert encounter.simulate(10**9, stop=stop).cut_short == "stopped"
    found = encounter.compare(vary={"Ann.might": [1]}, fights=10**9, stop=stop)
    assert [it["simulation"]["cut_short"] for it in found.to_json()["variants"]] == ["stopped"] * 2


def test_a_stop_ends_a_fight_that_is_under_way(tmp_path):
    """Each turn takes seconds, and there are hours of them."""
    inner = "any(c.hp < b.hp - a.hp for c in everyone)"
    crowd = f"count(a in everyone where count(b in everyone where {inner}) > 0)"
    sides = {side: [{"name": side, "count": 250}] for side in ("red", "blue")}
    path = write_game(tmp_path, "[stop]", sides=sides, turn=f"- add:\n    round: {crowd}")
    stop, threads = threading.Event(), set(threading.enumerate())
    stop.set()
    found = tablelaw.Encounter(path).simulate(10, stop=stop)
    assert (found.fights, found.cut_short, found.wins["red"]) == (0, "stopped", Share(0, 0, 1))
    assert json.loads(json.dumps(found.to_json()))["length"]["median"] is None
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()
