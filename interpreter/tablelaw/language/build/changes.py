"""What the house rules' `changes` do to each named step.

Changes are gathered by the step that they name, and applied as that step is built. So they
combine in any order, and a rule can hook onto a step that a later rule adds.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import get_args

from tablelaw.faults import Fault, Faults, TablelawError, error, note
from tablelaw.immutable import immutable
from tablelaw.language.build.stack import second_wins
from tablelaw.language.build.written_steps import step_names
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.naming import one_of
from tablelaw.language.program.steps import Verb
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping
from tablelaw.names import Names, fold, identifier, suggestion, surely_meant

_ROLL_VERBS: tuple[Verb, ...] = ("before_roll", "after_roll", "replace_roll")


@immutable
class Change:
    rule: HouseRule
    verb: Verb
    target: Scalar
    steps: tuple[Node, ...]
    """For `replace_roll`, the one formula that takes the roll's place."""
    when: Scalar | None = None
    effect: Scalar | None = None
    """The condition or power whose holder it is for."""
    written: Mapping | None = None
    """With the keys that only such a change can have."""


@dataclass
class Hooks:
    before: list[Change] = field(default_factory=list)
    instead: Change | None = None
    sometimes_instead: list[Change] = field(default_factory=list)
    """Those with a `when`, which cannot clash: where several hold, the last one wins."""
    after: list[Change] = field(default_factory=list)

    def __iter__(self) -> Iterator[Change]:
        instead = [*filter(None, [self.instead]), *self.sometimes_instead]
        return iter([*self.before, *instead, *self.after])


class Changes:
    def __init__(
        self, files: Sequence[HouseRule], answers: Sequence[Change], faults: Faults
    ) -> None:
        """The first file is the ruleset. `answers` are those of conditions and powers."""
        self._rules = files[1:]
        self._hooks = Names[Hooks]()
        self._on_rolls: list[Change] = []
        self._built = Names[Scalar]()
        self._lost = Names[Change]()
        for rule in files:
            for node in rule.document.root.items("changes"):
                with faults.collecting():
                    for change in changes_in(as_mapping(node), rule):
                        self._add(change)
            for answer in answers:
                if answer.rule is rule:
                    self._add(answer)

    def at(self, name: Scalar, own_steps: Iterable[Node]) -> Hooks:
        """The changes to a step that is about to be built."""
        # A step inside a hook on a roll is built again for each such roll.
        if (other := self._built.get(name.text, name)) is not name:
            raise error(
                name.place,
                f"There is already a step, action or procedure called '{name.text}'. Rename one.",
                note(other.place, "This is the other."),
            )
        self._built[name.text] = name
        hooks = self._hooks.get(name.text, Hooks())
        if hooks.instead:
            self._lost.update((inner, hooks.instead) for inner in step_names(own_steps))
        return hooks

    def on_roll(self, roll: str, dice: Iterable[str]) -> list[Change]:
        """In the order that they apply: a replacement that always holds goes under the others."""
        names = {fold(name) for name in (roll, *dice)}
        reaching = [change for change in self._on_rolls if fold(change.target.text) in names]
        # A change that names both the roll and its die still counts once.
        found = list(
            {(change.verb, change.when, change.steps): change for change in reaching}.values()
        )
        always = [change for change in found if change.verb == "replace_roll" and not change.when]
        winner = (
            reduce(lambda first, second: self._winner(f"the roll '{roll}'", first, second), always)
            if always
            else None
        )
        return [*filter(None, [winner]), *(change for change in found if change not in always)]

    def report_unknown_rolls(self, known: list[str], faults: Faults) -> None:
        for name in (roll.target for roll in self._on_rolls):
            with faults.collecting():
                one_of(name, known, "roll or die")

    def was_built(self, name: str) -> bool:
        return name in self._built

    def was_lost(self, name: str) -> bool:
        return name in self._lost

    def report_unapplied(self, faults: Faults) -> None:
        for name, hooks in self._hooks.items():
            for change in () if name in self._built else hooks:
                with faults.collecting():
                    self._explain_unapplied(change)

    def _add(self, change: Change) -> None:
        if change.verb in _ROLL_VERBS:
            self._on_rolls.append(change)
            return
        hooks = self._hooks.setdefault(change.target.text, Hooks())
        if change.verb in ("before", "after"):
            (hooks.before if change.verb == "before" else hooks.after).append(change)
        elif change.when:
            hooks.sometimes_instead.append(change)
        elif hooks.instead is None:
            hooks.instead = change
        elif not change.verb == hooks.instead.verb == "remove":
            hooks.instead = self._winner(f"the step '{change.target.text}'", hooks.instead, change)

    def _winner(self, what: str, first: Change, second: Change) -> Change:
        places = first.target.place, second.target.place
        return second if second_wins(what, *places, self._rules) else first

    def _explain_unapplied(self, change: Change) -> None:
        name = change.target.text
        outer = self._lost.get(name)
        if outer is None:
            known = [*map(identifier, self._built)]
            message = f"There is no step called '{name}'.{suggestion(name, known)}"
            raise TablelawError(
                Fault(change.target.place, message, meant=surely_meant(name, known))
            )
        if change.verb != "remove" and not outer.rule.overrides(change.rule):
            raise error(
                change.target.place,
                f"The house rules '{outer.rule.name}' and '{change.rule.name}' clash: the step "
                f"'{name}' is inside '{outer.target.text}', which '{outer.rule.name}' "
                f"{outer.verb}s. Leave one out, or give it 'overrides: {change.rule.name}'.",
                note(outer.target.place, f"'{outer.rule.name}' does so here."),
            )


def changes_in(node: Mapping, rule: HouseRule) -> Iterator[Change]:
    verbs = [verb for verb in get_args(Verb) if node.get(verb)]
    if len(verbs) != 1:
        raise error(node.place, "A change names one step, with a key such as replace or after.")
    steps = node.items("with" if verbs[0].startswith("replace") else "steps")
    if verbs[0] == "replace_roll":
        steps = (node.scalar("with"),)
    for target in node.scalars(verbs[0]):
        yield Change(rule, verbs[0], target, steps, node.optional("when"))
