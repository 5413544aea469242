"""One action, or one fight, with real dice and a record of what happened."""

from dataclasses import dataclass, field
from typing import Any

from tablelaw.faults import Fault
from tablelaw.program.steps import Ending
from tablelaw.program.vocabulary import Plain
from tablelaw.run.answers import Answers
from tablelaw.run.chance import Chance, ThrownDice
from tablelaw.run.fight import Checkpoint, RunningFight
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.play import Move, act_alone, state_of_everyone
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.recorder import Recorder
from tablelaw.run.state import GridState
from tablelaw.run.trace import Event
from tablelaw.run.worlds import Worlds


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

    def to_json(self) -> dict[str, Any]:
        keys = ("winner", "ending", "length", "unit", "state", "replay")
        trace = [event.to_json() for event in self.trace]
        return {key: getattr(self, key) for key in keys} | {"trace": trace, "seed": self.seed}


def resolve_action(
    prepared: PreparedEncounter,
    move: Move,
    answers: Answers,
    seed: int,
    recorder: Recorder | None = None,
) -> tuple[Resolution, GridState]:
    """One action outside a fight, and how things stand afterwards."""
    state, worlds = GridState(prepared.starting_cells()), Worlds(1)
    recorder = recorder or Recorder(prepared, detailed=True)
    act_alone(Interpreter(prepared, state, ThrownDice(seed), answers, recorder), move, worlds)
    state.settle(worlds)
    plain = prepared.vocabulary.plain
    results = {it.name: plain(worlds[it], it.type) for it in move.action.results}
    trace = [
        event
        for top in recorder.take_events()
        for event in ([top] if top.kind == "action" else top.steps)
    ]
    everyone = state_of_everyone(prepared, state)
    return Resolution(results, everyone, trace, seed, answers.finish()), state


def play_fight(
    prepared: PreparedEncounter,
    answers: Answers,
    seed: int,
    detailed: bool,
    recorder: Recorder | None = None,
    dice: Chance | None = None,
) -> tuple[Fight, GridState]:
    """One fight from start to end, and how things stand afterwards."""
    rules, trace = prepared.program.fight, list[Event]()
    recorder = recorder or Recorder(prepared, detailed)
    fight = RunningFight(Checkpoint.at_start(prepared), dice or ThrownDice(seed), answers, recorder)
    while not (ending := fight.ending):
        routine = fight.advance()
        trace += (
            Event("turn", routine.name, fight.heading, steps=it.steps)
            for it in recorder.take_events()
        )
    everyone, warnings = state_of_everyone(prepared, fight.state), answers.finish()
    played = Fight(
        fight.winner, ending, fight.time, rules.clock.unit, everyone, trace, seed, warnings
    )
    return played, fight.state
