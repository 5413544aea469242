"""Small changes to a YAML text that leave every other character, comments too, as it was.

Each result is read again. If it does not say just what was meant, the change is refused.
"""

import textwrap
from collections.abc import Callable
from typing import Any

from tablelaw.editing.layout import (
    Route,
    child_at,
    children_of,
    comments_between,
    layout_of,
    meaning_of,
)
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.read.nodes import Mapping, Node, Sequence, Written, as_written
from tablelaw.read.writing import as_lines, on_one_line

_INDENT = 2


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
        return _checked(_extended(text, here, added, not keys), trail, keys, lambda it: it | added)
    if len(keys) < len(route) and here.start != here.end:
        raise _refusal()
    return _checked(_replaced(text, trail, value), trail, keys, lambda _: value)


def with_item(text: str, route: Route, item: Written) -> str:
    """At the end of a list. A lone value that stood for a list becomes its first item."""
    trail, keys = _trail(text, route)
    here = trail[-1]
    if len(keys) < len(route) or not as_written(here):
        return with_value(text, route, [item])
    if not isinstance(here, Sequence):
        listed = _checked(_as_list(text, trail), trail, keys, lambda it: [it])
        return with_item(listed, route, item)
    return _checked(_extended(text, here, [item], False), trail, keys, lambda it: [*it, item])


def without(text: str, route: Route, *, with_its_comments: bool = False) -> str:
    """Comments on the lines that go are left in their place, unless they are to go too."""
    trail, keys = _trail(text, route)
    if len(keys) < len(route):
        return text
    *_, parent, here = trail
    last = _position(parent, here)
    first = last - (isinstance(parent, Mapping))
    start, end = children_of(parent)[first].start, here.end
    if isinstance(parent, Sequence) and not parent.has_brackets:
        start = text.rfind("-", 0, start)
    indent = " " * (start - _line_start(text, start))
    has_own_lines = not parent.has_brackets and text.startswith(indent, start - len(indent))
    if has_own_lines:
        start, end = _line_start(text, start), _line_end(text, end) + 1
    elif last + 1 < len(children_of(parent)):
        end = children_of(parent)[last + 1].start
    elif first:
        start = children_of(parent)[first - 1].end
    comments = [] if with_its_comments else comments_between(text, trail[0], start, end)
    left = "".join(f"{indent}{it}\n" if has_own_lines else f"{it}\n{indent}" for it in comments)
    if left and not text[start - 1].isspace() and not has_own_lines:
        left = f" {left}"  # A comment needs a space before it.

    def remove(data: Any) -> Any:
        del data[keys[-1]]
        return data

    return _checked(text[:start] + left + text[end:], trail, keys[:-1], remove)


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
    trail, keys = [top], list[str | int]()
    for step in route:
        if (found := child_at(trail[-1], step)) is None:
            break
        keys.append(found[0])
        trail.append(found[1])
    return trail, tuple(keys)


def _replaced(text: str, trail: list[Node], value: Written) -> str:
    here = trail[-1]
    if here.is_in_brackets or isinstance(value, str) or _is_flat_list(value):
        return _replaced_on_one_line(text, trail, value)
    start, end = _after_its_mark(text, trail), _line_end(text, here.end)
    lines = as_lines(value, _column_of_children(text, trail[-2]) + _INDENT)
    if isinstance(trail[-2], Sequence):
        return f"{text[:start]} {lines.lstrip()}{text[here.end :]}"
    return f"{text[:start]}{text[here.end : end]}\n{lines}{text[end:]}"


def _replaced_on_one_line(text: str, trail: list[Node], value: Written) -> str:
    """Comments that stood among the lines of the old value follow the new one."""
    here, start = trail[-1], _after_its_mark(text, trail)
    gap = text[start : here.start]
    is_kept = "\n" not in gap and not gap.strip() and (gap or isinstance(trail[-2], Sequence))
    written = (gap if is_kept else " ") + on_one_line(value, here.is_in_brackets)
    indent = " " * _column_of_children(text, trail[-2])
    comments = "".join(
        f"\n{indent}{it}" for it in comments_between(text, trail[0], start, here.end)
    )
    end = _line_end(text, here.end)
    return text[:start] + written + text[here.end : end] + comments + text[end:]


def _extended(text: str, here: Node, more: Written, is_top: bool) -> str:
    if here.has_brackets:
        at = children_of(here)[-1].end if children_of(here) else here.end - 1
        return text[:at] + ", " * bool(children_of(here)) + on_one_line(more)[1:-1] + text[at:]
    at, column = _line_end(text, here.end), _column_of_children(text, here)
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
    meant, last = holder, 0
    for key in keys:
        holder, last = holder[last], key  # type: ignore[assignment]
    holder[last] = change(holder[last])
    found = layout_of(changed)
    if found is None or meaning_of(as_written(found)) != meaning_of(meant[0]):
        raise _refusal()
    return changed


def _is_flat_list(value: Written) -> bool:
    return isinstance(value, list) and all(isinstance(it, str) for it in value)


def _position(parent: Node, child: Node) -> int:
    return next(index for index, it in enumerate(children_of(parent)) if it is child)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    return found if (found := text.find("\n", offset)) >= 0 else len(text)


def _refusal() -> TablelawError:
    message = "This part of the file is laid out in a way that only a person can change safely."
    return error(NOWHERE, f"{message} Change it in the text.")
