"""Why a simulation came out as it did, as far as that can be said without knowing the game."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations

from tablelaw.faults import TablelawError
from tablelaw.names import counted, listed, spoken
from tablelaw.program.encounter import Character
from tablelaw.program.house_rule import rule_at
from tablelaw.program.model import Program, every_step
from tablelaw.program.steps import Routine
from tablelaw.run.cancellation import Cancellation
from tablelaw.run.fight import Checkpoint, RunningFight
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.play import Move, act_alone
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState
from tablelaw.run.worlds import Worlds
from tablelaw.simulation.finding import Finding
from tablelaw.simulation.idle_steps import IdleStep
from tablelaw.simulation.summary import Simulation
from tablelaw.studies.stopping_point import ActionWatcher
from tablelaw.studies.wording import percent
from tablelaw.wasm.generator import KeyedDice
from tablelaw.wasm.scenario import Scenario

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
    stalemates = list(about_stalemates(scenario, run, cancellation))
    explained = {it.step for it in stalemates if it.step}
    pairs = islice(_harmless(scenario, run, cancellation), _MOST_PAIRS)
    return (
        *stalemates,
        *(it for it in pairs if it.step not in explained),
        *map(_about_an_idle_rule, idle_rules(scenario.prepared.program, run)),
    )


def about_stalemates(
    scenario: Scenario, run: Simulation, cancellation: Cancellation
) -> Iterator[Finding]:
    """The cause is sought in the typical fight, which is one of them."""
    if run.stalemates.share <= 0.5:
        return
    prepared = scenario.prepared
    seen = _Actions(prepared)
    dice = KeyedDice(run.seed, run.notable["typical"].number, prepared.vocabulary.characters)
    answers = scenario.request.answers(prepared.program)
    fight = RunningFight(Checkpoint.at_start(prepared), dice, answers, seen.watcher)
    while not fight.ending and seen.watcher.steps_seen < _MOST_STEPS and not cancellation.reason:
        fight.advance()
    most = f"Most fights are stalemates ({percent(run.stalemates.share)})"
    most = "Every fight is a stalemate" if run.stalemates.share == 1 else most
    if not seen.taken or seen.hurts > seen.taken / 2:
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
    ran = {rule_at(it.place, rules) for it in every_step(program) if it in run.steps_run}
    for rule in rules:
        first = next((it for it in run.never_ran if it.house_rule == rule.name), None)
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
        common = common[:1] + [it for it in common[1:] if it[1] > least]
        common.sort(key=lambda it: self._steps_to[it[0]])
        parts: list[str] = []
        for (action, step), times in common:
            is_all, in_all = times == self.taken, f" of {self.taken} {noun}s" * (not parts)
            how_many = f"every {noun}" if is_all else f"{times}{in_all}"
            verb = ("stops" if is_all or times == 1 else "stop") + f" at the step '{step}'"
            idle = f"{'is' if is_all or times == 1 else 'are'} {spoken(action)}, which hurts nobody"
            parts.append(f"{how_many} {verb if step else idle}")
        return listed(parts), next((step for (_, step), _ in reversed(common) if step), None)

    def _heard(self, action: Routine, has_hurt: bool, stopped_at: str | None) -> None:
        self.taken += 1
        self.hurts += has_hurt
        if not has_hurt:
            self._stops[action.name, stopped_at] += 1
            self._steps_to[action.name, stopped_at] = self.watcher.steps_in_action


def _harmless(scenario: Scenario, run: Simulation, cancellation: Cancellation) -> Iterator[Finding]:
    """Tries the main action of each kind of character on each kind of enemy."""
    prepared = scenario.prepared
    action, seen = prepared.program.main_action, _Actions(prepared)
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
    others = [it for it in kinds if it.side != foe.side and it is not own]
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
        action, sides = self._move.action, self._prepared.vocabulary.sides
        pair = (
            self._prepared.encounter.characters[it] for it in (self._move.actor, self._move.target)
        )
        who, whom = (sides[it.side] if action.whole_sides else it.name for it in pair)
        what = f"{spoken(action.name)} by {who} {how} hurts {whom}"
        return Finding("harmless", f"While both are fresh, {what}: {where}.", step)

    def _all_fail_when_fresh(self) -> bool:
        """Each starts where the odds do, with nothing spent by the one before."""
        self._seen.forget()
        for _ in range(_FRESH_TRIES):
            if not self._fails(GridState(self._prepared.starting_cells())):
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
