"""One action, or one fight, with real dice and a record of what happened."""

from dataclasses import dataclass, field
from typing import Any

from tablelaw.faults import Fault
from tablelaw.formulas.types import SIDE
from tablelaw.rules.steps import Ending
from tablelaw.rules.vocabulary import Plain
from tablelaw.run.answers import Answers
from tablelaw.run.cast import Cast
from tablelaw.run.chance import ThrownDice
from tablelaw.run.interpreter import ENDINGS, Interpreter
from tablelaw.run.play import Move, act_alone, state_of_everyone, turns
from tablelaw.run.recorder import Event, Recorder
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, FightStates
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

    def to_json(self) -> dict[str, Any]:
        keys = ("winner", "ending", "length", "unit", "state")
        trace = [event.to_json() for event in self.trace]
        return {key: getattr(self, key) for key in keys} | {"trace": trace, "seed": self.seed}


class Table:
    """One world at the start of an encounter. Afterwards `state` shows how things stand."""

    def __init__(self, cast: Cast, answers: Answers, seed: int, detailed: bool) -> None:
        self.state = FightStates(cast.starting_cells())
        self._cast, self._answers, self._seed = cast, answers, seed
        self._worlds = Worlds(1)
        self._recorder = Recorder(cast, detailed)
        self._interpreter = Interpreter(cast, self.state, ThrownDice(seed), answers, self._recorder)

    def resolve(self, move: Move) -> Resolution:
        act_alone(self._interpreter, move, self._worlds)
        self.state.settle(self._worlds)
        plain = self._cast.vocabulary.plain
        results = {it.name: plain(self._worlds[it], it.type) for it in move.action.results}
        trace = [
            event
            for top in self._recorder.take_events()
            for event in ([top] if top.kind == "action" else top.steps)
        ]
        everyone = state_of_everyone(self._cast, self.state)
        return Resolution(results, everyone, trace, self._seed, self._answers.finish())

    def fight(self) -> Fight:
        clock, trace = self._cast.program.fight.clock, list[Event]()
        for routine in turns(self._cast):
            self._interpreter.perform(routine, self._worlds)
            now = self._interpreter.value(clock.now, self._worlds)
            is_setup = routine is self._cast.program.fight.setup
            heading = "Start" if is_setup else f"{clock.unit.capitalize()} {now}"
            for top in self._recorder.take_events():
                trace.append(Event("turn", routine.name, heading, steps=top.steps))
            if ending := ENDINGS[self.state.read(self._worlds, ENDING, WHOLE_FIGHT)]:
                break
        assert ending is not None
        side = self.state.read(self._worlds, WINNER, WHOLE_FIGHT)
        winner = self._cast.vocabulary.text(side, SIDE) if ending == "victory" else None
        everyone = state_of_everyone(self._cast, self.state)
        warnings = self._answers.finish()
        return Fight(winner, ending, now, clock.unit, everyone, trace, self._seed, warnings)
