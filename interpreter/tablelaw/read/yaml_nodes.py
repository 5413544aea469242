"""YAML's events to nodes.

Loading YAML the usual way would turn `on` into true and `010` into 8, drop repeated keys, forget
places and expand aliases without limit. Building from events avoids all four.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, error
from tablelaw.names import suggestion
from tablelaw.read import misreadings
from tablelaw.read.entries import make_mapping
from tablelaw.read.nodes import Node, Scalar, Sequence, is_blank
from tablelaw.read.yaml_errors import TOO_DEEP, explain_yaml_error, refuse_stray_characters

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_PAST_ANCHOR_AND_TAG = re.compile(r"(?:\s+|[&!]\S*|#.*)*+")
# Long text counts as several values, so that aliases cannot multiply it without limit either.
_CHARACTERS_IN_A_VALUE = 100


def build_nodes(source: Source, faults: Faults) -> Node:
    """Raises what makes the text unreadable, and adds lesser faults to `faults`."""
    refuse_stray_characters(source)
    # YAML takes a line that holds only a tab for an indent.
    text = "\n".join(line.rstrip(" \t") for line in source.text.split("\n"))
    builder = _Builder(source, faults)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as failure:
        raise explain_yaml_error(source, failure) from None
    except (yaml.YAMLError, UnicodeError):
        raise error(Place(source), "This file holds a character that YAML cannot read.") from None
    return builder.root or Scalar("", Place(source))


class _Anchored(NamedTuple):
    node: Node
    values: int
    levels: int


@dataclass
class _OpenCollection:
    start: Any
    place: Place
    is_mapping: bool
    values_before: int
    children: list[Node] = field(default_factory=list)
    levels_below: int = 0


class _Builder:
    def __init__(self, source: Source, faults: Faults) -> None:
        self.root: Node | None = None
        self._source = source
        self._faults = faults
        self._open: list[_OpenCollection] = []
        self._anchors: dict[str, _Anchored] = {}
        self._values = 0

    def take(self, event: Any) -> None:
        match event:
            case yaml.ScalarEvent():
                self._scalar(event)
            case yaml.CollectionStartEvent():
                self._start(event)
            case yaml.CollectionEndEvent():
                self._end()
            case yaml.AliasEvent():
                self._alias(event)

    def _scalar(self, event: Any) -> None:
        style = event.style or ""
        text = "" if event.value == "~" and not style else event.value
        scalar = Scalar(text, self._place(event, has_content=bool(event.value or style)), style)
        parent = self._open[-1] if self._open else None
        is_key = parent is not None and parent.is_mapping and len(parent.children) % 2 == 0
        values = 1 + len(text) // _CHARACTERS_IN_A_VALUE
        if not is_key:
            self._count(values, 0, scalar.place)
        if parent and not is_key and not parent.start.flow_style:
            key = parent.children[-1] if parent.is_mapping else None
            if fault := misreadings.of_scalar(scalar, key, event.end_mark):
                self._faults.add([fault])
        self._finish(event, scalar, values, 0)

    def _start(self, event: Any) -> None:
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        opened = _OpenCollection(event, self._place(event), is_mapping, self._values)
        self._count(1, 1, opened.place)
        self._open.append(opened)

    def _end(self) -> None:
        closed = self._open.pop()
        node: Node
        if closed.is_mapping:
            in_braces = bool(closed.start.flow_style)
            node = make_mapping(closed.children, closed.place, in_braces, self._faults)
        else:
            node = Sequence(tuple(closed.children), closed.place)
        self._finish(
            closed.start, node, self._values - closed.values_before, closed.levels_below + 1
        )

    def _alias(self, event: Any) -> None:
        place = self._at(event.start_mark)
        if event.anchor not in self._anchors:
            raise error(
                place,
                f"'*{event.anchor}' copies something marked '&{event.anchor}', but nothing above "
                f"has that mark. If it is text, put it in quotes."
                f"{suggestion(event.anchor, self._anchors)}",
            )
        node, values, levels = self._anchors[event.anchor]
        self._count(values, levels, place)
        self._attach(node, levels)

    def _finish(self, event: Any, node: Node, values: int, levels: int) -> None:
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, values, levels)
        self._attach(node, levels)

    def _attach(self, node: Node, levels: int) -> None:
        if self._open:
            parent = self._open[-1]
            parent.children.append(node)
            if levels > parent.levels_below:
                parent.levels_below = levels
        elif is_blank(node):
            return
        elif self.root is None:
            self.root = node
        else:
            message = "A second document starts here, after '---'. Move it to a file of its own."
            raise error(node.place, message)

    def _count(self, values: int, levels: int, place: Place) -> None:
        self._values += values
        if self._values > limits.FILE_VALUES:
            raise error(
                place,
                f"This file holds more than {limits.FILE_VALUES:,} values, counting every copy "
                "made with '*'. Make it smaller.",
            )
        if len(self._open) + levels > limits.FILE_LEVELS:
            raise error(place, TOO_DEEP)

    def _place(self, event: Any, has_content: bool = True) -> Place:
        """Where the value itself starts. An event starts earlier, at its anchor or tag."""
        place = self._at(event.start_mark)
        if event.tag:
            self._faults.add([Fault(place, misreadings.tag_message(event.tag))])
        if not (has_content and (event.anchor or event.tag)):
            return place
        start = place.column - 1
        for number in range(place.line, len(self._source.lines) + 1):
            line = self._source.lines[number - 1]
            skipped = _PAST_ANCHOR_AND_TAG.match(line, start)
            if skipped and skipped.end() < len(line):
                return Place(self._source, number, skipped.end() + 1)
            start = 0
        return place

    def _at(self, mark: Any) -> Place:
        return Place(self._source, mark.line + 1, mark.column + 1)
