"""Figures that come from a sample, and how far each can be trusted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

_Z_95 = 1.959964
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float = 0.0
    """Half of the 95% interval. An exact figure has none."""

    @staticmethod
    def mean_of(distribution: Sequence[tuple[int, float]], samples: int) -> "Estimate":
        mean = math.fsum(value * share for value, share in distribution)
        variance = math.fsum((value - mean) ** 2 * share for value, share in distribution)
        return Estimate(mean, _Z_95 * math.sqrt(variance / max(1, samples - 1)))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, math.hypot(self.margin, other.margin))

    @property
    def is_zero(self) -> bool:
        return abs(self.value) <= _ROUNDING

    @property
    def exceeds_noise(self) -> bool:
        """For a difference: whether it is too large to put down to luck."""
        return not self.is_zero and abs(self.value) > self.margin


@dataclass(frozen=True)
class Share:
    """A part of all the fights, from 0 to 1, with its 95% interval."""

    share: float
    low: float
    high: float

    @staticmethod
    def of(count: int, total: int) -> "Share":
        """Wilson's interval, which stays honest near 0 and 1."""
        share, widened = count / total, total + _Z_95**2
        centre = (count + _Z_95**2 / 2) / widened
        spread = _Z_95 * math.sqrt(count * (1 - share) + _Z_95**2 / 4) / widened
        low, high = min(share, centre - spread), max(share, centre + spread)
        return Share(share, max(0.0, low), min(1.0, high))

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.share, (self.high - self.low) / 2)


@dataclass(frozen=True)
class Spread:
    """A whole number that differs from fight to fight."""

    mean: float
    margin: float
    """The true mean is within this much of `mean`, 95 times in 100."""
    distribution: list[tuple[int, float]]

    @staticmethod
    def of(counts: Counter[int]) -> "Spread":
        total = counts.total()
        shares = [(value, count / total) for value, count in sorted(counts.items())]
        mean = Estimate.mean_of(shares, total)
        return Spread(mean.value, mean.margin, shares)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, self.margin)

    def percentile(self, percent: float) -> int:
        """The least value that this many fights in 100 do not exceed."""
        values, shares = zip(*self.distribution, strict=True)
        reached = zip(values, accumulate(shares), strict=True)
        wanted = percent / 100 - _ROUNDING
        return int(next((value for value, share in reached if share >= wanted), values[-1]))
