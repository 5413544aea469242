"""Playing any stretch of a scenario's fights, by the fastest way that can finish each.

There are three: compiled with shortcuts, compiled without, and interpreted. They give the same
fights, so nothing depends on which was used.
"""

from collections import Counter
from dataclasses import replace

from tablelaw.run.cancellation import Cancellation
from tablelaw.wasm.compiler.module import Purpose
from tablelaw.wasm.compiler.possibilities import with_shortcuts
from tablelaw.wasm.instances import TrappedError, compiled
from tablelaw.wasm.interpreted import interpret
from tablelaw.wasm.records import Recorded, Records, recorded_in
from tablelaw.wasm.scenario import Scenario


class FightPlayer:
    """Several threads may use one at once."""

    def __init__(
        self, scenario: Scenario, seed: int, cancellation: Cancellation | None = None
    ) -> None:
        self.scenario, self._seed, self._cancellation = (
            scenario,
            seed,
            cancellation or Cancellation(),
        )
        self.rows = {recorded: row for row, recorded in enumerate(recorded_in(scenario))}
        action = scenario.move.action if scenario.move else None
        self._careful = Purpose(
            takes_answers=bool(scenario.answers), action=action, condition=scenario.condition
        )
        self._usual = with_shortcuts(self._careful, scenario.prepared)
        self._only_fight: Records | None = None

    def play(self, fights: range) -> Records:
        """Raises the first fault that any of them meets."""
        if self._only_fight:
            return _repeated(self._only_fight, fights)
        parts = []
        while fights:
            parts.append(self._first_few(fights))
            fights = fights[parts[-1].fights :]
        records = Records.joined(parts)
        if records.fights == 1 and not self.scenario.move and not records[Recorded("dice")].any():
            self._only_fight = records
        return records

    def _first_few(self, fights: range) -> Records:
        try:
            return self._compiled(self._usual, fights)
        except TrappedError as trapped:
            if trapped.number > fights.start:  # Again, so that no step of that fight is counted.
                return self._first_few(range(fights.start, trapped.number))
        try:
            records = self._compiled(self._careful, fights[:1])
        except TrappedError:
            with self.scenario.interpreting:
                return interpret(
                    self.scenario, self.rows, self._seed, fights.start, self._cancellation
                )[0]
        self._usual = self._careful
        return records

    def _compiled(self, purpose: Purpose, fights: range) -> Records:
        if not (rules := compiled(self.scenario.prepared.program, purpose)):
            raise TrappedError(fights.start)
        with rules.instance() as instance:
            return instance.play(self.scenario, self.rows, self._seed, fights, self._cancellation)


def _repeated(only: Records, fights: range) -> Records:
    """A fight that throws no dice comes out the same every time."""
    return replace(
        only,
        first=fights.start,
        table=only.table.repeat(len(fights), axis=1),
        steps_run=Counter({it: times * len(fights) for it, times in only.steps_run.items()}),
        answers_used=Counter(dict.fromkeys(only.answers_used, len(fights))),
    )
