"""Text with formulas in braces, as in a question or a line of the log."""

import re
from collections.abc import Iterator, Sequence

from tablelaw import limits
from tablelaw.faults import Place, error
from tablelaw.immutable import immutable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import compare
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program.steps import Branch, Lowered, Say, Step, Template
from tablelaw.language.reading.nodes import Mapping, Scalar

_PIECE = re.compile(r"\{([^{}]*)\}|[{}]|[^{}]+")
_MOST_PLURALS = 3


@immutable
class _Excerpt:
    text: str
    whole: Scalar
    start: int

    def place_at(self, offset: int) -> Place:
        return self.whole.place_at(self.start + offset)


@immutable
class _Plural:
    """`{die|dice}`, which goes by the whole number before it."""

    place: Place
    count: Formula
    one: str
    many: str


def build_template(written: Scalar, scope: Scope) -> Template:
    pieces = list(_pieces(written, scope))
    for plural in (piece for piece in pieces if isinstance(piece, _Plural)):
        raise error(plural.place, "Only the text of a 'say' can pick between two words.")
    return _in_the_plural(pieces)


def build_say(step: Mapping, scope: Scope) -> Iterator[Step]:
    pieces = list(_pieces(step.scalar("say"), scope))
    written = step.optional("for_players")
    for_players = build_template(written, scope) if written else ()
    plurals = [piece for piece in pieces if isinstance(piece, _Plural)]
    for extra in plurals[_MOST_PLURALS:]:
        raise error(extra.place, f"A line can pick between two words {_MOST_PLURALS} times.")

    def line(undecided: list[_Plural], singular: list[_Plural]) -> Step:
        if not undecided:
            return Say(step.place, _in_the_plural(pieces, singular), for_players)
        first, *rest = undecided
        ways = (line(rest, [*singular, first]),), (line(rest, singular),)
        return Branch(step.place, compare(first.count, "==", 1), *ways, explained=False)

    usual = line([], [])
    yield Lowered(step.place, (line(plurals, []),), (usual,)) if plurals else usual


def _in_the_plural(
    pieces: Sequence[str | Formula | _Plural], but_for: Sequence[_Plural] = ()
) -> Template:
    return tuple(
        (piece.one if piece in but_for else piece.many) if isinstance(piece, _Plural) else piece
        for piece in pieces
    )


def _pieces(written: Scalar, scope: Scope) -> Iterator[str | Formula | _Plural]:
    if len(written.text) > limits.TEXT_CHARACTERS:
        message = f"This text is past the limit of {limits.TEXT_CHARACTERS:,} characters. Split it."
        raise error(written.place, message)
    count = None
    for piece in _PIECE.finditer(written.text.rstrip()):
        place = written.place_at(piece.start())
        if piece[0] in ("{", "}"):
            raise error(place, f"This '{piece[0]}' has no partner.")
        if piece[1] is None:
            yield piece[0].replace("\n", " ")
        elif piece[1].count("|") != 1:
            formula = scope.check(_Excerpt(piece[1], written, piece.start(1)))
            count = formula if formula.type is WHOLE else count
            yield formula
        elif count is None:
            raise error(place, "Put a whole number before this, as in: {pool} {die|dice}")
        else:
            yield _Plural(place, count, *piece[1].split("|"))
