"""Loading ten times as much takes about ten times the work, counted in calls and not by a clock."""

import cProfile
import pstats

import pytest

import tablelaw
from safety.small_rules import ENCOUNTER, lines, ruleset


def with_steps(step, count, more=""):
    return ruleset("\n" + lines(f"          - {step}", count), more)


RULES = {
    "steps": lambda n: with_steps("{step: s#, steps: [{add: {harm: 1#}}]}", n),
    "lets": lambda n: with_steps("let: {v#: harm + 2#}", n),
    "formulas": lambda n: ruleset(formulas=lines("  f#: hp + 3#", n)),
    "procedures": lambda n: with_steps("do: p#", n, "procedures:\n" + lines("  p#: {}", n)),
    "skips": lambda n: with_steps(
        "{do: p, skip: s#}",
        n,
        "procedures:\n  p:\n    steps:\n" + lines("      - {step: s#, steps: [stop]}", n),
    ),
    "table rows": lambda n: with_steps(
        "let: {v: t(w#)}", n, "tables:\n  t:\n    rows:\n" + lines("      w#: x#", n)
    ),
    "catalogue entries": lambda n: with_steps(
        "let: {v: e#}", n, "catalogues:\n  c:\n    entries:\n" + lines("      e#: {}", n)
    ),
    "word lists": lambda n: ruleset(
        more=f"words:\n{lines('  l#: [w#]', n)}sheet:\n{lines('  a#: w#', n)}"
        + lines("  b#: {type: l#}", n)
    ),
}


def calls_to_load(folder, rules, encounter=ENCOUNTER):
    (folder / "rules.yaml").write_text(rules)
    (folder / "fight.yaml").write_text(encounter)
    tablelaw.Encounter(folder / "fight.yaml")  # Fills the caches, so that both sizes start alike.
    with cProfile.Profile() as profile:
        tablelaw.Encounter(folder / "fight.yaml")
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("kind", RULES)
def test_ten_times_the_rules(tmp_path, kind):
    few, many = (calls_to_load(tmp_path, RULES[kind](count)) for count in (30, 300))
    assert many < 11 * few


def test_ten_times_the_characters(tmp_path):
    encounters = (f"{ENCOUNTER}  c:\n{lines('    - {name: c#, hp: @}', n)}" for n in (49, 490))
    few, many = (calls_to_load(tmp_path, ruleset(), encounter) for encounter in encounters)
    assert many < 11 * few
