"""Titles that stand over several headings, such as `Epic Attributes` over `Strength` and `Wits`."""

import re
from bisect import bisect_right
from functools import partial
from itertools import groupby

from tablelaw.read.nodes import Scalar
from tablelaw.read.records import Match, MeaningOf, fields_among

_WORD = re.compile(r"[^\W\d_]+")
_WORDS_TRIED = 5


def under_sections(
    headings: dict[int, Scalar], sections: dict[int, str], meaning_of: MeaningOf
) -> dict[int, Scalar]:
    """Both are keyed by column, or both by row. A section lasts until the next.

    Its title joins its headings only if they need it: one repeats a field, or several are no field.
    """
    starts, given, result = sorted(sections), set[str](), dict(headings)
    for index, section in groupby(sorted(headings), partial(bisect_right, starts)):
        title, members = sections[starts[index - 1]] if index else "", list(section)
        joined = {
            at: Scalar(text, headings[at].place)
            for at in members
            if (text := with_a_word_of(title, headings[at].text, meaning_of))
        }
        alone = [meaning_of(headings[at].text) for at in joined]
        if alone.count(None) > 1 or any(it.field in given for it in alone if it):
            result |= joined
        given |= fields_among((result[at].text for at in members), meaning_of)
    return result


def with_a_word_of(section: str, heading: str, meaning_of: MeaningOf) -> str | None:
    """The heading joined to the title, if the two mean a field that it alone does not."""
    alone = meaning_of(heading)
    for word in _WORD.findall(section)[:_WORDS_TRIED]:
        for text in (f"{heading} ({word})", f"{heading} ({word.rstrip('sS')})"):
            meaning = meaning_of(text)
            if meaning and meaning.match is Match.OTHER_NAME and meaning.field != "name":
                return None if alone and alone.field == meaning.field else text
    return None
