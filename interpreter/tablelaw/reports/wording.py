"""How figures are put into words, the same in the terminal and on the page."""

from tablelaw.names import counted, spoken
from tablelaw.odds.exact import Odds
from tablelaw.simulation.summary import Simulation

_WHY_FEWER = {
    None: "",
    "time": " That is as many as the time allowed; --fights runs more.",
    "stopped": " Stopped early: these are the fights that were finished.",
}


def percent(chance: float, places: int = 1) -> str:
    """Only what never happens is 0%, and only what always happens is 100%."""
    least = 10.0**-places
    if 0 < chance * 100 < least / 2:
        return f"<{least:.{places}f}%"
    if 100 - least / 2 <= chance * 100 < 100 - 1e-11:
        return f">{100 - least:.{places}f}%"
    return f"{chance:.{places}%}"


def move_of(odds: Odds) -> str:
    on = f" on {odds.target}" if odds.target else ""
    return f"{odds.actor}: {spoken(odds.action)}{on}"


def size_of(fights: Simulation, each: str = "") -> str:
    how_many = counted(fights.fights, "fight")
    return f"{how_many}{each}, seed {fights.seed}.{_WHY_FEWER[fights.cut_short]}"
