"""A part of a rule, set out as a sentence with a list or a box for each choice.

Setting it out also settles it: a choice that is not in its list falls to the first that is. So
whatever is picked, the rest follows and the part makes sense.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from tablelaw.authoring.builder.choices import (
    NUMBER,
    Amount,
    Comparison,
    Cost,
    Effect,
    Lasts,
    Part,
    Term,
    Test,
)
from tablelaw.authoring.builder.lists import Choice, Lists, Operand
from tablelaw.authoring.builder.parts import filled_in
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.names import spoken

NEW_CONDITION = Choice("(condition)", "a new condition…")
NEW_POINTS = Choice("(points)", "new points…")

_DEEPEST = 3
_OPERATORS = {
    ">=": "is at least",
    ">": "is more than",
    "<=": "is at most",
    "<": "is less than",
    "==": "is",
    "!=": "is not",
}
_VERBS = {"add": "add to", "subtract": "take off or spend", "set": "set"}


@dataclass(frozen=True)
class Control:
    kind: Literal["list", "number", "text", "button"]
    label: str
    value: str
    choices: tuple[Choice, ...]
    apply: Callable[[str], object] = field(repr=False, compare=False)
    key: str = ""
    """By which the page names it."""


@dataclass(frozen=True)
class Line:
    depth: int
    pieces: list[str | Control]


def _listed(labels: dict[str, str]) -> list[Choice]:
    return [Choice(*pair) for pair in labels.items()]


class Sentence:
    def __init__(self, part: Part, lists: Lists, stem: str) -> None:
        """`stem` begins the names that it makes."""
        self.part = part
        self.lines: list[Line] = []
        self.numbers: list[tuple[Term, str]] = []
        """Each that is typed in, with a name for its setting."""
        self.changed: list[str] = []
        """The members of a character that its steps change."""
        self._lists = lists
        self._stem = stem
        self._roles: tuple[str, ...] = ()
        self._operands: list[Operand] = []
        self._routine = ""
        self._rolls = 0
        set_out = {"changes": self._change, "conditions": self._condition, "state": self._points}
        set_out.get(part.section, self._power_or_action)()

    # The kinds of part

    def _change(self) -> None:
        moments = self._lists.moments.values()
        self._line(0, "When")
        self._list(self.part, "moment", "When", [moment.choice for moment in moments])
        self._at(self._lists.moments[self.part.moment].roles)
        self._test(self.part.test, 0, "if")
        self._effects(self.part.effects, 0, "then", at_least=1)

    def _condition(self) -> None:
        part = self.part
        self._named("The condition")
        self._say("lasts")
        self._lasts(part.lasts, "the whole fight", part.name)
        self._say("and they")
        turns = {"": "keep their turns", "yes": "lose their turns"}
        self._list(part, "skips_turn", "Their turns", _listed(turns))
        self._modifiers("While they have it")
        self._at(("holder",))
        self._effects(part.effects, 0, "As each of their turns begins")

    def _points(self) -> None:
        self._named("Each character has points called")
        self._say("and starts with")
        self._box("number", self.part, "start", "Points to start with")
        self._say("of them, which come back")
        resets = {"": "only by rest or a rule", "fight": "for each fight", "own_turn": "each turn"}
        self._list(self.part, "resets", "When they come back", _listed(resets))

    def _power_or_action(self) -> None:
        part = self.part
        self._named("The power" if part.section == "powers" else "The action")
        if part.section == "powers":
            self._say("belongs to")
            owners = {"": "those who list it on their sheet", "yes": "everyone"}
            self._list(part, "is_everyones", "Who has it", _listed(owners))
            self._modifiers("At all times")
            self._line(0, "Using it gives them")
            gifts = [Choice("", "no condition"), *self._lists.conditions, NEW_CONDITION]
            self._list(part, "gives", "Condition that it gives", gifts)
        if part.section == "powers" and not (part.effects or part.gives):
            part.moment, part.role, part.costs, part.test, part.is_used = "", "", [], Test(), ""
            self._button("+ something that it does", lambda: part.effects.append(Effect()))
            return
        if part.section == "powers":
            self._moment_of_use()
        if part.is_an_action:
            self._as_an_action()
        else:
            self._at_its_moment()
        self._costs()
        self._effects(part.effects, 0, "then", at_least=int(part.section == "actions"))

    def _moment_of_use(self) -> None:
        moments = (moment for moment in self._lists.moments.values() if moment.holders)
        hooks = (each.choice for each in moments if not each.choice.value.startswith("replace "))
        self._line(0, "It is used")
        self._list(self.part, "moment", "When it is used", [Choice("", "as an action"), *hooks])

    def _at_its_moment(self) -> None:
        part = self.part
        moment = self._lists.moments[part.moment]
        if part.role in ("nobody", "enemy", "ally"):  # It was an action until now.
            part.costs = [cost for cost in part.costs if cost.name not in self._lists.usual_costs]
            part.is_used = ""
        self._say("by")
        self._list(part, "role", "Who uses it", self._who(moment.holders))
        if part.costs:  # What costs something is always a choice.
            part.is_used = ""
        else:
            self._list(
                part,
                "is_used",
                "Is it a choice",
                _listed({"": "every time", "yes": "if they choose"}),
            )
        self._at(("holder", *moment.roles))
        self._test(part.test, 0, "if")

    def _as_an_action(self) -> None:
        part = self.part
        if not part.role:  # It has only now become one.
            part.costs += (
                Cost(name, Term(number=count))
                for name, count in self._lists.usual_costs.items()
                if all(cost.name != name for cost in part.costs)
            )
            part.is_used = "yes" if part.gives else ""  # A condition is not taken twice over.
        self._say("aimed at")
        targets = {"nobody": "nobody", "enemy": "an enemy", "ally": "an ally"}
        self._list(part, "role", "Whom it targets", _listed(targets))
        if self._lists.program.main_action.whole_sides:
            self._say("It takes the whole side's turn, and is done by the first of them.")
        self._at(("actor",) if part.role == "nobody" else ("target", "actor"))
        self._line(0, "A simulated fighter takes it")
        uses = {"yes": "when they can", "": "never"}
        self._list(part, "is_used", "When it is taken", _listed(uses))
        if part.is_used:
            self._test(part.test, 0, "if")
        else:
            part.test = Test()

    # Their clauses

    def _at(self, roles: tuple[str, ...]) -> None:
        moment = self._lists.moments.get(self.part.moment)
        routine = moment.routine if moment else None
        self._roles = roles
        self._routine = routine.name if routine else ""
        self._operands = list(self._lists.operands(roles, moment))

    def _test(self, test: Test, depth: int, opening: str, at_least: int = 0) -> None:
        test.comparisons += [Comparison() for _ in range(at_least - len(test.comparisons))]
        for index, comparison in enumerate(test.comparisons):
            self._line(depth, *([] if index else [opening]))
            if index:
                self._list(test, "joiner", "And or or", _listed({"and": "and", "or": "or"}))
            self._comparison(comparison)
            if len(test.comparisons) > at_least:
                self._remove(test.comparisons, index, "test")
        test.joiner = test.joiner if len(test.comparisons) > 1 else "and"
        label = "+ and, or" if test.comparisons else "+ only if"
        self._button(label, lambda: test.comparisons.append(Comparison()))

    def _comparison(self, comparison: Comparison) -> None:
        left = self._operand(comparison, "left", "What is tested", self._operands)
        operators = _OPERATORS if left.type is WHOLE else {"==": "is", "!=": "is not"}
        operators = {"is": "is yes", "not": "is no"} if left.type is YES_NO else operators
        self._list(comparison, "operator", "Comparison", _listed(operators))
        if left.type is YES_NO:
            comparison.word, comparison.amount = "", Amount()
        else:
            self._value(comparison, left, f"{_name_of(comparison.left)}_limit")

    def _effects(self, effects: list[Effect], depth: int, opening: str, at_least: int = 0) -> None:
        effects += [Effect() for _ in range(at_least - len(effects))]
        in_scope = len(self._operands)
        for index, effect in enumerate(effects):
            self._line(depth, "and" if index else opening)
            remove = partial(self._remove, effects, index, "effect")
            self._effect(effect, depth, remove if len(effects) > at_least else lambda: None)
        del self._operands[in_scope:]
        self._line(depth, *([] if effects else [opening]))
        self._button("+ an effect", lambda: effects.append(Effect()))

    def _effect(self, effect: Effect, depth: int, remove: Callable[[], None]) -> None:
        changeable = [operand for operand in self._operands if operand.can_change]
        numbers = [operand for operand in changeable if operand.type is WHOLE]
        verbs = list(self._verbs(depth, bool(numbers)))
        if effect.verb and effect.verb not in (verb.value for verb in verbs):
            _pick(effect, "verb", "say")  # The first in the list could do just the opposite.
        self._list(effect, "verb", "What happens", verbs)
        if effect.verb == "if":
            remove()
            self._test(effect.test, depth + 1, "if", at_least=1)
            self._effects(effect.effects, depth + 1, "then", at_least=1)
            return
        if effect.verb in _VERBS:
            fit = changeable if effect.verb == "set" else numbers
            target = self._operand(effect, "target", "What is changed", fit)
            self.changed += [_name_of(effect.target)] * ("." in effect.target)
            self._say("to" if effect.verb == "set" else "by")
            self._value(effect, target, f"{_name_of(effect.target)}_change")
        elif effect.verb in ("give", "lift"):
            self._giving(effect)
        elif effect.verb == "roll":
            self._roll(effect)
        elif effect.verb == "say":
            effect.word = effect.word or "Something happens."
            self._box("text", effect, "word", "What is said")
        else:
            self._list(effect, "who", "Whom", self._who(self._roles))
            usual = self._lists.usual_effects[effect.verb]
            if filled_in(usual, "who", "") != filled_in(usual, "who", "amount"):
                self._say("by")
                self._amount(effect.amount, effect.verb.split()[0])
        remove()

    def _verbs(self, depth: int, has_numbers: bool) -> Iterator[Choice]:
        for title, step in self._lists.usual_effects.items() if self._roles else ():
            if not (isinstance(step, dict) and step.get("do") == self._routine):
                yield Choice(title, title)
        yield from _listed(_VERBS) if has_numbers else ()
        if self._roles:
            yield Choice("give", "give the condition")
            yield from [Choice("lift", "lift the condition")] * bool(self._lists.conditions)
        yield from _listed({"roll": "roll", "say": "say"})
        yield from [Choice("if", "go on only if…")] * (depth < _DEEPEST)

    def _giving(self, effect: Effect) -> None:
        is_given = effect.verb == "give"
        conditions = [*self._lists.conditions, *[NEW_CONDITION] * is_given]
        self._list(effect, "target", "Condition", conditions)
        self._say("to" if is_given else "from")
        self._list(effect, "who", "Whom", self._who(self._roles))
        if is_given:
            self._say("for")
            self._lasts(effect.lasts, "as long as it usually lasts", effect.target)

    def _roll(self, effect: Effect) -> None:
        self._rolls += 1
        if not effect.target.isidentifier() or effect.target in self._lists.program.conditions:
            effect.target = ""
        taken = {operand.choice.value for operand in self._operands}
        if not effect.target or effect.target in taken or f"rolled({effect.target})" in taken:
            effect.target = f"{self._stem}_roll{f'_{self._rolls}' * (self._rolls > 1)}"
        self._amount(effect.amount, "dice")
        self._list(effect, "word", "Kind of die", self._lists.dice)
        choice = Choice(f"rolled({effect.target})", f"the {spoken(effect.target)}", "Rolled here")
        self._operands.append(Operand(choice, WHOLE, False))

    def _modifiers(self, opening: str) -> None:
        modifiers = self.part.modifiers
        modifiers.sort(key=lambda modifier: modifier.verb == "sets")
        self._operands = []
        for index, modifier in enumerate(modifiers):
            self._line(0, "and" if index else opening)
            self._list(
                modifier, "verb", "Kind of change", _listed({"adds": "add to", "sets": "set"})
            )
            taken = {earlier.target for earlier in modifiers[:index]}
            fit = [
                trait
                for trait in self._lists.traits
                if trait.choice.value not in taken
                and (modifier.verb == "sets" or trait.type is WHOLE)
            ]
            self._say("their")
            trait = self._operand(modifier, "target", "Trait", fit)
            self._say("to" if modifier.verb == "sets" else "")
            sheet = (
                each
                for each in self._lists.traits
                if each.choice.value in self._lists.program.fields
            )
            self._operands = [each for each in sheet if each != trait]
            self._value(modifier, trait, f"{self.part.name}_{modifier.target}")
            self._remove(modifiers, index, "change")
        self._line(0, *([] if modifiers else [opening]))
        if len(modifiers) < sum(trait.type is WHOLE for trait in self._lists.traits):
            self._button("+ a change to a number", lambda: modifiers.append(Effect()))

    def _costs(self) -> None:
        costs = self.part.costs
        for index, cost in enumerate(costs):
            self._line(0, "and" if index else "It costs")
            taken = {earlier.name for earlier in costs[:index]}
            self._number(cost.count, f"{cost.name}_cost" if index else "cost", "Cost")
            kinds = [kind for kind in self._lists.costs if kind.value not in taken]
            self._list(cost, "name", "What it costs", [*kinds, NEW_POINTS])
            self._remove(costs, index, "cost")
        self._button("+ a cost", lambda: costs.append(Cost()))

    def _lasts(self, lasts: Lasts, usually: str, name: str) -> None:
        kinds = {
            "": usually,
            "turns": "some of their turns:",
            "time": f"some {self._lists.program.fight.clock.unit}s:",
            "until_next_turn": "until their next turn",
            "until_lifted": "until it is lifted",
        }
        self._list(lasts, "kind", "How long", _listed(kinds))
        if lasts.kind in ("turns", "time"):
            self._number(lasts.count, f"{name}_lasts", "How many")

    # Values

    def _value(self, owner: Comparison | Effect, of: Operand, hint: str) -> None:
        if of.type is WHOLE:
            owner.word = ""
            self._amount(owner.amount, hint)
        else:
            owner.amount = Amount()
            self._list(owner, "word", "Value", self._lists.words_for(of.type))

    def _amount(self, amount: Amount, hint: str) -> None:
        typed = Operand(Choice(NUMBER, "the number"), WHOLE, False)
        numbers = [typed, *(operand for operand in self._operands if operand.type is WHOLE)]
        for index, term in enumerate(amount.terms):
            self._list(term, "sign", "Sign", _listed({"+": "plus" if index else "+", "-": "minus"}))
            if term.operand != NUMBER:
                scales = {"": "all of", "half": "half of", "twice": "twice"}
                self._list(term, "scale", "How much of it", _listed(scales))
            self._operand(term, "operand", "Amount", numbers)
            if term.operand == NUMBER:
                self._number(term, hint, "Number")
            if index:
                self._remove(amount.terms, index, "term")
        self._button("±", lambda: amount.terms.append(Term()), "Add a term")
        if len(amount.terms) > 1 or amount.at_least_0:
            floors = {"": "even below 0", "yes": "but at least 0"}
            self._list(amount, "at_least_0", "Lowest", _listed(floors))

    def _number(self, term: Term, hint: str, label: str) -> None:
        term.operand, term.scale = NUMBER, ""
        # Other rules may be in force beside this one, so its names are its own.
        is_own = hint.startswith(f"{self._stem}_")
        self.numbers.append((term, hint if is_own else f"{self._stem}_{hint}"))
        self._box("number", term, "number", label)

    def _operand(self, owner: object, slot: str, label: str, fit: Sequence[Operand]) -> Operand:
        self._list(owner, slot, label, [operand.choice for operand in fit])
        return next(operand for operand in fit if operand.choice.value == getattr(owner, slot))

    def _who(self, roles: Sequence[str]) -> list[Choice]:
        return self._lists.who(roles, self._lists.moments.get(self.part.moment))

    # Pieces

    def _line(self, depth: int, *words: str) -> None:
        self.lines.append(Line(depth, [*words]))

    def _say(self, words: str) -> None:
        self.lines[-1].pieces.extend(filter(None, [words]))

    def _named(self, opening: str) -> None:
        self._line(0, opening)
        name = Control(
            "text", "Name", spoken(self.part.name), (), partial(setattr, self.part, "name")
        )
        self._add(name)

    def _list(self, owner: object, slot: str, label: str, choices: Sequence[Choice]) -> None:
        if getattr(owner, slot) not in (choice.value for choice in choices):
            setattr(owner, slot, choices[0].value)
        self._add(
            Control("list", label, getattr(owner, slot), (*choices,), partial(_pick, owner, slot))
        )

    def _box(self, kind: Literal["number", "text"], owner: object, slot: str, label: str) -> None:
        self._add(Control(kind, label, getattr(owner, slot), (), partial(setattr, owner, slot)))

    def _button(self, shown: str, does: Callable[[], object], label: str = "") -> None:
        self._add(Control("button", label or shown, shown, (), lambda _: does()))

    def _remove(self, items: list[Any], index: int, noun: str) -> None:
        self._button("×", lambda: items.pop(index), f"Remove this {noun}")

    def _add(self, control: Control) -> None:
        count = sum(isinstance(piece, Control) for line in self.lines for piece in line.pieces)
        self.lines[-1].pieces.append(replace(control, key=str(count)))

    @property
    def controls(self) -> list[Control]:
        return [piece for line in self.lines for piece in line.pieces if isinstance(piece, Control)]


def _pick(owner: object, slot: str, value: str) -> None:
    """What went with one kind of effect means something else in another."""
    if (
        isinstance(owner, Effect)
        and slot == "verb"
        and not {owner.verb, value} <= {*_VERBS, "adds", "sets"}
    ):
        vars(owner).update(vars(Effect(who=owner.who)))
    if isinstance(owner, Part) and slot == "role" and owner.is_an_action:
        for effect in owner.effects:
            effect.who = ""
    if isinstance(owner, Part) and slot == "moment" and not value:
        owner.role = ""
    if slot in ("left", "target") and isinstance(owner, Comparison | Effect):
        for term in owner.amount.terms:  # Their settings are named for what they are about.
            term.setting = ""
    setattr(owner, slot, value)


def _name_of(operand: str) -> str:
    return operand.removeprefix("rolled(").removesuffix(")").rpartition(".")[2]
