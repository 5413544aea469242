"""Finds the line of a house rule that broke a line of its ruleset.

The ruleset was sound by itself, and is seldom the GM's to edit. So the rules' declarations and
changes are put back a few at a time, to see which one brings the fault.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from tablelaw.faults import Fault, Source, TablelawError, note
from tablelaw.language.build.merge import VALUE_SECTIONS
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import Mapping, Node

T = TypeVar("T")

# What is used comes before what uses it, so that the last part needed is the one that does harm.
_SECTIONS = (
    *("words", "catalogues", "tables", *VALUE_SECTIONS, "dice"),
    *("costs", "conditions", "powers", "procedures", "actions", "tactics", "fight"),
)
_MOST_TRACED = 5


def blaming_house_rules(
    attempt: Callable[[Sequence[HouseRule]], T], rules: Sequence[HouseRule], ruleset: Source
) -> T:
    """The result of `attempt(rules)`, or its faults, each where its author can put it right."""
    try:
        return attempt(rules)
    except TablelawError as raised:
        if not rules:
            raise
        raise TablelawError(*_traced(raised.faults, attempt, rules, ruleset)) from None


def _traced(
    faults: Sequence[Fault],
    attempt: Callable[[Sequence[HouseRule]], object],
    rules: Sequence[HouseRule],
    ruleset: Source,
) -> Iterator[Fault]:
    parts = [part for rule in rules for part in _parts(rule.document.root)]

    @cache
    def faults_with(count: int) -> frozenset[Fault]:
        kept = set(parts[:count])
        try:
            attempt([_trimmed(rule, kept) for rule in rules])
        except TablelawError as raised:
            return frozenset(raised.faults)
        return frozenset()

    def parts_needed_for(fault: Fault) -> int:
        return bisect_left(range(len(parts)), True, key=lambda count: fault in faults_with(count))

    blamed: list[int] = []
    for fault in faults:
        is_in_ruleset = fault.severity == "error" and fault.place.source is ruleset
        if not is_in_ruleset or not parts or fault in faults_with(0):
            yield fault
        elif fault.related and fault.related[0].place.source is not ruleset:
            other = fault.related[0]
            yield Fault(other.place, fault.message, related=(note(fault.place, other.message),))
        elif len(blamed) < _MOST_TRACED and (count := parts_needed_for(fault)) not in blamed:
            blamed.append(count)
            message = f"This breaks the line of the ruleset that is shown below. {fault.message}"
            yield Fault(parts[count - 1].place, message, related=(note(fault.place, "Here."),))


def _parts(root: Mapping) -> Iterator[Node]:
    """The name of each declaration, and each change."""
    for section in map(root.get, _SECTIONS):
        if isinstance(section, Mapping):
            yield from (name for name, _ in section.entries)
    yield from root.items("changes")


def _trimmed(rule: HouseRule, kept: set[Node]) -> HouseRule:
    root = rule.document.root
    entries = []
    for key, value in root.entries:
        if key.text == "changes":
            value = nodes.Sequence(
                tuple(node for node in root.items(key.text) if node in kept), key.place
            )
        elif key.text in _SECTIONS and isinstance(value, Mapping):
            value = value.where(lambda name: name in kept)
        entries.append((key, value))
    return HouseRule(replace(rule.document, root=Mapping(tuple(entries), root.place)))
