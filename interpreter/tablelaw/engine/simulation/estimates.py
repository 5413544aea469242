"""Figures that come from a sample, and how far each can be trusted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

_Z_95 = 1.959964
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float = 0.0
    """Half of the 95% interval. An exact figure has none."""

    @staticmethod
    def mean_of(distribution: Sequence[tuple[int, float]], samples: int) -> "Estimate":
        """The margin allows for what is too rare to have come up often, or at all.

        As in Wilson's interval, the sample is taken to have missed a few departures from the
        mean. Their size is that of the rare ones that it did meet, and at least 1.
        """
        if not samples:
            return Estimate(0.0)
        mean = math.fsum(value * share for value, share in distribution)
        variance = math.fsum((value - mean) ** 2 * share for value, share in distribution)
        skew = math.fsum((value - mean) ** 3 * share for value, share in distribution)
        missed = _Z_95 * max(1.0, abs(skew) / variance if variance else 0.0) / samples
        return Estimate(mean, _Z_95 * math.sqrt(variance / max(1, samples - 1) + missed**2))

    def __sub__(self, other: "Estimate") -> "Estimate":
        """For figures that share no dice."""
        return Estimate(self.value - other.value, math.hypot(self.margin, other.margin))

    def picked_from(self, differences: int) -> "Estimate":
        """The largest of many is partly the luckiest, so it needs a wider margin (Bonferroni's)."""
        from statistics import NormalDist  # Every command would wait for it to load.

        deviations = NormalDist().inv_cdf(1 - 0.025 / max(1, differences))
        return Estimate(self.value, self.margin * deviations / _Z_95)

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
    def of(count: int, total: int, is_exact: bool = False) -> "Share":
        """Wilson's interval, which stays honest near 0 and 1."""
        share = count / max(1, total)
        widened = total + _Z_95**2
        if is_exact:
            return Share(share, share, share)
        centre = (count + _Z_95**2 / 2) / widened
        spread = _Z_95 * math.sqrt(count * (1 - share) + _Z_95**2 / 4) / widened
        low = min(share, centre - spread)
        high = max(share, centre + spread)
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
    def of(counts: Mapping[int, int], is_exact: bool = False) -> "Spread":
        total = sum(counts.values())
        shares = [(value, count / total) for value, count in sorted(counts.items())]
        mean = Estimate.mean_of(shares, total)
        return Spread(mean.value, 0.0 if is_exact else mean.margin, shares)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, self.margin)

    def percentile(self, percent: float) -> int:
        """The least value that this many fights in 100 do not exceed."""
        values, shares = zip(*self.distribution, strict=True)
        reached = zip(values, accumulate(shares), strict=True)
        wanted = percent / 100 - _ROUNDING
        return int(next((value for value, share in reached if share >= wanted), values[-1]))

    def to_json(self) -> dict[str, Any]:
        ends = (
            (self.percentile(0), self.percentile(50), self.distribution[-1][0])
            if self.distribution
            else [None] * 3
        )
        return {
            "mean": self.mean,
            "margin": self.margin,
            **dict(zip(("min", "median", "max"), ends, strict=True)),
            "distribution": [list(pair) for pair in self.distribution],
        }
