"""What the house rules' `changes` do to each named step.

Changes are gathered by the step that they name, and applied as that step is built. So they
combine in any order, and a rule can hook onto a step that a later rule adds.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tablelaw.build.stack import second_wins
from tablelaw.faults import Fault, Faults, TablelawError, error, note
from tablelaw.names import Names, identifier, suggestion, surely_meant
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.steps import Verb
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping

_VERBS: tuple[Verb, ...] = ("replace", "remove", "before", "after")


@dataclass(frozen=True)
class Change:
    rule: HouseRule
    verb: Verb
    target: Scalar
    steps: tuple[Node, ...]


@dataclass
class Hooks:
    before: list[Change] = field(default_factory=list)
    instead: Change | None = None
    after: list[Change] = field(default_factory=list)

    def __iter__(self) -> Iterator[Change]:
        return iter([*self.before, *filter(None, [self.instead]), *self.after])


class Changes:
    def __init__(self, rules: Sequence[HouseRule], faults: Faults) -> None:
        self._rules = rules
        self._hooks = Names[Hooks]()
        self._built = Names[Scalar]()
        self._lost = Names[Change]()
        for rule in rules:
            for node in rule.document.root.items("changes"):
                with faults.collecting():
                    for change in _changes_in(as_mapping(node), rule):
                        self._add(change)

    def at(self, name: Scalar, own_steps: Iterable[Node]) -> Hooks:
        """The changes to a step that is about to be built."""
        if other := self._built.get(name.text):
            raise error(
                name.place,
                f"There is already a step, action or procedure called '{name.text}'. Rename one.",
                note(other.place, "This is the other."),
            )
        self._built[name.text] = name
        hooks = self._hooks.get(name.text, Hooks())
        if hooks.instead:
            self._lost.update((inner, hooks.instead) for inner in _step_names(own_steps))
        return hooks

    def was_built(self, name: str) -> bool:
        return name in self._built

    def was_lost(self, name: str) -> bool:
        return name in self._lost

    def not_yet_applied(self) -> list[Change]:
        return [
            it for name, hooks in self._hooks.items() if name not in self._built for it in hooks
        ]

    def report_unapplied(self, faults: Faults) -> None:
        for change in self.not_yet_applied():
            with faults.collecting():
                self._explain_unapplied(change)

    def _add(self, change: Change) -> None:
        hooks = self._hooks.setdefault(change.target.text, Hooks())
        if change.verb in ("before", "after"):
            (hooks.before if change.verb == "before" else hooks.after).append(change)
        elif hooks.instead is None:
            hooks.instead = change
        elif not change.verb == hooks.instead.verb == "remove":
            what = f"the step '{change.target.text}'"
            if second_wins(what, hooks.instead.target.place, change.target.place, self._rules):
                hooks.instead = change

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


def _changes_in(node: Mapping, rule: HouseRule) -> Iterator[Change]:
    verbs = [verb for verb in _VERBS if node.get(verb)]
    if len(verbs) != 1:
        raise error(node.place, "A change names one step, with replace, remove, before or after.")
    steps = node.items("with" if verbs[0] == "replace" else "steps")
    for target in node.scalars(verbs[0]):
        yield Change(rule, verbs[0], target, steps)


def _step_names(steps: Iterable[Node]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, Mapping):
            if isinstance(name := step.get("step"), Scalar):
                yield name.text
            for key in ("steps", "then", "else", "repeat"):
                yield from _step_names(step.items(key))
