"""Several fights in a row: what is to be played, one run of it, and how the party fares."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column
from tablelaw.engine.run.chance import ThrownDice
from tablelaw.engine.run.play import NOTHING_SPECIAL, Request
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import settled
from tablelaw.engine.simulation.summary import Simulation
from tablelaw.engine.wasm.generator import KeyedDice
from tablelaw.engine.wasm.scenario import UNKNOWN, Brought, Scenario
from tablelaw.explain.traced_play import Fight, play_fight
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.types import Entry, Words
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.language.reading.nodes import typed_fields
from tablelaw.loading.party import PartysFight, fights_of
from tablelaw.studies.wording import percent


def scenario_of(encounter: CheckedEncounter, request: Request = NOTHING_SPECIAL) -> Scenario:
    """One fight, or a whole evening if others follow it."""
    if not encounter.then:
        return Scenario(prepare(encounter), request)
    fights = fights_of(encounter)
    programs = [fight.encounter.program for fight in fights]
    scenarios = []
    for place, fight in enumerate(fights):
        # First, since it can add entries to the catalogues.
        brought = tuple(_brought(fights[place - 1], fight)) if place else ()
        scenarios.append(
            Scenario(
                prepare(fight.encounter),
                request.among(programs, fight.encounter.program),
                members=fight.party,
                place_in_evening=place,
                brought=brought,
                hands_on=place < len(fights) - 1,
            )
        )
    return Scenario(scenarios[0].prepared, scenarios[0].request, fights=tuple(scenarios))


def _brought(earlier: PartysFight, later: PartysFight) -> Iterator[Brought]:
    known = {field.name: field for field in later.encounter.program.lasting_state}
    side = earlier.encounter.program.changing_side
    side_was = (side, earlier.encounter.characters[earlier.party[0]].side) if side else None
    for was in earlier.encounter.program.lasting_state:
        if field := known.get(was.name):
            codes = _codes(was, earlier.encounter.vocabulary, field, later.encounter.vocabulary)
            yield Brought(was, earlier.party, field, codes, side_was if was.is_shared else None)


def _codes(
    was: Field, earlier: Vocabulary, field: Field, later: Vocabulary
) -> NDArray[np.int64] | None:
    """Each encounter numbers its words and entries for itself. A number needs no table."""
    match was.type:
        case Words(words=words):
            held = [earlier.words[word] for word in words]
        case Entry(catalogue=name):
            held = list(range(len(earlier.catalogues[name].rows)))
        case _:
            return None
    codes = np.full(max(held) + 1, UNKNOWN)
    for code in held:
        ((_, node),) = typed_fields({field.name: earlier.written(code, was.type)}).entries
        with suppress(TablelawError):
            codes[code] = later.read(node, field.type, "")
    return codes


def play_evening(evening: Scenario, seed: int, run: int | None, detailed: bool) -> Fight:
    """By the interpreter. With `run`, it has the dice of that run of a simulation."""
    played: list[Fight] = []
    left: Callable[[Field, int], Column] | None = None
    thrown = ThrownDice(seed)
    for fight in evening.fights:
        prepared = fight.prepared
        number = run or 0
        if left:
            starts = fight.starts_after(np.array([number]), left)
            prepared = prepare(starts.first_in(prepared.encounter))
            number = starts.dice.item()
        dice = KeyedDice(seed, number, prepared.vocabulary.characters) if run else thrown
        answers = fight.request.answers(prepared.program)
        found, end = play_fight(prepared, answers, seed, detailed, dice=dice)
        where = f" That is in fight {len(played) + 1}."
        warnings = tuple(replace(each, message=each.message + where) for each in found.warnings)
        called = prepared.encounter.called
        played.append(replace(found, replay=run, encounter=called, warnings=warnings))
        if found.winner != prepared.vocabulary.sides[fight.party_side]:
            break
        left = partial(_left_in, end)
    return replace(played[0], then=tuple(played[1:]))


def _left_in(end: Snapshot, field: Field, who: int) -> Column:
    return end.cells[settled(field)][who : who + 1]


def how_the_evening_goes(run: Simulation) -> str:
    fights = len(run.encounters)
    all_of_them = "both fights" if fights == 2 else f"all {fights} fights"
    lost = [fight.reached * (1 - fight.won.share) for fight in run.encounters]
    worst = max(range(fights), key=lambda place: lost[place])
    where = f"fight {worst + 1}, {run.encounters[worst].name}"
    if run.exact:
        ending = f"does not get past {where}" if lost[worst] else f"wins {all_of_them}"
        fallen = "Someone ends a fight out" if run.anyone_out.share else "Nobody ends a fight out"
        return f"The party {ending}. {fallen}."
    stopped = f" It is stopped most often in {where}." if lost[worst] else ""
    return (
        f"The party wins {all_of_them} {percent(run.all_won.share)} of the time, and someone ends "
        f"a fight out {percent(run.anyone_out.share)} of the time.{stopped}"
    )
