"""Values that remember their file, line and column.

A scalar stays text until its declared type is known, so `010`, `No` and `1:30` mean what
their author meant.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from tablelaw.faults import NOWHERE, Place, error
from tablelaw.immutable import immutable
from tablelaw.names import fold

_CHARACTER = re.compile(".")
_CHARACTER_OR_ESCAPE = re.compile(r"\\(?:x..|u.{4}|U.{8}|.?)|.")
_ESCAPE_OF_A_SIGN = re.compile(r"\\(?!(?:x|u00)(?:20|0[9aA]|[aA]0))[^\snrtvfNLP_]")


@immutable
class _Node:
    _: KW_ONLY
    start: int = 0
    end: int = 0
    """Offsets into a YAML text, for edits that leave every other character alone."""
    has_brackets: bool = False
    is_in_brackets: bool = False


@immutable
class Scalar(_Node):
    text: str
    place: Place
    style: str = ""
    """How YAML wrote it: a quotation mark, `|`, `>`, or nothing for plain text."""

    def place_at(self, offset: int) -> Place:
        """Where a character of `text` stands in the file, through quotes and folded lines."""
        if self._is_as_written and offset < len(self.text):
            place = self.place
            return Place(place.source, place.line, place.column + offset)
        if not self._positions:
            return self.place
        if offset < len(self._positions):
            return Place(self.place.source, *self._positions[offset])
        line, column = self._positions[-1]
        return Place(self.place.source, line, column + 1)

    @property
    def _is_as_written(self) -> bool:
        lines = self.place.source.lines
        line = lines[self.place.line - 1] if self.place.line <= len(lines) else ""
        return not self.style and line.startswith(self.text, self.place.column - 1)

    @cached_property
    def _positions(self) -> list[tuple[int, int]]:
        # YAML only drops or adds white space, quotes and escapes, so the rest lines up in order.
        written = self._written_characters()
        positions: list[tuple[int, int]] = []
        position = (self.place.line, self.place.column)
        for wanted in self.text.rstrip():
            if not wanted.isspace():
                matches = (
                    at for found, at in written if found == wanted or _ESCAPE_OF_A_SIGN.match(found)
                )
                position = next(matches, position)
            positions.append(position)
        return positions

    def _written_characters(self) -> Iterator[tuple[str, tuple[int, int]]]:
        lines = self.place.source.lines
        first = self.place.line
        start = self.place.column - 1 + len(self.style)
        if self.style in ("|", ">"):
            first = first + 1
            start = 0
        pattern = _CHARACTER_OR_ESCAPE if self.style == '"' else _CHARACTER
        for line in range(first, len(lines) + 1):
            for found in pattern.finditer(lines[line - 1], start if line == first else 0):
                yield found[0], (line, found.start() + 1)


@immutable
class Sequence(_Node):
    items: tuple["Node", ...]
    place: Place


@immutable
class Mapping(_Node):
    entries: tuple[tuple[Scalar, "Node"], ...]
    place: Place

    def get(self, key: str) -> "Node | None":
        """The value of one of the format's own keys. An empty value counts as absent."""
        _, found = self._by_key.get(key, (None, None))
        return None if found is None or is_blank(found) else found

    def key(self, key: str) -> Scalar | None:
        return self._by_key.get(key, (None, None))[0]

    def named(self, name: str) -> "tuple[Scalar, Mapping] | None":
        """What is declared under this name, however it is spelt."""
        found = (entry for entry in self.entries if fold(entry[0].text) == fold(name))
        return next(((key, as_mapping(node)) for key, node in found), None)

    def optional(self, key: str) -> Scalar | None:
        found = self.get(key)
        return None if found is None else as_scalar(found)

    def scalar(self, key: str) -> Scalar:
        if found := self.optional(key):
            return found
        raise error((self.key(key) or self).place, f"This needs a value for '{key}'.")

    def text(self, key: str) -> str:
        found = self.optional(key)
        return found.text.strip() if found else ""

    def mapping(self, key: str) -> "Mapping":
        found = self.get(key)
        return Mapping((), self.place) if found is None else as_mapping(found)

    def items(self, key: str) -> tuple["Node", ...]:
        """A list, where a single item may be written without its brackets."""
        found = self.get(key)
        return () if found is None else items_in(found)

    def scalars(self, key: str) -> tuple[Scalar, ...]:
        return tuple(as_scalar(item) for item in self.items(key) if not is_blank(item))

    def where(self, is_kept: Callable[[Scalar], object]) -> "Mapping":
        """A copy with only the entries whose keys pass the test."""
        return Mapping(tuple(entry for entry in self.entries if is_kept(entry[0])), self.place)

    def with_entry(self, key: str, value: "Node") -> "Mapping":
        """A copy in which this key, whether new or not, comes last."""
        others = (entry for entry in self.entries if entry[0].text != key)
        return Mapping((*others, (self.key(key) or Scalar(key, value.place), value)), self.place)

    @cached_property
    def _by_key(self) -> dict[str, tuple[Scalar, "Node"]]:
        return {entry[0].text: entry for entry in reversed(self.entries)}


Node: TypeAlias = Scalar | Sequence | Mapping


def is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.text.strip()


def items_in(node: Node) -> tuple[Node, ...]:
    """A list, or a single item as a list of one."""
    return node.items if isinstance(node, Sequence) else (node,)


def children_of(node: Node) -> tuple[Node, ...]:
    """Those of a mapping are its keys and values by turns."""
    if isinstance(node, Mapping):
        return tuple(chain.from_iterable(node.entries))
    return node.items if isinstance(node, Sequence) else ()


def scalars_in(node: Node) -> Iterator[Scalar]:
    """Every value at any depth, without the keys."""
    if isinstance(node, Scalar):
        yield node
        return
    for inner in node.items if isinstance(node, Sequence) else dict(node.entries).values():
        yield from scalars_in(inner)


def as_scalar(node: Node) -> Scalar:
    if isinstance(node, Scalar):
        return node
    found = "a list" if isinstance(node, Sequence) else "'name: value' lines"
    raise error(node.place, f"A single value belongs here, not {found}.")


def as_mapping(node: Node) -> Mapping:
    if isinstance(node, Mapping):
        return node
    if is_blank(node):
        return Mapping((), node.place)
    raise error(node.place, "'name: value' lines belong here.")


Written: TypeAlias = "str | list[Written] | dict[str, Written]"
"""A YAML value without its places."""


def typed(text: str) -> Scalar:
    return Scalar(text, NOWHERE)


def typed_fields(values: "dict[str, str] | dict[str, Written]") -> Mapping:
    return Mapping(tuple((typed(name), _node(value)) for name, value in values.items()), NOWHERE)


def as_written(node: Node) -> Written:
    if isinstance(node, Sequence):
        return [as_written(item) for item in node.items]
    if isinstance(node, Mapping):
        return {name.text: as_written(value) for name, value in node.entries}
    return node.text


def _node(value: Written) -> Node:
    if isinstance(value, list):
        return Sequence(tuple(map(_node, value)), NOWHERE)
    return typed(value) if isinstance(value, str) else typed_fields(value)


def mapping_at(place: Place, /, **keys: str | Node) -> Mapping:
    entries = (
        (Scalar(key, place), Scalar(value, place) if isinstance(value, str) else value)
        for key, value in keys.items()
    )
    return Mapping(tuple(entries), place)
