"""Something that a run showed, and that goes some way to explain its figures."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Finding:
    kind: Literal["stalemates", "harmless", "never_ran", "no_change", "threshold"]
    text: str
    step: str | None = None
    """The named step of the rules to look at."""

    def only(self, where: str) -> "Finding":
        """For one run among several, since it need not hold in the others."""
        return replace(self, text=f"{where}: {self.text}")

    def __str__(self) -> str:
        return self.text
