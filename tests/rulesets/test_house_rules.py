"""What must hold for every shipped file, alone and in pairs."""

from itertools import permutations, product
from pathlib import Path
from statistics import median

import pytest

import tablelaw

RULESETS = Path(__file__).parents[2] / "rulesets"
RULE_FILES = sorted(RULESETS.glob("*/house-rules/*.yaml"))
RULESET_OF = {path.stem: path.parents[1].name for path in RULE_FILES}
UNSHIPPED = sorted(Path(__file__).with_name("unshipped").glob("*.yaml"))

# The only true clashes: these are alternatives for one step.
KNOCKBACK = ("knockback-after-roll", "knockback-by-type", "knockback-diceless", "knockback-scaled")
CLASHES = list(permutations(KNOCKBACK, 2))
CONFLICTS = list(permutations(("distance", "fixed-turn-order")))

# Short fights, with sheets that give each rule something to do.
SHEETS = {
    "scion": {"melee": 4, "legend": 1, "lethal": 3, "weapon": {"damage": 6, "speed": 3}},
    "larp": {"hp": 2, "celerity": 1},
    "d20": {"hp": 3, "attack_bonus": 5, "count": 2},
}
TRAITS = {
    "counterattack": {"retaliation": True, "legend_points": 3},
    "knockback-after-roll": {"cats_grace": True},
    "knacks": {"legend": 2, "knacks": ["Body Armor", "Self-Healing", "Opening Gambit"]},
    "extras": {"extra": True},
    "clinch": {"grappler": True, "strength": 6, "brawl": 4},
    "paid-first-strike": {"blood": 1},
    "legend-spending": {"willpower": 1, "athletics": 1},
    "ranged-weapons": {"marksmanship": 4, "weapon": "pistol"},
}


@pytest.fixture
def under(encounter_of):
    def build(*rules):
        ruleset = RULESET_OF[rules[0]]
        sheet = SHEETS[ruleset].copy()
        for rule in rules:
            sheet |= TRAITS.get(rule, {})
        sides = {side: [{"name": side.title(), **sheet}] for side in ("red", "blue")}
        return encounter_of(ruleset, sides, rules)

    return build


@pytest.mark.parametrize("path", sorted(RULESETS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_file_has_no_faults_and_its_examples_pass(path):
    (checked,) = tablelaw.check(path)
    assert [str(fault) for fault in checked.faults] == []
    assert checked.examples or path.parent.name == "encounters"


@pytest.mark.parametrize("rule", RULESET_OF)
def test_a_house_rule_runs_under_every_command(under, rule):
    encounter = under(rule)
    possible = encounter.odds().results
    for name, value in encounter.resolve(seed=1).results.items():
        assert value in dict(possible[name].distribution)
    assert encounter.fight(seed=1).ending != "stalemate"
    assert encounter.simulate(100, seed=1).stalemates.share == 0


@pytest.mark.parametrize("rule", [rule for rule in RULESET_OF if RULESET_OF[rule] == "scion"])
def test_a_double_attack_has_one_pool_and_two_chances_under_a_scion_house_rule(rule):
    duel = tablelaw.Encounter("scion/duel", house_rules=[rule])
    results = duel.odds("double_attack", actor="Brute", rolls={"damage": [0, 0]}).results
    assert results["pool"].mean == results["second_pool"].mean == 6
    assert results["hit"].mean > 0
    assert results["second_hit"].mean > 0


@pytest.mark.parametrize("rule", KNOCKBACK)
def test_a_knockback_rule_reaches_both_blows_of_a_double_attack(encounter_of, rule):
    """Raw damage 14 against a mortal. The book's check would pass on 2 successes."""
    brute = {"name": "Brute", "strength": 5, "dexterity": 5, "melee": 5, "weapon": "flail"}
    encounter = encounter_of("scion", {"one": [brute], "other": [{"name": "Mortal"}]}, [rule])
    rolls = {"attack": 5, "damage": [3, 3], "knockdown": [2, 2]}
    results = encounter.resolve("double_attack", rolls=rolls).results
    yards = {"knockback-after-roll": 3, "knockback-diceless": 9}.get(rule, 4)
    assert (results["knockback"], results["second_knockback"]) == (yards, yards)


def largest_sets():
    """Between them, forwards and backwards, these hold every two rules that can go together."""
    for ruleset in ("larp", "d20"):
        yield [rule for rule in RULESET_OF if RULESET_OF[rule] == ruleset]
    exclusive = (*KNOCKBACK, *CONFLICTS[0])
    free = [rule for rule in RULESET_OF if RULESET_OF[rule] == "scion" and rule not in exclusive]
    for picked in product(KNOCKBACK, CONFLICTS[0]):
        yield [*picked, *free]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("rules", [*largest_sets()], ids=lambda rules: "+".join(rules[:2]))
def test_house_rules_play_the_same_fights_together_in_both_ways(under, rules, direction):
    encounter = under(*rules[::direction])
    assert encounter.house_rules == tuple(rules[::direction])
    fights = encounter.simulate(3, seed=1)
    assert fights.stalemates.share == 0
    lengths = [encounter.fight(seed=1, replay=number).length for number in (1, 2, 3)]
    assert fights.length.mean == pytest.approx(sum(lengths) / 3)


@pytest.mark.parametrize(("one", "other"), CLASHES)
def test_a_true_clash_shows_both_places(under, one, other):
    with pytest.raises(tablelaw.TablelawError) as raised:
        under(one, other)
    (fault,) = raised.value.faults
    places = [it.place.source.path.stem for it in (fault, *fault.related)]
    assert places == [other, one]


@pytest.mark.parametrize(("one", "other"), CONFLICTS)
def test_rules_that_cannot_go_together_say_so(under, one, other):
    with pytest.raises(tablelaw.TablelawError, match="cannot go together"):
        under(one, other)


def test_the_median_house_rule_is_under_25_lines():
    """`knacks` is a collection, in which each knack is a rule."""
    texts = {path.stem: path.read_text("utf-8").split("\nexamples:")[0] for path in RULE_FILES}
    knacks = texts.pop("knacks").partition("\npowers:\n")[2].partition("\nchanges:")[0]
    rules = [*texts.values(), *knacks.strip().split("\n\n")]
    assert median(len(rule.splitlines()) for rule in rules) < 25


@pytest.mark.parametrize("path", UNSHIPPED, ids=lambda path: path.stem)
def test_a_rule_of_another_kind_finds_the_hooks_that_it_needs(path):
    (checked,) = tablelaw.check(path)
    assert [str(fault) for fault in checked.faults] == []
    assert checked.examples
