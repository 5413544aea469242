"""Why a simulation came out as it did, as far as that can be said without knowing the game."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, permutations

import numpy as np

from tablelaw.columns import Column
from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.run.play import Move, act_alone
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import GridState, settled
from tablelaw.engine.run.worlds import Worlds
from tablelaw.engine.simulation.summary import Finding, IdleStep, Simulation
from tablelaw.engine.wasm.generator import KeyedDice
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import TablelawError
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.program import steps
from tablelaw.language.program.bookkeeping import tests_bookkeeping
from tablelaw.language.program.effects import Condition
from tablelaw.language.program.encounter import Character
from tablelaw.language.program.fields import ACTOR, Field, is_state
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import counted, listed, spoken
from tablelaw.studies.wording import percent

_MOST_STEPS = 12_000
"""For the interpreter, in each search. It takes about a tenth of a second."""
_MOST_STEPS_FOR_A_PAIR = 24_000
_FRESH_TRIES = 100
"""If none of so many hurts, the chance is under 3%, 95 times in 100."""
_TRIES_IN_A_ROW = 20
_ACTIONS_FOR_A_STEP_WORTH_NAMING = 34
_MOST_PAIRS = _MOST_STEPS_NAMED = 3


def findings_of(
    scenario: Scenario, run: Simulation, cancellation: Cancellation
) -> tuple[Finding, ...]:
    if not run.fights:
        return ()
    encounters = (fight.prepared.encounter for fight in scenario.fights or [scenario])
    left_out = dict.fromkeys(encounter.not_played for encounter in encounters)
    not_played = tuple(Finding("not_played", text) for text in left_out if text)
    if scenario.fights:  # The others are found from a fresh start, which these fights do not have.
        return not_played
    stalemates = list(about_stalemates(scenario, run, cancellation))
    explained = {stalemate.step for stalemate in stalemates if stalemate.step}
    pairs = islice(_harmless(scenario, run, cancellation), _MOST_PAIRS)
    return (
        *not_played,
        *stalemates,
        *(pair for pair in pairs if pair.step not in explained),
        *map(_about_an_idle_rule, idle_rules(scenario.prepared.program, run)),
    )


def about_stalemates(
    scenario: Scenario, run: Simulation, cancellation: Cancellation
) -> Iterator[Finding]:
    """The cause is sought in the typical fight, which is one of them."""
    if run.stalemates.share <= 0.5 or scenario.fights:
        return
    prepared = scenario.prepared
    seen = _Actions(prepared)
    dice = KeyedDice(run.seed, run.notable["typical"].number, prepared.vocabulary.characters)
    answers = scenario.request.answers(prepared.program)
    fight = RunningFight(Checkpoint.at_start(prepared), dice, answers, seen.watcher)
    last_action = 0
    while not fight.ending and seen.watcher.steps_seen < _MOST_STEPS and not cancellation.reason:
        taken = seen.taken
        fight.advance()
        last_action = fight.time if seen.taken > taken else last_action
    most = f"Most fights are stalemates ({percent(run.stalemates.share)})"
    most = "Every fight is a stalemate" if run.stalemates.share == 1 else most
    if seen.taken and last_action < fight.time / 2:
        until = "" if fight.ending else f", up to {run.unit} {fight.time} at least"
        idle = f"nobody takes an action after {run.unit} {last_action}{until}"
        yield Finding("stalemates", f"{most}. In a typical one, {idle}.")
    elif not seen.taken or seen.hurts > seen.taken / 2:
        limit = f"{run.unit} {run.notable['typical'].length}"
        yield Finding("stalemates", f"{most}. A typical one is called off at {limit}.")
    else:
        where, step = seen.where_they_stop("action")
        when = "In" if fight.ending else f"In the first {counted(seen.taken, 'action')} of"
        yield Finding("stalemates", f"{most}. {when} a typical one, {where}.", step)


def idle_rules(program: Program, run: Simulation) -> Iterator[IdleStep]:
    """The first step of each rule that has steps of its own, none of which came up."""
    rules = program.house_rules
    if not run.never_ran:
        return
    ran = {rule_at(step.place, rules) for step in every_step(program) if step in run.steps_run}
    for rule in rules:
        first = next((step for step in run.never_ran if step.house_rule == rule.name), None)
        if first and rule not in ran:
            yield first


def _about_an_idle_rule(first: IdleStep) -> Finding:
    text = f"No step of the house rule {first.house_rule} ever ran: no fight got as far as one."
    return Finding("never_ran", text, first.step)


class _Actions:
    """Counts those that are taken."""

    def __init__(self, prepared: PreparedEncounter) -> None:
        self.watcher = ActionWatcher(prepared, self._heard)
        self.forget()

    def forget(self) -> None:
        self.taken = self.hurts = 0
        self._stops = Counter[tuple[str, str | None]]()
        self._steps_to: dict[tuple[str, str | None], int] = {}

    def where_they_stop(self, noun: str) -> tuple[str, str | None]:
        """In words, and the last step that stops many. Getting past an earlier one is no use."""
        common = self._stops.most_common(_MOST_STEPS_NAMED)
        least = self.taken / _ACTIONS_FOR_A_STEP_WORTH_NAMING
        common = common[:1] + [entry for entry in common[1:] if entry[1] > least]
        common.sort(key=lambda entry: self._steps_to[entry[0]])
        parts: list[str] = []
        for (action, step), times in common:
            is_all = times == self.taken
            in_all = f" of {self.taken} {noun}s" * (not parts)
            how_many = f"every {noun}" if is_all else f"{times}{in_all}"
            verb = ("stops" if is_all or times == 1 else "stop") + f" at the step '{step}'"
            idle = f"{'is' if is_all or times == 1 else 'are'} {spoken(action)}, which hurts nobody"
            parts.append(f"{how_many} {verb if step else idle}")
        return listed(parts), next((step for (_, step), _ in reversed(common) if step), None)

    def _heard(self, action: Routine, has_hurt: bool, stopped_at: str | None) -> None:
        self.taken += 1
        self.hurts += has_hurt
        if not has_hurt:
            stop = ("" if stopped_at else action.name, stopped_at)  # Actions can share a step.
            self._stops[stop] += 1
            self._steps_to[stop] = self.watcher.steps_in_action


def _harmless(scenario: Scenario, run: Simulation, cancellation: Cancellation) -> Iterator[Finding]:
    """Tries the main action of each kind of character on each kind of enemy."""
    prepared = scenario.prepared
    action = prepared.program.main_action
    seen = _Actions(prepared)
    if action.targets != "enemy" or not seen.watcher.vital:
        return
    kinds = _kinds(prepared, action.whole_sides)
    for (actor, own), (target, foe) in permutations(kinds.items(), 2):
        if seen.watcher.steps_seen > _MOST_STEPS or cancellation.reason:
            return
        if own.side == foe.side or _run_says_otherwise(own, foe, list(kinds.values()), run):
            continue
        move = Move(action, actor, target, prepared.encounter.options_for(action))
        try:
            finding = _Tries(scenario, move, seen, run.seed).finding()
        except TablelawError:  # Such as a refusal, which the fights themselves steer clear of.
            seen.watcher.abandon()
            continue
        if finding:
            yield finding


def _kinds(prepared: PreparedEncounter, by_side: bool) -> dict[int, Character]:
    """The first of each group, or of each side."""
    firsts: dict[int, tuple[int, Character]] = {}
    for who, character in enumerate(prepared.encounter.characters):
        firsts.setdefault(character.side if by_side else character.group, (who, character))
    return dict(firsts.values())


def _run_says_otherwise(
    own: Character, foe: Character, kinds: list[Character], run: Simulation
) -> bool:
    """If nobody else could have put the foe out, the actor must get somewhere later on."""
    others = [kind for kind in kinds if kind.side != foe.side and kind is not own]
    return not others and run.out[foe.name].share > 0.05


class _Tries:
    """One move, made again and again in search of a time that it hurts."""

    def __init__(self, scenario: Scenario, move: Move, seen: _Actions, seed: int) -> None:
        self._prepared = scenario.prepared
        self._request = scenario.request
        self._move = move
        self._seen = seen
        self._dice = KeyedDice(seed, 1, self._prepared.vocabulary.characters)
        self._last_step = seen.watcher.steps_seen + _MOST_STEPS_FOR_A_PAIR

    def finding(self) -> Finding | None:
        if not self._all_fail_when_fresh():
            return None
        where, step = self._seen.where_they_stop("attempt")
        how = "almost never" if self._dice.dice_thrown else "never"
        # With no step to blame, the action was never meant to hurt by itself.
        if not step or not self._all_fail_in_a_row():
            return None
        action = self._move.action
        sides = self._prepared.vocabulary.sides
        pair = (
            self._prepared.encounter.characters[role]
            for role in (self._move.actor, self._move.target)
        )
        who, whom = (
            sides[character.side] if action.whole_sides else character.name for character in pair
        )
        what = f"{spoken(action.name)} by {who} {how} hurts {whom}"
        return Finding("harmless", f"While both are fresh, {what}: {where}.", step)

    def _all_fail_when_fresh(self) -> bool:
        """Each starts where the odds do, with nothing spent by the one before."""
        self._seen.forget()
        for _ in range(_FRESH_TRIES):
            if not self._fails(GridState(self._prepared.starting_cells)):
                return False
            if not self._dice.dice_thrown:
                break
        return True

    def _all_fail_in_a_row(self) -> bool:
        """The fight's set-up may arm them, and the first few may only close in or make ready."""
        answers = self._request.answers(self._prepared.program)
        start = Checkpoint.at_start(self._prepared)
        fight = RunningFight(start, self._dice, answers, self._seen.watcher)
        fight.advance()
        all_fail = all(self._fails(fight.state) for _ in range(_TRIES_IN_A_ROW))
        return all_fail and not self._seen.watcher.depends_on_the_moment

    def _fails(self, state: GridState) -> bool:
        """Once the steps for the search are spent, nothing is known to."""
        watcher = self._seen.watcher
        answers = self._request.answers(self._prepared.program)
        act_alone(
            Interpreter(self._prepared, state, self._dice, answers, watcher), self._move, Worlds(1)
        )
        state.settle(Worlds(1))
        return not self._seen.hurts and watcher.steps_seen <= self._last_step


# Where an action stops short of hurting anyone: the named step that decided so.
#
# To hurt is to change some state that `out` or the health depends on, for anyone but the actor.
# When a test keeps an action from the steps that could, the blame goes to whichever named step last
# decided the value that the test reads.


class ActionWatcher(NullObserver):
    """Tells `heard` of each action, whether it hurt anyone, and if not, where it stopped."""

    def __init__(
        self, prepared: PreparedEncounter, heard: Callable[[Routine, bool, str | None], None]
    ) -> None:
        rules = prepared.program.fight
        read = rules.out.reads | (rules.health.left.reads if rules.health else frozenset())
        self.vital = [field for field in read if isinstance(field, Field) and is_state(field)]
        self.vital += _conditions_that_change(self.vital, prepared.program)
        self.steps_seen = 0
        self.steps_in_action = 0
        self.depends_on_the_moment = False
        """Whether it was turned away by a test of some state, such as where people stand."""
        self._prepared = prepared
        self._heard = heard
        self._actions = set(prepared.program.actions.values())
        self._can_hurt = cache(self._leads_to_hurt)
        self._inside: list[Step | Routine] = []
        self._actors: list[int] = []
        """Of each action under way. One may be another's answer to the first."""
        self._before: list[Column] = []
        self._decided_by: dict[Variable, str | None] = {}
        """In the order of deciding."""
        self._last_test: tuple[str | None, bool] = None, False
        """The step to blame for it, and whether it read any state."""
        self._turned_away: str | None = None
        self._came_to_nothing: str | None = None

    def abandon(self) -> None:
        """After a fault in the middle of an action."""
        self._inside.clear()
        self._actors.clear()

    def entering(self, part: Step | Routine, context: Context) -> None:
        if not self._inside and part in self._actions:
            self._before = self._vitals(context)
            self._decided_by = {}
            self._turned_away = self._came_to_nothing = None
            self._last_test = (None, False)
            self.depends_on_the_moment = False
            self.steps_in_action = 0
        if part in self._actions:
            self._actors.append(int(context.worlds[ACTOR]))
        if self._inside or part in self._actions:
            self._inside.append(part)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        if not self._inside:
            return
        if self._inside.pop() in self._actions:
            self._actors.pop()
        if not self._inside:
            assert isinstance(part, Routine)
            is_same = all(map(np.array_equal, self._before, self._vitals(context)))
            self._heard(part, not is_same, self._came_to_nothing or self._turned_away)

    def starting(self, step: Step, context: Context) -> None:
        self.steps_seen += 1
        if not self._inside:
            return
        self.steps_in_action += 1
        if self._actors[-1] != self._actors[0]:
            return
        match step:
            case steps.Named(when=tree.FormulaNode() as test):
                holds = self._holds(test, context)
                if holds or not step.is_of_an_effect:  # One that is not in play stops nothing.
                    self._tested(test, () if holds else step.steps, step.name, context)
            case steps.Branch(test=test, explained=True):
                if self._holds(test, context):
                    self._tested(test, step.otherwise, self._step_name(), context)
                elif not (step.otherwise and tests_bookkeeping(step, self._prepared.program)):
                    self._tested(test, step.then, self._step_name(), context)
            case steps.ForEach() if self._can_hurt(step.steps):
                self._turn_away(self._blame(step.included), False)
            case steps.Set() if self._can_hurt((step,)):
                if not self._came_to_nothing:
                    self._came_to_nothing = self._blame(step.value) or self._step_name()
            case steps.Stop():
                self._turn_away(self._last_test[0] or self._step_name(), self._last_test[1])
            case steps.Do():
                for field, value in step.inputs:
                    self._decide(field, self._blame(value) or self._step_name())
        for variable in steps.values_written_by(step):
            self._decide(variable, self._step_name())

    def _tested(self, test: Formula, skipped: Steps, own: str | None, context: Context) -> None:
        deciding = self._deciding_part(test, context)
        blamed = self._blame(deciding) or own
        self._last_test = blamed, any(map(is_state, deciding.reads))
        for step in steps.walk(skipped):
            for variable in steps.values_written_by(step):
                if variable not in self._decided_by:
                    self._decide(variable, blamed)
        if self._can_hurt(skipped):
            self._turn_away(*self._last_test)

    def _turn_away(self, blamed: str | None, by_state: bool) -> None:
        self._turned_away = self._turned_away or blamed
        self.depends_on_the_moment |= by_state

    def _deciding_part(self, test: Formula, context: Context) -> Formula:
        if isinstance(test, tree.Logic):
            for operand in test.operands:
                if self._holds(operand, context) == (test.operator == "or"):
                    return self._deciding_part(operand, context)
        return test

    def _blame(self, formula: Formula) -> str | None:
        read = (
            by for decider, by in reversed(self._decided_by.items()) if decider in formula.reads
        )
        return next(filter(None, read), None)

    def _decide(self, variable: Variable, by: str | None) -> None:
        self._decided_by.pop(variable, None)
        self._decided_by[variable] = by

    def _step_name(self) -> str | None:
        for part in reversed(self._inside):
            if isinstance(part, steps.Named | steps.Changed):
                return part.name if isinstance(part, steps.Named) else part.target
        return None

    def _holds(self, test: Formula, context: Context) -> bool:
        evaluator = self._prepared.evaluator
        return bool(evaluator.compiled(test)(evaluator.context(context.worlds, context.state)))

    def _vitals(self, context: Context) -> list[Column]:
        assert isinstance(context.state, GridState)
        cells = context.state.cells()
        actor = int(context.worlds[ACTOR])
        return [
            np.delete(cells[settled(field)], actor)
            if field.section == "state"
            else cells[settled(field)]
            for field in self.vital
        ]

    def _leads_to_hurt(self, block: Sequence[Step]) -> bool:
        return any(
            changed.variable in self.vital and not tree.is_variable(changed.owner, ACTOR)
            for changed in _state_changed_by(block)
        )


def _conditions_that_change(vital: Sequence[Field], program: Program) -> list[Field]:
    """To poison someone is to hurt them, though the wounds come later."""
    answers = [
        step
        for step in every_step(program)
        if isinstance(step, steps.Named) and step.is_of_an_effect
    ]

    def does_harm(condition: Condition) -> bool:
        own: list[Step] = [answer for answer in answers if answer.name == condition.name]
        own += (step for routine in condition.routines for step in routine.steps)
        return any(changed.variable in vital for changed in _state_changed_by(own))

    return [condition.state for condition in program.conditions.values() if does_harm(condition)]


def _state_changed_by(block: Sequence[Step]) -> Iterator[tree.State]:
    for step in (*steps.walk(block), *steps.steps_reached(steps.calls_in(block))):
        if isinstance(step, steps.Set) and isinstance(step.target, tree.State):
            yield step.target
