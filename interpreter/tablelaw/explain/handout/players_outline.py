"""Which steps players are told: not the bookkeeping, and in the ruleset's own sentences if any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from tablelaw.explain.documents.blocks import (
    Bullet,
    Sentence,
    Wording,
    bold,
    capitalised,
    filled,
    house_ruled,
    joined,
)
from tablelaw.explain.handout.arithmetic import Arithmetic
from tablelaw.explain.handout.declarations import changes_in
from tablelaw.explain.handout.outline import Outliner
from tablelaw.explain.handout.terms import Terms, quoted, unhyphenated
from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.printer import Precedence
from tablelaw.language.formulas.tree import (
    Derived,
    Formula,
    Group,
    NamedFormula,
    Variable,
    is_constant,
)
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Handful
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.steps import VERBS, Assignment, Routine, Step, Steps, Template, Verb
from tablelaw.loading.load import without_house_rules
from tablelaw.names import Names, listed, spoken

_BESIDE_ITS_STEP = {
    "before": "First:",
    "after": "Afterwards:",
    "replace": "Instead:",
    "remove": "Skip this.",
}


class PlainSteps(Outliner):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.program)
        self._terms = terms
        self._arithmetic = Arithmetic(terms)
        self.sums_told = 0

    def formula(self, formula: Formula) -> Wording:
        return self._arithmetic.text(formula)

    def value(self, formula: Formula) -> Wording:
        return self._arithmetic.answer(formula)

    def name(self, name: str) -> Wording:
        return quoted(spoken(name))

    def members(self, each: Variable, group: Group) -> Wording:
        return self._arithmetic.each_of(each, group)

    def quotation(self, text: Template) -> Wording:
        return quoted("".join(map(self._piece, text)))

    def _piece(self, piece: str | Formula) -> str:
        if isinstance(piece, str):
            return piece
        is_fixed = self._terms.settled(piece) is not None
        return self._arithmetic.text(piece) if is_fixed else f"[{self._arithmetic.text(piece)}]"

    def kept_as(self, step: steps.Do) -> Wording:
        return ""

    def step(self, step: Step) -> Iterable[Bullet]:
        match step:
            case steps.Say():
                return []
            case steps.Let(variable=variable, value=value, explained=True):
                target = tree.Local(variable.type, step.place, variable)
                made = Assignment(target, value, "set", at_once=False)
                return [Bullet(joined([self.assignment(made)]))]
            case steps.Branch(test=test) if (settled := self._terms.settled(test)) is not None:
                return self.lines(step.then if settled else step.otherwise)
        return super().step(step)

    def assignment(self, assignment: Assignment) -> Wording:
        self.sums_told += 1
        arithmetic = self._arithmetic
        target = arithmetic.name(assignment.target)
        value = assignment.value
        if assignment.verb == "set":
            return f"{capitalised(target)} = {arithmetic.answer(value)}."
        is_less = assignment.verb == "subtract"
        if isinstance(value, tree.Call) and value.function is Function.NEGATIVE:
            is_less, value = not is_less, value.arguments[0]
        amount = arithmetic.operand(value, Precedence.SUM)
        least = getattr(getattr(assignment.target, "variable", None), "minimum", None)
        floor = f", down to {least}" if assignment.verb == "subtract" and least is not None else ""
        return f"Take {amount} off {target}{floor}." if is_less else f"Add {amount} to {target}."

    def rolling(self, name: str) -> Wording:
        return f"Make the {spoken(name)} roll"

    def dice(self, handful: Handful) -> Wording:
        number = self._arithmetic.operand(handful.dice, Precedence.SIGN)
        dice = "die" if self._terms.settled(handful.dice) == 1 else "dice"
        kind = f" ({spoken(handful.die.name)})" if self.is_declared(handful.die) else ""
        sides = self._arithmetic.operand(handful.sides, Precedence.SIGN)
        size = "" if handful.sides is handful.die.sides else f" of {sides} sides"
        return f"{number} {dice}{size}{kind}"

    def choice(self, step: steps.Choose) -> Iterator[Wording]:
        """What a simulated fighter would answer is no rule."""
        who = "someone" if is_constant(step.by, NOBODY) else self._arithmetic.text(step.by)
        yield f"{capitalised(who)} chooses {quoted(spoken(step.name))}"
        yield from self.answers(step)
        yield filled(" ({})", self.quotation(step.question))


def marked(house_rules: Iterable[str]) -> Sentence:
    return house_ruled([*map(unhyphenated, house_rules)])


class PlayersOutliner(PlainSteps):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self._shown = terms.program.for_players.of
        everything = dict.fromkeys(every_step(terms.program))
        self._calls = defaultdict[Routine, set[steps.Do]](set)
        for call in (do for do in everything if isinstance(do, steps.Do)):
            self._calls[call.routine].add(call)
        self._told_in_place: set[steps.Do] = set()
        self._titles = Names(
            (part.name, title)
            for part in (*terms.program.routines, *everything)
            if isinstance(part, Routine | steps.Named) and (title := self._title(part))
        )
        self._rewritten = Rewritten(terms.program)
        self._under = ""
        self.unworded: set[str] = set()
        """The house rules whose steps have been told as arithmetic."""

    def needs_a_section(self, procedure: Routine) -> bool:
        """Not if it has been set out at each place that calls it."""
        return not self._calls[procedure] <= self._told_in_place

    def step_name(self, name: str) -> Wording:
        return quoted(self._titles.get(name, spoken(name)))

    def step(self, step: Step) -> Iterable[Bullet]:
        match step:
            case steps.Set() if self._is_left_out(step.written, step.place):
                return []
            case steps.Do(routine=called) if self._is_hidden(called):
                return []
            case steps.Do(routine=called) if self._is_told_in_place(step):
                self._told_in_place.add(step)
                title = (
                    self._title(called) if self._own_sentence(called) else self._terms.label(called)
                )
                return self._labelled(called, title, *self.told(called))
        return super().step(step)

    def named(self, step: steps.Named) -> Iterable[Bullet]:
        settled = self._terms.settled(step.when) if step.when else True
        if settled is not None and not settled:
            return []
        sentence, lines = self.told(step)
        if self._shown(step).hidden:
            return lines
        has_its_own = bool(self._own_sentence(step))
        tells_when = has_its_own or _changed_by(step, "remove")
        if step.when and settled is None and not tells_when and (sentence or lines):
            sentence = f"{sentence} Only when {self._arithmetic.text(step.when)}.".strip()
        title = self._title(step) or ("" if has_its_own else spoken(step.name))
        if step.is_of_an_effect:
            title = (self.program.powers.get(step.name) or self.program.conditions[step.name]).title
        return self._labelled(step, title, sentence, lines)

    def hooks_on_many_rolls(self) -> tuple[Bullet, ...]:
        """Those that are told once, and not at each roll."""
        lines = []
        for first, *others in self._repeated_hooks.values():
            rolls = listed(
                dict.fromkeys(quoted(spoken(change.target)) for change in (first, *others))
            )
            said: list[Wording] = [
                marked([first.house_rule]),
                self._own_sentence(first),
                f"It applies to {rolls}.",
            ]
            inner = () if self._own_sentence(first) else self.lines(first.steps)
            if inner or self._own_sentence(first):
                said[1] = said[1] or f"{VERBS[first.verb]}."
                lines.append(Bullet(joined(said), inner, house_rule=first.house_rule))
        return tuple(lines)

    @cached_property
    def _repeated_hooks(self) -> dict[Place, list[steps.Changed]]:
        found = defaultdict[Place, list[steps.Changed]](list)
        for step in dict.fromkeys(every_step(self.program)):
            if isinstance(step, steps.Changed) and step.verb not in _BESIDE_ITS_STEP:
                found[step.place].append(step)
        return {key: hooks for key, hooks in found.items() if len(hooks) > 1}

    def changed(self, step: steps.Changed) -> Iterable[Bullet]:
        if any(step in hooks for hooks in self._repeated_hooks.values()):
            return []
        where = _BESIDE_ITS_STEP.get(step.verb) if step.target == self._under else None
        if where is None:
            ending = "." if step.verb == "remove" else ":"
            where = f"{VERBS[step.verb]} {self.step_name(step.target)}{ending}"
        sums_before = self.sums_told
        sentence, lines = self.told(step)
        is_unworded = not sentence and self.sums_told > sums_before
        if self._shown(step).hidden:
            return lines
        if not (sentence or lines) and step.verb in ("replace", "replace_roll"):
            where = f"{where} nothing happens."
        elif not (sentence or lines or step.verb == "remove"):
            return []
        rule = rule_at(step.place, self.program.house_rules)
        summary = rule.document.root.text("summary") if rule and is_unworded else ""
        said = joined([marked([step.house_rule]), summary, sentence or where])
        self.unworded.update([step.house_rule] * is_unworded)
        return [Bullet(said, lines, house_rule=step.house_rule)]

    def told(self, part: Routine | steps.Named | steps.Changed) -> tuple[str, tuple[Bullet, ...]]:
        """Its own sentence or else its `about`, and the lines that go under that."""
        outside = self._under
        is_hidden = self._is_hidden(part)
        self._under = "" if is_hidden or isinstance(part, steps.Changed) else part.name
        sentence = "" if is_hidden else self._own_sentence(part)
        if is_hidden:
            lines = self.lines(changes_in(part.steps))
        elif sentence:
            lines = self.lines(changes_in(part.steps, also=partial(_has_a_sentence, self.program)))
            lines = (*map(Bullet, self.caveats(part)), *lines)
        else:
            lines = self.lines(part.steps)
            sentence = "" if isinstance(part, steps.Changed) or _is_replaced(part) else part.about
        self._under = outside
        return sentence, lines

    def caveats(self, part: Routine | steps.Named | steps.Changed | NamedFormula) -> list[Sentence]:
        """Its own sentence may no longer be the whole truth, so these say where the rest is."""
        return [
            joined(
                [
                    marked(named.house_rules),
                    f"It changes {quoted(self._terms.label(named))}, under Working things out.",
                ]
            )
            for named in self._rewritten.behind(part)
        ]

    def _own_sentence(self, part: Routine | steps.Named | steps.Changed) -> str:
        is_told_otherwise = (
            _is_an_effects(part) if isinstance(part, steps.Changed) else _is_replaced(part)
        )
        return "" if is_told_otherwise else self._terms.own_sentence(part)

    def _title(self, part: Routine | steps.Named) -> str:
        return self._shown(part).title

    def _labelled(
        self, part: Routine | steps.Named, title: str, sentence: str, lines: tuple[Bullet, ...]
    ) -> list[Bullet]:
        label = bold(f"{capitalised(title)}.") if title else ""
        if not sentence and len(lines) == 1 and not lines[0].step:
            return [Bullet(joined([label, lines[0].sentence]), lines[0].lines, step=part.name)]
        return (
            [Bullet(joined([label, sentence]), lines, step=part.name)] if sentence or lines else []
        )

    def _is_hidden(self, part: Routine | steps.Named | steps.Changed) -> bool:
        """A procedure comes out of hiding when a house rule puts it to a new use."""
        calls = self._calls[part] if isinstance(part, Routine) else ()
        return self._shown(part).hidden and all(
            call.place.source is part.place.source for call in calls
        )

    def _is_told_in_place(self, call: steps.Do) -> bool:
        """A procedure with one caller or one sentence, and with the caller's actor and target."""
        called = call.routine
        if self.program.procedures.get(called.name) is not called or any(self.particulars(call)):
            return False
        if self._own_sentence(called):
            return True
        return self._calls[called] == {call} and call not in self._told_in_place

    def _is_left_out(self, change: Assignment, place: Place) -> bool:
        """Counting the rounds, or a file keeping a hidden value of its own."""
        if not isinstance(change.target, tree.Reference):
            return False
        variable = change.target.variable
        if variable in self.program.fight.clock.now.reads:
            is_its_clock = self.program.fight.clock.now.place.source is place.source
            return is_its_clock and change.verb == "add" and is_constant(change.value, 1)
        # State is often hidden only from the table's screen, and still decides what happens.
        is_state = isinstance(variable, Field) and (
            variable.section == "state"
            or (variable.section == "fight_state" and bool(variable.house_rules))
        )
        is_needed = is_state and variable in self._read_by_the_rules
        is_anothers = isinstance(variable, Field) and variable.place.source is not place.source
        return self._shown(variable).hidden and not (is_needed or is_anothers)

    @cached_property
    def _read_by_the_rules(self) -> frozenset[Variable]:
        formulas = (
            formula
            for step in every_step(self.program)
            if not step.only_speaks
            for formula in ([step.written.value] if isinstance(step, steps.Set) else step.formulas)
        )
        return self.program.fight.out.reads.union(*(formula.reads for formula in formulas))


def _has_a_sentence(program: Program, step: Step) -> bool:
    return isinstance(step, steps.Named) and bool(program.for_players.of(step).in_words)


def _is_an_effects(change: steps.Changed) -> bool:
    """Then its sentence stands under the name of the condition or power."""
    inside = steps.walk_as_written(change.steps)
    return any(isinstance(step, steps.Named) and step.place == change.place for step in inside)


def _is_replaced(part: Routine | steps.Named) -> bool:
    return _changed_by(part, "replace", "remove")


def _changed_by(part: Routine | steps.Named, *verbs: Verb) -> bool:
    own = (step.steps if isinstance(step, steps.Stoppable) else (step,) for step in part.steps)
    changes = (step for block in own for step in block if isinstance(step, steps.Changed))
    return any(change.target == part.name and change.verb in verbs for change in changes)


def explained_formulas(program: Program) -> list[NamedFormula]:
    """Those that the players' rules set out."""
    formulas = (*program.formulas.values(), *program.formulas_with_arguments.values())
    return [
        formula
        for formula in formulas
        if not (program.for_players.of(formula).hidden or formula.passes_on)
    ]


class Rewritten:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._explained = {formula.name for formula in explained_formulas(program)}

    def behind(
        self, part: Routine | steps.Named | steps.Changed | NamedFormula
    ) -> list[NamedFormula]:
        """Not those that the ruleset sets out itself, since its sentences call them by name."""
        if not self._program.house_rules:
            return []
        place = part.body.place if isinstance(part, NamedFormula) else part.place
        author = rule_at(place, self._program.house_rules)
        used = [part.body] if isinstance(part, NamedFormula) else self._used_by(part.steps)
        if isinstance(part, steps.Named):
            used = [*part.formulas, *used]
        found = {
            named.name: named
            for named in self._explained_in(used, set())
            if named.house_rules and named.name not in self._explained_by_the_ruleset
            if not (author and author.name in named.house_rules)
        }
        return list(found.values())

    @cached_property
    def _explained_by_the_ruleset(self) -> set[str]:
        bare = without_house_rules(self._program)
        return {formula.name for formula in explained_formulas(bare)} if bare else set()

    def _used_by(self, block: Steps) -> Iterator[Formula]:
        """By the steps that have nothing else to speak for them."""
        for step in block:
            has_a_sentence = _has_a_sentence(self._program, step)
            if has_a_sentence or step.only_speaks or isinstance(step, steps.Changed | steps.Redo):
                continue
            yield from step.formulas
            for inner in steps.blocks_in(step):
                yield from self._used_by(inner)

    def _explained_in(
        self, formulas: Iterable[Formula], seen: set[NamedFormula]
    ) -> Iterator[NamedFormula]:
        """It looks through those that players never hear of."""
        for formula in formulas:
            yield from self._explained_in(formula.parts, seen)
            if isinstance(formula, Derived) and (named := formula.formula) not in seen:
                seen.add(named)
                if named.name in self._explained:
                    yield named
                else:
                    yield from self._explained_in([named.body], seen)
