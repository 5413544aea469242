"""What a ruleset does with the values that it hides. That explains nothing to a GM."""

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Variable
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Branch, Step


def is_bookkeeping(step: Step, variable: Variable, program: Program) -> bool:
    """Never a character's own field, nor what a house rule has a hand in."""
    field = program.results_behind.get(variable, variable)
    if not isinstance(field, Field) or field.house_rules or field.section in ("sheet", "state"):
        return False
    return step.place.source is program.ruleset.source and program.for_players.of(field).hidden


def tests_bookkeeping(branch: Branch, program: Program) -> bool:
    named = (part.variable for part in tree.walk(branch.test) if isinstance(part, tree.Reference))
    return any(is_bookkeeping(branch, variable, program) for variable in named)
