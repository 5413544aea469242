"""What YAML reads without complaint, but not as its author meant it."""

import re
from typing import Any

from tablelaw.faults import Fault, Place, error
from tablelaw.read.nodes import Node, Scalar

NO_SQUARE_BRACKETS = (
    "YAML reads [ ] as a list. In a formula, write names bare, as in 'bonus - target.level'. "
    "If it is text, put it in quotes."
)
QUOTE_THE_BRACES = (
    'Text that starts with { must be in quotes, as in "{target} falls". A formula needs no braces.'
)
NOTHING_TO_COMPARE = "A comparison needs something on each side, as in 'score > 3'."

_HASH_AND_WORD = re.compile(r"[ \t]+(#\w{1,40})")
_DASH = re.compile(r"\s*(?=- )")


def tag_message(tag: str) -> str:
    if not tag.startswith("!"):
        return "tablelaw does not read YAML tags, which start with '!'. Remove this one."
    name = re.match(r"[\w.]*", tag[1:])
    return (
        f"YAML gives '!' a meaning of its own. In a formula, write "
        f"'not {name[0] if name and name[0] else '...'}'. If it is text, put it in quotes."
    )


def of_scalar(scalar: Scalar, key: Node | None, end: Any) -> Fault | None:
    """`key` is None for an item of a list, and `end` is YAML's mark after the value."""
    if scalar.style == ">" and not scalar.text:
        return _comparison_as_folded_text(scalar.place)
    if scalar.style or not scalar.text:
        return None
    if end.line + 1 > scalar.place.line:
        _refuse_swallowed_item(scalar, key, end.line)
    return _lost_to_a_comment(scalar, key, end)


def _comparison_as_folded_text(place: Place) -> Fault | None:
    following = place.source.lines[place.line - 1][place.column : place.column + 2]
    return Fault(place, NOTHING_TO_COMPARE) if following.lstrip("-")[:1].isdigit() else None


def _refuse_swallowed_item(scalar: Scalar, key: Node | None, last_index: int) -> None:
    source = scalar.place.source
    for index in range(scalar.place.line, last_index + 1):
        line = source.lines[index]
        # After a key, a dash may be a formula going on with a minus.
        if (dash := _DASH.match(line)) and (key is None or line.strip() in ("- stop", "- settle")):
            raise error(
                Place(source, index + 1, dash.end() + 1),
                "This item is indented too far, so YAML joins it to the line above. "
                "Line its '-' up with the others in its list.",
            )


def _lost_to_a_comment(scalar: Scalar, key: Node | None, end: Any) -> Fault | None:
    source = scalar.place.source
    found = _HASH_AND_WORD.match(source.lines[end.line], end.column)
    if not found:
        return None
    is_name = isinstance(key, Scalar) and key.text.lower() == "name"
    if not is_name and (scalar.text.isdigit() or not found[1][1].isdigit()):
        return None
    return Fault(
        Place(source, end.line + 1, found.start(1) + 1),
        f"YAML drops '{found[1]}' as a comment, leaving '{scalar.text}'. "
        f'To keep it, use quotes: "{scalar.text} {found[1]}".',
        "warning",
    )
