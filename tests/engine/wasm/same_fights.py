"""Holds compiled fights to the interpreter's: every cell of state, figure and count of steps."""

from collections import Counter

from tablelaw import TablelawError
from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.wasm.compiler.dead_code import with_shortcuts
from tablelaw.engine.wasm.compiler.module import CompileOptions
from tablelaw.engine.wasm.instances import CompiledRules, TrappedError
from tablelaw.engine.wasm.player import interpret
from tablelaw.language.program.house_rule import rule_at


def assert_same_fights(scenario, fights, seed=1):
    """Counts the fights that `ended` or had a `fault`, and those where shortcuts `gave up`."""
    seen = Counter()
    action, takes_answers = scenario.move and scenario.move.action, bool(scenario.answers)
    program, options = (
        scenario.prepared.program,
        CompileOptions(takes_answers=takes_answers, action=action),
    )
    careful = CompiledRules(program, options)
    quick = CompiledRules(program, with_shortcuts(options, scenario.prepared))
    for number in range(1, fights + 1):
        try:
            records, state = interpret(scenario, seed, number, Cancellation())
            wanted = records, _listed(state.cells())
        except TablelawError:
            wanted = None
        seen["ended" if wanted else "fault"] += 1
        for rules in (quick, careful):
            found = _compiled(rules, scenario, seed, number)
            if wanted and not found and rules is quick:
                seen["gave up"] += 1
                continue
            assert bool(found) == bool(wanted), f"Only one of them finishes fight {number}."
            if found:
                counted = _plain(wanted[0], program.house_rules if rules is quick else None)
                assert found[0] == counted, f"Fight {number} differs."
                assert found[1] == wanted[1]
    return seen


def _compiled(rules, scenario, seed, number):
    with rules.instance() as instance:
        try:
            records = instance.play(scenario, seed, range(number, number + 1), Cancellation())
        except TrappedError:
            return None
        return _plain(records), _listed(instance.memory.read_cells(scenario.start))


def _plain(records, rules=None):
    """With `rules`, only their steps count, as in a module that takes shortcuts."""
    figures = dict(zip(records.rows, records.table[:, 0].tolist(), strict=True))
    steps = Counter()
    for step, times in records.steps_run.items():
        if rules is None or rule_at(step.place, rules):
            steps[f"{step.place} {type(step).__name__}"] += times
    return figures, steps, records.answers_used, set(map(str, records.warnings))


def _listed(cells):
    """A cell that nothing has written is the same as one of zeros."""
    return {cell: column.tolist() for cell, column in cells.items() if column.any()}
