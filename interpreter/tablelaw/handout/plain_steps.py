"""How each kind of step is put to a player, where the ruleset has no sentence of its own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tablelaw.documents.blocks import Bullet, Wording, capitalised, filled, joined
from tablelaw.formulas import tree
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import Formula, Group, Variable, is_constant
from tablelaw.formulas.types import NOBODY, YES_NO
from tablelaw.handout.grammar import quoted
from tablelaw.handout.in_words import InWords
from tablelaw.handout.outline import Outliner
from tablelaw.handout.terms import Terms
from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.dice import Handful
from tablelaw.program.steps import Assignment, Step, Steps, Template


class PlainSteps(Outliner):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.program)
        self._terms, self._words = terms, InWords(terms)

    def formula(self, formula: Formula) -> Wording:
        return self._words.of(formula)

    def value(self, formula: Formula) -> Wording:
        return self._words.answer(formula)

    def name(self, name: str) -> Wording:
        return quoted(spoken(name))

    def members(self, each: Variable, group: Group) -> Wording:
        return self._words.members(each, group)

    def quotation(self, text: Template) -> Wording:
        return quoted("".join(it if isinstance(it, str) else self._words.of(it) for it in text))

    def kept_as(self, step: steps.Do) -> Wording:
        return ""

    def step(self, step: Step) -> Iterable[Bullet]:
        match step:
            case steps.Say():
                return []
            case steps.Let(variable=variable, value=value, explained=True):
                target = tree.Local(variable.type, step.place, variable)
                made = Assignment(target, value, adds=False, at_once=False)
                return [Bullet(joined([self.assignment(made)]))]
            case steps.Branch(test=test) if (settled := self._terms.settled(test)) is not None:
                return self.lines(step.then if settled else step.otherwise)
        return super().step(step)

    def above(self, opening: Wording, block: Steps) -> Iterable[Bullet]:
        """One plain step is run on in the same sentence."""
        is_flat = not any(steps.blocks_in(it) or isinstance(it, steps.Do) for it in block)
        match tuple(super().above(opening, block)):
            case (Bullet(lines=(only,)),) if is_flat:
                text = str(only.sentence)
                return [
                    replace(only, sentence=filled("{}, {}", opening, text[0].lower() + text[1:]))
                ]
            case lines:
                return lines

    def assignment(self, assignment: Assignment) -> Wording:
        words, target, value = self._words, assignment.target, assignment.value
        if target.type is YES_NO and (settled := self._terms.settled(value)) is not None:
            return f"Now {words.of(target, bool(settled))}."
        if target.type is YES_NO:
            return f"{capitalised(words.of(target))} if {words.of(value)}, and otherwise not."
        if not assignment.adds:
            return f"Set {words.of(target)} to {words.of(value)}."
        if isinstance(value, tree.Call) and value.function is Function.NEGATIVE:
            return f"Lower {words.of(target)} by {words.of(value.arguments[0])}."
        if isinstance(value, tree.Constant) and value.value < 0:
            return f"Lower {words.of(target)} by {self._terms.value(-value.value, value.type)}."
        return f"Raise {words.of(target)} by {words.of(value)}."

    def rolling(self, name: str) -> Wording:
        return f"Make the {spoken(name)} roll"

    def dice(self, handful: Handful) -> Wording:
        number, is_one = self._words.of(handful.dice), self._terms.settled(handful.dice) == 1
        dice = "die" if is_one else "dice"
        if self.is_declared(handful.die):
            dice = f"{spoken(handful.die.name).removesuffix(' die')} {dice}"
        if handful.sides is not handful.die.sides:
            dice = self._with_sides(dice, handful.sides)
        is_a_number = self._terms.settled(handful.dice) is not None
        return f"{number} {dice}" if is_a_number else f"as many {dice} as {number}"

    def _with_sides(self, dice: str, sides: Formula) -> str:
        if self._terms.settled(sides) is None:
            return f"{dice} (with as many sides as {self._words.of(sides)})"
        return f"{dice} of {self._words.of(sides)} sides"

    def choice(self, step: steps.Choose) -> Iterator[Wording]:
        who = "someone" if is_constant(step.by, NOBODY) else self._words.of(step.by)
        answer = self._words.of(tree.Local(step.answer.type, step.place, step.answer))
        yield f"{capitalised(who)} chooses {'whether ' * (step.answer.type is YES_NO)}{answer}"
        yield from self.answers(step)
        yield filled(": {}", self.quotation(step.question))
        yield filled(" The usual answer is {}", self.value(step.default))
