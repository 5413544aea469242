"""How much may be asked for, and how much is usual."""

from tablelaw.limits import VARIANTS as MOST_VARIANTS
from tablelaw.limits import WHOLE_NUMBER as LARGEST_NUMBER
from tablelaw.simulation.effort import USUAL_FIGHTS, USUAL_SECONDS, usable_cores

__all__ = ["LARGEST_NUMBER", "MOST_VARIANTS", "USUAL_FIGHTS", "USUAL_SECONDS", "usable_cores"]
