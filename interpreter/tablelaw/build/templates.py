"""Text with formulas in braces, as in `say` and `ask`."""

import re
from dataclasses import dataclass

from tablelaw import limits
from tablelaw.build.scope import Scope
from tablelaw.faults import Place, error
from tablelaw.formulas.tree import Formula
from tablelaw.program.steps import Template
from tablelaw.read.nodes import Scalar

_PIECE = re.compile(r"\{([^{}]*)\}|[{}]|[^{}]+")


@dataclass(frozen=True)
class _Excerpt:
    text: str
    whole: Scalar
    start: int

    def place_at(self, offset: int) -> Place:
        return self.whole.place_at(self.start + offset)


def build_template(written: Scalar, scope: Scope) -> Template:
    if len(written.text) > limits.TEXT_CHARACTERS:
        message = f"This text is past the limit of {limits.TEXT_CHARACTERS:,} characters. Split it."
        raise error(written.place, message)
    pieces: list[str | Formula] = []
    for piece in _PIECE.finditer(written.text.rstrip()):
        if piece[0] in ("{", "}"):
            raise error(written.place_at(piece.start()), f"This '{piece[0]}' has no partner.")
        if piece[1] is None:
            pieces.append(piece[0].replace("\n", " "))
        else:
            pieces.append(scope.check(_Excerpt(piece[1], written, piece.start(1))))
    return tuple(pieces)
