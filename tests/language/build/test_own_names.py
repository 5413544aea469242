"""A name that a GM's file declares never meets one that a later release added."""

from functools import cache
from pathlib import Path

import pytest
import yaml

import tablelaw
from tablelaw.language.build.own_names import LANGUAGE_ADDED_IN, declarations, later_names
from tablelaw.language.reading.document import read_document

ROOT = Path(__file__).parents[3]
SHIPPED = ROOT / "rulesets"
RELEASES = sorted((ROOT / "tests/released").glob("*/rulesets"))
LANGUAGE = [name for names in LANGUAGE_ADDED_IN.values() for name in names]
# Each with the rules and tactics that read the most later names.
FIGHTS = {
    "scion": ("scion/bridge", ["counterattack", "legend-spending", "rolled-defense"]),
    "d20": ("d20/horde", ["cleave"]),
    "larp": ("larp/ambush", ["pooled-hp"]),
}
KINDS = {
    "setting": ("settings", 7, "{}"),
    "sheet field": ("sheet", 7, "actor.{}"),
    "state field": ("state", 7, "actor.{}"),
    "table": ("tables", {"rows": {0: 0, 3: 7}}, "{}(3)"),
    "formula": ("formulas", "3 + 4", "{}"),
}


@cache
def names_in(path):
    """A catalogue's columns are reached only through it."""
    declared = declarations(read_document(path).root)
    return {each.name.text for each in declared if each.section != "fields"}


def added_to(ruleset):
    files = SHIPPED.glob(f"{ruleset}/**/*.yaml")
    return sorted({name for path in files for name in later_names(read_document(path).root)})


def rule(for_ruleset, **parts):
    text = yaml.safe_dump({"format": 1, "house_rule": "mine", "for": for_ruleset, **parts})
    return tablelaw.Draft("mine.yaml", text)


def probe(formula):
    return {"probe": {"results": {"seen": 0}, "steps": [{"set": {"seen": formula}}]}}


def played(ruleset, *rules):
    name, shipped = FIGHTS[ruleset]
    tactics = {} if ruleset == "larp" else {"everyone": "spread_out"}
    return tablelaw.Encounter(name, house_rules=[*shipped, *rules], tactics=tactics)


@cache
def usual_results(ruleset):
    return played(ruleset).resolve(seed=1).results


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_shipped_files_list_every_name_added_since(release):
    for old in release.glob("*/**/*.yaml"):
        if old.parent.name != "encounters":
            today = SHIPPED / old.relative_to(release)
            ruleset = release / old.relative_to(release).parts[0] / "ruleset.yaml"
            added = names_in(today) - names_in(old) - names_in(ruleset)
            assert added <= set(later_names(read_document(today).root)), today


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("ruleset", "names"),
    [
        *((ruleset, [*added_to(ruleset), *LANGUAGE]) for ruleset in FIGHTS),
        *(pytest.param("d20", [name], marks=pytest.mark.slow) for name in LANGUAGE),
        *(pytest.param("larp", [name], marks=pytest.mark.slow) for name in added_to("larp")),
    ],
    ids=lambda given: given if isinstance(given, str) else given[-1],
)
def test_later_names_can_be_a_gms_own(ruleset, names, kind):
    section, seven, reading = KINDS[kind]
    total = probe(" + ".join(map(reading.format, names)))
    own = rule(ruleset, **{section: dict.fromkeys(names, seven)}, actions=total)
    encounter = played(ruleset, own)
    assert encounter.resolve("probe", seed=1).results == {"seen": 7 * len(names)}
    assert encounter.resolve(seed=1).results == usual_results(ruleset)


def test_an_own_table_is_looked_up_and_the_shipped_formula_still_holds():
    long_arms = rule(
        "scion",
        tables={"reach_of": {"rows": {0: 0, 3: 4}}},
        changes=[{"after": "roll_damage", "steps": [{"add": {"damage": "reach_of(3)"}}]}],
    )
    given = {"actor": "Brute", "rolls": {"attack": 8, "damage": 7}}
    blow = tablelaw.Encounter("scion/duel", house_rules=[long_arms]).resolve(**given)
    assert blow.results["damage"] == (7 + 2 - 6) + 4
    bridge = tablelaw.Encounter("scion/bridge", house_rules=[long_arms])
    usual = tablelaw.Encounter("scion/bridge")
    assert bridge.simulate(50, seed=1).out == usual.simulate(50, seed=1).out


def test_an_own_has_left_takes_nobody_out_of_the_fight():
    falls_back = rule(
        "d20",
        state={"has_left": False},
        changes=[{"after": "take_damage", "steps": [{"set": {"target.has_left": True}}]}],
    )
    fight = tablelaw.Encounter("d20/duel", house_rules=[falls_back]).fight(seed=1)
    usual = tablelaw.Encounter("d20/duel").fight(seed=1)
    assert (fight.winner, fight.length) == (usual.winner, usual.length)
    assert fight.state["Knight"]["has_left"] is True


def test_a_formula_with_arguments_is_still_overridden_by_a_rule_that_also_reads_it():
    hard_to_hit = rule(
        "d20",
        formulas={"armor_class_against(foe)": 99},
        actions=probe("target.armor_class_against(actor)"),
    )
    encounter = tablelaw.Encounter("d20/duel", house_rules=[hard_to_hit])
    assert encounter.resolve(rolls={"attack": 19}).results["hit"] is False
    assert encounter.warnings == ()


@pytest.mark.parametrize(("written_for", "warnings"), [({}, 1), ({"written_for": "1.1.0"}, 0)])
def test_where_two_releases_differ_the_later_meaning_stands(written_for, warnings):
    waits = rule(
        "scion",
        formulas={"main_action": "guard"},
        actions=probe("if main_action == guard then 7 else 0"),
        **written_for,
    )
    encounter = tablelaw.Encounter("scion/duel", house_rules=[waits], values={"last_tick": 20})
    assert encounter.fight(seed=1).ending == "stalemate"
    assert sum("takes its place" in each.message for each in encounter.warnings) == warnings


class TestANameAddedAfterwards:
    """The ruleset's `luck` is 1, and its action reports that."""

    @pytest.fixture
    def under(self, game):
        def make(**parts):
            return game(
                [{"set": {"x": "luck"}}, {"say": "luck is {luck}"}],
                settings={"luck": 1},
                added_in={"1.2": ["luck"]},
                house_rules=[{"house_rule": "mine", **parts}],
            )

        return make

    def test_stays_apart_from_one_that_the_rule_reads(self, under):
        encounter = under(settings={"luck": 7}, actions=probe("luck"))
        assert encounter.resolve("probe").results == {"seen": 7}
        assert encounter.resolve().results == {"x": 1}
        assert "luck is 1" in str(encounter.resolve().trace)
        assert "written_for: 1.2.0" in encounter.warnings[0].message

    def test_is_changed_by_a_rule_that_only_sets_it(self, under):
        assert under(settings={"luck": 7}).resolve().results == {"x": 7}

    @pytest.mark.parametrize(("release", "seen"), [("1.1.0", 1), ("1.2.0", 7), ("1.10", 7)])
    def test_is_changed_by_a_rule_that_knows_the_release(self, under, release, seen):
        encounter = under(written_for=release, settings={"luck": 7}, actions=probe("luck"))
        assert encounter.resolve().results == {"x": seen}
        assert encounter.warnings == ()

    def test_a_release_must_be_one(self, under):
        with pytest.raises(tablelaw.TablelawError, match=r"such as 1\.1\.0"):
            under(written_for="scion", settings={"luck": 7})
