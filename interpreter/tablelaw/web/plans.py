"""What the character whose turn it is could do, and the odds of it in brief."""

from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from tablelaw.analysis.odds import Chances
from tablelaw.rules.program import Routine
from tablelaw.rules.vocabulary import plain_text
from tablelaw.run.play import targets_for
from tablelaw.sitting.entries import Acted
from tablelaw.sitting.questions import WhatAction
from tablelaw.sitting.snapshot import Snapshot
from tablelaw.web import controls
from tablelaw.web.controls import Control

_WORTH_A_BAR = 0.005
_MOST_BARS = 16


@dataclass(frozen=True)
class Offer:
    action: Routine
    targets: list[tuple[str, bool]]
    """Each name and whether they are out, with the rules' own pick first."""
    options: list[Control]


def offers(question: WhatAction, now: Snapshot) -> list[Offer]:
    cast, found = now.cast, []
    for action in cast.program.actions.values():
        fit = (
            [] if action.targets == "nobody" else targets_for(action, question.who, cast, now.state)
        )
        fit.sort(key=lambda who: who != question.usual_target)
        out = cast.program.fight.out
        targets = [(cast.vocabulary.characters[who], now.value(out, who)) for who in fit]
        options = [controls.at_its_default(option, cast.vocabulary) for option in action.options]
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
    def bars(self) -> list[tuple[str, float]]:
        pairs = self.chances.distribution
        least = sorted((chance for _, chance in pairs), reverse=True)[:_MOST_BARS][-1]
        likely = [pair for pair in pairs if pair[1] >= max(least, _WORTH_A_BAR)] or pairs
        return [(plain_text(value), chance) for value, chance in likely[:_MOST_BARS]]
