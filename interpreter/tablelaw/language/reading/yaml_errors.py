"""What is wrong with a YAML text, in its author's words: unreadable, misread, or too large."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import yaml

from tablelaw import limits
from tablelaw.faults import Fault, Place, Source, TablelawError, error
from tablelaw.language.reading.nodes import Node, Scalar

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

TOO_DEEP = f"This is nested more than {limits.FILE_LEVELS} levels deep. Flatten it."
_TOO_MANY = (
    "This file holds more than {:,} values, counting every copy made with '*'. Make it smaller."
)
_TOO_LONG = "This list has more than the limit of {:,} items. Split the file."
# Long text counts as several values, so that aliases cannot multiply it without limit either.
_CHARACTERS_IN_A_VALUE = 100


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


_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_ODD_SPACES = "\xa0\u2000-\u200b\u202f\u205f\u3000"
_MISPLACED_SPACE = re.compile(
    rf"(?: *+- ++(?=\S|\t))*+ *+(\t)(?=\s*\S)"
    rf"|[ -]*+([{_ODD_SPACES}])"
    rf"|[ -]*+[\w.]++:([{_ODD_SPACES}])"
)
_KEY_AND_VALUE = re.compile(r" *+(?:- ++)*+(?:[^\s:{\[\"'#][^:]*+:(?: ++|$))?(.*)")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|(?<!\w)'[^']*+'| #.*""")
_DASH_AND_KEY = re.compile(r" *+(?=-[^\W\d][\w ]*+:(\s|$))")
_KEY = re.compile(r"(\w[\w .]{0,60}+):(\s|$)")
_LONGEST_STUDIED = 1_000
_LINES_STUDIED = 200

_NO_COLON = "This line needs a ':' and a space after its name, as in 'count: 3'."
_SPACE_AFTER_DASH = "Put a space after the '-' that starts an item."
_OPEN_QUOTE = "This quotation mark is never closed. Add its partner."
_CHOICE_OF_TWO = "For one of two values, write 'if a then b else c' in place of 'a ? b : c'."
# Each pattern is tried at the start of a line's value.
_VALUE_MISTAKES = (
    (r"[^\"'?]*\?[^:]*\s:(\s|$)", _CHOICE_OF_TWO),
    (r"\[[^\[\]]*\] *[^\s#,\]}]|\{[^\"']*(\[\w+\] *[^\s,\]}]|[-+*/(] *\[)", NO_SQUARE_BRACKETS),
    (r"\{[^{}:]*\} *[^\s#,\]}]|\{[^\"']*: *\{[^{}:]*\} *[^\s,\]}]", QUOTE_THE_BRACES),
    (r">(?![-+]?\s*(#|$))|\{[^\"']*: +>", NOTHING_TO_COMPARE),
    (r"!|\{[^\"']*: +!", tag_message("!")),
    (r"```", "Remove this line, and the ``` that ends the file. They are not part of it."),
    (r"[“‘].*:(\s|$)", 'YAML does not count curly quotes as quotes. Type straight ones: "..."'),
    (r"[@`%*,?]|&(?!\w)|\|\s*[^\s#+-]", "Text that starts with this sign must be in quotes."),
    (
        r"""("(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+') *[^\s#:,\]}]""",
        "The quotes end before the text does. Put the whole text in one pair, and use the other "
        "kind of quotation mark inside it.",
    ),
    (
        r"""[^\s"'{\[#](?:(?! #)[^:])*:(\s|$)""",
        "This line has a second ':'. If it is part of the text, put the text in quotes; "
        "otherwise start a new line for it.",
    ),
)


def refuse_stray_characters(source: Source) -> None:
    """Before parsing, since YAML would take a no-break space for part of a key and move the key."""
    for number, line in enumerate(source.lines, 1):
        if found := _CONTROL.search(line):
            raise error(
                Place(source, number, found.start() + 1),
                f"There is an invisible control character here (U+{ord(found[0]):04X}). Delete it.",
            )
        if (found := _MISPLACED_SPACE.match(line)) and found.lastindex:
            character = "a tab" if found[1] else "a no-break space or another special space"
            raise error(
                Place(source, number, found.start(found.lastindex) + 1),
                f"This is {character}, and YAML lays lines out with ordinary spaces only. "
                "Replace it, and any others in the file, with spaces.",
            )


def explain_yaml_error(source: Source, failure: yaml.MarkedYAMLError) -> TablelawError:
    problem = failure.problem or ""
    context = failure.context or ""
    stopped = _place(source, failure.problem_mark)
    began = _place(source, failure.context_mark or failure.problem_mark)

    if "depth" in problem:  # The parser looks ahead, so it can meet a limit of its own first.
        return error(stopped, TOO_DEEP)
    if "escape" in problem or "hexdecimal" in problem:
        return error(stopped, "Inside double quotes, '\\' is special. Write '/', or use '\\\\'.")
    if "quoted scalar" in context:
        return error(began, _OPEN_QUOTE)
    if "simple key" in context:
        return error(began, _NO_COLON)
    if "flow" not in context and (dash := _dash_without_space(stopped)):
        return error(dash, _SPACE_AFTER_DASH)
    if "mapping values" in problem and (above := _line_above_without_colon(stopped)):
        return error(above, _NO_COLON)
    suspects = [began.line, stopped.line] if "flow" in context else [stopped.line]
    if fault := next(_value_mistakes(source, suspects), None):
        return TablelawError(fault)
    if "flow" in context:
        return _unfinished_brackets(began, stopped)
    return TablelawError(_open_quote_above(stopped) or _layout_mistake(stopped, problem))


def _place(source: Source, mark: yaml.Mark | None) -> Place:
    if mark is None:
        return Place(source)
    return Place(source, min(mark.line + 1, len(source.lines)), mark.column + 1)


def _line(source: Source, number: int) -> str:
    return source.lines[number - 1][:_LONGEST_STUDIED]


def _value_mistakes(source: Source, numbers: list[int]) -> Iterator[Fault]:
    for number in numbers:
        if parts := _KEY_AND_VALUE.match(_line(source, number)):
            for pattern, message in _VALUE_MISTAKES:
                if re.match(pattern, parts[1]):
                    yield Fault(Place(source, number, parts.start(1) + 1), message)


def _unfinished_brackets(began: Place, stopped: Place) -> TablelawError:
    bare = _QUOTED.sub("", _line(began.source, began.line))
    for opening, closing in ("{}", "[]"):
        if bare.count(opening) > bare.count(closing):
            return error(
                began,
                f"This '{opening}' needs a '{closing}' to close it, and commas between its items.",
            )
    return error(
        stopped,
        "Inside brackets, put a comma between items, and quotes around text that holds "
        "any of : ? { } [ ].",
    )


def _open_quote_above(stopped: Place) -> Fault | None:
    """An unclosed quote runs on to the next one, and YAML stumbles only there."""
    for number in range(stopped.line - 1, max(0, stopped.line - _LINES_STUDIED), -1):
        parts = _KEY_AND_VALUE.match(_line(stopped.source, number))
        if parts and '"' in parts[0]:
            if parts[1].startswith('"') and parts[1].count('"') == 1:
                place = Place(stopped.source, number, parts.start(1) + 1)
                return Fault(place, _OPEN_QUOTE)
            break
    return None


def _layout_mistake(stopped: Place, problem: str) -> Fault:
    source = stopped.source
    line = _line(source, stopped.line)
    indent = len(line) - len(line.lstrip())
    start = Place(source, stopped.line, indent + 1)
    if re.match(r"-[^\s\d-]", line[indent:]):
        return Fault(start, _SPACE_AFTER_DASH)
    if line[stopped.column - 1 : stopped.column] in ("}", "]"):
        return Fault(stopped, "This bracket closes nothing. Remove it, or add its partner.")
    if line[indent:].startswith("- ") and (stopped.column == indent + 1 or "values" in problem):
        return Fault(
            start, "This item's indent is off. Line its '-' up with the others in its list."
        )
    if (key := _KEY.match(line, indent)) and _is_level_with_a_dash(start):
        return Fault(
            start,
            f"'{key[1]}' is level with the '-' above. If it is part of that item, indent it two "
            "more spaces. If it starts an item, put '- ' before it; otherwise move it left.",
        )
    if stopped.column == indent + 1 or "mapping values" in problem:
        return Fault(
            start,
            "The indent of this line does not fit the lines above. Line it up with those it "
            "belongs beside; only a line that ends in ':' can have lines indented under it.",
        )
    return Fault(stopped, "YAML cannot read this. If it is text, put all of it in quotes.")


def _lines_outward(start: Place) -> Iterator[tuple[int, str]]:
    """Upward from the line before, leaving out those indented further than any met so far."""
    line = _line(start.source, start.line)
    margin = len(line) - len(line.lstrip())
    for number in range(start.line - 1, max(0, start.line - _LINES_STUDIED), -1):
        line = _line(start.source, number)
        indent = len(line) - len(line.lstrip())
        if indent <= margin and line.strip()[:1] not in ("", "#"):
            margin = indent
            yield number, line


def _dash_without_space(stopped: Place) -> Place | None:
    """YAML takes `-add:` for a key, and stumbles only at a later line."""
    for number, line in islice(_lines_outward(stopped), 2):
        if found := _DASH_AND_KEY.match(line):
            return Place(stopped.source, number, found.end() + 1)
    return None


def _is_level_with_a_dash(start: Place) -> bool:
    _, above = next(_lines_outward(start), (0, ""))
    return above.startswith(" " * (start.column - 1) + "- ")


def _line_above_without_colon(stopped: Place) -> Place | None:
    above = _line(stopped.source, stopped.line - 1) if stopped.line > 1 else ""
    found = re.fullmatch(r"[ -]*+(?!stop\b|settle\b)(\w[^:#]*+(:\S.*)?)", above)
    line = _line(stopped.source, stopped.line)
    # A second ':' on the line itself would have been the cause.
    if found and not line.lstrip().startswith("- ") and line.find(":") == stopped.column - 1:
        return Place(stopped.source, stopped.line - 1, found.start(1) + 1)
    return None


@dataclass(slots=True)
class _MeasuredCollection:
    anchor: str | None
    is_mapping: bool
    values_before: int
    levels_below: int = 0
    children: int = 0


def refuse_past_limits(
    events: Iterable[Any], source: Source, most_values: int, most_items: int
) -> None:
    nesting = [_MeasuredCollection(None, False, 0)]
    anchored: dict[str, tuple[int, int]] = {}
    total = 0
    for event in events:
        parent = nesting[-1]
        levels = 0
        if isinstance(event, yaml.ScalarEvent):
            values = 1 + len(event.value) // _CHARACTERS_IN_A_VALUE
            total += 0 if parent.is_mapping and parent.children % 2 == 0 else values
            if event.anchor:
                anchored[event.anchor] = (values, 0)
        elif isinstance(event, yaml.AliasEvent):
            values, levels = anchored.get(event.anchor or "", (1, 0))
            total += values
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            nesting.append(_MeasuredCollection(event.anchor, is_mapping, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = nesting.pop()
            parent = nesting[-1]
            levels = closed.levels_below + 1
            if closed.anchor:
                anchored[closed.anchor] = (total - closed.values_before, levels)

        if parent is nesting[-1]:  # One of its children is complete.
            parent.children += 1
            if levels > parent.levels_below:
                parent.levels_below = levels
        if total > most_values:
            raise error(_place(source, event.start_mark), _TOO_MANY.format(most_values))
        if len(nesting) - 1 + levels > limits.FILE_LEVELS:
            raise error(_place(source, event.start_mark), TOO_DEEP)
        if parent.children > most_items and not parent.is_mapping:
            raise error(_place(source, event.start_mark), _TOO_LONG.format(most_items))
