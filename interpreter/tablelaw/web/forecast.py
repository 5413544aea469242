"""The odds of one result, as the table shows them beside an action."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tablelaw.api.results import Chances
from tablelaw.api.text import plain_text

_TAIL = 0.005
_MOST_BARS = 16


class Bar(NamedTuple):
    low: int
    high: int
    chance: float


@dataclass(frozen=True)
class Forecast:
    title: str
    chances: Chances

    @property
    def is_nothing(self) -> bool:
        return bool(self.certainty) and not self.chances.mean

    @property
    def certainty(self) -> str:
        """The value, if only one is possible."""
        (value, _), *others = self.chances.distribution
        return "" if others else plain_text(value)

    @property
    def likeliest(self) -> tuple[str, float]:
        value, chance = max(self.chances.distribution, key=lambda entry: entry[1])
        return plain_text(value), chance

    @property
    def bars(self) -> list[Bar]:
        """For a number: bars of equal width, leaving off the unlikely ends.

        The likeliest value is mostly the 0 of a miss. The ends are judged without it, so that a
        blow which seldom lands is trimmed just like one that often does.
        """
        chances = {int(value or 0): chance for value, chance in self.chances.distribution}
        likeliest = max(chances, key=chances.__getitem__)
        others = sorted(value for value in chances if value != likeliest)
        tail = _TAIL * sum(chances[value] for value in others)
        shown = [likeliest]
        for inwards in (others, others[::-1]):
            passed = zip(inwards, accumulate(chances[value] for value in inwards), strict=True)
            shown.append(next(value for value, so_far in passed if so_far >= tail))
        values = range(min(shown), max(shown) + 1)
        width = math.ceil(len(values) / _MOST_BARS)
        spans = [values[start : start + width] for start in range(0, len(values), width)]
        return [
            Bar(
                span[0], span[-1], sum(chance for value, chance in chances.items() if value in span)
            )
            for span in spans
        ]
