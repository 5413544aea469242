"""Measures each speed beside its yardstick, and prints the ratios: python tests/benchmarks/run.py

Times are CPU time, and the best of a few runs taken by turns, so a busy machine changes little.
"""

import argparse
import math
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import busy_workshop
import icepool_scion
import numpy
import plain_scion
import questions
import table_steps

import tablelaw
from tablelaw.shipped_files import RULESETS

ENCOUNTERS = RULESETS / "scion" / "encounters"
TABLELAW = [sys.executable, "-m", "tablelaw"]
MOST_MEGABYTES = 300
ARMIES = """
ruleset: scion
sides:
  north: [{name: Spear, count: 100, strength: 4, dexterity: 3, melee: 3, weapon: xiphos}]
  south: [{name: Axe, count: 100, strength: 3, dexterity: 3, melee: 3, weapon: labrys}]
"""
# A child's peak memory counts its parent's at the fork, so a small process starts it.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024))
"""
FIRST_RUN = """
import importlib, sys, time, tablelaw
encounter = tablelaw.Encounter("scion/skirmish")
for name in sys.argv[1:]:
    importlib.import_module(name)
start = time.process_time()
encounter.simulate(1000, seed=1, jobs=1)
print(time.process_time() - start)
"""


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def process(*command):
    """Its CPU seconds, and its peak memory in MB."""
    # At the top of a checkout, the shipped rulesets would be taken for a GM's own.
    with tempfile.TemporaryDirectory() as folder:
        measured = [sys.executable, "-c", MEASURE, *map(str, command)]
        printed = subprocess.check_output(measured, cwd=folder)
    return tuple(map(float, printed.split()))


def best_of(runs, *contenders):
    rounds = [[contender() for contender in contenders] for _ in range(runs)]
    return [min(times, key=lambda it: it[0]) for times in zip(*rounds, strict=True)]


def report(measure, figures, ratio, holds):
    print(f"{measure:<36}{figures:<50}{ratio:<36}{'ok' if holds else 'SHORT'}", flush=True)


def aside(remark):
    print(f"{'':<36}({remark})", flush=True)


def rates(path, ours, theirs, runs=3):
    """Fights a second, ours and the script's, which must agree on who wins."""
    encounter, everyone = tablelaw.Encounter(path), plain_scion.fighters_in(path)
    (our_time, found), (their_time, (shares, _)) = best_of(
        runs,
        partial(timed, partial(encounter.simulate, ours, seed=1, jobs=1)),
        partial(timed, partial(plain_scion.simulate, everyone, theirs, seed=1)),
    )
    for side, wins in found.wins.items():
        assert abs(wins.share - shares.get(side, 0)) < 4 * 0.5 / math.sqrt(theirs), "They disagree."
    return ours / our_time, theirs / their_time


def report_rates(measure, ours, theirs, must):
    figures = f"{ours:,.0f} fights a second, script {theirs:,.0f}"
    report(measure, figures, f"{ours / theirs:.0f} times (at least {must})", ours / theirs >= must)


def fights():
    report_rates("scion/duel", *rates(ENCOUNTERS / "duel.yaml", 2_000_000, 10_000), must=84)
    report_rates("scion/skirmish", *rates(ENCOUNTERS / "skirmish.yaml", 300_000, 2_000), must=40)


def short_run():
    def first_run(*imported):
        command = [sys.executable, "-c", FIRST_RUN, *imported]
        return (float(subprocess.check_output(command)),)

    everyone = plain_scion.fighters_in(ENCOUNTERS / "skirmish.yaml")
    script = partial(timed, partial(plain_scion.simulate, everyone, 1000, seed=1))
    warm = partial(first_run, "tablelaw.engine.simulation.scheduling")
    (cold,), (warm,), (theirs, _) = best_of(7, first_run, warm, script)
    figures = f"{cold * 1000:.0f} ms with compiling, script {theirs * 1000:.0f} ms"
    report(
        "1,000 skirmishes", figures, f"{theirs / cold:.1f} times (at least 5)", theirs / cold >= 5
    )
    aside(f"{warm * 1000:.0f} ms, or {theirs / warm:.1f} times, once wasmtime has been imported")


def cores():
    encounter = tablelaw.Encounter("scion/skirmish")

    def by_the_clock(jobs):
        start = time.perf_counter()
        encounter.simulate(400_000, seed=1, jobs=jobs)
        return (time.perf_counter() - start,)

    (one,), (two,) = best_of(3, partial(by_the_clock, 1), partial(by_the_clock, 2))
    figures = f"{two:.2f} s, one core {one:.2f} s"
    report("two cores", figures, f"{one / two:.2f} times (at least 1.7)", one / two >= 1.7)


def odds():
    ava, brute = plain_scion.fighters_in(ENCOUNTERS / "duel.yaml")

    first_times = []

    def ours(pool):
        encounter = tablelaw.Encounter("scion/duel", values={"Brute.melee": pool - 5})
        # Formulas are compiled on first use, which belongs to loading the rules.
        first_times.append(timed(partial(encounter.odds, actor="Brute"))[0])
        encounter._prepared.dice.forget()
        return timed(partial(encounter.odds, actor="Brute"))

    for pool in (10, 20, 40):
        theirs = partial(timed, partial(icepool_scion.attack_odds, pool, brute, ava))
        (our_time, found), (their_time, dice) = best_of(9, partial(ours, pool), theirs)
        for name, die in dice.items():
            for value, chance in found.results[name].distribution:
                assert abs(chance - die.probability(value)) < 1e-12, "They disagree."
        figures = f"{our_time * 1000:.2f} ms, icepool {their_time * 1000:.2f} ms"
        ratio = their_time / our_time
        report(
            f"odds, pool of {pool}", figures, f"{ratio:.1f} times as fast (at least 3)", ratio >= 3
        )
    aside(f"a first call, which compiles too, takes from {min(first_times) * 1000:.0f} ms")


def start_up():
    resolve = (*TABLELAW, "resolve", "scion/duel", "--seed", 1)
    imports = (sys.executable, "-c", "import yaml, jsonschema, lark, numpy")
    (ours, _), (theirs, _) = best_of(12, partial(process, *resolve), partial(process, *imports))
    figures = f"{ours * 1000:.0f} ms, bare imports {theirs * 1000:.0f} ms"
    report("resolve", figures, f"{ours / theirs:.2f} times (at most 2.5)", ours / theirs <= 2.5)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(ENCOUNTERS / "duel.yaml", folder)
        ((own, _),) = best_of(12, partial(process, *TABLELAW, "resolve", copy, "--seed", 1))
    aside(f"{own * 1000:.0f} ms with a file of one's own, {own / theirs:.2f} times")


def scale():
    simulate = partial(process, *TABLELAW, "simulate", "scion/duel", "--jobs", 1, "--fights")
    (few, _), (many, peak) = simulate(1_000_000), simulate(10_000_000)
    figures = f"{many:.1f} s and {peak:.0f} MB, one million {few:.1f} s"
    holds = many / few <= 11 and peak < MOST_MEGABYTES
    report("ten million duels", figures, f"{many / few:.1f} times (at most 11)", holds)


def armies():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "armies.yaml")
        path.write_text(ARMIES, encoding="utf-8")
        report_rates("100 a side", *rates(path, 1000, 10), must=9)
        for command, *flags in (["fight"], ["simulate", "--jobs", 1, "--fights", 1000]):
            seconds, peak = process(*TABLELAW, command, path, "--seed", 1, *flags)
            figures = f"{seconds:.1f} s for {'1,000 fights' if flags else 'one fight'}"
            memory = f"{peak:.0f} MB (under {MOST_MEGABYTES})"
            report(f"100 a side, {command}", figures, memory, peak < MOST_MEGABYTES)


def long_questions():
    everyone = plain_scion.fighters_in(ENCOUNTERS / "skirmish.yaml")
    script = partial(timed, partial(plain_scion.simulate, everyone, 4_000, seed=1))
    with tempfile.TemporaryDirectory() as folder:
        for measure, (command, most) in questions.commands(folder).items():
            ours = partial(process, *TABLELAW, *command, "--seed", 1, "--jobs", 1)
            (seconds, _), (tenth, _) = best_of(3, ours, script)
            figures, ratio = f"{seconds:.1f} s, script {10 * tenth:.1f} s", seconds / (10 * tenth)
            report(measure, figures, f"{ratio:.2f} times (at most {most:.2f})", ratio <= most)
    seconds, peak = process(*TABLELAW, *questions.LONGEST_SWEEP, "--seed", 1, "--jobs", 1)
    memory = f"{peak:.0f} MB (under {MOST_MEGABYTES})"
    report("2,000 variants", f"{seconds:.0f} s", memory, peak < MOST_MEGABYTES)


def sweeps():
    for measure, (*commands, most) in questions.BESIDE_SIMULATE.items():
        both = (partial(process, *TABLELAW, *each, "--seed", 1, "--jobs", 1) for each in commands)
        (ours, _), (plain, _) = best_of(3, *both)
        figures, ratio = f"{ours:.1f} s, simulate {plain:.1f} s", ours / plain
        report(measure, figures, f"{ratio:.2f} times (at most {most})", ratio <= most)
    seconds, peak = process(*TABLELAW, *questions.MOST_BUILDS, "--seed", 1, "--jobs", 1)
    memory = f"{peak:.0f} MB (under {MOST_MEGABYTES})"
    report("2,000 builds", f"{seconds:.0f} s", memory, peak < MOST_MEGABYTES)


def table():
    early, late = table_steps.early_and_late_seconds()
    figures = f"{late * 1000:.0f} ms at action 500, {early * 1000:.0f} ms at the start"
    report(
        "a step at the table", figures, f"{late / early:.2f} times (at most 2)", late <= 2 * early
    )
    quiet, busy = busy_workshop.quiet_and_busy_seconds()
    figures = f"{busy * 1000:.0f} ms beside two long comparisons, {quiet * 1000:.0f} ms alone"
    ratio = f"{busy / quiet:.2f} times (at most 2)"
    report("a step while the workshop is busy", figures, ratio, busy <= 2 * quiet)


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (
            fights,
            short_run,
            cores,
            odds,
            start_up,
            scale,
            armies,
            long_questions,
            sweeps,
            table,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="by default, every part")
    chosen = parser.parse_args().only or parts
    versions = f"Python {platform.python_version()}, NumPy {numpy.__version__}"
    print(f"{versions}, {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as bytecode:
        # Each process gets compiled bytecode, as after an install, even where it is turned off.
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        for name in chosen:
            parts[name]()
