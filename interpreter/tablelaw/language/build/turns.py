"""A character's own turn: where it begins and ends, losing it, and putting it off.

A turn is an `act` step, unless the fight's `own_turn` names the procedures that begin and end one.
The language adds steps at those places, and only if the rules in force have a use for them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import partial

from tablelaw.faults import Place, error
from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.conditions import Conditions
from tablelaw.language.build.costs import can_pay_for
from tablelaw.language.build.harm import Harm
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.resuming import Resumable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import (
    for_the_side,
    joining_a_side,
    on_one_side,
    sharing_at_the_start,
)
from tablelaw.language.build.synthetic import (
    anyone,
    arithmetic,
    assign,
    both,
    branch,
    call,
    can_take,
    compare,
    conditional,
    default_of,
    either,
    for_everyone,
    is_somebody,
    let,
    local,
    negated,
    no,
    nobody,
    number,
    over_everyone,
    pending,
    say,
    someone,
    state_of,
    stored_field,
    unshown,
    yes,
)
from tablelaw.language.build.watch import Watch
from tablelaw.language.build.written_steps import EFFECT_SECTIONS
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula, Variable, is_variable
from tablelaw.language.formulas.types import CHARACTER, NOBODY, WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import ACTOR, TARGET, Field, Resets
from tablelaw.language.program.model import Clock
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import Lowered, Routine, Step, Steps
from tablelaw.language.reading.nodes import Mapping, Node
from tablelaw.names import Names, fold

REMEMBERING = "remembering the action"
"""The step that ends each action, and that a `do` skips: only an `act` is remembered."""


class Stage(IntEnum):
    BETWEEN_TURNS = 0
    UNDER_WAY = 1
    PUT_OFF = 2


class Loss(IntEnum):
    """Whether an `act` that is lost runs `lost_turn`. In a turn of several, only the first does."""

    EVERY_ACT = 0
    NEXT_ACT = 1
    NO_MORE = 2


class Turns:
    def __init__(
        self,
        scope: Scope,
        conditions: Conditions,
        watch: Watch,
        harm: Harm,
        clock: Clock,
        moments: dict[str, Moment],
        lists: dict[str, Routine],
        procedures: Names[Routine],
        build: Callable[[Routine], None],
    ) -> None:
        self._scope = scope
        self._implied = implied = scope.declarations.implied
        self._conditions = conditions.declared
        self._countdown = countdown = conditions.countdown
        self._watch = watch
        self._harm = harm
        self._moments = moments
        self._clock = clock
        self._lists = lists
        self._procedures = procedures
        self._actions = scope.declarations.action_routines
        self._build = build
        self._place = place = implied.merged.place
        self._actor = actor = local(ACTOR, place)
        declared = implied.merged.mapping("fight").mapping("own_turn")
        self._begins, self._ends = (
            look_up(declared.scalar(key), procedures, "procedure") if declared.entries else None
            for key in ("begins", "ends")
        )
        self._yet_to_act = self._scope.declarations.implied_state("yet_to_act")
        self._in_own_turn = self._scope.declarations.implied_state("in_own_turn")
        self.after_a_fight = self._scope.declarations.implied_state("after_a_fight")
        self._stage = stored_field("stage of the turn", "state", number(0, place))
        self._rank = stored_field("times put off", "state", number(0, place))
        self._has_waited = stored_field("has waited", "state", no(place))
        """Their turn came round once already, and was put off."""
        self._has_acted = stored_field("has acted", "state", no(place))
        """They have begun an action in this turn, and it was not a wait."""
        self._is_aside = stored_field("is in an aside", "fight_state", no(place))
        """The steps that are running were called from beside an action, as by a fumble."""
        self._turn_of = stored_field("turn of", "fight_state", nobody(place))
        self._outer_turn = someone("outer turn", place)
        self._progress: list[Field] = []
        self._losses = stored_field("losses of the turn", "state", number(Loss.EVERY_ACT, place))
        self._can_lose_again = self._ends is not None and scope.loses_turn(actor) is not None
        self._is_over = scope.declarations.fight_is_over
        self._has_a_loop = False
        self._usual_target: Formula | None = None
        """That of the first `act` in the procedure that ends a turn, once it is built."""
        self.waits: set[Step] = set()
        """Each step that puts off the actor's own turn."""
        self._start = moments["start_of_turn"]
        self._end = moments["end_of_turn"]
        self._lost = moments["lost_turn"]
        beginning = (
            *resets_of(actor, "own_turn", scope),
            *resets_of_everyone("any_turn", scope),
            *watch.as_a_turn_begins,
            *countdown.as_a_turn_begins(actor),
        )
        self._start.first = unshown(beginning)
        self._end.last = unshown(countdown.as_a_turn_ends(actor))
        self._lost.first = unshown(self._telling_why())
        self._has_edges = self._start.is_used or self._end.is_used or bool(self._yet_to_act)
        has_effects = any(implied.merged.mapping(section).entries for section in EFFECT_SECTIONS)
        self._notes_the_end = self._has_edges or has_effects
        self._has_added_rules = has_effects or len(implied.files) > 1
        """If not, the ruleset can be trusted to find a target, and nothing need test it."""

    @property
    def fields(self) -> list[Field]:
        fields = [*self._progress]
        if self._yet_to_act:
            fields += (self._stage, self._rank, self._has_waited, self._has_acted, self._is_aside)
        if self._in_own_turn:
            fields.append(self._turn_of)
        if self._can_lose_again:
            fields.append(self._losses)
        if self._notes_the_end:
            fields.append(self._is_over)
        return fields

    @property
    def place_when_put_off(self) -> Field | None:
        return self._rank if self._yet_to_act else None

    @property
    def parts(self) -> tuple[Routine, ...]:
        moments = (moment.routine for moment in (self._start, self._lost, self._end))
        return (*filter(None, (self._begins, self._ends)), *moments)

    @property
    def _main_action(self) -> Routine:
        return next(iter(self._actions.values()))

    @property
    def remembers(self) -> bool:
        return any(map(self._scope.declarations.implied_state, ("last_target", "last_action")))

    # What the language adds to a routine

    def around(self, routine: Routine, own: Steps) -> Steps:
        first = [*self._first_in(routine)]
        last = [*self._last_in(routine)]
        if routine in (self._begins, self._ends) and self._yet_to_act:
            own = self._once_in_a_turn(routine, own)
        return (*first, steps.Stoppable(routine.place, own), *last) if last else (*first, *own)

    def _once_in_a_turn(self, routine: Routine, own: Steps) -> Steps:
        """A turn that is put off comes round twice, but none of it is done twice."""
        has_waited = state_of(self._actor, self._has_waited)
        is_put_off = self._is_put_off(self._actor)

        def acts(step: Step) -> bool:
            return self._gives_a_turn((step,), ACTOR, set())

        if not any(map(acts, own)):
            passed_over = has_waited if routine is self._begins else is_put_off
            return (Lowered(routine.place, (branch(passed_over, (), own),), own),)
        resumable = Resumable(own, self._actor, is_put_off, acts)
        resumed = resumable.built(has_waited)
        self._progress += resumable.fields
        return (resumed,)

    def _first_in(self, routine: Routine) -> Iterator[Step]:
        actor = self._actor
        if routine in (self._lists["setup"], self._lists["alone"]):
            yield from unshown(sharing_at_the_start(self._scope))
            yield from self._harm.taking_stock()
            yield from self._watch.run()  # Someone may start with a condition that has ended.
        if routine is self._lists["setup"] and any(self._countdown.on_arrival(actor)):
            arrivals = for_everyone(self._place, _anyone, self._countdown.on_arrival)
            yield from unshown([arrivals])
        if routine is self._lists["setup"] and self.after_a_fight:
            has_fought = partial(state_of, field=self.after_a_fight)
            rest = for_everyone(self._place, has_fought, self._moments["between_fights"].run)
            yield from unshown([rest, steps.Settle(self._place)])
        if routine in (self._lists["setup"], self._lists["alone"]):
            yield from self._harm.beginning()
        if routine is self._lists["join"]:
            yield from unshown(joining_a_side(actor, self._scope))
            yield from unshown(self._countdown.on_arrival(actor))
            yield from self._harm.taking_stock()
        if routine is self._lists["turn"]:  # A GM can cut one short.
            yield from self.outside_any_turn()
        if routine in (self._begins, self._ends):
            yield from self._opening_a_turn(actor)
        if routine in (self._begins, self._ends) and self._can_lose_again:
            yield from unshown([self._counting_losses(actor, Loss.NEXT_ACT)])
        if routine is self._begins and routine is self._ends:
            stop = (*self._last_in_a_turn(actor), *self._closing_a_turn(), steps.Stop(self._place))
            yield from unshown(self._begin_or_else(actor, stop))
        elif routine is self._begins:
            yield from unshown(self._begin(actor))
        for moment in self._moments.values():
            yield from moment.first if routine is moment.routine else ()

    def _last_in(self, routine: Routine) -> Iterator[Step]:
        if routine is self._lists["setup"] and self._implied.defers and self._conditions:
            # Otherwise what was given here would miss the first turn.
            yield from unshown([steps.Settle(self._place)])
        if routine is self._ends and self._can_lose_again:
            yield from unshown([self._counting_losses(self._actor, Loss.EVERY_ACT)])
        if routine is self._ends:
            yield from unshown(self._finish(self._actor))
            yield from unshown(self._passing_with_no_target())
            yield from self._last_in_a_turn(self._actor)
        if routine in (self._begins, self._ends):
            yield from self._closing_a_turn()
        if routine is self._lists["alone"]:
            yield from self._marking(self._actor)
        if self.remembers and self._is_an_action(routine):
            remembered = tuple(self._remembered(routine))
            yield from unshown([steps.Named(self._place, REMEMBERING, "", "", None, remembered)])
        for moment in self._moments.values():
            yield from moment.last if routine is moment.routine else ()

    def _remembered(self, action: Routine) -> Iterator[Step]:
        place = self._place

        def remember(who: Formula) -> Iterator[Step]:
            if last_action := self._scope.declarations.implied_state("last_action"):
                word = self._scope.word(action.name, place, last_action.type)
                assert word is not None
                yield assign(state_of(who, last_action), word)
            if (
                last_target := self._scope.declarations.implied_state("last_target")
            ) and action.targets != "nobody":
                yield assign(state_of(who, last_target), local(TARGET, place))

        def unless_lost(who: Formula) -> Iterable[Step]:
            loses = self._scope.loses_turn(who)
            return [branch(loses, (), tuple(remember(who)))] if loses else remember(who)

        if action.whole_sides:
            return self._for_the_side_of(self._actor, unless_lost)
        return remember(self._actor)

    def as_a_call(self, do: steps.Do, scope: Scope, inside: Routine) -> Step:
        if do.routine in (self._begins, self._ends) and tree.is_constant(do.actor, NOBODY):
            message = f"'{do.routine.name}' is part of someone's turn. Say whose, with 'actor'."
            scope.declarations.faults.warn(do.place, message)
        built: Steps = (do,)
        if self.remembers and self._is_an_action(do.routine):
            built = (replace(do, skip=do.skip | {fold(REMEMBERING)}),)
        if self._yet_to_act and self._is_written_aside(scope, inside):
            is_aside = state_of(None, self._is_aside)
            was_aside = local(Variable("was in an aside", YES_NO), do.place)
            entering = (let(was_aside.variable, is_aside), assign(is_aside, yes(do.place)))
            built = (*entering, *built, assign(is_aside, was_aside))
        return do if built[0] is do else Lowered(do.place, built, (do,))

    def _is_written_aside(self, scope: Scope, inside: Routine) -> bool:
        """In a hook that lets the action run its course, or in a moment such as `is_hurt`."""
        return bool(scope.aside) or not (self._is_an_action(inside) or self._can_give_turns(inside))

    def outside_any_turn(self) -> Steps:
        return self._marking(nobody(self._place))

    def after_a_correction(self) -> Steps:
        """It cuts short the turn of someone whom it puts out."""
        if not self._in_own_turn or self._main_action.whole_sides:
            return ()
        whose = state_of(None, self._turn_of)
        is_over = both(is_somebody(whose), negated(self._scope.takes_turns(whose)))
        cut_short = (*self._last_in_a_turn(whose), *self.outside_any_turn())
        return unshown([branch(is_over, cut_short)])

    def before_the_end(self) -> Steps:
        """Once the fight has ended, no more turns begin, and no condition or power answers."""
        ended = assign(state_of(None, self._is_over), yes(self._place))
        return unshown([ended] if self._notes_the_end else [])

    # The edges of a turn

    def _begin(self, who: Formula) -> Steps:
        begun = self._start.run(who)
        if self._yet_to_act:
            stage = state_of(who, self._stage)
            under_way = assign(stage, number(Stage.UNDER_WAY, who.place))
            is_new = compare(stage, "==", Stage.BETWEEN_TURNS)
            so_far = (self._has_waited, self._has_acted)
            afresh = (assign(state_of(who, field), no(who.place)) for field in so_far)
            begun = (branch(is_new, (under_way, *afresh, *begun)),)
        return self._while_the_fight_lasts(begun)

    def _finish(self, who: Formula) -> Steps:
        ended = self._end.run(who)
        if self._yet_to_act:
            stage = state_of(who, self._stage)
            between = assign(stage, number(Stage.BETWEEN_TURNS, who.place))
            ended = (branch(compare(stage, "==", Stage.UNDER_WAY), (between, *ended)),)
        return self._while_the_fight_lasts(ended)

    def _last_in_a_turn(self, who: Formula) -> Steps:
        last = self._countdown.last_in_a_turn(self._main_action.whole_sides)
        if last and self._yet_to_act:
            last = (branch(self._is_put_off(who), (), last),)
        return unshown(self._while_the_fight_lasts(last))

    def _opening_a_turn(self, actor: Formula) -> Steps:
        """One turn can be played inside another, which then goes on."""
        outer = let(self._outer_turn.variable, state_of(None, self._turn_of))
        return (outer, *self._marking(actor)) if self._in_own_turn else ()

    def _closing_a_turn(self) -> Steps:
        return self._marking(self._outer_turn)

    def _marking(self, whose: Formula) -> Steps:
        if (field := self._in_own_turn) is None:
            return ()
        turn_of = state_of(None, self._turn_of)

        def mark(who: Formula) -> Iterator[Step]:
            is_theirs = compare(who, "==", turn_of)
            if self._main_action.whole_sides:
                is_theirs = both(is_somebody(turn_of), on_one_side(who, turn_of, self._scope))
            yield assign(state_of(who, field), is_theirs)

        marked = (assign(turn_of, whose), for_everyone(self._place, _anyone, mark))
        return unshown([*marked, *self._watch.after(marked)])

    def _is_put_off(self, who: Formula) -> Formula:
        return compare(state_of(who, self._stage), "==", Stage.PUT_OFF)

    def _while_the_fight_lasts(self, block: Steps) -> Steps:
        return (branch(state_of(None, self._is_over), (), block),) if block else ()

    def _begin_or_else(self, who: Formula, stop: Steps, go_on: Steps = ()) -> Steps:
        """Someone who is felled as their turn begins takes no more of it."""
        if not self._start.is_used:
            return (*self._begin(who), *go_on)
        could = local(Variable("could act", YES_NO), who.place)
        can = self._scope.takes_turns(who)
        felled = both(could, negated(can))
        cut_short = (*self._finish(who), *stop)
        return (let(could.variable, can), *self._begin(who), branch(felled, cut_short, go_on))

    def _for_the_side_of(
        self, actor: Formula, then: Callable[[Formula], Iterable[Step]]
    ) -> Iterator[Step]:
        loop = for_everyone(actor.place, lambda who: self._acts_with(who, actor), then)
        return iter([loop] if loop.steps else [])

    def _acts_with(self, who: Formula, actor: Formula) -> Formula:
        return both(on_one_side(who, actor, self._scope), self._scope.takes_turns(who))

    # The `act` step

    def act(self, act: Step, written: steps.Act, scope: Scope, inside: Routine) -> Step:
        """One inside an action or a moment is an extra action, and no turn of its own."""
        is_a_turn = self._can_give_turns(inside)
        actor = written.actor
        if is_a_turn and self._main_action.whole_sides:
            whole = self._as_a_side(act, actor)
        else:
            is_the_turns_own = is_a_turn and not scope.aside
            if is_the_turns_own and inside is self._ends and _goes_by_the_actor(written):
                self._usual_target = self._usual_target or written.target
            passing = self._passing_if_need_be(act, written, is_the_turns_own)
            whole = self._unless_lost(passing, actor, is_a_turn)
            if is_the_turns_own and self._has_several_actions(inside):
                whole = (branch(self._scope.takes_turns(actor), whole),)
            if is_a_turn and not self._begins:
                whole = self._begin_or_else(actor, (), (*whole, *self._finish(actor)))
        if is_a_turn and not self._begins:
            whole += self._last_in_a_turn(actor)
        if is_a_turn and (not self._begins or self._is_between_the_edges(written, inside)):
            whole = (*self._opening_a_turn(actor), *whole, *self._closing_a_turn())
        if whole == (act,):
            return act
        return Lowered(written.place, (branch(is_somebody(actor), whole),), (act,))

    def _is_between_the_edges(self, act: steps.Act, inside: Routine) -> bool:
        """Whether the ruleset has it between the procedures that begin and end a turn."""
        is_the_rulesets = act.place.source is self._implied.files[0].place.source
        return is_the_rulesets and self._begins is not self._ends and inside is self._lists["turn"]

    def _has_several_actions(self, routine: Routine) -> bool:
        """Then whoever falls takes no more of them. On a tick, the fallen still take their one."""
        ruleset = self._implied.files[0]
        if routine is self._ends:
            found = ruleset.mapping("procedures").named(routine.name)
            written = found[1].items("steps") if found else ()
        elif self._ends and routine is self._lists["turn"]:
            written = ruleset.mapping("fight").items("turn")
        else:
            return False
        return _most_acts(written) > 1

    def _can_give_turns(self, routine: Routine) -> bool:
        return routine in self._lists.values() or self._procedures.get(routine.name) is routine

    def _is_an_action(self, routine: Routine) -> bool:
        return self._actions.get(routine.name) is routine

    def _unless_lost(self, act: Steps, actor: Formula, is_a_turn: bool) -> Steps:
        if loses := self._scope.loses_turn(actor):
            lost = self._lost.run(actor) if is_a_turn else ()
            if is_a_turn and self._can_lose_again:
                losses = state_of(actor, self._losses)
                is_the_last = (self._counting_losses(actor, Loss.NO_MORE),)
                lost = (branch(compare(losses, "==", Loss.NEXT_ACT), is_the_last), *lost)
                lost = (branch(compare(losses, "==", Loss.NO_MORE), (), lost),)
            lost = self._while_the_fight_lasts(lost) if self._has_edges else lost
            act = (branch(loses, lost, act),)
        if self._yet_to_act and is_a_turn:
            acts = assign(state_of(actor, self._has_acted), yes(actor.place))
            act = (branch(self._is_put_off(actor), (), (acts, *act)),)
        return act

    def _counting_losses(self, who: Formula, loss: Loss) -> Step:
        return assign(state_of(who, self._losses), number(loss, who.place))

    def _passing_if_need_be(self, act: Step, written: steps.Act, is_the_turns_own: bool) -> Steps:
        """Whoever cannot take the main action takes none, and must not be due again at once."""
        if not isinstance(self._clock.due, tree.State):
            return (act,)
        actor = written.actor
        main, *others = self._actions.values()
        before = [negated(can_take(actor, main))] if main.possible else []
        # If they could before and cannot now, a second blow may have been passed over.
        afterwards = [*before]
        if is_the_turns_own:
            for action in (action for action in others if action.possible):
                before.append(self._scope.is_picked_in_vain(action, written.action, actor))
            (decided,) = (step for step in steps.walk([act]) if isinstance(step, steps.Act))
            afterwards += map(negated, can_pay_for(main, actor, decided.target))
        if not before:
            return (act,)
        was_unable = local(Variable("was unable", YES_NO), actor.place)
        is_stuck = both(self._is_still_due(actor), either(was_unable, *afterwards))
        lost = (call(self._lost.routine, actor),)
        return (let(was_unable.variable, either(*before)), act, branch(is_stuck, lost))

    def _passing_with_no_target(self) -> Iterator[Step]:
        """As the turn ends, so that a rule can first find a target or move the time itself."""
        actor = self._actor
        target = self._usual_target
        has_ticks = isinstance(self._clock.due, tree.State)
        if target and has_ticks and self._lost.is_written and self._has_added_rules:
            lost = (say(actor.place, actor, " has no target."), call(self._lost.routine, actor))
            is_stuck = both(self._is_still_due(actor), negated(is_somebody(target)))
            yield branch(both(is_stuck, self._scope.takes_turns(actor)), lost)

    def _is_still_due(self, who: Formula) -> Formula:
        clock = self._clock
        assert isinstance(clock.due, tree.State)
        is_due = compare(pending(replace(clock.due, owner=who)), "<=", clock.now)
        return both(is_due, negated(self._is_put_off(who))) if self._yet_to_act else is_due

    def _as_a_side(self, act: Step, actor: Formula) -> Steps:
        """It is the turn of everyone on the side, and the rules leave out those who lose it."""

        def if_lost(who: Formula) -> Steps:
            loses = self._scope.loses_turn(who)
            return (branch(loses, self._lost.run(who)),) if loses else ()

        def is_able(who: Formula) -> Formula:
            loses = self._scope.loses_turn(who)
            return both(self._acts_with(who, actor), negated(loses) if loses else yes(who.place))

        has_its_edges = self._begins is None
        before = [*self._for_the_side_of(actor, self._begin)] if has_its_edges else []
        before = self._on_their_side(actor, before)
        before += self._on_their_side(actor, [*self._for_the_side_of(actor, if_lost)])
        after = [*self._for_the_side_of(actor, self._finish)] if has_its_edges else []
        after += self._for_the_fallen_of(actor) if has_its_edges else ()
        acting = [branch(anyone(actor.place, is_able), (act,)) if before else act]
        if after:
            acting = self._on_their_side(actor, acting)
        return (*before, *acting, *after)

    def _for_the_fallen_of(self, actor: Formula) -> Steps:
        def is_one(who: Formula) -> Formula:
            return both(on_one_side(who, actor, self._scope), negated(self._scope.takes_turns(who)))

        loop = for_everyone(actor.place, is_one, self._countdown.as_a_fallen_givers_turn_ends)
        return self._while_the_fight_lasts((loop,) if loop.steps else ())

    def _on_their_side(self, actor: Formula, block: list[Step]) -> list[Step]:
        """If these steps win the actor over, another stands for the side whose turn it is."""
        side = self._scope.known(actor, "side")
        if not (block and isinstance(side, tree.State) and isinstance(actor, tree.Local)):
            return block
        began = local(Variable("side to act", side.type), actor.place)

        def stands_for_it(who: Formula) -> Formula:
            is_on_it = compare(self._scope.known(who, "side"), "==", began)
            return both(is_on_it, self._scope.takes_turns(who))

        another = over_everyone(GroupFunction.FIRST, actor.place, stands_for_it)
        has_changed = both(compare(side, "!=", began), is_somebody(another))
        return [let(began.variable, side), *block, branch(has_changed, (assign(actor, another),))]

    def _telling_why(self) -> Iterator[Step]:
        actor = self._actor
        if (loses := self._scope.loses_turn(actor)) is None:
            return
        told: Steps = (say(self._place, actor, " loses the turn."),)
        hidden = {each.place for each in self._conditions.values() if each.hidden}
        reasons = loses.formula.modifiers if isinstance(loses, tree.Derived) else ()
        for modifier in (reason for reason in reasons if reason.declared_at not in hidden):
            has_it = tree.NamedFormula(modifier.title, "", modifier.held, ())
            because = say(self._place, actor, f" loses the turn: {modifier.title}.")
            told = (branch(tree.Derived(YES_NO, self._place, has_it, actor), (because,), told),)
        yield branch(self._scope.known(actor, "out"), (), told)

    # The order of turns

    def put_off(self, step: Mapping, scope: Scope, inside: Routine) -> Iterator[Step]:
        whose = scope.check(step.scalar("put_off"), CHARACTER)
        built = self._put_off(whose, step, scope, inside)
        if is_variable(whose, ACTOR):
            self.waits.add(built)
        yield built

    def _is_a_wait(self, who: Formula, scope: Scope, inside: Routine) -> Formula:
        """Whether putting them off here is their action, and no mishap in the course of it."""
        actor = scope.value("actor", who.place)
        if actor is None or self._is_written_aside(scope, inside):
            return no(who.place)
        return both(compare(who, "==", actor), negated(state_of(None, self._is_aside)))

    def _put_off(self, whose: Formula, step: Mapping, scope: Scope, inside: Routine) -> Step:
        assert self._yet_to_act is not None
        who = someone("character", whose.place)
        place = step.place
        yet_to_act = state_of(who, self._yet_to_act)
        by = formula_at(step, "by", scope, WHOLE)
        clock = self._clock
        if by and isinstance(clock.due, tree.State):
            due = replace(clock.due, owner=who)
            later = steps.Set(place, due, arithmetic(due, "+", by), at_once=True)
            leaves_the_queue = branch(
                compare(due, ">", clock.now), (assign(yet_to_act, no(place)),)
            )
            change: Steps = (
                say(place, who, "'s turn is put off by ", by, "."),
                later,
                leaves_the_queue,
            )
            wording = ("Put off the turn of ", whose, " by ", by, f" {clock.unit}s.")
            return Lowered(place, (let(who.variable, whose), *change), wording=wording)
        rank = state_of(who, self._rank)
        last = over_everyone(
            GroupFunction.HIGHEST, place, _anyone, lambda other: state_of(other, self._rank)
        )
        stage = state_of(who, self._stage)
        is_their_turn = both(compare(stage, "==", Stage.UNDER_WAY), negated(yet_to_act))
        has_acted = state_of(who, self._has_acted)
        is_a_wait = self._is_a_wait(who, scope, inside)
        turn_is_spent = both(is_their_turn, has_acted, negated(is_a_wait))
        comes_again = (
            assign(stage, number(Stage.PUT_OFF, place)),
            assign(yet_to_act, yes(place)),
            assign(has_acted, no(place)),
        )
        change = (
            say(place, who, "'s turn is put off."),
            assign(rank, arithmetic(last, "+", number(1, place))),
            branch(both(is_their_turn, negated(turn_is_spent)), comes_again),
        )
        # Only once, or two who always wait would never be done.
        can_go_back = either(compare(rank, "==", 0), turn_is_spent)
        too_late = say(place, who, "'s turn has been put off once, and cannot be again.")
        return Lowered(
            place,
            (let(who.variable, whose), branch(can_go_back, change, (too_late,))),
            wording=("Put off the turn of ", whose, " until after everyone else's."),
        )

    def loop(self, loop: steps.ForEach, inside: Routine) -> Step:
        """One that gives out turns picks who is next afresh each time, if rules can change that."""
        if not self._yet_to_act or not self._can_give_turns(inside):
            return loop
        if not self._gives_a_turn(loop.steps, loop.each, set()):
            return loop
        self._has_a_loop = True
        place = loop.place
        waiting = self._yet_to_act
        previous = someone("previous", place)

        def joins_the_queue(who: Formula) -> Iterator[Step]:
            yield let(loop.each, who)
            yield assign(state_of(who, waiting), loop.included)
            yield self._afresh_if_fallen(who)

        is_done = negated(anyone(place, lambda who: state_of(who, waiting)))
        queue = (
            for_everyone(place, _anyone, joins_the_queue),
            let(previous.variable, nobody(place)),
            steps.Repeat(place, is_done, None, tuple(self._next_turn(loop, waiting, previous))),
        )
        return Lowered(place, queue, (loop,))

    def _next_turn(
        self, loop: steps.ForEach, waiting: Field, previous: tree.Local
    ) -> Iterator[Step]:
        place = loop.place
        each = local(loop.each, place)
        front = local(Variable("front", WHOLE), place)
        yield let(
            front.variable,
            over_everyone(
                GroupFunction.LOWEST,
                place,
                lambda who: state_of(who, waiting),
                lambda who: state_of(who, self._rank),
            ),
        )
        rank = state_of(each, self._rank)
        is_at_the_front = both(state_of(each, waiting), compare(rank, "==", front))
        order = loop.highest_first or number(0, place)
        usual = someone("usual", place)
        first = tree.OverGroup(
            CHARACTER,
            place,
            GroupFunction.WITH_HIGHEST,
            loop.each,
            is_at_the_front,
            order,
            loop.group,
        )
        yield let(usual.variable, first)
        picked = someone("next up", place)
        yield let(picked.variable, usual)
        whose_turn = self._moments["whose_turn"]
        if whose_turn.is_used:
            fields = whose_turn.routine.fields
            inputs = ((fields["next_up"], usual), (fields["previous"], previous))
            outputs = (steps.Output(fields["next_up"], picked.variable, False),)
            asking = replace(call(whose_turn.routine, usual), inputs=inputs, outputs=outputs)
            yield branch(self._scope.takes_turns(usual), self._while_the_fight_lasts((asking,)))
        can_go = both(is_somebody(picked), state_of(picked, waiting))
        yield let(loop.each, conditional(can_go, picked, usual))
        was_not_put_off = either(compare(each, "!=", usual), compare(rank, "==", front))
        stage = state_of(each, self._stage)
        is_put_off = self._is_put_off(each)
        rank_before = local(Variable("rank before", WHOLE), place)
        turn = (
            let(rank_before.variable, rank),
            assign(state_of(each, waiting), no(place)),
            assign(state_of(None, self._is_aside), no(place)),  # A correction can cut one short.
            branch(is_put_off, (assign(stage, number(Stage.UNDER_WAY, place)),)),
            branch(self._scope.takes_turns(each), (assign(previous, each),)),
            *loop.steps,
            self._afresh_if_fallen(each),
            assign(state_of(each, self._has_waited), is_put_off),
            # A new rank is for their next turn.
            branch(
                both(negated(is_put_off), compare(rank, "==", rank_before)),
                (assign(rank, number(0, place)),),
            ),
        )
        yield branch(both(state_of(each, waiting), was_not_put_off), turn)

    def _afresh_if_fallen(self, who: Formula) -> Step:
        """Someone who fell while they waited begins a new turn if they get up."""
        between_turns = assign(state_of(who, self._stage), number(Stage.BETWEEN_TURNS, who.place))
        return branch(self._scope.takes_turns(who), (), (between_turns,))

    def _gives_a_turn(self, block: Steps, who: Variable, seen: set[Routine]) -> bool:
        for step in steps.walk(block):
            if not isinstance(step, steps.Act | steps.Do) or not is_variable(step.actor, who):
                continue
            if isinstance(step, steps.Act):
                return True
            if self._can_give_turns(step.routine) and step.routine not in seen:
                self._build(step.routine)
                if self._gives_a_turn(step.routine.steps, ACTOR, seen | {step.routine}):
                    return True
        return False

    # Once every routine is built

    def finish(self) -> None:
        faults = self._scope.declarations.faults
        in_a_turn = steps.routines_reached([self._lists["turn"]])
        for moment in (self._start, self._end):
            if moment.is_used and moment.routine not in in_a_turn:
                where = f"runs '{self._ends.name}'" if self._ends else "has an 'act' step"
                message = f"Nothing in the fight's 'turn' {where}, so nobody's turn begins or ends."
                faults.warn(
                    self._lists["turn"].place, f"{message} What waits for that never happens."
                )
                break
        if not self._has_a_loop and (place := self._first_change_of_order()):
            raise error(
                place,
                "No 'for_each' in these rules gives characters their turns one by one, so there is "
                "no order of turns to change.",
            )
        if self.waits and self._ends and (repeat := next(self._repeats_of_actions(), None)):
            faults.warn(
                repeat.place,
                "Someone who puts off their turn starts this again. To have them go on where they "
                f"were, move it into '{self._ends.name}'.",
            )
        self._lost.routine.steps += unshown(self._shortest_wait())

    def _repeats_of_actions(self) -> Iterator[Step]:
        """In the fight's own `turn`, where no count of them is kept."""
        for step in steps.walk_as_written(self._lists["turn"].steps):
            if isinstance(step, steps.Repeat) and step.times and step.gives_actions:
                yield step

    def _first_change_of_order(self) -> Place | None:
        whose_turn = self._moments["whose_turn"].routine
        places = [step.place for step in self._implied.written_steps if step.key("put_off")]
        return next(iter([*places, *(step.place for step in whose_turn.steps)]), None)

    def _shortest_wait(self) -> Iterator[Step]:
        """Where actions move the clock, a lost turn must too. The rules may say by how much."""
        due = self._clock.due
        if self._lost.is_written or not isinstance(due, tree.State):
            return
        for step in steps.steps_reached(self._actions.values()):
            if isinstance(step, steps.Set) and step.target.variable is due.variable:
                later = arithmetic(self._clock.now, "+", number(1, self._place))
                yield assign(replace(due, owner=self._actor), later, at_once=False)
                return


def resets_of(who: Formula, when: Resets, scope: Scope) -> Iterator[Step]:
    for field in scope.declarations.checked_fields():
        if (field.section, field.resets) == ("state", when):
            usual = state_of(who, field.at_first) if field.is_a_trait else default_of(who, field)
            yield for_the_side(assign(state_of(who, field), usual), scope)
    for characters in scope.declarations.sets.values():
        if characters.words[0].resets == when:
            yield from characters.emptied(who, at_once=True)


def resets_of_everyone(when: Resets, scope: Scope) -> Steps:
    place = scope.declarations.implied.merged.place
    loop = for_everyone(place, _anyone, lambda who: resets_of(who, when, scope))
    of_the_fight = tuple(
        assign(state_of(None, field), field.default)
        for field in scope.declarations.checked_fields()
        if (field.section, field.resets) == ("fight_state", when)
    )
    return (*of_the_fight, loop) if loop.steps else of_the_fight


def _most_acts(written: Iterable[Node]) -> int:
    """One in a `repeat` counts twice."""
    count = 0
    for step in (node for node in written if isinstance(node, Mapping)):
        inside, repeated, then, otherwise = (
            _most_acts(step.items(key)) for key in ("steps", "repeat", "then", "else")
        )
        count += bool(step.key("act")) + inside + 2 * repeated + max(then, otherwise)
    return count


def _goes_by_the_actor(act: steps.Act) -> bool:
    """Whether its target can be worked out again anywhere in the actor's turn."""
    return is_variable(act.actor, ACTOR) and set(tree.locals_read(act.target)) == {ACTOR}


def _anyone(who: Formula) -> Formula:
    return yes(who.place)
