"""Measures a YAML text as if every alias were written out, before anything is built from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from tablelaw import limits
from tablelaw.faults import Place, Source, error

TOO_DEEP = f"This is nested more than {limits.FILE_LEVELS} levels deep. Flatten it."
_TOO_MANY = (
    "This file holds more than {:,} values, counting every copy made with '*'. Make it smaller."
)
_TOO_LONG = "This list has more than the limit of {:,} items. Split the file."
# Long text counts as several values, so that aliases cannot multiply it without limit either.
_CHARACTERS_IN_A_VALUE = 100


@dataclass(slots=True)
class _MeasuredCollection:
    anchor: str | None
    is_mapping: bool
    values_before: int
    levels_below: int = 0
    children: int = 0


def refuse_past_limits(
    events: Iterable[Any], source: Source, most_values: int, most_items: int
) -> None:
    nesting = [_MeasuredCollection(None, False, 0)]
    anchored: dict[str, tuple[int, int]] = {}
    total = 0
    for event in events:
        parent, levels = nesting[-1], 0
        if isinstance(event, yaml.ScalarEvent):
            values = 1 + len(event.value) // _CHARACTERS_IN_A_VALUE
            total += 0 if parent.is_mapping and parent.children % 2 == 0 else values
            if event.anchor:
                anchored[event.anchor] = (values, 0)
        elif isinstance(event, yaml.AliasEvent):
            values, levels = anchored.get(event.anchor or "", (1, 0))
            total += values
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            nesting.append(_MeasuredCollection(event.anchor, is_mapping, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = nesting.pop()
            parent, levels = nesting[-1], closed.levels_below + 1
            if closed.anchor:
                anchored[closed.anchor] = (total - closed.values_before, levels)

        if parent is nesting[-1]:  # One of its children is complete.
            parent.children += 1
            if levels > parent.levels_below:
                parent.levels_below = levels
        if total > most_values:
            raise error(_place(event, source), _TOO_MANY.format(most_values))
        if len(nesting) - 1 + levels > limits.FILE_LEVELS:
            raise error(_place(event, source), TOO_DEEP)
        if parent.children > most_items and not parent.is_mapping:
            raise error(_place(event, source), _TOO_LONG.format(most_items))


def _place(event: Any, source: Source) -> Place:
    return Place(source, event.start_mark.line + 1, event.start_mark.column + 1)
