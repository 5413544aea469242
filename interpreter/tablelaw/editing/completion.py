"""The list for an editor: makes a half-typed text readable, and ranks what can go at its cursor."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tablelaw.build.finder import Finder
from tablelaw.editing.cursor import Completion, Cursor
from tablelaw.editing.layout import layout_of
from tablelaw.faults import Source
from tablelaw.names import CURSOR, fold
from tablelaw.read.kinds import apparent_keys, kind_of

_WORD_BEFORE = re.compile(r"\w{0,100}\Z")
_WORD_AFTER = re.compile(r"\w*")
_WHERE_A_KEY_STARTS = re.compile(r"\s*(-\s+)*[\w.]*|.*[{,]\s*[\w.]*")
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
_MOST_OFFERED = 400


def completions(source: Source, offset: int, finder: Finder) -> list[Completion]:
    """Those that start with what has been typed come first, and then those that hold it."""
    text, kind = source.text, kind_of(apparent_keys(source.text))
    offset = max(0, min(offset, len(text)))
    before = _WORD_BEFORE.search(text, max(0, offset - 100), offset)
    after = _WORD_AFTER.match(text, offset)
    assert before and after
    attempts = (
        replace(source, text=it) for it in _ways_to_finish(text, before.start(), after.end())
    )
    offers = (Cursor(it, kind, finder).offers() for it in attempts if kind)
    if not (found := next(filter(None, offers), None)):
        return []
    start = before.start() + min(it.start for it in found)
    typed, has_colon = fold(text[start:offset]), text[after.end() :].startswith(":")
    fitting: dict[str, Completion] = {}
    for each in (it for it in found if typed in fold(it.name)):
        fitting.setdefault(each.text, each)
    ranked = sorted(
        fitting.values(),
        key=lambda it: not any(fold(part).startswith(typed) for part in it.name.split(".")),
    )
    return [
        replace(it, text=it.name if has_colon else it.text, start=start, end=after.end())
        for it in ranked[:_MOST_OFFERED]
    ]


def _ways_to_finish(text: str, start: int, end: int) -> Iterator[str]:
    """A line that is being typed is seldom whole, and what follows may not be either."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end)
    line, rest_of_line = text[line_start:start], text[end:line_end]
    closers = _closers_for(line)
    endings = [rest_of_line, closers]
    if _WHERE_A_KEY_STARTS.fullmatch(line[-200:]) and not rest_of_line.lstrip().startswith(":"):
        endings = [f": 0{rest_of_line}", f": 0{closers}", *endings]
    if choosing := re.search(r"\bif (.* then )?(?!.* else )", line[-200:]):
        endings.append(f"{'' if choosing[1] else ' then 0'} else 0{closers}")
    is_readable = False
    for below in (text[line_end:], "\n"):
        for ending in dict.fromkeys(endings if not is_readable else ()):
            if layout_of(attempt := text[:start] + CURSOR + ending + below):
                is_readable = True
                yield attempt


def _closers_for(line: str) -> str:
    waiting: list[str] = []
    for sign in line:
        if waiting and sign == waiting[-1]:
            waiting.pop()
        elif sign in _CLOSERS:
            waiting.append(_CLOSERS[sign])
    return "".join(reversed(waiting))
