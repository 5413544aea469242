"""Reaching definitions: which assignments to a value can still stand at each step of a routine.

Each assignment goes forward with the tests that are known to hold on its way. So what is set only
on a miss never reaches a step that runs only on a hit. Calls are not followed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.printer import FormulaPrinter
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import fold

_MOST_FACTS = 12


class _Fact(NamedTuple):
    test: str
    reads: frozenset[Variable]
    holds: bool


_Facts: TypeAlias = frozenset[_Fact]
Definition: TypeAlias = Step | None
"""None for the value that the routine starts with."""
_Paths: TypeAlias = dict[Definition, _Facts]
"""Each definition that can stand here, and what is then sure. Empty where no step can run."""


class Dataflow:
    def __init__(
        self, routine: Routine, defines: Callable[[Step], bool], may_be_skipped: Collection[str]
    ) -> None:
        self._defines = defines
        self._may_be_skipped = may_be_skipped
        self.reaching: dict[Step, set[Definition]] = defaultdict(set)
        self._stopped: _Paths = {}
        self.at_the_end = set(self._block(routine.steps, {None: frozenset()}))
        self.at_a_stop = set(self._stopped)

    def reached_by(self, definition: Step) -> set[Step]:
        return {step for step, definitions in self.reaching.items() if definition in definitions}

    def _block(self, block: Steps, paths: _Paths) -> _Paths:
        for step in block:
            self.reaching[step].update(paths)
            paths = self._step(step, paths)
        return paths

    def _step(self, step: Step, paths: _Paths) -> _Paths:
        match step:
            case steps.Branch():
                test = step.test if step.explained else None
                then = self._block(step.then, _given(paths, test, holds=True))
                otherwise = self._block(step.otherwise, _given(paths, test, holds=False))
                return _joined(then, otherwise)
            case steps.Named():
                ran = self._block(step.steps, _given(paths, step.when, holds=True))
                if fold(step.name) in self._may_be_skipped:
                    return _joined(ran, paths)
                return _joined(ran, _given(paths, step.when, holds=False)) if step.when else ran
            case steps.ForEach() | steps.Repeat():
                return self._loop(step, paths)
            case steps.Stoppable():
                outer = self._stopped
                self._stopped = {}
                finished = self._block(step.steps, paths)
                finished = _joined(finished, self._stopped)
                self._stopped = outer
                return finished
            case steps.Stop() | steps.End():
                self._stopped = _joined(self._stopped, paths)
                return {}
        if blocks := steps.blocks_in(step):  # The rest only group their steps.
            (block,) = blocks
            return self._block(block, paths)
        if paths and self._defines(step):
            paths = {step: reduce(frozenset.intersection, paths.values())}
        paths = _forgetting(paths, [step])
        if isinstance(step, steps.Set) and (fact := _fact_made_by(step)):
            return {definition: facts | {fact} for definition, facts in paths.items()}
        return paths

    def _loop(self, loop: steps.ForEach | steps.Repeat, paths: _Paths) -> _Paths:
        """Whatever any pass can do may have been done before each of them."""
        if not paths:
            return paths
        inside = list(steps.walk([loop]))
        paths = _forgetting(paths, inside) | dict.fromkeys(filter(self._defines, inside), _Facts())
        self.reaching[loop].update(paths)
        self._block(loop.steps, paths)
        return paths


def _joined(one: _Paths, other: _Paths) -> _Paths:
    return one | other | {both: one[both] & other[both] for both in one.keys() & other.keys()}


def _forgetting(paths: _Paths, done: Iterable[Step]) -> _Paths:
    written = set[Variable]()
    changes_any_state = False
    for step in done:
        written.update(steps.values_written_by(step))
        written.update([step.target.variable] if isinstance(step, steps.Set) else ())
        changes_any_state |= isinstance(step, steps.Do | steps.Act | steps.Settle)

    stale = {
        fact
        for fact in _Facts().union(*paths.values())
        if written & fact.reads or (changes_any_state and any(map(is_state, fact.reads)))
    }
    return {definition: facts - stale for definition, facts in paths.items()} if stale else paths


def _given(paths: _Paths, test: Formula | None, holds: bool) -> _Paths:
    if test is None:
        return paths
    after = {facts: _assuming(facts, test, holds) for facts in set(paths.values())}
    assumed = ((definition, after[facts]) for definition, facts in paths.items())
    return {definition: facts for definition, facts in assumed if facts is not None}


def _assuming(facts: _Facts, test: Formula, holds: bool) -> _Facts | None:
    """None if it cannot be so."""
    match test:
        case tree.Call(function=Function.NOT, arguments=(operand,)):
            return _assuming(facts, operand, not holds)
        case tree.Relation(operator="!="):
            return _assuming(facts, replace(test, operator="=="), not holds)
        case tree.Relation(left=left, right=tree.Constant(value=bool() as wanted)):
            return _assuming(facts, left, holds == wanted)
        case tree.Logic(operator=operator, operands=operands) if holds == (operator == "and"):
            for operand in operands:
                if (more := _assuming(facts, operand, holds)) is None:
                    return None
                facts = more
        case tree.Logic(operands=operands):
            if all(_assuming(facts, operand, holds) is None for operand in operands):
                return None
    if test.extent.group_depth:  # A group that the language made does not print in full.
        return facts
    fact = _Fact(_as_text(test), test.reads, holds)
    if fact._replace(holds=not holds) in facts:
        return None
    return facts | {fact} if len(facts) < _MOST_FACTS else facts


def _fact_made_by(step: steps.Set) -> _Fact | None:
    is_a_flag = isinstance(step.target, tree.Local) and step.target.type is YES_NO
    if is_a_flag and isinstance(step.value, tree.Constant):
        return _Fact(_as_text(step.target), step.target.reads, bool(step.value.value))
    return None


class _ByValue(FormulaPrinter):
    def text(self, formula: Formula) -> str:
        return str(formula.value) if isinstance(formula, tree.Constant) else super().text(formula)


_as_text = lru_cache(maxsize=256)(_ByValue().text)
