"""The shape of the wheel: a wedge for each coming moment, with tokens for those due."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tablelaw.api.session import Board, Fighter

_FEWEST_WEDGES = 8
_MOST_WEDGES = 12
_HUB = 30
_RIM = 100
_LABELS = 112
_SPOTS = ((0.5, 87), (0.5, 64.5), (0.5, 42))
"""How far round the wedge, and how far from the centre."""
_SPOTS_IN_A_WIDE_WEDGE = ((0.28, 85), (0.72, 85), (0.5, 65), (0.5, 42))


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Wedge:
    time: int
    outline: str
    """An SVG path."""
    label_at: Point
    tokens: list[tuple[Fighter, Point]]
    more: tuple[int, Point] | None
    """How many do not fit, and where to say so."""


@dataclass(frozen=True)
class Wheel:
    now: int
    wedges: list[Wedge]


def wheel_of(board: Board) -> Wheel | None:
    """A time keeps its wedge, so that the tokens stand still while the present moves round."""
    now = board.time
    if not (
        due := {
            fighter: max(fighter.due, now) for fighter in board.order if fighter.due is not None
        }
    ):
        return None
    furthest = max(due.values(), default=now) - now
    size = _FEWEST_WEDGES if furthest < _FEWEST_WEDGES else _MOST_WEDGES
    times = range(now, now + size)
    return Wheel(now, [_wedge(t, size, [who for who in due if due[who] == t]) for t in times])


def _wedge(time: int, size: int, characters: list[Fighter]) -> Wedge:
    def at(across: float, radius: float) -> Point:
        angle = math.tau * (time % size + across - 0.5) / size
        return Point(round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1))

    def arc(radius: int, clockwise: int) -> str:
        start = at(1 - clockwise, radius)
        end = at(clockwise, radius)
        return f"{start.x} {start.y} A {radius} {radius} 0 0 {clockwise} {end.x} {end.y}"

    is_wide = len(characters) > len(_SPOTS) and size == _FEWEST_WEDGES
    spots = [at(*spot) for spot in (_SPOTS_IN_A_WIDE_WEDGE if is_wide else _SPOTS)]
    shown = characters if len(characters) <= len(spots) else characters[: len(spots) - 1]
    more = (len(characters) - len(shown), spots[-1]) if shown != characters else None
    outline = f"M {arc(_RIM, 1)} L {arc(_HUB, 0)} Z"
    return Wedge(time, outline, at(0.5, _LABELS), list(zip(shown, spots, strict=False)), more)
