"""What a ruleset does with the values that it hides. That explains nothing to a GM."""

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import NamedFormula, Variable
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Branch, Step


def is_bookkeeping(step: Step, named: Variable | NamedFormula, program: Program) -> bool:
    """Never a character's own field, nor what a house rule has a hand in."""
    declared = program.results_behind.get(named, named)
    if not isinstance(declared, Field | NamedFormula) or declared.house_rules:
        return False
    if isinstance(declared, Field) and declared.section in ("sheet", "state"):
        return False
    return step.place.source is program.ruleset.source and program.for_players.of(declared).hidden


def tests_bookkeeping(branch: Branch, program: Program) -> bool:
    return any(
        is_bookkeeping(
            branch, part.formula if isinstance(part, tree.Derived) else part.variable, program
        )
        for part in tree.walk(branch.test)
        if isinstance(part, tree.Derived | tree.Reference)
    )
