"""Small changes to a YAML text that leave every other character, comments too, as it was.

Each result is read again. If it does not say just what was meant, the change is refused.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from tablelaw.faults import NOWHERE, Faults, Source, TablelawError, error
from tablelaw.language.reading.files import without_yaml_suffix
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    Written,
    as_written,
    children_of,
    is_blank,
)
from tablelaw.language.reading.yaml_parser import build_nodes, key_identity
from tablelaw.language.reading.yaml_writer import OneLine, as_lines, on_one_line
from tablelaw.names import Names, fold

Route: TypeAlias = tuple[str | int, ...]
"""The keys and list positions that lead from the top of a file to a value."""

_INDENT = 2

_NAME_HOUSE_RULES = (
    *("house_rules", "requires", "overrides"),
    *("conflicts_with", "comes_before", "comes_after"),
)


def layout_of(text: str) -> Node | None:
    """None if YAML cannot read it."""
    try:
        top = build_nodes(Source("", text), Faults(), literal=True)
    except TablelawError:
        return None
    return None if is_blank(top) else top


def child_at(node: Node, step: str | int) -> tuple[str | int, Node] | None:
    """The value at this key or list position, after the key as the text spells it."""
    if isinstance(node, Sequence) and isinstance(step, int):
        return (step, node.items[step]) if 0 <= step < len(node.items) else None
    if isinstance(node, Mapping) and isinstance(step, str):
        for key, value in node.entries:
            if key_identity(key.text) == key_identity(step):
                return key.text, value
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
    values = [
        scalar for _, scalar, _ in ways_down(top) if start <= scalar.start and scalar.end <= end
    ]
    gaps = zip(
        [start, *(scalar.end for scalar in values)],
        [*(scalar.start for scalar in values), end],
        strict=True,
    )
    return [comment for left, right in gaps for comment in re.findall("#.*", text[left:right])]


def meaning_of(data: Written) -> object:
    """An empty list or mapping says the same as a value left out."""
    if isinstance(data, dict):
        return [(key, meaning_of(value)) for key, value in data.items()] or ""
    return data.strip() if isinstance(data, str) else [meaning_of(item) for item in data] or ""


def list_as_written(lines: list[str], first_item: int) -> str:
    """The list that starts on this line, counted from 1, with the comments at its head."""
    start = first_item - 1
    end = first_item
    margin = lines[start].removesuffix(lines[start].lstrip())
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    for number, line in enumerate(lines[first_item:], first_item + 1):
        if line.startswith((f"{margin}-", f"{margin} ", f"{margin}#")):
            end = number
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return "\n".join(line.removeprefix(margin) for line in lines[start:end])


def with_value(text: str, route: Route, value: Written) -> str:
    """Adds whichever keys of the route are missing."""
    trail, keys = _trail(text, route)
    for key in reversed(route[len(keys) :]):
        if isinstance(key, int):
            raise _refusal()
        value = {key: value}
    here = trail[-1]
    if len(keys) < len(route) and isinstance(here, Mapping) and isinstance(value, dict):
        added = value
        return _checked(
            _extended(text, here, added, not keys), trail, keys, lambda value: value | added
        )
    if len(keys) < len(route) and here.start != here.end:
        raise _refusal()
    return _checked(_replaced(text, trail, value), trail, keys, lambda _: value)


def with_changes(text: str, route: Route, value: Written) -> str:
    """As `with_value`, but it rewrites only what differs, and loses no comment."""
    trail, _ = _trail(text, route)
    here = trail[-1]
    old = as_written(here)
    if meaning_of(old) == meaning_of(value):
        return text
    if isinstance(old, dict) and isinstance(value, dict) and old.keys() == value.keys():
        for key, held in value.items():
            text = with_changes(text, (*route, key), held)
        return text
    if isinstance(old, list) and isinstance(value, list) and 0 < len(old) <= len(value):
        for index, item in enumerate(value):
            is_new = index >= len(old)
            text = (
                with_item(text, route, item)
                if is_new
                else with_changes(text, (*route, index), item)
            )
        return text
    changed = with_value(text, route, value or OneLine())
    comments = comments_between(text, trail[0], _after_its_mark(text, trail), here.end)
    lost = [comment for comment in comments if changed.count(comment) < text.count(comment)]
    start = _line_start(changed, _trail(changed, route)[0][-1].start)
    indent = " " * (len(changed[start:]) - len(changed[start:].lstrip(" ")))
    return changed[:start] + "".join(f"{indent}{comment}\n" for comment in lost) + changed[start:]


def with_item(text: str, route: Route, item: Written) -> str:
    """At the end of a list. A lone value that stood for a list becomes its first item."""
    trail, keys = _trail(text, route)
    here = trail[-1]
    if len(keys) < len(route) or not as_written(here):
        return with_value(text, route, [item])
    if not isinstance(here, Sequence):
        listed = _checked(_as_list(text, trail), trail, keys, lambda item: [item])
        return with_item(listed, route, item)
    return _checked(_extended(text, here, [item], False), trail, keys, lambda items: [*items, item])


def without(text: str, route: Route, *, with_its_comments: bool = False) -> str:
    """Comments on the lines that go are left in their place, unless they are to go too."""
    trail, keys = _trail(text, route)
    if len(keys) < len(route):
        return text
    *_, parent, here = trail
    last = _position(parent, here)
    first = last - (isinstance(parent, Mapping))
    start = children_of(parent)[first].start
    end = here.end
    if isinstance(parent, Sequence) and not parent.has_brackets:
        start = text.rfind("-", 0, start)
    indent = " " * (start - _line_start(text, start))
    has_own_lines = not parent.has_brackets and text.startswith(indent, start - len(indent))
    if has_own_lines:
        start = _line_start(text, start)
        end = _line_end(text, end) + 1
    elif last + 1 < len(children_of(parent)):
        end = children_of(parent)[last + 1].start
    elif first:
        start = children_of(parent)[first - 1].end
    comments = [] if with_its_comments else comments_between(text, trail[0], start, end)
    left = "".join(
        f"{indent}{comment}\n" if has_own_lines else f"{comment}\n{indent}" for comment in comments
    )
    if left and not text[start - 1].isspace() and not has_own_lines:
        left = f" {left}"  # A comment needs a space before it.

    def remove(data: Any) -> Any:
        del data[keys[-1]]
        return data

    return _checked(text[:start] + left + text[end:], trail, keys[:-1], remove)


def with_names_changed(text: str, under: str, names: Names[str]) -> str:
    """Each key or value in that section which is one of them, but for what is only a label."""
    top = layout_of(text)
    found = [way for way in ways_down(top) if way[0][:1] == (under,)] if top else []
    for route, scalar, is_key in reversed(found):  # So that each route still leads there.
        if scalar.text in names and is_key:
            text = with_key_renamed(text, (*route, scalar.text), names[scalar.text])
        elif scalar.text in names and route[-1] != "name":
            text = with_value(text, route, names[scalar.text])
    return text


def with_key_renamed(text: str, route: Route, name: str) -> str:
    trail, keys = _trail(text, route)
    if len(keys) < len(route):
        raise _refusal()
    key = children_of(trail[-2])[_position(trail[-2], trail[-1]) - 1]
    changed = text[: key.start] + on_one_line(name) + text[key.end :]

    def rename(data: Any) -> Any:
        return {name if old == keys[-1] else old: value for old, value in data.items()}

    return _checked(changed, trail, keys[:-1], rename)


def _trail(text: str, route: Route) -> tuple[list[Node], Route]:
    """The values from the top down, as far as the route leads, and their keys as spelt."""
    if (top := layout_of(text)) is None:
        raise _refusal()
    trail = [top]
    keys = list[str | int]()
    for step in route:
        if (found := child_at(trail[-1], step)) is None:
            break
        keys.append(found[0])
        trail.append(found[1])
    return trail, tuple(keys)


def _replaced(text: str, trail: list[Node], value: Written) -> str:
    here = trail[-1]
    if here.is_in_brackets or isinstance(value, str | OneLine) or _is_flat_list(value):
        return _replaced_on_one_line(text, trail, value)
    start = _after_its_mark(text, trail)
    end = _line_end(text, here.end)
    lines = as_lines(value, _column_of_children(text, trail[-2]) + _INDENT)
    if isinstance(trail[-2], Sequence):
        return f"{text[:start]} {lines.lstrip()}{text[here.end :]}"
    return f"{text[:start]}{text[here.end : end]}\n{lines}{text[end:]}"


def _replaced_on_one_line(text: str, trail: list[Node], value: Written) -> str:
    """Comments that stood among the lines of the old value follow the new one."""
    here = trail[-1]
    start = _after_its_mark(text, trail)
    gap = text[start : here.start]
    is_kept = "\n" not in gap and not gap.strip() and (gap or isinstance(trail[-2], Sequence))
    written = (gap if is_kept else " ") + on_one_line(value, here.is_in_brackets)
    indent = " " * _column_of_children(text, trail[-2])
    comments = "".join(
        f"\n{indent}{comment}" for comment in comments_between(text, trail[0], start, here.end)
    )
    end = _line_end(text, here.end)
    return text[:start] + written + text[here.end : end] + comments + text[end:]


def _extended(text: str, here: Node, more: Written, is_top: bool) -> str:
    if here.has_brackets:
        at = children_of(here)[-1].end if children_of(here) else here.end - 1
        return text[:at] + ", " * bool(children_of(here)) + on_one_line(more)[1:-1] + text[at:]
    at = _line_end(text, here.end)
    column = _column_of_children(text, here)
    lines = as_lines(more, column)
    if isinstance(more, list) and isinstance(more[0], str):
        lines = f"{' ' * column}- {on_one_line(more[0], in_brackets=False)}"
    return text[:at] + "\n" * (1 + is_top) + lines + text[at:]


def _as_list(text: str, trail: list[Node]) -> str:
    here = trail[-1]
    written = text[here.start : here.end]
    if here.is_in_brackets:
        return f"{text[: here.start]}[{written}]{text[here.end :]}"
    first, line_break, rest = written.partition("\n")
    item = f"- {first}{line_break}{textwrap.indent(rest, ' ' * _INDENT)}{text[here.end :]}"
    if not text[_line_start(text, here.start) : here.start].strip():
        return text[: here.start] + item
    indent = " " * (_column_of_children(text, trail[-2]) + _INDENT)
    return f"{text[: here.start].rstrip()}\n{indent}{item}"


def _after_its_mark(text: str, trail: list[Node]) -> int:
    """Just past the colon, dash, comma or bracket that the last value follows."""
    *_, parent, here = trail
    if isinstance(parent, Mapping):
        return text.find(":", children_of(parent)[_position(parent, here) - 1].end) + 1
    return len(text[: here.start].rstrip())


def _column_of_children(text: str, block: Node) -> int:
    first = children_of(block)[0].start
    at = text.rfind("-", 0, first) if isinstance(block, Sequence) else first
    return at - _line_start(text, at)


def _checked(changed: str, trail: list[Node], keys: Route, change: Callable[[Any], Any]) -> str:
    holder: Any = [as_written(trail[0])]
    meant = holder
    last = 0
    for key in keys:
        holder, last = holder[last], key  # type: ignore[assignment]
    holder[last] = change(holder[last])
    found = layout_of(changed)
    if found is None or meaning_of(as_written(found)) != meaning_of(meant[0]):
        raise _refusal()
    return changed


def _is_flat_list(value: Written) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _position(parent: Node, child: Node) -> int:
    return next(index for index, node in enumerate(children_of(parent)) if node is child)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    return found if (found := text.find("\n", offset)) >= 0 else len(text)


def _refusal() -> TablelawError:
    message = "This part of the file is laid out in a way that only a person can change safely."
    return error(NOWHERE, f"{message} Change it in the text.")


def with_rule_renamed(text: str, old: str, new: str) -> str:
    top = layout_of(text)
    renamed_keys = []
    for route, found, is_key in list(ways_down(top)) if top else ():
        keys = [step for step in route if isinstance(step, str) and step != "examples"]
        is_meant = keys[:1] == ["meant"]
        if is_key and is_meant and fold(found.text) == fold(old):
            renamed_keys.append((*route, found.text))
        if not is_key and (is_meant or (len(keys) == 1 and keys[0] in _NAME_HOUSE_RULES)):
            folder, slash, file = found.text.rpartition("/")
            stem = without_yaml_suffix(file)
            if fold(stem) == fold(old):
                text = with_value(text, route, folder + slash + new + ".yaml" * (stem != file))
    for route in renamed_keys:
        text = with_key_renamed(text, route, new)
    return text
