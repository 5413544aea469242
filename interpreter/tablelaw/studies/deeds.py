"""Everything that a character might do with one action."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from tablelaw.faults import NOWHERE, Place
from tablelaw.formulas.types import YES_NO
from tablelaw.names import spoken
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.run.answers import ActionAnswer
from tablelaw.run.play import about, targets_for
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.snapshot import Snapshot
from tablelaw.run.state import GridState

_MOST_OPTIONS_COMBINED = 3


class Deed(NamedTuple):
    action: str
    target: str | None
    options: dict[str, Plain]
    text: str

    def answer(self, name: str = "", place: Place = NOWHERE) -> ActionAnswer:
        options = {option: plain_text(value) for option, value in self.options.items()}
        return ActionAnswer(name, self.action, self.target or "", options, place=place)


def deeds_of(
    prepared: PreparedEncounter, actor: int, state: GridState, only_offered: bool = True
) -> Iterator[Deed]:
    now = Snapshot(prepared, state.cells())
    for action in prepared.program.actions.values():
        if only_offered and action.offered and not now.value(action.offered, actor):
            continue
        for (target, called), options in product(
            _targets(action, actor, prepared, state), _option_sets(action)
        ):
            words = [spoken(action.name) + f" on {called}" * bool(called)]
            words += (spoken(name) for name, is_set in options.items() if is_set)
            yield Deed(action.name, target, {**options}, ", ".join(words))


def _targets(
    action: Routine, actor: int, prepared: PreparedEncounter, state: GridState
) -> list[tuple[str | None, str]]:
    """Each with what to call them: one character stands for a side that is aimed at as a whole."""
    if action.targets == "nobody":
        return [(None, "")]
    rules, names = prepared.program.fight, prepared.vocabulary
    found: dict[str, str] = {}
    for who in sorted(targets_for(action, actor, prepared, state)):
        if not about(who, rules.out, prepared, state):
            side = int(about(who, rules.side, prepared, state))
            name = names.characters[who]
            found.setdefault(names.sides[side] if action.whole_sides else name, name)
    return [(name, called) for called, name in found.items()]


def _option_sets(action: Routine) -> list[dict[str, bool]]:
    """Every combination of a few yes-or-no options. Of many, none and then each by itself."""
    names = [it.name for it in action.options if it.type is YES_NO and not it.hidden]
    if len(names) > _MOST_OPTIONS_COMBINED:
        return [{name: name == chosen for name in names} for chosen in ("", *names)]
    return [dict(zip(names, it, strict=True)) for it in product((False, True), repeat=len(names))]
