"""Standing orders: what the GM has said that they do not want to be asked."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from tablelaw.columns import Column, both, distinct, negated
from tablelaw.engine.run.answers import Answer, Answers, AskingStep, ChoiceAnswer
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.types import NOBODY, WHOLE
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.steps import Choose
from tablelaw.language.program.tactics import Breadth
from tablelaw.language.reading.nodes import Scalar, typed
from tablelaw.loading.encounter import everyone_called
from tablelaw.loading.tactics import called
from tablelaw.names import listed, spoken
from tablelaw.session.waiting import PlacedEntry, QuestionKey


@dataclass(frozen=True)
class Always:
    """The answer to one question, each time that it comes up."""

    kind: str
    name: str
    """That of the roll or the choice. An action has none."""
    who: str
    """Empty for everyone."""
    answer: str = ""
    """Empty leaves it to the dice or the rules."""
    options: dict[str, str] = field(default_factory=dict)

    @property
    def question(self) -> tuple[str, str, str]:
        return self.kind, self.name, self.who

    def __str__(self) -> str:
        whose = f"{self.who or 'Everyone'}'s {spoken(self.name or self.kind)}"
        if self.kind == "roll":
            return f"{whose} roll: rolled by the page"
        options = listed(f"{spoken(name)} {spoken(text)}" for name, text in self.options.items())
        answer = spoken(self.answer) or "as the rules would"
        return f"{whose}: {answer}{f' ({options})' if self.options else ''}"


@dataclass(frozen=True)
class StandingOrders:
    left_to_rules: tuple[str, ...] = ()
    """Sides and characters."""
    always: tuple[Always, ...] = ()
    asks_less: bool = False
    """Passes over optional choices, and those whose answer can change nothing."""

    def leaves(self, who: int, now: Snapshot) -> bool:
        if who == NOBODY or not self.left_to_rules:
            return False
        vocabulary = now.prepared.vocabulary
        names = vocabulary.characters[who], now.side_name(who)
        return any(name in self.left_to_rules for name in names)

    def leaves_side_of(self, who: int, now: Snapshot) -> bool:
        members = now.on_side_of(who)
        return all(self.leaves(member, now) for member in members if not now.is_out(member))

    def answer_to(self, kind: str, name: str, who: str) -> Always | None:
        """A character's own comes before everyone's."""
        given = {always.question: always for always in self.always}
        return given.get((kind, name, who)) or given.get((kind, name, ""))

    def with_always(self, always: Always) -> "StandingOrders":
        others = (each for each in self.always if each.question != always.question)
        return replace(self, always=(*others, always))

    def without_always(self, always: Always) -> "StandingOrders":
        return replace(self, always=tuple(each for each in self.always if each != always))

    def leaving(self, names: Iterable[str]) -> "StandingOrders":
        return replace(self, left_to_rules=tuple(dict.fromkeys((*self.left_to_rules, *names))))

    def taking_back(self, names: Iterable[str], now: Snapshot) -> "StandingOrders":
        """When one of a side is taken back, the rest of it stay with the rules."""
        vocabulary = now.prepared.vocabulary
        side_of = {name: now.side_name(who) for who, name in enumerate(vocabulary.characters)}
        taken = set(names)
        taken |= {name for name, side in side_of.items() if side in taken}
        broken_up = {side_of[name] for name in taken if name in side_of}
        broken_up.intersection_update(self.left_to_rules)
        rest = (name for name, side in side_of.items() if side in broken_up)
        left = (name for name in self.leaving(rest).left_to_rules if name not in taken | broken_up)
        return replace(self, left_to_rules=tuple(left))


def sides_or_characters(names: Iterable[Scalar], encounter: CheckedEncounter) -> list[str]:
    """As the encounter spells them. The name that a `count` was made from means them all."""
    found = []
    for name in names:
        spelling, breadth = called(name, encounter)
        if breadth is Breadth.SIDE:
            found.append(spelling)
        else:
            found += (encounter.characters[who].name for who in everyone_called(encounter, name))
    return found


def _is_given(answer: Answer | None) -> bool:
    return isinstance(answer, ChoiceAnswer) and bool(answer.answer)


class AnswersUnderOrders(Answers):
    """For the odds of an action: each choice inside it goes as the table would have it go."""

    def __init__(
        self,
        orders: StandingOrders,
        now: Snapshot,
        choices: Iterable[PlacedEntry],
        spent: Collection[QuestionKey],
    ) -> None:
        """Answers to one choice are used in order, so anyone who is asked first has a blank."""
        names = {key.name for key in spent}
        answers = [
            (typed(placed.key.name), typed("yes" if placed.key in spent else ""))
            for placed in choices
            if placed.key.name in names
        ]
        super().__init__(now.prepared.program, choices=answers)
        self._orders = orders
        self._now = now

    def to(self, question: AskingStep, context: Context) -> Sequence[tuple[Column, Answer | None]]:
        given = super().to(question, context)
        if not isinstance(question, Choose):
            return given
        who = self._now.prepared.evaluator.compiled(question.by)(context)
        found: list[tuple[Column, Answer | None]] = []
        for (rows, answer), each in product(given, distinct(who)):
            theirs = both(rows, who == each)
            if _is_given(answer):
                found.append((theirs, answer))
            elif standing := self._answer(question, int(each)):
                fits = both(theirs, self._allows(question, standing, context.only_where(theirs)))
                found += [(fits, standing), (both(theirs, negated(fits)), None)]
            else:
                found.append((theirs, None))
        return found

    def _allows(self, choice: Choose, answer: ChoiceAnswer, context: Context) -> Column:
        """Where it does not, the table would ask again, so the odds go by the default."""
        prepared = self._now.prepared
        compiled = prepared.evaluator.compiled
        fits: Column = False
        with suppress(TablelawError):  # It may be the answer to another choice of the same name.
            value = prepared.vocabulary.read(typed(answer.answer), choice.answer.type, choice.name)
            answered = context.binding(choice.answer, value)
            fits = compiled(choice.allowed)(answered)
            if (offered := choice.display.offered) and choice.answer.type is not WHOLE:
                is_offered = compiled(offered)
                usual = context.binding(choice.answer, compiled(choice.default)(context))
                is_passed_by = both(is_offered(usual), negated(is_offered(answered)))
                fits = both(fits, negated(is_passed_by))
        return fits

    def _answer(self, choice: Choose, who: int) -> ChoiceAnswer | None:
        orders = self._orders
        if orders.leaves(who, self._now):
            return None
        name = "" if who == NOBODY else self._now.prepared.vocabulary.characters[who]
        if always := orders.answer_to("choice", choice.name, name):
            return ChoiceAnswer(choice.name, always.answer) if always.answer else None
        is_passed_over = orders.asks_less and choice.is_a_way_to_spend
        return ChoiceAnswer(choice.name, "no") if is_passed_over else None
