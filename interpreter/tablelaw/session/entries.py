"""What can be entered in the record of a fight. Values stay as the text that was typed."""

from dataclasses import dataclass, field
from typing import TypeAlias

from tablelaw.faults import Place, Source
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence

Written: TypeAlias = "str | list[Written] | dict[str, Written]"
"""A YAML value without its places."""


@dataclass(frozen=True)
class Acted:
    """What is left empty falls to the rules' default."""

    name: str
    action: str = ""
    target: str = ""
    options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Rolled:
    """The score counts if there is one, and otherwise the faces."""

    name: str
    faces: str = ""
    score: str = ""


@dataclass(frozen=True)
class Chose:
    name: str
    answer: str = ""


@dataclass(frozen=True)
class Continued:
    name: str


@dataclass(frozen=True)
class Corrected:
    """With no name, the values are those of the whole fight."""

    name: str
    values: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Joined:
    name: str
    side: str
    sheet: dict[str, str] = field(default_factory=dict)


Reply: TypeAlias = Acted | Rolled | Chose | Continued
"""Each bears the name of the question that it answers."""
Entry: TypeAlias = Reply | Corrected | Joined


@dataclass(frozen=True, eq=False)
class Step:
    """What the GM did at one go, and all that was answered for them as a result."""

    entries: tuple[Entry, ...]


TYPED = Place(Source("the table"))
"""Where a value is from when it is from no file."""


def typed(text: str) -> Scalar:
    return Scalar(text, TYPED)


def typed_fields(values: "dict[str, str] | dict[str, Written]") -> Mapping:
    return Mapping(tuple((typed(name), _node(value)) for name, value in values.items()), TYPED)


def written_fields(mapping: Mapping) -> dict[str, Written]:
    return {name.text: _written(value) for name, value in mapping.entries}


def _node(value: Written) -> Node:
    if isinstance(value, list):
        return Sequence(tuple(map(_node, value)), TYPED)
    return typed(value) if isinstance(value, str) else typed_fields(value)


def _written(node: Node) -> Written:
    if isinstance(node, Sequence):
        return [_written(item) for item in node.items]
    return node.text if isinstance(node, Scalar) else written_fields(node)
