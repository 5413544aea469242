"""Users' text as Markdown that stays text."""

import re
from collections.abc import Iterable, Sequence

from tablelaw.faults import printable
from tablelaw.names import listed
from tablelaw.read import nodes
from tablelaw.read.nodes import Node, Scalar

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&]")


def text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(" ".join(words.split())))


def code(node: Node | str | None) -> str:
    written = _flat(node).replace("`", "'").replace("|", "/")
    return f"`{printable(written)}`" if written else ""


def _flat(node: Node | str | None) -> str:
    match node:
        case Scalar(text=words) | str(words):
            return " ".join(words.split())
        case nodes.Sequence(items=items):
            return ", ".join(map(_flat, items))
        case nodes.Mapping(entries=entries):
            return ", ".join(f"{key.text}: {_flat(value)}" for key, value in entries)
    return ""


def house_ruled(names: Sequence[str]) -> str:
    return f"**House rule: {text(listed(names))}.**" if names else ""


def sentence(*parts: str) -> str:
    return " ".join(filter(None, parts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
