"""Warnings for a part of a condition that its duration leaves no time for."""

from collections.abc import Iterator
from itertools import chain, islice

from tablelaw.faults import Fault, Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, Variable, is_variable
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Condition, Giving
from tablelaw.language.program.fields import ACTOR, TARGET
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step
from tablelaw.names import unprimed

_THROUGH_THE_TURN = "For it to last through that turn, write 'lasts: {turns: 1}'."

_Findings = Iterator[tuple[Place, str]]
"""Each is the rest of a sentence that begins with the condition's name."""


def idle_conditions(program: Program, puts_off: set[Step]) -> Iterator[Fault]:
    survey = _Survey(program, puts_off)
    for condition in program.conditions.values():
        mistimed = chain(
            survey.gone_as_a_turn_begins(condition),
            survey.given_too_late(condition),
            survey.gone_before_use(condition),
        )
        for place, why in (*islice(mistimed, 1), *_steps_never_due(condition)):
            yield Fault(place, f"'{condition.name}' {why}", "warning")


def _steps_never_due(condition: Condition) -> _Findings:
    can_end = condition.is_lifted or condition.ends_when or condition.one_per_giver
    if condition.on_end and condition.givings and condition.kinds == {"fight"} and not can_end:
        yield (
            condition.on_end.place,
            "lasts the whole fight, so its 'on_end' never runs unless a GM lifts it.",
        )
    durations = [giving.lasts for giving in condition.givings]
    if (
        condition.pulse
        and durations
        and isinstance(period := condition.pulse.period, tree.Constant)
    ):
        times = [each.amount for each in durations if each.kind == "time"]
        short = [
            time for time in times if isinstance(time, tree.Constant) and time.value < period.value
        ]
        if len(short) == len(durations):
            yield period.place, "ends before this much time has passed, unless it is given again."


class _Survey:
    def __init__(self, program: Program, puts_off: set[Step]) -> None:
        self._program = program
        self._written = {
            each: [*steps.walk_as_written(each.steps)] for each in program.written_routines
        }
        self._calls = [
            (caller, step)
            for caller, written in self._written.items()
            for step in written
            if isinstance(step, steps.Do)
        ]
        every = [step for written in self._written.values() for step in written]
        acts = [step for step in every if isinstance(step, steps.Act)]
        repeated = steps.walk_as_written(step for step in every if isinstance(step, steps.Repeat))
        self._a_turn_is_one_action = len(acts) == 1 and acts[0] not in repeated and not puts_off
        self._in_own_turn = self._run_only_by_whoever_acts()

    def _run_only_by_whoever_acts(self) -> set[Routine]:
        reached = list(self._program.actions.values())
        for routine in reached:
            called = (do.routine for caller, do in self._calls if caller is routine)
            reached += (each for each in called if each not in reached)
        for_another = (do.routine for _, do in self._calls if not is_variable(do.actor, ACTOR))
        return set(reached).difference(steps.routines_reached(for_another))

    def gone_as_a_turn_begins(self, condition: Condition) -> _Findings:
        if condition.kinds != {"until_next_turn"} or condition.counted_by_giver:
            return
        start = self._moment("start_of_turn")
        asked = (
            part
            for formula in self._formulas_of(start)
            for part in tree.walk(formula)
            if isinstance(part, tree.State) and part.variable is condition.state
        )
        if part := next((part for part in asked if is_variable(part.owner, ACTOR)), None):
            yield (
                part.place,
                f"lasts until_next_turn, so it has always just ended here. {_THROUGH_THE_TURN}",
            )
        loses_turn = self._program.formulas.get("loses_turn")
        modifiers = loses_turn.modifiers if loses_turn else ()
        skips = any(each.declared_at == condition.place for each in modifiers)
        if skips and condition.givings and all(map(self._is_for_a_victim, condition.givings)):
            yield (
                condition.place,
                f"ends as the turn that it would skip begins. {_THROUGH_THE_TURN}",
            )

    def given_too_late(self, condition: Condition) -> _Findings:
        in_a_turn = self._in_own_turn.union(self._program.fight.parts_of_a_turn)
        for giving in (each for each in condition.givings if each.waits_unsaid):
            given_in = self._holding(giving)
            is_their_own = is_variable(giving.to, ACTOR)
            is_at_the_start = self._moment("start_of_turn") in given_in
            is_in_a_turn = not in_a_turn.isdisjoint(given_in)
            if is_in_a_turn and giving.lasts.is_exactly("turns", 0):
                why = "is not given until this turn is over, so nobody ever has it."
                yield giving.step.place, f"{why} For this turn, add 'at_once: yes'."
            elif is_at_the_start and (is_their_own or condition.counted_by_giver):
                why = "waits for changes to settle, so it misses the turn that is beginning."
                yield giving.step.place, f"{why} Add 'at_once: yes', or 'no' if that is meant."

    def _is_for_a_victim(self, giving: Giving) -> bool:
        is_a_target = isinstance(giving.to, tree.Local) and giving.to.variable.name == TARGET.name
        return is_a_target or self._holding(giving) == [self._moment("is_hurt")]

    def gone_before_use(self, condition: Condition) -> _Findings:
        givings = condition.givings
        does_more = condition.on_end or condition.pulse or condition.forbids
        if does_more or condition.counted_by_giver or not givings:
            return
        if not (uses := list(self._uses(condition))):
            return
        if all(uses) and all(self._misses_their_turn(condition, each) for each in givings):
            why = "only counts in its holder's own turn, but it has ended by their next one."
            yield condition.place, f"{why} {_THROUGH_THE_TURN}"
        elif all(
            each.lasts.is_exactly("turns", 0) and self._ends_a_turn(condition, each)
            for each in givings
        ):
            why = "ends with the turn in which it is given, before anything can use it."
            yield condition.place, f"{why} To cover others' turns, write 'lasts: until_next_turn'."

    def _misses_their_turn(self, condition: Condition, giving: Giving) -> bool:
        lasts = giving.lasts
        if is_variable(giving.to, TARGET):
            is_a_foe = all(each.targets == "enemy" for each in self._holding(giving))
            return lasts.kind == "until_next_turn" or (is_a_foe and lasts.is_exactly("turns", 0))
        is_brief = lasts.is_exactly("turns", 0) or lasts.is_exactly("time", 1)
        return (is_brief or lasts.kind == "until_next_turn") and self._ends_a_turn(
            condition, giving
        )

    def _ends_a_turn(self, condition: Condition, giving: Giving) -> bool:
        """Whether the actor gives it to themselves, with nothing left of their turn to use it."""
        end = self._moment("end_of_turn")
        last = (*self._program.actions.values(), end)
        given_in = self._holding(giving)
        if not (given_in and is_variable(giving.to, ACTOR) and self._a_turn_is_one_action):
            return False
        in_calls = {routine for caller, do in self._calls for routine in (caller, do.routine)}
        read = (formula.reads for each in (*given_in, end) for formula in self._formulas_of(each))
        is_last = all(each in last and each not in in_calls for each in given_in)
        return is_last and not any(condition.state in each for each in read)

    def _uses(self, condition: Condition) -> Iterator[bool]:
        """For each place that asks about it, whether that is of someone in their own turn."""
        for routine in self._written:
            acting = [ACTOR] if routine in self._in_own_turn else []
            for formula in self._formulas_of(routine):
                yield from _is_asked_of(acting, condition, formula)
        for trigger in filter(None, (power.as_soon_as for power in self._program.powers.values())):
            yield from _is_asked_of([], condition, trigger.test)

    def _holding(self, giving: Giving) -> list[Routine]:
        return [routine for routine, written in self._written.items() if giving.step in written]

    def _formulas_of(self, routine: Routine) -> Iterator[Formula]:
        yield from (field.default for field in routine.fields.values())
        for step in self._written.get(routine, ()):
            yield from step.formulas

    def _moment(self, name: str) -> Routine:
        return next(each for each in self._program.fight.moments if unprimed(each.name) == name)


def _is_asked_of(names: list[Variable], condition: Condition, formula: Formula) -> Iterator[bool]:
    """For each time that the formula asks who has it: whether they go by one of these names."""
    for part in tree.walk(formula):
        if isinstance(part, tree.State) and part.variable is condition.state:
            yield is_variable(part.owner, *names)
        elif isinstance(part, tree.Derived) and condition.state in part.formula.body.reads:
            yield from _is_asked_of(part.passed_in(*names), condition, part.formula.body)
