"""One fight with the dice of `fight --seed`, compiled because it is too long to interpret."""

import random
import threading
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tablelaw.faults import Fault
from tablelaw.run.cancellation import Cancellation, CancelledError
from tablelaw.run.fight import Checkpoint
from tablelaw.wasm.compiler.module import Purpose
from tablelaw.wasm.instances import RulesInstance, TrappedError, compiled
from tablelaw.wasm.records import recorded_in
from tablelaw.wasm.scenario import Scenario

_THROWS_TO_TRY = (200_000, 4_000_000)
_MOST_SECONDS = 5


def end_of_fight(scenario: Scenario, seed: int) -> tuple[Checkpoint, tuple[Fault, ...]] | None:
    """How it ends, and its warnings. None if it meets a fault or a limit."""
    rules = compiled(scenario.prepared.program, Purpose(takes_answers=bool(scenario.answers)))
    if not rules:
        return None
    rows, cancellation = {it: row for row, it in enumerate(recorded_in(scenario))}, Cancellation()
    timer, instance = threading.Timer(_MOST_SECONDS, cancellation.cancel), RulesInstance(rules)
    timer.start()
    try:
        for throws in _THROWS_TO_TRY:
            fractions = np.fromiter(iter(random.Random(seed).random, None), float, throws)
            with suppress(TrappedError, CancelledError):
                listed = replace(scenario, fractions=fractions)
                records = instance.play(listed, rows, seed, range(1, 2), cancellation)
                cells = instance.memory.read_cells(scenario.start)
                warnings = (*records.warnings, *scenario.unused(records.answers_used))
                return Checkpoint(scenario.prepared, cells), warnings
        return None
    finally:
        timer.cancel()
