"""Going on with a turn from where it was put off.

Such a turn comes round twice, and its procedure runs both times. The steps are numbered, and each
notes its number as it starts. Once the turn is put off the rest are passed over, and the second
time those before the noted one are.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tablelaw.language.build.synthetic import (
    arithmetic,
    assign,
    both,
    branch,
    compare,
    conditional,
    either,
    let,
    local,
    negated,
    number,
    state_of,
    stored_field,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import ComparisonOperator, Formula, Variable
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Step, Steps


class Resumable:
    """The steps of one procedure. `acts` says whether a step has the actor take an action."""

    def __init__(
        self, own: Steps, actor: Formula, is_put_off: Formula, acts: Callable[[Step], bool]
    ) -> None:
        self._own = own
        self._actor = actor
        self._place = actor.place
        self._is_put_off = is_put_off
        self._acts = acts
        self._numbered = 0
        self.fields: list[Field] = []
        self._reached = self._counter("step reached")
        self._resumes_at = local(Variable("resumes at", WHOLE), self._place)

    def built(self, has_waited: Formula) -> Step:
        start = conditional(has_waited, self._reached, self._number(0))
        opening = (let(self._resumes_at.variable, start), assign(self._reached, self._resumes_at))
        return steps.Lowered(self._place, (*opening, *self._block(self._own)), self._own)

    def _block(self, block: Steps) -> Steps:
        return tuple(built for step in block for built in self._step(step))

    def _step(self, step: Step) -> Iterator[Step]:
        acts = self._acts(step)
        match step:
            case steps.Stoppable() | steps.Named() | steps.Changed() if acts:
                yield replace(step, steps=self._block(step.steps))
            case steps.Branch() if acts:
                yield self._branch(step)
            case steps.Repeat() if acts:
                yield from self._repeat(step)
            case _:
                self._numbered += 1
                # The action that they put off is still to be taken.
                is_new = self._resumes("<=" if acts else "<", self._numbered)
                is_due = both(negated(self._is_put_off), is_new)
                noted = assign(self._reached, self._number(self._numbered))
                if self._is_needed_by_the_rest(step):
                    yield from (branch(is_due, (noted,)), step)
                else:
                    yield branch(is_due, (noted, step))

    def _branch(self, step: steps.Branch) -> Step:
        """Its test is asked again. If the answer has changed, the other way is taken whole."""
        then = self._block(step.then)
        is_past_then = self._resumes(">", self._numbered)
        otherwise = self._block(step.otherwise)
        waited_otherwise = both(is_past_then, self._resumes("<=", self._numbered))
        afresh = branch(waited_otherwise, (assign(self._resumes_at, self._number(0)),))
        return replace(step, then=(afresh, *then), otherwise=otherwise)

    def _repeat(self, loop: steps.Repeat) -> Iterator[Step]:
        """The pass in which they waited goes on, and those before it still count."""
        is_fresh = self._resumes("<=", self._numbered)
        body = self._block(loop.steps)
        next_pass: Steps = (assign(self._resumes_at, self._number(0)),)
        passes_left = None
        if loop.times:
            passes_left = self._counter("passes left")
            next_pass += (assign(passes_left, arithmetic(passes_left, "-", self._number(1))),)
            yield branch(is_fresh, (assign(passes_left, loop.times),))
        ends = [self._is_put_off, self._resumes(">", self._numbered)]
        ends += [both(is_fresh, loop.until)] if loop.until else []
        body += (branch(self._is_put_off, (), next_pass),)
        yield steps.Repeat(loop.place, either(*ends), passes_left, body)

    def _is_needed_by_the_rest(self, step: Step) -> bool:
        """It can stop them, or it works out a value for them."""
        if any(isinstance(each, steps.Stop) for each in steps.walk([step])):
            return True
        made = {value for each in steps.walk([step]) for value in steps.values_written_by(each)}
        return not made.isdisjoint(_read_without(step, self._own))

    def _counter(self, name: str) -> tree.State:
        field = stored_field(f"{name} {len(self.fields)}", "state", self._number(0))
        self.fields.append(field)
        return state_of(self._actor, field)

    def _resumes(self, operator: ComparisonOperator, at: int) -> Formula:
        return compare(self._resumes_at, operator, at)

    def _number(self, value: int) -> Formula:
        return number(value, self._place)


def _read_without(left_out: Step, block: Steps) -> set[Variable]:
    """What the other steps read. After a roll that follows it, that name is no longer its roll."""
    read: set[Variable] = set()
    follows = True
    for step in reversed(block):
        follows = follows and left_out not in steps.walk([step])
        if follows and isinstance(step, steps.Roll | steps.HookedRoll):
            read.difference_update(step.name.variables)
        if step is not left_out:
            read.update(*(formula.reads for formula in step.formulas))
            read.update(*(_read_without(left_out, inner) for inner in steps.blocks_in(step)))
    return read
