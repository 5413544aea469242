"""A limit on lines that multiply each other, so that a small file cannot become a huge program."""

from dataclasses import dataclass

from tablelaw.faults import Place, error


@dataclass
class Allowance:
    left: int
    refusal: str
    _ran_out_at: Place | None = None

    def spend(self, amount: int, place: Place) -> None:
        """Always blames the first place that went too far, so that it is reported once."""
        self.left -= amount
        if self.left < 0:
            self._ran_out_at = self._ran_out_at or place
            raise error(self._ran_out_at, self.refusal)
