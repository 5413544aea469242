"""Each hundred more of something costs a first load the same, in calls and not by a clock."""

import cProfile
import functools
import sys

import pytest

import tablelaw
from safety.small_rules import ENCOUNTER, lines, ruleset

BATCH = 100
CACHED_FUNCTION = type(functools.cache(len))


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


def forget_names_and_formulas():
    """Caches with a size hold what was read from files. The others hold grammars and schemas."""
    modules = [module for name, module in sys.modules.items() if name.startswith("tablelaw")]
    for found in (each for module in modules for each in vars(module).values()):
        if type(found) is CACHED_FUNCTION and found.cache_info().maxsize:
            found.cache_clear()


def calls_to_load(folder, rules, encounter):
    """In a new folder, since files that have been loaded before are not checked again."""
    folder.mkdir()
    (folder / "rules.yaml").write_text(rules)
    (folder / "fight.yaml").write_text(encounter)
    forget_names_and_formulas()
    with cProfile.Profile() as profile:
        tablelaw.Encounter(folder / "fight.yaml")
    return sum(entry.callcount for entry in profile.getstats())


def assert_grows_evenly(folder, files_of_size):
    calls_to_load(folder / "imports", *files_of_size(2))
    small, medium, large = (
        calls_to_load(folder / str(size), *files_of_size(size))
        for size in (BATCH, 2 * BATCH, 3 * BATCH)
    )
    assert medium - small > 50 * BATCH, "This is too little work for a first load."
    # One call for each pair of items would make the third batch cost BATCH**2 more than the second.
    assert (large - medium) - (medium - small) < BATCH**2 / 2


@pytest.mark.parametrize("kind", RULES)
def test_more_rules(tmp_path, kind):
    assert_grows_evenly(tmp_path, lambda size: (RULES[kind](size), ENCOUNTER))


def test_more_characters(tmp_path):
    def files(size):
        return ruleset(), f"{ENCOUNTER}  c:\n{lines('    - {name: c#, hp: @}', size)}"

    assert_grows_evenly(tmp_path, files)
