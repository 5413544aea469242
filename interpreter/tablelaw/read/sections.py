"""Titles that stand over several headings, such as `Epic Attributes` over `Strength` and `Wits`."""

import re
from bisect import bisect_right

from tablelaw.read.nodes import Scalar
from tablelaw.read.records import Match, MeaningOf

_WORD = re.compile(r"[^\W\d_]+")
_WORDS_TRIED = 5


def under_sections(
    headings: dict[int, Scalar], sections: dict[int, str], meaning_of: MeaningOf
) -> dict[int, Scalar]:
    """Both are keyed by column, or both by row. A section lasts until the next.

    A heading that is no field, or that repeats one, takes the word of its section that makes it a
    new one. So does every heading after it in that section.
    """
    starts, given, result = sorted(sections), set[str](), {}
    in_force = None
    for at, heading in sorted(headings.items()):
        start = starts[index - 1] if (index := bisect_right(starts, at)) else None
        meaning = meaning_of(heading.text)
        is_open = start == in_force or not meaning or meaning.field in given
        section = sections[start] if start is not None and is_open else ""
        if text := _with_a_word_of(section, heading.text, meaning_of):
            heading, meaning, in_force = Scalar(text, heading.place), meaning_of(text), start
        given.update([meaning.field] if meaning else ())
        result[at] = heading
    return result


def _with_a_word_of(section: str, heading: str, meaning_of: MeaningOf) -> str | None:
    alone = meaning_of(heading)
    for word in _WORD.findall(section)[:_WORDS_TRIED]:
        for text in (f"{heading} ({word})", f"{heading} ({word.rstrip('sS')})"):
            meaning = meaning_of(text)
            if meaning and meaning.match is Match.OTHER_NAME and meaning.field != "name":
                return None if alone and alone.field == meaning.field else text
    return None
