"""How figures are put into words, the same in the terminal and on the page."""

from collections.abc import Mapping, Sequence

from tablelaw.api.results import CutShort, NotableFight, Odds, Simulation
from tablelaw.api.text import counted, listed, percent, spoken

_WHY_FEWER = {
    None: "",
    "time": " That is as many as the time allowed; --fights runs more.",
    "stopped": " Stopped early: these are the fights that were finished.",
}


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


def why_fewer(cut_short: CutShort | None) -> str:
    """To follow a sentence."""
    return _WHY_FEWER[cut_short]


def tactics_of(tactics: Mapping[str, Sequence[str]]) -> str:
    if not tactics:
        return "Tactics: none. Everyone does what the rules call usual."
    return f"Tactics: {'; '.join(f'{listed(it)} for {who}' for who, it in tactics.items())}."


def condition_of(odds: Odds, given: str | None) -> str:
    chance = f", which holds {percent(odds.given_chance or 0, 2)} of the time"
    return f"Only the outcomes with {given}{chance}." if given else ""
