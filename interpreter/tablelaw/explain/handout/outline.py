"""Steps as a tree of sentences. A subclass says how names and formulas read for its reader."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import assert_never

from tablelaw import limits
from tablelaw.explain.documents.blocks import Bullet, Sentence, Wording, filled, joined
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import Formula, Group, Variable, is_constant
from tablelaw.language.formulas.types import CHARACTER, NOBODY, Words
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Die, Handful
from tablelaw.language.program.effects import Condition, Effect, Power
from tablelaw.language.program.fields import ACTOR, TARGET
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Assignment, Step, Steps, Template
from tablelaw.names import fold


class Outliner(ABC):
    def __init__(self, program: Program) -> None:
        self.program = program

    @abstractmethod
    def formula(self, formula: Formula) -> Wording: ...

    @abstractmethod
    def name(self, name: str) -> Wording: ...

    @abstractmethod
    def members(self, each: Variable, group: Group) -> Wording:
        """What follows "for each"."""

    @abstractmethod
    def quotation(self, text: Template) -> Wording: ...

    @abstractmethod
    def assignment(self, assignment: Assignment) -> Wording: ...

    @abstractmethod
    def kept_as(self, step: steps.Do) -> Wording:
        """Where the results of a call go."""

    @abstractmethod
    def named(self, step: steps.Named) -> Iterable[Bullet]: ...

    @abstractmethod
    def changed(self, step: steps.Changed) -> Iterable[Bullet]: ...

    def value(self, formula: Formula) -> Wording:
        """Where a yes or no is an answer, and not a condition."""
        return self.formula(formula)

    def sentence(self, wording: Template) -> Sentence:
        pieces = (piece if isinstance(piece, str) else self.formula(piece) for piece in wording)
        return joined(pieces, "")

    def step_name(self, name: str) -> Wording:
        return self.name(name)

    def rolling(self, name: str) -> Wording:
        return filled("Roll {}", self.name(name))

    def dice(self, handful: Handful) -> Wording:
        die, dice, sides, _ = handful
        parts = [
            "one die" if is_constant(dice, 1) else self._part("{} dice", dice),
            filled("of the kind {}", self.name(die.name)) if self.is_declared(die) else "",
            "" if sides is die.sides else self._part("of {} sides", sides),
        ]
        return joined(parts)

    def lines(self, block: Steps) -> tuple[Bullet, ...]:
        return tuple(
            line if line.place else replace(line, place=step.place)
            for step in block
            for line in self.step(step)
        )

    def step(self, step: Step) -> Iterable[Bullet]:
        match step:
            case steps.Named():
                return self.named(step)
            case steps.Changed():
                return self.changed(step)
            case steps.Stoppable():
                return self.lines(step.steps)
            case steps.HookedRoll():
                return self.lines(_unhooked(step))
            case steps.Lowered(wording=()):
                return self.lines(step.shown)
            case steps.Lowered():
                said = self.sentence(step.wording)
            case steps.Tally():
                return []  # It changes nothing in the fight.
            case steps.Branch():
                return self.branch(step)
            case steps.ForEach():
                return self.above(self._for_each(step), step.steps)
            case steps.Repeat(until=until, times=times):
                ends = [self._part(" until {}", until), self._part(" up to {} times", times)]
                return self.above(joined(["Repeat", *ends], ""), step.steps)
            case steps.Let(explained=False) | steps.Set(verb="choose"):
                return []
            case steps.Let(variable=variable, value=value):
                said = filled("Let {} be {}.", self.name(variable.name), self.formula(value))
            case steps.Set():
                said = joined([self.assignment(step.written)])
            case steps.Roll():
                said = _closed(self._roll(step))
            case steps.Score(name=roll, value=value):
                said = filled(
                    "Count {} as {}, with no dice.", self.name(roll.name), self.formula(value)
                )
            case steps.Choose():
                said = _closed(self.choice(step))
            case steps.Do():
                said = _closed(
                    [filled("Do {}", self.step_name(step.routine.name)), *self.particulars(step)]
                )
            case steps.Act():
                said = _closed(self._act(step))
            case steps.Redo(steps=again):
                names = (named.name for named in again if isinstance(named, steps.Named))
                said = filled("Do {} over again.", joined(map(self.step_name, names), ", "))
            case steps.Say(text=text):
                said = filled("Announce: {}", self.quotation(text))
            case steps.Refuse(reason=reason):
                said = filled("This is not allowed: {}", self.quotation(reason))
            case steps.Stop():
                said = filled("Stop here.")
            case steps.Settle():
                said = filled("Every change that was waiting now counts.")
            case steps.End(ending=ending, winner=winner):
                said = _closed([f"The fight ends in a {ending}", self._who(" for {}", winner)])
            case _:
                assert_never(step)
        return [Bullet(said)]

    def above(self, opening: Wording, block: Steps) -> Iterable[Bullet]:
        inner = self.lines(block)
        return [Bullet(filled("{}:", opening), inner)] if inner else []

    def own_steps(self, effect: Effect) -> tuple[Bullet, ...]:
        """Those that are not told at any named step."""
        lines: list[Bullet] = []
        if isinstance(effect, Condition) and (pulse := effect.pulse):
            unit = self.program.fight.clock.unit
            every = filled("Every {} {}s", self.formula(pulse.period), unit)
            every = filled("Every {}", unit) if tree.is_constant(pulse.period, 1) else every
            lines += self.above(every, pulse.routine.steps)
        if isinstance(effect, Condition) and effect.on_end:
            lines += self.above("As it ends", effect.on_end.steps)
        if isinstance(effect, Power) and (trigger := effect.as_soon_as):
            inside = steps.walk_as_written(trigger.routine.steps)
            named = (step for step in inside if isinstance(step, steps.Named))
            use = next(step for step in named if step.is_of_an_effect and step.name == effect.name)
            lines += self.above(filled("As soon as {}", self.formula(trigger.test)), (use,))
        return tuple(lines)

    def branch(self, step: steps.Branch) -> Iterable[Bullet]:
        if step.written:
            return [Bullet(joined([self.assignment(step.written)]))]
        if not step.explained:  # Nobody wrote this test: the language adds it.
            return self.lines(step.then)
        test = self.formula(step.test)
        then = list(self.above(filled("If {}", test), step.then))
        otherwise = "Otherwise" if then else filled("Unless {}", test)
        return [*then, *self.above(otherwise, step.otherwise)]

    def _for_each(self, step: steps.ForEach) -> Sentence:
        members = self.members(step.each, step.group)
        match step.highest_first:
            case tree.Call(function=Function.NEGATIVE, arguments=(lowest,)):
                order = self._part(", in order of {}, lowest first", lowest)
            case highest:
                order = self._part(", in order of {}, highest first", highest)
        return filled("For each {}{}", members, order)

    def _roll(self, step: steps.Roll) -> Iterator[Wording]:
        yield self.rolling(step.name.name)
        yield self._who(" for {}", step.by, ACTOR)
        for index, handful in enumerate(step.handfuls):
            yield filled(" and {}" if index else " with {}", self.dice(handful))
            inputs = zip(handful.die.inputs.values(), handful.inputs, strict=True)
            yield self._inputs(
                (field, value) for field, value in inputs if value is not field.default
            )
        if not is_constant(step.keep, limits.POOL_DICE):
            end = "lowest" if step.keeps_lowest else "highest"
            yield self._part(f", keeping the {end} {{}}", step.keep)

    def is_declared(self, die: Die) -> bool:
        return self.program.dice.get(die.name) is die

    def choice(self, step: steps.Choose) -> Iterator[Wording]:
        yield filled("Ask for {}", self.name(step.name))
        yield self._who(" from {}", step.by, ACTOR)
        yield from self.answers(step)
        yield filled(": {}", self.quotation(step.question))
        yield filled(" Without an answer it is {}", self.value(step.default))

    def answers(self, step: steps.Choose) -> Iterator[Wording]:
        if isinstance(step.answer.type, Words):
            yield filled(", one of {}", self._names(step.answer.type.words))
        if step.answer.type is CHARACTER:
            yield filled(", any {}", self.members(step.answer, step.group))
        else:
            yield self._part(", where {}", step.group.where)
        yield self._part(", at least {}", step.minimum)
        yield self._part(", at most {}", step.maximum)

    def particulars(self, step: steps.Do) -> Iterator[Wording]:
        given = [entry for entry in dict(step.inputs).items() if entry[0] not in step.same_options]
        inside = (
            named for named in steps.walk(step.routine.steps) if isinstance(named, steps.Named)
        )
        spellings = {fold(named.name): named.name for named in inside} if step.skip else {}
        skipped = [name for folded, name in spellings.items() if folded in step.skip]
        yield self._who(" as {}", step.actor, ACTOR)
        yield self._who(" against {}", step.target, TARGET)
        yield self._inputs(given)
        for form, names in (
            (", leaving out {}", joined(map(self.step_name, skipped), ", ")),
            (", rolling {} only once", self._names(sorted(roll.name for roll in step.same_rolls))),
            (", with {} counting at once", self._names(sorted(step.at_once))),
        ):
            yield filled(form, names) if names else ""
        yield ", with the same options" if step.same_options else ""
        yield self.kept_as(step)

    def _act(self, step: steps.Act) -> Iterator[Wording]:
        yield self._part("Let {} take an action", step.actor)
        if len(self.program.actions) > 1:
            yield self._part(", usually {}", step.action)
        yield self._who(", against {}", step.target, TARGET)

    def _inputs(self, inputs: Iterable[tuple[Variable, Formula]]) -> Wording:
        said = [
            filled("{} set to {}", self.name(variable.name), self.value(value))
            for variable, value in inputs
        ]
        return filled(", with {}", joined(said, " and ")) if said else ""

    def _names(self, names: Iterable[str]) -> Sentence:
        return joined(map(self.name, names), ", ")

    def _who(self, form: str, who: Formula, usually: Variable | None = None) -> Wording:
        """Nothing for nobody, or for the one whom it goes without saying."""
        is_usual = usually and isinstance(who, tree.Local) and who.variable.name == usually.name
        return "" if is_usual or is_constant(who, NOBODY) else self._part(form, who)

    def _part(self, form: str, formula: Formula | None) -> Wording:
        return filled(form, self.formula(formula)) if formula else ""


def _closed(parts: Iterable[Wording]) -> Sentence:
    return joined([*parts, "."], "")


def _unhooked(hooked: steps.HookedRoll) -> Steps:
    """Its steps, with the roll as it was written."""

    def restored(step: Step) -> Step:
        if isinstance(step, steps.Branch):
            return replace(step, otherwise=tuple(map(restored, step.otherwise)))
        return hooked.written if isinstance(step, steps.Roll) else step

    written = (step for step in hooked.steps if not isinstance(step, steps.Let | steps.Set))
    return tuple(map(restored, written))
