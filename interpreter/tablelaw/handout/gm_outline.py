"""Steps for a GM: every one, under its own name, with formulas as they are written."""

from collections.abc import Iterable

from tablelaw.documents.blocks import (
    Bullet,
    Wording,
    bold,
    capitalised,
    code,
    filled,
    house_ruled,
    joined,
    styled,
)
from tablelaw.formulas.printer import AS_WRITTEN, written
from tablelaw.formulas.tree import Formula, Group, Variable
from tablelaw.handout.outline import VERBS, Outliner
from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.model import Program
from tablelaw.program.steps import Assignment, Routine, Template

_FIGHT_TITLES = {
    "setup": "At the start",
    "turn": "Each turn",
    "join": "When a latecomer joins",
    "alone": "Before an action outside a fight",
}


def step_tree(program: Program) -> tuple[Bullet, ...]:
    """A line for each action, procedure and list of the fight, with its steps under it."""
    outliner = GmOutliner(program)
    return tuple(
        Bullet(
            joined([_labelled(routine_title(program, it), it.name), it.about]),
            outliner.lines(it.steps),
            step=it.name,
            place=it.place,
        )
        for it in program.routines
    )


def routine_title(program: Program, routine: Routine) -> str:
    is_declared = routine.name in program.actions or routine.name in program.procedures
    return capitalised(spoken(routine.name)) if is_declared else _FIGHT_TITLES[routine.name]


def _labelled(title: str, name: str) -> Wording:
    return filled("{} ({}).", bold(title), code(name))


class GmOutliner(Outliner):
    def formula(self, formula: Formula) -> Wording:
        return code(written(formula))

    def name(self, name: str) -> Wording:
        return code(name)

    def members(self, each: Variable, group: Group) -> Wording:
        where = filled(" where {}", code(written(group.where))) if group.where else ""
        return filled("{} in {}{}", code(each.name), code(AS_WRITTEN.group(group)), where)

    def quotation(self, text: Template) -> Wording:
        pieces = (it if isinstance(it, str) else f"{{{written(it)}}}" for it in text)
        return styled("".join(pieces), "quoted")

    def assignment(self, assignment: Assignment) -> Wording:
        target, value = self.formula(assignment.target), self.formula(assignment.value)
        if assignment.adds:
            said = filled("Add {} to {}.", value, target)
        else:
            said = filled("{} becomes {}.", target, value)
        return joined([said, "This counts at once." if assignment.at_once else ""])

    def kept_as(self, step: steps.Do) -> Wording:
        if not step.outputs:
            return ""
        first = step.outputs[0]
        prefix = first.variable.name.removesuffix(first.result.name).rstrip("_")
        called = filled(", and call it {}", code(prefix)) if prefix else ""
        return joined([called, "" if first.is_new else ", reporting its results"], "")

    def named(self, step: steps.Named) -> Iterable[Bullet]:
        label = _labelled(step.title or capitalised(spoken(step.name)), step.name)
        when = filled("Only when {}.", self.formula(step.when)) if step.when else ""
        return [Bullet(joined([label, step.about, when]), self.lines(step.steps), step=step.name)]

    def changed(self, step: steps.Changed) -> Iterable[Bullet]:
        inner = self.lines(step.steps)
        what = filled("{} {}{}", VERBS[step.verb], code(step.target), ":" if inner else ".")
        said = joined([house_ruled([step.house_rule]), what])
        return [Bullet(said, inner, house_rule=step.house_rule, place=step.place)]
