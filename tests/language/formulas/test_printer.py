"""Formulas and steps come out of the checked program as they were typed."""

from pathlib import Path

import pytest

from tablelaw.explain.handout.gm import handout, step_tree
from tablelaw.language.formulas.printer import written
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import Recipe, load_rules


@pytest.fixture
def scion_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(rule):
        Path("mine.yaml").write_text(f"format: 1\nhouse_rule: mine\nfor: scion\n{rule}", "utf-8")
        finder = Finder()
        ruleset = finder.ruleset_or_encounter(argument("ruleset", "scion"))
        recipe = Recipe(ruleset, finder, [argument("--with", "mine.yaml")])
        return load_rules(recipe).prepared.encounter

    return load


FORMULAS = [
    "strength - (wits - 1) * 2",
    "strength / (wits / 2) + -(cover + 1)",
    "not (prone or aiming) and (wits > 1) == prone",
    "(if prone then 1 else 0) + max(1, epic(epic_wits))",
    "self.(weapon.ability) + pending(wounds)",
    "count(foe in self.enemies where not foe.out and (foe.prone or foe.wits > 2))",
    "sum(n * 2 for n in 1 to wits + 1 where n != 2)",
    "sum(pal.wits for pal in self.allies)",
    "any(pal.prone for pal in self.side where pal != self)",
    "first(one in side(2)).weapon.damage",
    "with_lowest(one.wounds for one in everyone where one.side != self.side)",
]


def test_a_formula_is_spelt_as_it_was_typed(scion_with):
    lines = "".join(f"  mine_{index}: {text}\n" for index, text in enumerate(FORMULAS))
    formulas = scion_with(f"formulas:\n{lines}").program.formulas
    mine = (formulas[f"mine_{index}"].as_written for index in range(len(FORMULAS)))
    assert [written(formula.body) for formula in mine] == FORMULAS


def test_short_forms_of_steps_stay_short(scion_with):
    rule = """
changes:
  - after: roll_damage
    steps:
      - add:
          target.(damage_type): 1
      - choose: soak
        min: 0
        max: 3
        default: 1
      - for_each: foe
        in: actor.enemies
        lowest_first: foe.wits
        steps: [{redo: damage_roll}]
"""
    assert handout(scion_with(rule), only_changes=True).endswith(
        "- **House rule: mine.** After `roll_damage`:\n"
        "  - Add `1` to `target.(damage_type)`.\n"
        "  - Ask for `soak`, at least `0`, at most `3`: *Soak?* Without an answer it is `1`.\n"
        "  - For each `foe` in `actor.enemies`, in order of `foe.wits`, lowest first:\n"
        "    - Do `damage_roll` over again.\n"
    )


def test_a_formula_that_builds_on_another_shows_both(scion_with):
    page = handout(scion_with("formulas: {join_pool: join_pool + 1}"), only_changes=True)
    assert "`wits + awareness`, and then `join_pool + 1`. **House rule: mine.**" in page
    assert "Without it: `wits + awareness`." in page


def test_the_tree_names_each_hook_and_each_house_rule(scion_with):
    attack = step_tree(scion_with("changes: [{remove: hardness}]").program)[0]
    hardness = next(line for line in attack.lines if line.step == "hardness")
    assert str(hardness.sentence) == "5. Apply Hardness (hardness). Only when hit."
    assert [(it.house_rule, it.place.source.name) for it in hardness.lines] == [
        ("mine", "mine.yaml")
    ]
