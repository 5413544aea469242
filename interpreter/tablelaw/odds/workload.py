"""How much time and memory exact odds may take, and how they are given up."""

from threading import Event

from tablelaw import limits
from tablelaw.faults import Fault, Place, TablelawError

_WORK_OF_DICE = 9


class TooManyWorldsError(TablelawError):
    """The odds cannot be worked out exactly, though the action can still be sampled."""


class OddsStoppedError(Exception):
    """Whoever asked for the odds no longer wants them."""


class Workload:
    def __init__(self, blamed: Place, stop: Event | None) -> None:
        self.blamed = blamed
        """The latest roll."""
        self._stop, self._work = stop, 0

    def charge(self, work: int) -> None:
        """Work is counted in values touched."""
        self._work += work
        if self._stop and self._stop.is_set():
            raise OddsStoppedError
        if self._work > limits.ODDS_WORK:
            raise self.refusal()

    def charge_for_dice(self, work: int) -> None:
        self.charge(_WORK_OF_DICE * work)

    def make_room(self, values: int) -> None:
        if values > limits.ODDS_VALUES:
            raise self.refusal()

    def refusal(self) -> TooManyWorldsError:
        message = "With this roll there are too many ways for the action to go to give exact odds."
        return TooManyWorldsError(Fault(self.blamed, message))
