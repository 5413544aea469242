"""One action, or one fight, with real dice and a record of what happened."""

from dataclasses import dataclass, field, replace
from typing import Any

from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.chance import Chance, ThrownDice
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.play import Move, act_alone
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import GridState
from tablelaw.engine.run.worlds import Worlds
from tablelaw.engine.wasm.generator import KeyedDice
from tablelaw.explain.recorder import Recorder
from tablelaw.explain.trace import Event
from tablelaw.faults import Fault
from tablelaw.language.program.steps import Ending
from tablelaw.language.program.vocabulary import Plain


@dataclass(frozen=True)
class Resolution:
    results: dict[str, Plain]
    state: dict[str, dict[str, Plain]]
    trace: list[Event] = field(repr=False)
    seed: int
    warnings: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        trace = [event.to_json() for event in self.trace]
        return {"results": self.results, "state": self.state, "trace": trace, "seed": self.seed}


@dataclass(frozen=True)
class Fight:
    winner: str | None
    ending: Ending
    length: int
    unit: str
    state: dict[str, dict[str, Plain]]
    trace: list[Event] = field(repr=False)
    seed: int
    warnings: tuple[Fault, ...] = ()
    replay: int | None = None
    """Its number, if it is a fight of the simulation with this seed."""
    encounter: str = ""
    """Its name, if it is one of several in a row."""
    then: tuple["Fight", ...] = ()
    """Those that the party went on to."""

    def to_json(self) -> dict[str, Any]:
        keys = ("winner", "ending", "length", "unit", "state", "replay")
        trace = [event.to_json() for event in self.trace]
        found = {key: getattr(self, key) for key in keys} | {"trace": trace, "seed": self.seed}
        if self.encounter:
            found |= {"encounter": self.encounter, "then": [fight.to_json() for fight in self.then]}
        return found


def resolve_action(
    prepared: PreparedEncounter,
    move: Move,
    answers: Answers,
    seed: int,
    recorder: Recorder | None = None,
) -> tuple[Resolution, Snapshot]:
    """One action outside a fight, and how things stand afterwards."""
    state = GridState(prepared.starting_cells)
    worlds = Worlds(1)
    recorder = recorder or Recorder(prepared, detailed=True)
    interpreter = Interpreter(prepared, state, ThrownDice(seed), answers, recorder)
    act_alone(interpreter, move, worlds)
    interpreter.perform(prepared.program.settling, worlds)
    plain = prepared.vocabulary.plain
    results = {result.name: plain(worlds[result], result.type) for result in move.action.results}
    trace = [
        event
        for top in recorder.take_events()
        for event in ([top] if top.kind == "action" else top.steps)
    ]
    end = Snapshot(prepared, state.cells())
    return Resolution(results, end.state_of_everyone(), trace, seed, answers.finish()), end


def play_fight(
    prepared: PreparedEncounter,
    answers: Answers,
    seed: int,
    detailed: bool,
    recorder: Recorder | None = None,
    dice: Chance | None = None,
) -> tuple[Fight, Snapshot]:
    """One fight from start to end, and how things stand afterwards."""
    trace = list[Event]()
    recorder = recorder or Recorder(prepared, detailed)
    fight = RunningFight(Checkpoint.at_start(prepared), dice or ThrownDice(seed), answers, recorder)
    while not fight.ending:
        routine = fight.advance()
        trace += (
            Event("turn", routine.name, fight.heading, steps=event.steps)
            for event in recorder.take_events()
        )
    end = fight.snapshot()
    return ended_fight(end, trace, seed, answers.finish()), end


def ended_fight(end: Snapshot, trace: list[Event], seed: int, warnings: tuple[Fault, ...]) -> Fight:
    assert end.ending is not None
    unit = end.prepared.program.fight.clock.unit
    everyone = end.state_of_everyone()
    return Fight(end.winner, end.ending, end.time, unit, everyone, trace, seed, warnings)


def replay_fight(
    prepared: PreparedEncounter, answers: Answers, seed: int, number: int, detailed: bool
) -> Fight:
    dice = KeyedDice(seed, number, prepared.vocabulary.characters)
    return replace(play_fight(prepared, answers, seed, detailed, dice=dice)[0], replay=number)
