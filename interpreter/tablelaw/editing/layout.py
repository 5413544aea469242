"""Where each value of a YAML text starts and ends, which the reader has no need to keep."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import yaml

from tablelaw import limits
from tablelaw.names import fold
from tablelaw.session.written import Written

Route: TypeAlias = tuple[str | int, ...]
"""The keys and list positions that lead from the top of a file to a value."""

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_TABS_AT_THE_END = re.compile(r"\t(?=[ \t]{0,100}$)", re.MULTILINE)


@dataclass
class Extent:
    kind: Literal["text", "list", "mapping"]
    start: int
    end: int
    text: str = ""
    has_brackets: bool = False
    is_in_brackets: bool = False
    children: list["Extent"] = field(default_factory=list)
    """Those of a mapping are its keys and values by turns."""

    @property
    def is_blank(self) -> bool:
        return self.start == self.end

    @property
    def entries(self) -> list[tuple["Extent", "Extent"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))

    def position_of(self, step: str | int) -> int | None:
        """Which of the children is the value at this key or list position."""
        if isinstance(step, int):
            return step if self.kind == "list" and 0 <= step < len(self.children) else None
        keys = enumerate(self.children[::2] if self.kind == "mapping" else ())
        return next((2 * index + 1 for index, key in keys if _is_same(key.text, step)), None)

    def data(self) -> Written:
        if self.kind == "mapping":
            return {key.text: value.data() for key, value in self.entries}
        return [it.data() for it in self.children] if self.kind == "list" else self.text


def layout_of(text: str) -> Extent | None:
    """None if YAML cannot read it. An alias counts as text."""
    starts = [0, *(found.end() for found in _LINE_BREAK.finditer(text)), len(text)]

    def offset(mark: Any) -> int:
        return min(len(text), starts[mark.line] + int(mark.column))

    opened, anchors = [Extent("list", 0, 0)], set[str | None]()
    try:
        for event in yaml.parse(_TABS_AT_THE_END.sub(" ", text), _LOADER):
            start, end, parent = offset(event.start_mark), offset(event.end_mark), opened[-1]
            if isinstance(event, yaml.CollectionEndEvent):
                opened.pop().end = end if parent.has_brackets else parent.children[-1].end
            elif isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
                return None
            elif isinstance(event, yaml.NodeEvent):
                anchors.add(event.anchor)
                extent = Extent("text", start, start + len(text[start:end].rstrip()))
                extent.is_in_brackets = parent.has_brackets
                parent.children.append(extent)
                if isinstance(event, yaml.CollectionStartEvent):
                    extent.kind = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
                    extent.has_brackets = bool(event.flow_style)
                    opened.append(extent)
                else:
                    extent.text = getattr(event, "value", f"*{event.anchor}")
            if len(opened) > limits.FILE_LEVELS:
                return None
    except (yaml.YAMLError, UnicodeError):
        return None
    return next(iter(opened[0].children), None)


def top_value(text: str, key: str) -> str:
    """Read from its own line, so that a fault on any other does not hide it."""
    for line in re.findall(rf"^{key} *:.*", text, re.MULTILINE | re.IGNORECASE):
        if (found := layout_of(line)) and found.kind == "mapping":
            return found.children[1].text
    return ""


def ways_down(extent: Extent, route: Route = ()) -> Iterator[tuple[Route, Extent, bool]]:
    """Each piece of text, its route, and whether it is a key. A key's route is its mapping's."""
    if extent.kind == "text":
        yield route, extent, False
    elif extent.kind == "list":
        for index, item in enumerate(extent.children):
            yield from ways_down(item, (*route, index))
    else:
        for key, value in extent.entries:
            yield route, key, True
            yield from ways_down(value, (*route, key.text))


def comments_between(text: str, top: Extent, start: int, end: int) -> list[str]:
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
