"""One character's sheet laid out as a form, with labels and values side by side across the page."""

from collections.abc import Iterator
from itertools import takewhile

from tablelaw.faults import Fault, error
from tablelaw.read.cells import Row
from tablelaw.read.nodes import Mapping, Scalar
from tablelaw.read.notation import is_one_dot, starts_like_a_number
from tablelaw.read.records import (
    CharacterList,
    Listing,
    MeaningOf,
    Record,
    fields_among,
    name_headings,
)

_MOST_CELLS = 2_000


def character_in_form(title: str, rows: list[Row], meaning_of: MeaningOf) -> CharacterList | None:
    """None unless numbers stand beside the names of fields in several columns and several rows."""
    if sum(len(row.texts) for row in rows) > _MOST_CELLS:
        return None
    labelled = [(row, *pair) for row in rows for pair in _labelled(row, meaning_of)]
    numbered = [
        (row.place.line, column)
        for row, column, value in labelled
        if fields_among([row.texts[column]], meaning_of) - {"name"} and starts_like_a_number(value)
    ]
    if len(numbered) < 3 or any(len(set(each)) < 2 for each in zip(*numbered, strict=True)):
        return None
    pairs = [(row.cell(column), value) for row, column, value in labelled]
    named_at = name_headings({at: it.text for at, (it, _) in enumerate(pairs)}, meaning_of)
    if len(named_at) != 1:
        place = pairs[named_at[-1]][0].place if named_at else rows[0].place
        advice = "It must hold one character, with their name beside one label 'Name'."
        raise error(place, f"This is laid out as a form, with labels beside values. {advice}")
    _, name = pairs.pop(named_at[0])
    faults = (*(it for row in rows[1:] for it in row.faults), *_unlabelled(labelled, meaning_of))
    record = Record(name, Mapping(tuple(pairs), name.place), faults)
    return CharacterList(title, [Listing(name.text, lambda: record)])


def _unlabelled(labelled: list[tuple[Row, int, Scalar]], meaning_of: MeaningOf) -> Iterator[Fault]:
    """A second row of dots or a second number after a field's value."""
    for row, column, _ in labelled:
        after = [row.cell(it) for it in row.texts if it > column and not is_one_dot(row.texts[it])]
        if meaning_of(row.texts[column]) and sum(map(starts_like_a_number, after[:2])) == 2:
            message = "This value has no label of its own, so it is ignored."
            yield Fault(after[1].place, message, "warning")


def _labelled(row: Row, meaning_of: MeaningOf) -> Iterator[tuple[int, Scalar]]:
    """The column of each label, with its value. Dots may each have a cell of their own."""
    waiting = list(row.texts)
    while len(waiting) > 1:
        label = waiting.pop(0)
        value = row.cell(waiting[0])
        is_beside = waiting[0] == label + 1 and not meaning_of(value.text)
        if starts_like_a_number(row.cell(label)) or not (is_beside or starts_like_a_number(value)):
            continue
        dots = list(takewhile(is_one_dot, map(row.texts.__getitem__, waiting)))
        del waiting[: len(dots) or 1]
        yield label, Scalar("".join(dots), value.place) if dots else value
