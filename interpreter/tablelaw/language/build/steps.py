"""A routine's step list, with the house rules' changes in it, to checked steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import get_args

from tablelaw.faults import Place, error
from tablelaw.language.build.assignments import (
    build_choose,
    build_let,
    build_set,
    character_at,
    check_tally,
    check_value,
    formula_at,
    included,
    whoever_does,
)
from tablelaw.language.build.changes import Change, Hooks
from tablelaw.language.build.costs import can_pay_for
from tablelaw.language.build.fields import flag
from tablelaw.language.build.rolls import RollHooker, build_roll, with_rolls_told
from tablelaw.language.build.routines import Routines
from tablelaw.language.build.scope import RollsOfRoutine, Scope
from tablelaw.language.build.sides import build_leave, unless_gone
from tablelaw.language.build.synthetic import (
    both,
    branch,
    cannot_take,
    holds_for,
    let,
    local,
    nobody,
    unshown,
)
from tablelaw.language.build.texts import build_say, build_template
from tablelaw.language.build.written_steps import action_in, says_something
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import require
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import Formula, Local, Variable
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, SIDE, WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import ACTOR, Field
from tablelaw.language.program.naming import look_up, new_name, one_of, short_text
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, is_blank
from tablelaw.names import Names, fold

Builder = Callable[[Mapping, Scope], Iterable[Step]]

_CHANGES = ("set", "add", "subtract", "give", "lift", "leave")


def build_steps(
    routines: Routines, routine: Routine, name: Scalar, own: tuple[Node, ...], scope: Scope
) -> Steps:
    return StepBuilder(routines, routine).build(name, own, scope)


class StepBuilder:
    def __init__(self, routines: Routines, routine: Routine) -> None:
        self._routines = routines
        self._routine = routine
        self._faults = routines.faults
        self._earlier = Names[steps.Named]()
        self._roll_hooker = RollHooker(routines.changes, self._change, self._earlier)

    def build(self, name: Scalar, own: tuple[Node, ...], scope: Scope) -> Steps:
        hooks = self._routines.changes.at(name, own)
        body = self._up_to_after(hooks, own, scope, self._charges(scope))
        after = [self._change(change, scope) for change in hooks.after]
        body = (steps.Stoppable(name.place, body), *after) if after else body
        opening = self._routines.openings.get(self._routine, ())
        opening += self._routines.watch.after(opening)
        return self._routines.turns.around(self._routine, (*opening, *body))

    def _charges(self, scope: Scope) -> Steps:
        """They go with an action's steps: a file that gives it others must state them again."""
        name = self._routine.name
        if (price := self._routines.prices.get(self._routine)) is None:
            return ()
        is_outdated = False
        for root in scope.declarations.implied.files:
            written = action_in(root, name)
            if written.get("costs") or written.get("steps"):
                is_outdated = not written.get("costs")
        actor = local(ACTOR, price.place)
        with self._faults.collecting():
            charges = self._routines.costs.charges(price, actor, scope, self.block)
            return () if is_outdated else tuple(charges)
        return ()

    def _up_to_after(
        self, hooks: Hooks, own: tuple[Node, ...], scope: Scope, charges: Steps = ()
    ) -> Steps:
        """What is hooked on before a named step, and then its own steps or their replacement."""

        def instead(change: Change) -> Steps:
            has_costs = action_in(change.rule.document.root, self._routine.name).get("costs")
            return (*(charges if has_costs else ()), self._change(change, scope))

        before = [self._change(change, scope) for change in hooks.before]
        body = instead(hooks.instead) if hooks.instead else (*charges, *self.block(own, scope))
        for change in hooks.sometimes_instead:
            body = self._only_when(change.when, instead(replace(change, when=None)), body, scope)
        return (*before, *body)

    def _change(self, change: Change, scope: Scope) -> Step:
        name = change.target
        body: Steps = ()
        if change.verb.startswith("after"):
            scope = replace(scope, aside="after")
        elif change.verb.startswith("before"):
            scope = replace(scope, aside=scope.aside or "before")
        if change.effect is None:
            body = self._only_when(change.when, self.block(_unwrapped(change), scope), (), scope)
        else:
            with self._faults.collecting():
                body = self._routines.powers.answer(change, scope, self.block)
        if not change.rule.name:  # It is the ruleset's own.
            return steps.Lowered(name.place, body, body)
        return steps.Changed(name.place, change.rule.name, change.verb, new_name(name), body)

    def _only_when(self, test: Scalar | None, then: Steps, otherwise: Steps, scope: Scope) -> Steps:
        if test:
            with self._faults.collecting():
                return (steps.Branch(test.place, scope.check(test, YES_NO), then, otherwise),)
        return then

    def block(self, written: Iterable[Node], outer: Scope) -> Steps:
        """Changes of state that follow one another are made together, and told, before anything
        answers them: a condition's end, `is_hurt` or `goes_out`."""
        written = [node for node in written if not is_blank(node)]
        stops = any(isinstance(node, Scalar) and fold(node.text) == "stop" for node in written)
        scope = outer.inner()
        if stops and scope.aside == "before":
            scope = replace(scope, aside=None)
        built: list[Step] = []
        changes: list[Step] = []
        is_of_an_effect = "holder" in scope.roles or self._routine in self._routines.silent

        def answer_the_changes() -> None:
            if changes and is_of_an_effect and not says_something(written):
                first = built.index(changes[0])
                built[first:] = self._routines.health_changes.told(built[first:])
            built.extend(self._routines.watch.after(changes))
            changes.clear()

        for node in written:
            with self._faults.collecting():
                new = tuple(self._step(node, scope))
                if _changes_state(node, new):
                    changes += new
                elif not all(step.only_speaks or isinstance(step, steps.Tally) for step in new):
                    answer_the_changes()
                built += new
                # What follows a move of the clock belongs to the new round.
                if self._routines.watch.moves_the_clock(changes):
                    answer_the_changes()
        answer_the_changes()
        return tuple(with_rolls_told(built) if is_of_an_effect else built)

    def _step(self, node: Node, scope: Scope) -> Iterable[Step]:
        if isinstance(node, Scalar):
            word = one_of(node, ("stop", "settle"), "one-word step")
            if word == "stop":
                return [steps.Stop(node.place)]
            return self._routines.harm.settled(steps.Settle(node.place))
        step = as_mapping(node)
        for kind, build in self._builders.items():
            if step.key(kind):
                return build(step, scope)
        raise error(step.place, f"A step starts with one of: {', '.join(self._builders)}.")

    @cached_property
    def _builders(self) -> dict[str, Builder]:
        """Each kind of step, by the key that starts it."""
        faults = self._faults
        routines = self._routines
        return {
            "step": self._named,
            "let": lambda step, scope: build_let(step, scope, faults),
            "set": partial(self._set, "set"),
            "add": partial(self._set, "add"),
            "subtract": partial(self._set, "subtract"),
            "give": routines.conditions.give,
            "lift": routines.conditions.lift,
            "roll": self._roll,
            "if": self._branch,
            "say": build_say,
            "for_each": self._for_each,
            "repeat": self._repeat,
            "choose": self._choose,
            "do": self._do,
            "redo": lambda step, scope: [build_redo(step, self._earlier, scope)],
            "refuse": _refuse,
            "act": self._act,
            "put_off": lambda step, scope: routines.turns.put_off(step, scope, self._routine),
            "leave": build_leave,
            "tally": _tallies,
            "end": lambda step, scope: (*routines.turns.before_the_end(), *_end(step, scope)),
        }

    def _set(self, verb: steps.Assigning, step: Mapping, scope: Scope) -> Iterator[Step]:
        health_changes = self._routines.health_changes
        named = formula_at(step, "by", scope, CHARACTER)
        by = named or scope.roles.get("holder") or scope.value("actor", step.place)
        for change in build_set(step, verb, scope, self._faults):
            change = self._routines.conditions.ending_at_zero(change, step, scope)
            yield health_changes.noted(change, by, self._is_tallied(scope))
            if named and health_changes.whose(change):
                yield steps.Lowered(step.place, (), wording=("That is the doing of ", named, "."))
            if verb != "set" and _changes_state(step, (change,)):
                yield from self._effect_at_work(scope)

    def _is_tallied(self, scope: Scope) -> bool:
        """Whether the language counts the health that a line takes here."""
        routine = self._routine
        if routine in self._routines.like_powers and scope.effect in ("", routine.name):
            return self._routines.health_changes.are_tallied_in(routine)
        return "holder" in scope.roles

    def _roll(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        roll = build_roll(step, scope, self._routines.dice, self._by(step, scope))
        yield self._roll_hooker.hooked(roll, scope)
        yield from self._effect_at_work(scope)

    def _do(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        built = tuple(build_do(step, scope, self._routine, self._routines))
        yield from built
        if at_work := self._effect_at_work(scope):
            called = (step for each in self._routines.reached_from(built) for step in each.steps)
            if any(isinstance(inner, steps.Roll) for inner in steps.walk(called)):
                yield from at_work

    def _effect_at_work(self, scope: Scope) -> Steps:
        """Nothing, outside a condition or a power."""
        holder = scope.roles.get("holder")
        return unshown(self._routines.moments["effect_at_work"].run(holder)) if holder else ()

    def _choose(self, step: Mapping, scope: Scope) -> Iterable[Step]:
        choose, *keep = build_choose(step, scope, self._by(step, scope))
        assert isinstance(choose, steps.Choose)
        return [self._routines.tactics.before_choice(choose, scope), *keep]

    def _by(self, step: Mapping, scope: Scope) -> Formula:
        """Goes on past a fault, since later steps need the name that this step makes."""
        with self._faults.collecting():
            return whoever_does(step, scope)
        return nobody(step.place)

    def _named(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        name = step.scalar("step")
        own = step.items("steps")
        hooks = self._routines.changes.at(name, own)
        body = self._up_to_after(hooks, own, scope)
        when = None
        with self._faults.collecting():
            when = formula_at(step, "when", scope, YES_NO)
        title = short_text(step.optional("title"))
        about = step.text("about")
        named = steps.Named(name.place, new_name(name), title, about, when, body)
        for change in hooks.after:
            # A hook that redoes its own step gets the step as far as that hook, and so no loop.
            self._earlier[named.name] = named
            named = replace(named, steps=(*named.steps, self._change(change, scope)))
        self._earlier[named.name] = named
        yield named

    def _branch(self, step: Mapping, scope: Scope) -> Iterable[Step]:
        test = None
        with self._faults.collecting():
            test = scope.check(step.scalar("if"), YES_NO)
        then, otherwise = (self.block(step.items(key), scope) for key in ("then", "else"))
        return [steps.Branch(step.place, test, then, otherwise)] if test else []

    def _for_each(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        each = Variable(new_name(step.scalar("for_each")), CHARACTER)
        inside = scope.inner(each)
        body = self.block(step.items("steps"), inside)
        order = formula_at(step, "highest_first", inside, DECIMAL)
        if lowest := formula_at(step, "lowest_first", inside, DECIMAL):
            if order:
                raise error(lowest.place, "Give either highest_first or lowest_first, not both.")
            order = tree.Call(lowest.type, lowest.place, Function.NEGATIVE, (lowest,))
        is_included, group = included(step, scope, each)
        loop = steps.ForEach(step.place, each, is_included, order, body, group)
        routines = self._routines
        in_turn = routines.turns.loop(loop, self._routine)
        yield from routines.harm.as_one_blow(in_turn, partial(routines.reached_from, body))

    def _repeat(self, step: Mapping, scope: Scope) -> Iterable[Step]:
        body = self.block(step.items("repeat"), scope)
        until = formula_at(step, "until", scope, YES_NO)
        times = formula_at(step, "times", scope, WHOLE)
        if until is None and times is None:
            raise error(step.place, "Say when this stops repeating, with 'until' or 'times'.")
        return [steps.Repeat(step.place, until, times, body)]

    def _act(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        actions = scope.declarations.actions
        action = formula_at(step, "action", scope, actions)
        action = action or scope.word(actions.words[0], step.place, actions)
        assert action is not None
        actor = scope.check(step.scalar("act"), CHARACTER)
        act = steps.Act(step.place, actor, action, character_at(step, "target", scope, "target"))
        with_tactics = self._routines.tactics.before_act(act)
        in_turn = self._routines.turns.act(with_tactics, act, scope, self._routine)
        yield unless_gone(actor, in_turn, scope)


def _changes_state(written: Node, built: Steps) -> bool:
    is_a_change = isinstance(written, Mapping) and any(map(written.key, _CHANGES))
    return is_a_change and any(
        isinstance(step, steps.Set) and isinstance(step.target, tree.State)
        for step in steps.walk(built)
    )


def _refuse(step: Mapping, scope: Scope) -> Iterator[Step]:
    yield steps.Refuse(step.place, build_template(step.scalar("refuse"), scope))


def _tallies(step: Mapping, scope: Scope) -> Iterator[Step]:
    who = character_at(step, "for", scope)
    for name, written in step.mapping("tally").entries:
        yield steps.Tally(name.place, new_name(name), who, check_tally(written, scope))


def _end(step: Mapping, scope: Scope) -> Iterator[Step]:
    ending: steps.Ending = one_of(step.scalar("end"), get_args(steps.Ending), "ending")
    winner = formula_at(step, "winner", scope, SIDE)
    if (ending == "victory") != (winner is not None):
        raise error(
            step.place, "A victory, and only a victory, has a winner: 'winner: actor.side'."
        )
    yield steps.End(step.place, ending, winner or nobody(step.place))


def _unwrapped(change: Change) -> tuple[Node, ...]:
    """A replacement pasted in whole, name and all, means just its steps."""
    match change.steps:
        case (Mapping() as only,) if fold(only.text("step")) == fold(change.target.text):
            return only.items("steps") if change.verb == "replace" else change.steps
    return change.steps


def build_do(step: Mapping, scope: Scope, caller: Routine, routines: Routines) -> Iterator[Step]:
    assert scope.rolls is not None
    called = routines.called(step.scalar("do"))
    routines.skipped += [(called, name) for name in step.scalars("skip")]
    routines.shared += [(called, name) for name in step.scalars("same_roll")]
    inputs = []
    for name, written in step.mapping("with").entries:
        with routines.faults.collecting():
            if name.text in routines.faulty_fields(called):
                continue
            field = look_up(name, called.fields, f"option or value of '{called.name}'")
            inputs.append((field, check_value(written, scope, field.type)))
    shared = []
    if flag(step, "same_options"):
        shared = list(_shared_options(caller, called, scope, step.place))
    outputs = tuple(_outputs(step, caller, called, scope, routines))
    at_once = [field for name in step.scalars("at_once") for field in _deferred_fields(name, scope)]
    do = steps.Do(
        step.place,
        called,
        character_at(step, "actor", scope, "actor"),
        character_at(step, "target", scope, "target"),
        (*shared, *inputs),
        outputs,
        frozenset(fold(name.text) for name in step.scalars("skip")),
        frozenset(scope.rolls.make(name) for name in step.scalars("same_roll")),
        frozenset(at_once),
        frozenset(dict(shared).keys() - dict(inputs).keys()),
    )
    roles = [step.text(role) for role in ("actor", "target")]
    is_one_person = isinstance(do.actor, Local) and tree.is_variable(do.target, do.actor.variable)
    if (
        is_one_person
        and called.targets == "enemy"
        and "holder" in roles
        and len({*roles} - {""}) == 2
    ):
        message = "Here 'holder' is that same character, so they would do this to themselves."
        routines.faults.warn(step.place, f"{message} Say whose moment it is, as in 'as: target'.")
    needs = [holds_for(do.actor, called.allowed)] if called.allowed else []
    needs += can_pay_for(called, do.actor, do.target, do.inputs)
    if not needs:
        yield routines.turns.as_a_call(do, scope, caller)
        return
    # Nobody chose this action, so there is nobody to refuse. It is passed over.
    blanks = [let(each.variable, _blank(each.result, scope)) for each in outputs if each.is_new]
    taken = replace(do, outputs=tuple(replace(each, is_new=False) for each in outputs))
    call = routines.turns.as_a_call(taken, scope, caller)
    if_possible = branch(both(*needs), (call,), (cannot_take(do.actor, called),))
    yield steps.Lowered(step.place, (*blanks, if_possible), (do,))


def _blank(result: Field, scope: Scope) -> Formula:
    """What a result is before any step has set it."""
    if isinstance(result.default, tree.Constant):
        return result.default
    blank = scope.declarations.vocabulary.blank(result.type, result.place)
    return tree.Constant(result.type, result.place, blank, "")


def _shared_options(
    caller: Routine, called: Routine, scope: Scope, place: Place
) -> Iterator[tuple[Field, Formula]]:
    scope.expand(len(called.fields), place)
    for option in called.options:
        own = caller.fields.setdefault(option.name, option)
        yield option, require(tree.Local(own.type, place, own), option.type)


def _outputs(
    step: Mapping, caller: Routine, called: Routine, scope: Scope, routines: Routines
) -> Iterator[steps.Output]:
    prefix = step.optional("as")
    reports = flag(step, "report")
    if prefix is None and not reports:
        return
    routines.build(called)  # It may gain results from the calls that it reports.
    scope.expand(len(called.fields), step.place)
    for faulty in routines.faulty_fields(called):
        scope.own[f"{new_name(prefix)}_{faulty}" if prefix else faulty] = None
    for result in called.handed_back:
        name = f"{new_name(prefix)}_{result.name}" if prefix else result.name
        kept = _reported(caller, result, name, step.place, scope) if reports else None
        if kept and result in called.withdrawn:
            caller.withdrawn.add(kept)
        scope.own[name] = variable = kept or Variable(name, result.type)
        yield steps.Output(result, variable, is_new=kept is None)


def _reported(caller: Routine, result: Field, name: str, place: Place, scope: Scope) -> Field:
    own = caller.fields.setdefault(name, replace(result, name=name, default=_blank(result, scope)))
    if own.type != result.type:
        raise error(place, f"'{name}' is {own.type} here, but this call gives {result.type}.")
    return own


def _deferred_fields(name: Scalar, scope: Scope) -> list[str]:
    """One field, or those that a list of words names."""
    deferred = scope.declarations.deferred
    lists = scope.declarations.vocabulary.lists
    if name.text in lists and name.text not in deferred:
        return [deferred[word] for word in lists[name.text].words if word in deferred]
    return [look_up(name, deferred, "deferred state")]


def build_redo(step: Mapping, earlier: Names[steps.Named], scope: Scope) -> Step:
    assert scope.rolls is not None
    again = tuple(look_up(name, earlier, "earlier step") for name in step.scalars("redo"))
    inside = list(steps.walk(again))
    scope.declarations.redone.spend(len(inside), step.place)
    makers = (each for each in inside if not isinstance(each, steps.Set))
    made = {variable for each in makers for variable in steps.values_written_by(each)}
    at_hand = scope.variables() | scope.rolls.variables() | made
    for formula in (formula for each in inside for formula in each.formulas):
        for variable in tree.locals_read(formula):
            if variable not in at_hand:
                message = f"That cannot be redone here: it uses '{variable.name}', which is gone."
                raise error(step.place, message)
    rolls = dict.fromkeys(
        each.name for each in inside if isinstance(each, steps.Roll | steps.HookedRoll)
    )
    return steps.Redo(step.place, again, tuple(rolls))


def kinds_of_cost(routines: Routines) -> dict[str, Steps]:
    """Each by itself, so that one which nothing pays is checked too."""
    built = {}
    for name, kind in routines.costs.kinds.items():
        scope = Scope(routines.declarations, rolls=RollsOfRoutine(routines.rolls))
        builder = StepBuilder(routines, Routine(name, kind.place))
        built[name] = builder.block(
            kind.items("steps"), scope.inner(ACTOR, Variable("amount", WHOLE))
        )
        with routines.faults.collecting():
            routines.costs.check_kind(name, built[name], scope)
    return built
