"""Which steps players are told: not the bookkeeping, and in the ruleset's own sentences if any."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from tablelaw.documents.blocks import (
    Bullet,
    Sentence,
    Wording,
    bold,
    capitalised,
    house_ruled,
    joined,
)
from tablelaw.formulas import tree
from tablelaw.formulas.tree import NamedFormula, Variable, is_constant
from tablelaw.handout.authors import changes_in
from tablelaw.handout.grammar import quoted, unhyphenated
from tablelaw.handout.outline import VERBS
from tablelaw.handout.plain_steps import PlainSteps
from tablelaw.handout.rewritten import Rewritten
from tablelaw.handout.terms import Terms
from tablelaw.names import Names, listed, spoken
from tablelaw.program import steps
from tablelaw.program.fields import Field
from tablelaw.program.model import every_step
from tablelaw.program.steps import Assignment, Routine, Step, Verb

_BESIDE_ITS_STEP = {
    "before": "First:",
    "after": "Afterwards:",
    "replace": "Instead:",
    "remove": "Skip this.",
}


def marked(house_rules: Iterable[str]) -> Sentence:
    return house_ruled([*map(unhyphenated, house_rules)])


class PlayersOutliner(PlainSteps):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self._shown = terms.program.for_players.of
        everything = dict.fromkeys(every_step(terms.program))
        self._calls = defaultdict[Routine, set[steps.Do]](set)
        for call in (it for it in everything if isinstance(it, steps.Do)):
            self._calls[call.routine].add(call)
        self._told_in_place: set[steps.Do] = set()
        self._titles = Names(
            (it.name, title)
            for it in (*terms.program.routines, *everything)
            if isinstance(it, Routine | steps.Named) and (title := self._title(it))
        )
        self._rewritten = Rewritten(terms.program)
        self._under = ""

    def needs_a_section(self, procedure: Routine) -> bool:
        """Not if it has been set out at each place that calls it."""
        return not self._calls[procedure] <= self._told_in_place

    def step_name(self, name: str) -> Wording:
        return quoted(self._titles.get(name, spoken(name)))

    def step(self, step: Step) -> Iterable[Bullet]:
        match step:
            case steps.Set() if self._is_bookkeeping(step.written):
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
            sentence = f"{sentence} Only when {self._words.of(step.when)}.".strip()
        title = self._title(step) or ("" if has_its_own else spoken(step.name))
        return self._labelled(step, title, sentence, lines)

    def hooks_on_many_rolls(self) -> tuple[Bullet, ...]:
        """Those that are told once, and not at each roll."""
        lines = []
        for first, *others in self._repeated_hooks.values():
            rolls = listed(dict.fromkeys(quoted(spoken(it.target)) for it in (first, *others)))
            said: list[Wording] = [
                marked([first.house_rule]),
                self._own_sentence(first),
                f"It applies to {rolls}.",
            ]
            lines.append(Bullet(joined(said), house_rule=first.house_rule))
        return tuple(lines)

    @cached_property
    def _repeated_hooks(self) -> dict[tuple[str, str], list[steps.Changed]]:
        found = defaultdict[tuple[str, str], list[steps.Changed]](list)
        for step in dict.fromkeys(every_step(self.program)):
            if isinstance(step, steps.Changed) and step.verb not in _BESIDE_ITS_STEP:
                found[step.house_rule, self._own_sentence(step)].append(step)
        return {key: hooks for key, hooks in found.items() if key[1] and len(hooks) > 1}

    def changed(self, step: steps.Changed) -> Iterable[Bullet]:
        if any(step in hooks for hooks in self._repeated_hooks.values()):
            return []
        where = _BESIDE_ITS_STEP.get(step.verb) if step.target == self._under else None
        if where is None:
            ending = "." if step.verb == "remove" else ":"
            where = f"{VERBS[step.verb]} {self.step_name(step.target)}{ending}"
        sentence, lines = self.told(step)
        if self._shown(step).hidden:
            return lines
        if not (sentence or lines) and step.verb in ("replace", "replace_roll"):
            where = f"{where} nothing happens."
        elif not (sentence or lines or step.verb == "remove"):
            return []
        said = joined([marked([step.house_rule]), sentence or where])
        return [Bullet(said, lines, house_rule=step.house_rule)]

    def told(self, part: Routine | steps.Named | steps.Changed) -> tuple[str, tuple[Bullet, ...]]:
        """Its own sentence or else its `about`, and the lines that go under that."""
        outside, is_hidden = self._under, self._is_hidden(part)
        self._under = "" if is_hidden or isinstance(part, steps.Changed) else part.name
        sentence = "" if is_hidden else self._own_sentence(part)
        if is_hidden:
            lines = self.lines(changes_in(part.steps))
        elif sentence:
            lines = self.lines(changes_in(part.steps, also=self._has_a_sentence))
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
                    marked(it.house_rules),
                    f"It changes {quoted(self._terms.label(it))}, under Working things out.",
                ]
            )
            for it in self._rewritten.behind(part)
        ]

    def _has_a_sentence(self, step: Step) -> bool:
        return isinstance(step, steps.Named) and bool(self._shown(step).in_words)

    def _own_sentence(self, part: Routine | steps.Named | steps.Changed) -> str:
        is_outdated = not isinstance(part, steps.Changed) and _is_replaced(part)
        return "" if is_outdated else self._terms.own_sentence(part)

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
            it.place.source is part.place.source for it in calls
        )

    def _is_told_in_place(self, call: steps.Do) -> bool:
        """A procedure with one caller or one sentence, and with the caller's actor and target."""
        called = call.routine
        if self.program.procedures.get(called.name) is not called or any(self.particulars(call)):
            return False
        if self._own_sentence(called) and not changes_in(called.steps, self._has_a_sentence):
            return True
        return self._calls[called] == {call} and call not in self._told_in_place

    def _is_bookkeeping(self, change: Assignment) -> bool:
        """Counting the rounds, or keeping a hidden value."""
        if not isinstance(change.target, tree.Reference):
            return False
        variable = change.target.variable
        if variable in self.program.fight.clock.now.reads:
            return change.adds and is_constant(change.value, 1)
        # State is often hidden only from the table's screen, and still decides what happens.
        is_state = isinstance(variable, Field) and variable.section == "state"
        is_needed = is_state and variable in self._read_by_the_rules
        return self._shown(variable).hidden and not is_needed

    @cached_property
    def _read_by_the_rules(self) -> frozenset[Variable]:
        formulas = (
            formula
            for step in every_step(self.program)
            if not step.only_speaks
            for formula in ([step.written.value] if isinstance(step, steps.Set) else step.formulas)
        )
        return self.program.fight.out.reads.union(*(it.reads for it in formulas))


def _is_replaced(part: Routine | steps.Named) -> bool:
    return _changed_by(part, "replace", "remove")


def _changed_by(part: Routine | steps.Named, *verbs: Verb) -> bool:
    own = (it.steps if isinstance(it, steps.Stoppable) else (it,) for it in part.steps)
    changes = (step for block in own for step in block if isinstance(step, steps.Changed))
    return any(it.target == part.name and it.verb in verbs for it in changes)
