"""What the character whose turn it is could do, and the odds of it in brief."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from tablelaw.odds.exact import Chances
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.play import targets_for
from tablelaw.session.entries import Acted
from tablelaw.session.questions import WhatAction
from tablelaw.session.snapshot import Snapshot
from tablelaw.web import controls
from tablelaw.web.controls import Control

_LEAST_HEIGHT = 0.005
_MOST_BARS = 24


@dataclass(frozen=True)
class Offer:
    action: Routine
    targets: list[tuple[str, bool]]
    """Each name and whether they are out, with the rules' own pick first."""
    options: list[Control]


def offers(question: WhatAction, now: Snapshot) -> list[Offer]:
    prepared, found = now.prepared, []
    for action in prepared.program.actions.values():
        fit = (
            []
            if action.targets == "nobody"
            else targets_for(action, question.who, prepared, now.state)
        )
        fit.sort(key=lambda who: who != question.usual_target)
        out = prepared.program.fight.out
        targets = [(prepared.vocabulary.characters[who], now.value(out, who)) for who in fit]
        options = [
            controls.at_its_default(option, prepared.vocabulary) for option in action.options
        ]
        found.append(Offer(action, targets, options))
    return found


def plan_in(form: "MultiDict[str, str]", actor: str) -> Acted:
    action = form.get("action", "")
    options = controls.posted(form, f"option:{action}:")
    return Acted(actor, action, form.get(f"target:{action}", ""), options)


@dataclass(frozen=True)
class Forecast:
    name: str
    chances: Chances

    @property
    def certainty(self) -> str:
        """The value, if only one is possible."""
        (value, _), *others = self.chances.distribution
        return "" if others else plain_text(value)

    @property
    def bars(self) -> list["Bar"]:
        """For a number: bars of equal width, leaving off the unlikely ends."""
        chances = {int(value or 0): chance for value, chance in self.chances.distribution}
        worth_a_bar = max(chances.values()) * _LEAST_HEIGHT
        likely = [value for value, chance in chances.items() if chance >= worth_a_bar]
        if len(likely) == 1:  # One bar would pass for a certainty.
            likely = list(chances)
        values = range(min(likely), max(likely) + 1)
        width = math.ceil(len(values) / _MOST_BARS)
        spans = [values[start : start + width] for start in range(0, len(values), width)]
        return [
            Bar(span[0], span[-1], sum(chances[value] for value in likely if value in span))
            for span in spans
        ]


class Bar(NamedTuple):
    low: int
    high: int
    chance: float
