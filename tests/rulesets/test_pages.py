"""A ruleset's page in the manual names everything that a house rule can use."""

import re
from pathlib import Path

import pytest

from tablelaw.language.build.program import build_program
from tablelaw.language.program.model import every_step
from tablelaw.language.program.steps import Choose, Named
from tablelaw.language.reading.document import read_document

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("ruleset", ["scion", "larp", "d20"])
def test_a_page_lists_what_a_house_rule_can_use(ruleset):
    program = build_program(read_document(ROOT / "rulesets" / ruleset / "ruleset.yaml"))
    routines = [*program.actions.values(), *program.procedures.values()]
    names = {
        *(it.name for it in program.fields_in("sheet", "state", "fight_state")),
        *(*program.formulas, *program.formulas_with_arguments, *program.tables),
        *(*program.dice, *program.rolls, *program.actions, *program.procedures),
        *(it.name for it in every_step(program) if isinstance(it, Named | Choose)),
        *(name for it in routines for name in it.fields if not name.startswith("second_")),
    }
    page = (ROOT / "docs/reference" / f"{ruleset}.md").read_text("utf-8")
    assert names - set(re.findall(r"`(\w+)", page)) == set()
