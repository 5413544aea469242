"""How figures are put into words, the same in the terminal and on the page."""

from tablelaw.api.results import NotableFight, Odds, Simulation
from tablelaw.api.text import counted, spoken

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


def method_of(odds: Odds) -> str:
    return "exact odds" if odds.samples is None else f"sampled {counted(odds.samples, 'time')}"


def size_of(fights: Simulation, each: str = "") -> str:
    if fights.exact:
        return "No dice are thrown, so one fight was played, and its figures are exact."
    if not fights.fights:
        why = "Stopped" if fights.cut_short == "stopped" else "The time ran out"
        return f"{why} before any fight was finished, so there are no figures for whole fights."
    how_many = counted(fights.fights, "fight")
    return f"{how_many}{each}, seed {fights.seed}.{_WHY_FEWER[fights.cut_short]}"


def how_it_ended(fight: NotableFight, unit: str) -> str:
    ending = f"victory for {fight.winner}" if fight.winner else f"a {fight.ending}"
    return f"{ending} at {unit} {fight.length}"
