"""How the fight stands: fetched by the table once it is drawn, and given up at the next step."""

from collections.abc import Sequence

from flask import render_template

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.results import Share
from tablelaw.api.session import Session
from tablelaw.web.background import begin
from tablelaw.web.fight_pages import blueprint, opened, require_shown

pages = blueprint("standing")

_WIDTH = 300
_HEIGHT = 44
_OPTIONS_SHOWN = 6


@pages.get("/chances")
def chances(name: str) -> str:
    try:
        fight = _opened_if(name, "shows_chances")
        stop = begin("chances")
        now = fight.chances(stop=stop)
        past = fight.past_chances(stop=stop)
        if not now:
            raise error(NOWHERE, "This was put aside for a later request. Reload to see it.")
    except TablelawError as raised:
        return _notice(raised.faults)
    history = [*(past_chances.wins for past_chances in past), now]
    lines = {side: _line([wins[side] for wins in history]) for side in now} if past else {}
    since = past[0].time if past else ""
    return render_template("chances.html", chances=now, lines=lines, since=since)


@pages.get("/advice")
def advice(name: str) -> str:
    try:
        fight = _opened_if(name, "offers_advice")
        found = fight.advise(stop=begin("advice"))
    except TablelawError as raised:
        return _notice(raised.faults)
    return render_template("advice.html", advice=found, options=found.options[:_OPTIONS_SHOWN])


def _opened_if(name: str, switch: str) -> Session:
    require_shown(fight := opened(name))
    if not getattr(fight.screens, switch):
        raise error(NOWHERE, "This is switched off, under Screens.")
    return fight


def _notice(faults: Sequence[Fault]) -> str:
    return render_template("aside.html", text=faults[0].message)


def _line(shares: Sequence[Share]) -> str:
    """The points of an SVG polyline."""
    step = _WIDTH / (len(shares) - 1)
    return " ".join(
        f"{at * step:.1f},{(1 - share.share) * _HEIGHT:.1f}" for at, share in enumerate(shares)
    )
