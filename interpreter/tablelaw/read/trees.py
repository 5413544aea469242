"""JSON or YAML text to a `Tree`. Neither is quoted in a message unless it looks like a roster."""

import json
import re
from collections.abc import Iterator
from functools import cache, partial

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, TablelawError, error
from tablelaw.read.lists import Data, Route, Tree
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence
from tablelaw.read.offsets import Offsets
from tablelaw.read.records import RosterLimits, too_many
from tablelaw.read.yaml_nodes import build_nodes

# Numbers stay text, as they do in every other kind of file.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
_BETWEEN_VALUES = re.compile(r"[\s,:]*+")
_LEVELS_LOCATED = 8
_LISTED_NAME = re.compile(r"""^ *+-[ {"']++name["']?:""", re.MULTILINE | re.IGNORECASE)


def json_tree(source: Source, cited_at: Place, allowed: RosterLimits) -> Tree:
    if sum(map(source.text.count, ",{[")) > allowed.cells:
        raise too_many(cited_at, allowed.cells, "values", allowed)
    try:
        return Tree(_DECODER.decode(source.text), _JsonText(source).locate)
    except json.JSONDecodeError as failure:
        raise error(
            cited_at,
            f"'{source.name}' stops being JSON at line {failure.lineno}, column {failure.colno}. "
            "Look there for a comma, bracket or double quote too many or too few.",
        ) from None
    except RecursionError:
        raise error(cited_at, f"'{source.name}' is nested too deeply to be a roster.") from None


class _JsonText:
    """Text that is known to be JSON."""

    def __init__(self, source: Source) -> None:
        self._text, self._offsets = source.text, Offsets(source)
        self._children = cache(lambda start: list(self._child_starts(start)))

    def locate(self, route: Route) -> tuple[Scalar | None, Node]:
        key, start = None, self._next_value(0)
        for index in route:
            starts = self._children(start)
            if self._text[start] == "{":
                key, start = self._scalar(starts[2 * index]), starts[2 * index + 1]
            else:
                key, start = None, starts[index]
        return key, self._node(start, _LEVELS_LOCATED)

    def _node(self, start: int, levels: int) -> Node:
        if self._text[start] not in "{[":
            return self._scalar(start)
        starts, place = self._children(start) if levels else [], self._offsets.place(start)
        if self._text[start] == "[":
            return Sequence(tuple(self._node(it, levels - 1) for it in starts), place)
        pairs = zip(starts[::2], starts[1::2], strict=True)
        return Mapping(tuple((self._scalar(k), self._node(v, levels - 1)) for k, v in pairs), place)

    def _scalar(self, start: int) -> Scalar:
        value, _ = _DECODER.raw_decode(self._text, start)
        text = {None: "", True: "yes", False: "no"}.get(value, value)
        return Scalar(text.strip(), self._offsets.place(start))

    def _child_starts(self, start: int) -> Iterator[int]:
        """Of an object, its keys and values by turns."""
        end = start + 1
        while self._text[start := self._next_value(end)] not in "}]":
            yield start
            _, end = _DECODER.raw_decode(self._text, start)

    def _next_value(self, start: int) -> int:
        gap = _BETWEEN_VALUES.match(self._text, start)
        return gap.end() if gap else start


def yaml_tree(source: Source, cited_at: Place, allowed: RosterLimits) -> Tree:
    faults = Faults()
    try:
        root = build_nodes(source, faults, allowed.yaml_values, limits.ROSTER_ROWS)
    except TablelawError as unreadable:
        if _LISTED_NAME.search(source.text):
            raise
        line = unreadable.faults[0].place.line
        raise error(cited_at, f"'{source.name}' cannot be read as YAML, at line {line}.") from None
    return Tree(_data(root), partial(_locate, root), partial(_faults_within, faults))


def _data(node: Node) -> Data:
    match node:
        case Mapping(entries):
            return tuple((key.text, _data(value)) for key, value in entries)
        case Sequence(items):
            return [_data(item) for item in items]
        case Scalar(text):
            return text


def _locate(node: Node, route: Route) -> tuple[Scalar | None, Node]:
    key = None
    for index in route:
        if isinstance(node, Mapping):
            key, node = node.entries[index]
        elif isinstance(node, Sequence):
            key, node = None, node.items[index]
    return key, _without_nulls(node)


def _without_nulls(node: Node) -> Node:
    """A program that writes YAML spells an empty value `null`."""
    match node:
        case Mapping(entries, place):
            return Mapping(tuple((key, _without_nulls(it)) for key, it in entries), place)
        case Sequence(items, place):
            return Sequence(tuple(map(_without_nulls, items)), place)
        case Scalar(text, place, style):
            return Scalar("", place) if (text, style) == ("null", "") else node


def _faults_within(faults: Faults, node: Node) -> list[Fault]:
    """A key given twice is left out of its mapping, so its fault may lie past the last line."""
    lines = range(node.place.line, _last_line(node) + 1)
    return [it for it in faults if any(each.place.line in lines for each in (it, *it.related))]


def _last_line(node: Node) -> int:
    match node:
        case Mapping(entries):
            inner = (_last_line(part) for entry in entries for part in entry)
        case Sequence(items):
            inner = (_last_line(item) for item in items)
        case Scalar():
            return node.place.line
    return max(inner, default=node.place.line)
