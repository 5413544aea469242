"""Finding the way about a YAML text that is being edited."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

from tablelaw.faults import Faults, Source, TablelawError
from tablelaw.names import fold
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, Written, is_blank
from tablelaw.read.yaml_nodes import build_nodes

Route: TypeAlias = tuple[str | int, ...]
"""The keys and list positions that lead from the top of a file to a value."""


def layout_of(text: str) -> Node | None:
    """None if YAML cannot read it."""
    try:
        top = build_nodes(Source("", text), Faults(), literal=True)
    except TablelawError:
        return None
    return None if is_blank(top) else top


def children_of(node: Node) -> tuple[Node, ...]:
    """Those of a mapping are its keys and values by turns."""
    if isinstance(node, Mapping):
        return tuple(chain.from_iterable(node.entries))
    return node.items if isinstance(node, Sequence) else ()


def child_at(node: Node, step: str | int) -> tuple[str | int, Node] | None:
    """The value at this key or list position, after the key as the text spells it."""
    if isinstance(node, Sequence) and isinstance(step, int):
        return (step, node.items[step]) if 0 <= step < len(node.items) else None
    if isinstance(node, Mapping) and isinstance(step, str):
        return next(
            ((key.text, value) for key, value in node.entries if _is_same(key.text, step)), None
        )
    return None


def top_value(text: str, key: str) -> str:
    """Read from its own line, so that a fault on any other does not hide it."""
    for line in re.findall(rf"^{key} *:.*", text, re.MULTILINE | re.IGNORECASE):
        if isinstance(found := layout_of(line), Mapping):
            _, value = found.entries[0]
            return value.text if isinstance(value, Scalar) else ""
    return ""


def ways_down(node: Node, route: Route = ()) -> Iterator[tuple[Route, Scalar, bool]]:
    """Each piece of text, its route, and whether it is a key. A key's route is its mapping's."""
    match node:
        case Scalar():
            yield route, node, False
        case Sequence():
            for index, item in enumerate(node.items):
                yield from ways_down(item, (*route, index))
        case Mapping():
            for key, value in node.entries:
                yield route, key, True
                yield from ways_down(value, (*route, key.text))


def comments_between(text: str, top: Node, start: int, end: int) -> list[str]:
    """A # within a value, as in "Orc #2", starts none."""
    values = [it for _, it, _ in ways_down(top) if start <= it.start and it.end <= end]
    gaps = zip(
        [start, *(it.end for it in values)], [*(it.start for it in values), end], strict=True
    )
    return [it for left, right in gaps for it in re.findall("#.*", text[left:right])]


def meaning_of(data: Written) -> object:
    """An empty list or mapping says the same as a value left out."""
    if isinstance(data, dict):
        return [(key, meaning_of(value)) for key, value in data.items()] or ""
    return data.strip() if isinstance(data, str) else [meaning_of(it) for it in data] or ""


def list_as_written(lines: list[str], first_item: int) -> str:
    """The list that starts on this line, counted from 1, with the comments at its head."""
    start, end = first_item - 1, first_item
    margin = lines[start].removesuffix(lines[start].lstrip())
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    for number, line in enumerate(lines[first_item:], first_item + 1):
        if line.startswith((f"{margin}-", f"{margin} ", f"{margin}#")):
            end = number
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return "\n".join(line.removeprefix(margin) for line in lines[start:end])


def _is_same(key: str, other: str) -> bool:
    """Folding drops hyphens, but -1 and 1 are different rows of a table."""
    return fold(key) == fold(other) and key.startswith("-") == other.startswith("-")
