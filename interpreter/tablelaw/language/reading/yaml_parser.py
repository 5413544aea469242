"""YAML's events to nodes.

Loading YAML the usual way would turn `on` into true and `010` into 8, drop repeated keys, forget
places and expand aliases without limit. Building from events avoids all four.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, error, note
from tablelaw.language.reading.files import Offsets
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    as_scalar,
    is_blank,
    items_in,
)
from tablelaw.language.reading.yaml_errors import (
    explain_yaml_error,
    of_scalar,
    refuse_past_limits,
    refuse_stray_characters,
    tag_message,
)
from tablelaw.names import fold, suggestion

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_PAST_ANCHOR_AND_TAG = re.compile(r"(?:\s+|[&!]\S*|#.*)*+")

Entry = tuple[Scalar, Node]

_NEGATIVE_NUMBER = re.compile(r"[-\u2010-\u2015\u2212]\s*[\d.]")


def build_nodes(
    source: Source,
    faults: Faults,
    most_values: int = limits.FILE_VALUES,
    most_items: int = limits.FILE_VALUES,
    literal: bool = False,
) -> Node:
    """Raises what makes the text unreadable, and adds lesser faults to `faults`.

    `literal` is for an editor: an alias stays as its own text, and every key stays where it is.
    """
    refuse_stray_characters(source)
    # YAML takes a line that holds only a tab for an indent.
    text = "\n".join(line.rstrip(" \t") for line in source.text.split("\n"))
    with suppress(yaml.YAMLError, UnicodeError):  # Building stops at the same place, and explains.
        refuse_past_limits(yaml.parse(text, _LOADER), source, most_values, most_items)

    builder = _NodeBuilder(source, faults, literal)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as failure:
        raise explain_yaml_error(source, failure) from None
    except (yaml.YAMLError, UnicodeError):
        raise error(Place(source), "This file holds a character that YAML cannot read.") from None
    return builder.root or Scalar("", Place(source))


@dataclass
class _OpenCollection:
    start: Any
    place: Place
    is_mapping: bool
    children: list[Node] = field(default_factory=list)


class _NodeBuilder:
    def __init__(self, source: Source, faults: Faults, literal: bool) -> None:
        self._literal = literal
        self._offsets = Offsets(source)
        self.root: Node | None = None
        self._source = source
        self._faults = faults
        self._open: list[_OpenCollection] = []
        self._anchors: dict[str, Node] = {}

    def take(self, event: Any) -> None:
        match event:
            case yaml.ScalarEvent():
                self._scalar(event)
            case yaml.CollectionStartEvent():
                self._start(event)
            case yaml.CollectionEndEvent():
                self._end(event)
            case yaml.AliasEvent():
                self._alias(event)

    def _scalar(self, event: Any) -> None:
        style = event.style or ""
        text = "" if event.value == "~" and not style else event.value
        place = self._place(event, has_content=bool(event.value or style))
        scalar = Scalar(text, place, style, **self._extent(event, self._text_end(event)))
        if self._open and not (parent := self._open[-1]).start.flow_style:
            is_key = parent.is_mapping and len(parent.children) % 2 == 0
            key = parent.children[-1] if parent.is_mapping and not is_key else None
            if not is_key and (fault := of_scalar(scalar, key, event.end_mark)):
                self._faults.add([fault])
        self._attach(scalar, event.anchor)

    def _start(self, event: Any) -> None:
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        self._open.append(_OpenCollection(event, self._place(event), is_mapping))

    def _end(self, event: Any) -> None:
        closed = self._open.pop()
        children = closed.children
        has_brackets = bool(closed.start.flow_style)
        end = self._offset(event.end_mark) if has_brackets else children[-1].end
        extent = self._extent(closed.start, end) | {"has_brackets": has_brackets}
        node: Node
        if not closed.is_mapping:
            node = Sequence(tuple(children), closed.place, **extent)
        elif self._literal:
            keys = map(as_scalar, children[::2])
            node = Mapping(tuple(zip(keys, children[1::2], strict=True)), closed.place, **extent)
        else:
            entries = make_mapping(children, closed.place, has_brackets, self._faults).entries
            node = Mapping(entries, closed.place, **extent)
        self._attach(node, closed.start.anchor)

    def _alias(self, event: Any) -> None:
        place = self._at(event.start_mark)
        if event.anchor not in self._anchors:
            raise error(
                place,
                f"'*{event.anchor}' copies something marked '&{event.anchor}', but nothing above "
                f"has that mark. If it is text, put it in quotes."
                f"{suggestion(event.anchor, self._anchors)}",
            )
        own_text = Scalar(f"*{event.anchor}", place, **self._extent(event, self._text_end(event)))
        self._attach(own_text if self._literal else self._anchors[event.anchor])

    def _attach(self, node: Node, anchor: str | None = None) -> None:
        if anchor:
            self._anchors[anchor] = node
        if self._open:
            self._open[-1].children.append(node)
        elif is_blank(node):
            return
        elif self.root is None:
            self.root = node
        else:
            message = "A second document starts here, after '---'. Move it to a file of its own."
            raise error(node.place, message)

    def _place(self, event: Any, has_content: bool = True) -> Place:
        """Where the value itself starts. An event starts earlier, at its anchor or tag."""
        place = self._at(event.start_mark)
        if event.tag:
            self._faults.add([Fault(place, tag_message(event.tag))])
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

    def _extent(self, event: Any, end: int) -> dict[str, Any]:
        is_in_brackets = bool(self._open and self._open[-1].start.flow_style)
        return {
            "start": self._offset(event.start_mark),
            "end": end,
            "is_in_brackets": is_in_brackets,
        }

    def _text_end(self, event: Any) -> int:
        start = self._offset(event.start_mark)
        return start + len(self._source.text[start : self._offset(event.end_mark)].rstrip())

    def _offset(self, mark: Any) -> int:
        return self._offsets.offset(mark.line + 1, mark.column + 1)

    def _at(self, mark: Any) -> Place:
        return Place(self._source, mark.line + 1, mark.column + 1)


def make_mapping(children: list[Node], place: Place, in_braces: bool, faults: Faults) -> Mapping:
    """`children` holds keys and values by turns."""
    written = list(_pairs(children, faults))
    if in_braces:
        written = _rejoined(written, faults)

    own: dict[str, Entry] = {}
    for key, value in written:
        identity = key_identity(key.text)
        if identity in own:
            faults.add([_given_twice(own[identity][0], key)])
        else:
            own[identity] = (key, value)
    if "<<" not in own or own["<<"][0].style:
        return Mapping(tuple(own.values()), place)

    merged: dict[str, Entry] = {}
    for key, value in _entries_to_merge(*own.pop("<<"), faults):
        merged.setdefault(key_identity(key.text), (key, value))
    return Mapping(tuple((merged | own).values()), place)


def _pairs(children: list[Node], faults: Faults) -> Iterator[Entry]:
    for key, value in zip(children[::2], children[1::2], strict=True):
        if isinstance(key, Scalar) and key.text.strip():
            yield key, value
        else:
            message = "A name belongs before the ':'. Put one that has brackets in quotes."
            faults.add([Fault(key.place, message)])


def key_identity(key: str) -> str:
    """Folding drops hyphens, but -1 and 1 are different rows of a table."""
    return "-" + fold(key[1:]) if _NEGATIVE_NUMBER.match(key) else fold(key)


def _given_twice(first: Scalar, second: Scalar) -> Fault:
    spelling = "" if first.text == second.text else f" as '{first.text}'"
    return Fault(
        second.place,
        f"'{second.text}' is given twice: here, and{spelling} on line {first.place.line}. "
        "Keep one, or if a new item starts here, put '- ' before it.",
        related=(note(first.place, "It is first given here."),),
    )


def _entries_to_merge(key: Scalar, value: Node, faults: Faults) -> Iterator[Entry]:
    for each in items_in(value):
        if isinstance(each, Mapping):
            yield from each.entries
        else:
            message = (
                "'<<' copies 'name: value' lines. Mark them '&goblin' and write '<<: *goblin'."
            )
            faults.add([Fault(key.place, message)])


def _rejoined(entries: list[Entry], faults: Faults) -> list[Entry]:
    """YAML reads `{a: max(0, x)}` as `a: max(0` and a key `x)`. Reports that as one fault."""
    groups: list[tuple[Entry, list[str]]] = []
    for entry in entries:
        if (
            groups
            and _has_no_colon(entry)
            and ":" not in entry[0].text
            and _is_plain(groups[-1][0])
        ):
            groups[-1][1].append(entry[0].text)
        else:
            groups.append((entry, []))
    for (key, value), pieces in groups:
        if pieces and isinstance(value, Scalar):
            faults.add([_split_at_comma(key, value, pieces)])
        elif ":" in key.text and _has_no_colon((key, value)):
            fixed = key.text.replace(":", ": ", 1)
            faults.add([Fault(key.place, f"Put a space after the ':', as in '{fixed}'.")])
    return [entry for entry, _ in groups]


def _is_plain(entry: Entry) -> bool:
    value = entry[1]
    return isinstance(value, Scalar) and bool(value.text) and not value.style


def _has_no_colon(entry: Entry) -> bool:
    key, value = entry
    if not isinstance(value, Scalar) or value.text or value.style or key.style:
        return False
    line = key.place.source.lines[key.place.line - 1]
    end = key.place.column - 1 + len(key.text)
    return not line[end : end + 20].lstrip().startswith(":")


def _split_at_comma(key: Scalar, value: Scalar, pieces: list[str]) -> Fault:
    whole = ", ".join([value.text, *pieces])
    return Fault(
        value.place,
        "Inside { }, YAML splits this value at the comma. Put it in quotes, or drop the braces "
        f"and give it an indented line of its own, as '{key.text}: {whole}'.",
    )
