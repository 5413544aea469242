"""What each step means: the definition, for play and odds, that compiled fights are held to."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never, get_args

from tablelaw import limits
from tablelaw.columns import Column, anywhere, both, either, negated, where
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run import groups
from tablelaw.engine.run.answers import ActionAnswer, Answer, Answers, AskingStep, ChoiceAnswer
from tablelaw.engine.run.arithmetic import within_limit
from tablelaw.engine.run.chance import Chance, RollResult
from tablelaw.engine.run.context import Budget, Context, OverBudgetError
from tablelaw.engine.run.evaluate import somebody
from tablelaw.engine.run.observer import Observer
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import ENDING, WHOLE_FIGHT, WINNER, FightState
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import Fault, Source, TablelawError, error, note
from tablelaw.immutable import immutable
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.steps import Roll, Routine, Step, Steps
from tablelaw.names import fold

ENDINGS: tuple[steps.Ending | None, ...] = (None, *get_args(steps.Ending))
_STOPPED = "stopped"
_AS_USUAL = ActionAnswer("")


class AbandonError(Exception):
    """Whoever answers a question may raise this, as when a GM says that the actor is out.

    The fight goes on after the `block` in which `role` is `who`.
    """

    def __init__(self, block: Steps, role: Variable, who: int) -> None:
        self.block = block
        self.role = role
        self.who = who


@immutable
class RoutineCall:
    """How a routine was called."""

    routine: Routine
    step: Step | None = None
    inside: str = ""
    """The named step that the call is in."""
    skip: frozenset[str] = frozenset()
    same_rolls: frozenset[RollName] = frozenset()
    at_once: frozenset[str] = frozenset()


@dataclass
class Interpreter:
    prepared: PreparedEncounter
    state: FightState
    chance: Chance
    answers: Answers
    observer: Observer
    steps_run: int = 0
    """In the whole fight so far."""

    def __post_init__(self) -> None:
        self._budget = Budget(0)
        self._calls: list[RoutineCall] = []
        self._inside = ""
        self._latest_change: Step | None = None

    def perform(
        self,
        routine: Routine,
        worlds: Worlds,
        actor: Column = NOBODY,
        target: Column = NOBODY,
        inputs: dict[Field, Column] | None = None,
    ) -> None:
        """Runs a routine with a fresh budget. Its results become columns of `worlds`."""
        if self.steps_run > (most := limits.steps_in_a_fight(self.prepared.size)):
            message = f"The fight is still going after {most:,} steps of '{routine.name}'."
            raise error(routine.place, f"{message} Make sure that it reaches an 'end' step.")
        self._budget = Budget(allowed := limits.steps_in_a_turn(self.prepared.size))
        outputs = [steps.Output(result, result, is_new=True) for result in routine.results]
        try:
            self._call(RoutineCall(routine), actor, target, inputs or {}, outputs, worlds)
        except (OverBudgetError, RecursionError):
            raise error(
                routine.place,
                f"'{routine.name}' runs on far past any real rule, at the step '{self._inside}'. "
                "Look for loops inside loops, calls inside calls, or a long chain of formulas.",
            ) from None
        self.steps_run += allowed - self._budget.left

    def context(self, worlds: Worlds) -> Context:
        return Context(worlds, self.state, self._budget)

    def value(self, formula: Formula, worlds: Worlds) -> Column:
        return self.prepared.evaluator.compiled(formula)(Context(worlds, self.state, self._budget))

    def _run(self, block: Steps, worlds: Worlds) -> None:
        depth = len(self._calls)
        skipped = self._calls[-1].skip
        is_heard = self.observer.listens
        context = self.context(worlds)
        for index, step in enumerate(block):
            if step.only_speaks and not is_heard:
                continue
            if skipped and isinstance(step, steps.Named) and fold(step.name) in skipped:
                continue
            self._budget.spend(step.cost)
            self.chance.before(step, worlds)
            if context.state is not self.state or context.budget is not self._budget:
                context = self.context(worlds)  # The GM has broken in.
            self.observer.starting(step, context)
            try:
                self._step(step, context)
            except AbandonError as abandoned:
                if block is not abandoned.block or worlds[abandoned.role] != abandoned.who:
                    raise
                del self._calls[depth:]
                return
            if worlds.own.get(_STOPPED, False) is not False:
                if rest := worlds.part(_not_stopped(worlds)):
                    self._run(block[index + 1 :], rest)
                    worlds.rejoin(rest)
                return

    def _step(self, step: Step, context: Context) -> None:
        worlds = context.worlds
        match step:
            case steps.Set():
                self._set(step, context)
            case steps.Named(when=when):
                holds = when is None or self.prepared.evaluator.compiled(when)(context)
                worlds.where(holds, partial(self._section, step.name, step, step.steps))
            case steps.Branch(test=test, then=then, otherwise=otherwise):
                holds = self.prepared.evaluator.compiled(test)(context)
                if isinstance(holds, bool):  # As it always is in play.
                    self._run(then if holds else otherwise, worlds)
                else:
                    ways = [(holds, then), (negated(holds), otherwise)]
                    worlds.split([(rows, partial(self._run, way)) for rows, way in ways if way])
            case steps.Say():
                pass  # Only an observer listens.
            case steps.Let(variable=variable, value=value):
                worlds.declare(variable, self.prepared.evaluator.compiled(value)(context))
            case steps.Do():
                self._do(step, worlds)
            case steps.Roll(name=name):
                ask = partial(self._ask, step, partial(self._roll, step))
                worlds.where(self._is_due(name, worlds), ask)
            case steps.HookedRoll(name=name):
                worlds.where(self._is_due(name, worlds), partial(self._run, step.steps))
            case steps.Score(name=name, value=value):
                scored = {name.score: self.value(value, worlds), name.made: True}
                for variable in name.variables:
                    worlds.assign(variable, scored.get(variable, 0))
            case steps.Choose(answer=answer):
                worlds.declare(answer, False)
                self._ask(step, partial(self._choose, step), worlds)
            case steps.Act(actor=actor):
                can_act = both(self._goes_on(worlds), self.value(actor, worlds) != NOBODY)
                worlds.where(can_act, partial(self._ask, step, partial(self._act, step)))
            case steps.ForEach():
                self._for_each(step, worlds)
            case steps.Repeat():
                self._repeat(step, worlds)
            case steps.Changed():
                self._latest_change = step
                self._section(step.target, step, step.steps, worlds)
            case steps.Lowered():
                self._run(step.steps, worlds)
            case steps.Tally(name=tally, who=who, amount=amount):
                self._count(tally, self.value(who, worlds), amount, worlds)
            case steps.Settle():
                self.state.settle(worlds)
            case steps.Stop():
                worlds.assign(_STOPPED, True)
            case steps.Stoppable():
                inside = worlds.whole()
                inside.declare(_STOPPED, False)
                self._run(step.steps, inside)
                worlds.rejoin(inside)
            case steps.Redo():
                for roll in step.rolls:
                    worlds.assign(roll.made, False)
                self._run(step.steps, worlds)
            case steps.Refuse():
                raise error(step.place, self.prepared.evaluator.text(step.reason, context))
            case steps.End():
                worlds.where(self._goes_on(worlds), partial(self._end, step))
                worlds.assign(_STOPPED, True)
            case _:
                assert_never(step)

    def _section(self, name: str, part: Step | Routine, block: Steps, worlds: Worlds) -> None:
        outside = self._inside
        self._inside = name
        self.observer.entering(part, self.context(worlds))
        try:
            self._run(block, worlds)
        except AbandonError:
            self.observer.leaving(part, self.context(worlds))
            raise
        self.observer.leaving(part, self.context(worlds))
        self._inside = outside

    def _set(self, step: steps.Set, context: Context) -> None:
        worlds = context.worlds
        field = step.target.variable
        value = self.prepared.evaluator.compiled(step.value)(context)
        if isinstance(step.target, tree.Local):
            worlds.assign(field, value)
            return
        assert isinstance(field, Field)
        who = somebody(step.target.owner, self.prepared.evaluator)(context)
        if step.overrules:
            self.state.call_off(worlds, field, who)
        at_once = step.at_once or field.name in self._calls[-1].at_once
        coming = self.state.change(worlds, field, who, value, at_once)
        if field.deferred == "add":
            within_limit(context, coming, step.place)

    def _count(self, tally: str, who: Column, amount: Formula, worlds: Worlds) -> None:
        for total in self.state.count(worlds, tally, who, self.value(amount, worlds)):
            within_limit(self.context(worlds), total, amount.place)

    def _is_due(self, roll: RollName, worlds: Worlds) -> Column:
        """A roll that is shared with the caller is made only once."""
        return roll not in self._calls[-1].same_rolls or negated(worlds[roll.made])

    def _goes_on(self, worlds: Worlds) -> Column:
        return self.state.read(worlds, ENDING, WHOLE_FIGHT) == 0

    def _end(self, step: steps.End, worlds: Worlds) -> None:
        winner = self.value(step.winner, worlds)
        if step.ending == "victory" and anywhere(winner == NOBODY):
            raise error(step.winner.place, "This is nobody here, but a victory needs a winner.")
        self.state.write(worlds, WINNER, WHOLE_FIGHT, winner)
        self.state.write(worlds, ENDING, WHOLE_FIGHT, ENDINGS.index(step.ending))

    # Loops

    def _for_each(self, step: steps.ForEach, worlds: Worlds) -> None:
        loop = worlds.whole()
        evaluator = self.prepared.evaluator
        grids_of = groups.grids(step.each, step.included, step.highest_first, evaluator.compiled)
        for who, is_next in groups.in_turn(*grids_of(self.context(worlds), evaluator.everyone)):
            if self.answers.leaves_out(loop, who):
                continue
            self.chance.before(step, loop)
            loop.declare(step.each, loop.from_parent(who))
            if part := loop.part(both(loop.from_parent(is_next), _not_stopped(loop))):
                self._run(step.steps, part)
                loop.rejoin(part)
        worlds.rejoin(loop)

    def _repeat(self, step: steps.Repeat, worlds: Worlds) -> None:
        times = self.value(step.times, worlds) if step.times else limits.WHOLE_NUMBER
        loop = worlds.whole()
        passes = 0
        inside = self._inside
        try:
            while part := self._next_pass(step, loop, times > passes):
                self._run(step.steps, part)
                loop.rejoin(part)
                passes += 1
        except OverBudgetError:
            if passes < limits.PASSES_OF_A_REAL_LOOP:
                raise
            if step.is_a_chain:
                raise self._chain_without_end(step) from None
            message = (
                f"This repeat, in the step '{inside}', is still going after {passes:,} passes."
            )
            advice = "Make sure that it can end."
            if step.gives_actions:
                advice += " Give it 'times' too. If it is one turn, say so with 'own_turn'."
            raise error(step.place, f"{message} {advice}") from None
        worlds.rejoin(loop)

    def _next_pass(self, step: steps.Repeat, loop: Worlds, has_passes: Column) -> Worlds | None:
        self._budget.spend(step.cost)
        self.chance.before(step, loop)
        goes_on = both(loop.from_parent(has_passes), _not_stopped(loop))
        if step.until and anywhere(goes_on):
            is_done = self.prepared.evaluator.compiled(step.until)(
                self.context(loop).only_where(goes_on)
            )
            goes_on = both(goes_on, negated(is_done))
        part = loop.part(goes_on)
        return None if part is None or self.chance.is_negligible(part) else part

    # Steps that a person can answer

    def _ask(
        self, step: AskingStep, answered: Callable[[Answer | None, Worlds], None], worlds: Worlds
    ) -> None:
        answers = self.answers.to(step, self.context(worlds))
        worlds.split([(rows, partial(answered, answer)) for rows, answer in answers])

    def _roll(self, step: steps.Roll, answer: Answer | None, worlds: Worlds) -> None:
        pools, which = self.prepared.dice.pools(step, self.context(worlds))
        if answer is None:
            self._keep_roll(step, pools, self.chance.roll(step, worlds, pools, which), worlds)
            return
        read = partial(self._read_roll, step, answer)
        worlds.split([(which == n, partial(read, pool)) for n, pool in enumerate(pools)])

    def _read_roll(self, step: Roll, answer: Answer, pool: Pool, worlds: Worlds) -> None:
        rolled = self.answers.rolled(answer, pool, self.prepared.dice.distributions)
        if step.name.hand and rolled.kept is None:
            message = f"The rules read the roll '{step.name.name}' die by die, so give its faces."
            raise error(answer.place, message)
        self._keep_roll(step, [pool], rolled, worlds)

    def _keep_roll(
        self, step: Roll, pools: Sequence[Pool], rolled: RollResult, worlds: Worlds
    ) -> None:
        throws = max(pools[-1].dice, len(rolled.faces or ()))
        self._budget.spend(throws // limits.PARTS_IN_A_STEP)
        self.observer.rolled(step, pools, rolled, self.context(worlds))
        score, *others = rolled.outcome
        if step.name.hand:
            kept = None if rolled.kept is None else [die.numbers for die in rolled.kept]
            others.append(rolled.hands if kept is None else worlds.hands.add_one(kept))
        for variable, column in zip(step.name.variables, (score, True, *others), strict=True):
            worlds.assign(variable, column)

    def _choose(self, step: steps.Choose, answer: Answer | None, worlds: Worlds) -> None:
        if isinstance(answer, ChoiceAnswer):
            what = f"The choice '{step.name}'"
            chosen = answer.located(answer.answer)
            worlds.assign(
                step.answer, self.prepared.vocabulary.read(chosen, step.answer.type, what)
            )
            if anywhere(negated(self.value(step.allowed, worlds))):
                rule = note(step.place, "This says what may be chosen.")
                raise error(answer.place, f"{what} cannot be '{chosen.text}' just now.", rule)
        else:
            worlds.assign(step.answer, self.value(step.default, worlds))
        self.observer.chose(step, answer is not None, self.context(worlds))

    def _act(self, step: steps.Act, answer: Answer | None, worlds: Worlds) -> None:
        decision = answer if isinstance(answer, ActionAnswer) else _AS_USUAL
        actions = self.prepared.program.actions
        codes = self.prepared.vocabulary.words
        named = decision.action_in(self.prepared.program)
        chosen = codes[named.name] if named else self.value(step.action, worlds)
        ways = [(chosen == codes[name], action) for name, action in actions.items()]
        worlds.split(
            [(rows, partial(self._take, step, routine, decision)) for rows, routine in ways]
        )

    def _take(
        self, step: steps.Act, action: Routine, decision: ActionAnswer, worlds: Worlds
    ) -> None:
        encounter = self.prepared.encounter
        target = NOBODY
        if action.targets != "nobody":
            named = decision.target_in(encounter)
            target = self.value(step.target, worlds) if named is None else named
            if decision.action and named is None:
                target = self._aimed_afresh(step, action, target, worlds)
        if part := worlds.part(action.targets == "nobody" or target != NOBODY):
            call = RoutineCall(action, step, self._inside, at_once=self._calls[-1].at_once)
            actor = self.value(step.actor, part)
            options = decision.options_for(action, encounter)
            self._call(call, actor, part.from_parent(target), options, (), part)
            worlds.rejoin(part)

    def _aimed_afresh(
        self, step: steps.Act, action: Routine, usual: Column, worlds: Worlds
    ) -> Column:
        """The usual target was picked for the usual action, which may be of another kind.

        Where the rules picked nobody, nothing is done: released saves rely on that.
        """
        assert action.aim is not None
        is_usual = self.value(step.action, worlds) == self.prepared.vocabulary.words[action.name]
        roles = self.context(worlds).binding(ACTOR, self.value(step.actor, worlds))
        aimed = self.prepared.evaluator.compiled(action.aim)(roles.binding(TARGET, usual))
        return where(either(is_usual, usual == NOBODY), usual, aimed)

    # Calls

    def _do(self, step: steps.Do, worlds: Worlds) -> None:
        actor = self.value(step.actor, worlds)
        target = self.value(step.target, worlds)
        inputs = {field: self.value(formula, worlds) for field, formula in step.inputs}
        at_once = step.at_once | self._calls[-1].at_once
        call = RoutineCall(step.routine, step, self._inside, step.skip, step.same_rolls, at_once)
        try:
            self._call(call, actor, target, inputs, step.outputs, worlds)
        except TablelawError as raised:
            ruleset = self.prepared.program.ruleset.source
            if step.place.source is not ruleset:
                raised.faults = tuple(_led_to_by(step, fault, ruleset) for fault in raised.faults)
            raise

    def _call(
        self,
        call: RoutineCall,
        actor: Column,
        target: Column,
        inputs: dict[Field, Column],
        outputs: Sequence[steps.Output],
        worlds: Worlds,
    ) -> None:
        routine = call.routine
        if call.step and len(self._calls) >= limits.CALL_DEPTH:
            raise self._without_end([*self._calls, call])
        frame = worlds.whole()
        frame.own.update({ACTOR: actor, TARGET: target, _STOPPED: False})
        for roll in routine.rolls - call.same_rolls:
            frame.own.update({**dict.fromkeys(roll.variables, 0), roll.made: False})
        constant, worked_out = self.prepared.blank_frame(routine)
        frame.own.update(constant)
        frame.own.update(inputs.items())
        for field in worked_out:
            if field not in inputs:
                frame.declare(field, self.value(field.default, frame))
        shared = [variable for roll in call.same_rolls for variable in roll.variables]
        self.chance.calling(routine, frame, shared, [output.result for output in outputs])
        is_recursive = any(outer.routine is routine for outer in self._calls)
        if not (is_recursive and self.chance.is_negligible(frame)):
            self._calls.append(call)
            self._section(routine.name, routine, routine.steps, frame)
            for name, tally in routine.tallies.items():
                self._count(name, frame[ACTOR], tally, frame)
            self._calls.pop()
        for output, column in [(output, frame[output.result]) for output in outputs]:
            if output.is_new:
                worlds.declare(output.variable, False)
            frame.hand_back(output.variable, column)
        self.chance.returning(frame)
        worlds.rejoin(frame)

    def _without_end(self, calls: Sequence[RoutineCall]) -> TablelawError:
        """The last call may be an innocent one, so this names the one that is made most often."""
        times = Counter(call.step for call in calls)
        call = max(reversed(calls), key=lambda call: times[call.step])
        assert call.step is not None
        program = self.prepared.program
        if call.routine not in (*program.actions.values(), *program.procedures.values()):
            return self._chain_without_end(call.step)
        return error(
            call.step.place,
            f"This call of '{call.routine.name}', in the step '{call.inside}', leads back to "
            "itself without end. Have it 'skip' the power or the named step that it is in.",
        )

    def _chain_without_end(self, link: Step) -> TablelawError:
        """Nobody wrote the links, so this points at a house rule that has just run among them."""
        return error(
            (self._latest_change or link).place,
            "Conditions, powers or moments keep setting each other off here, without end. Give "
            "one of them a test that stops it.",
        )


def _led_to_by(call: steps.Do, fault: Fault, ruleset: Source) -> Fault:
    """The ruleset is sound by itself, so a house rule that calls into it is the place to look."""
    if fault.place.source is not ruleset or fault.related:
        return fault
    return replace(fault, related=(note(call.place, "This step leads there."),))


def _not_stopped(worlds: Worlds) -> Column:
    return negated(worlds.own.get(_STOPPED, False))
