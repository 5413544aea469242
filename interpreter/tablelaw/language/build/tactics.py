"""Tactics to steps: one procedure for actions and targets, and a few steps before each choice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from tablelaw.faults import Fault, Place, error
from tablelaw.language.build.aim import is_open_to
from tablelaw.language.build.assignments import check_value, formula_at
from tablelaw.language.build.costs import can_pay_for
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.rolls import declare_die
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import on_one_side
from tablelaw.language.build.synthetic import (
    assign,
    both,
    branch,
    cannot_take,
    compare,
    conditional,
    either,
    is_somebody,
    let,
    local,
    negated,
    nobody,
    number,
    over_everyone,
    sheet_field,
    someone,
    state_of,
    stored_field,
    yes,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.tree import Call, Conditional, Formula, Trait, Variable, is_variable
from tablelaw.language.formulas.types import CHARACTER, WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Handful, RollName
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.naming import look_up, new_name, one_of
from tablelaw.language.program.steps import Act, Choose, Routine, Set, Step, Steps
from tablelaw.language.program.tactics import Tactic, Tactics
from tablelaw.language.reading import scalars
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, is_blank
from tablelaw.names import Names, surely_meant

OWN = "their own"


_BEST_OF = {
    GroupFunction.FIRST: None,
    GroupFunction.WITH_HIGHEST: GroupFunction.HIGHEST,
    GroupFunction.WITH_LOWEST: GroupFunction.LOWEST,
}


def own_tactics(encounter: Mapping) -> tuple[Mapping, ...]:
    """Those that an encounter or an example writes out. They become part of its program."""
    given = encounter.mapping("tactics")
    found = (item for who, _ in given.entries for item in given.items(who.text))
    return tuple(dict.fromkeys(item for item in found if isinstance(item, Mapping)))


class TacticsBuilder:
    def __init__(self, own: Sequence[Mapping], declarations: Declarations) -> None:
        merged = declarations.implied.merged
        declared = merged.mapping("tactics")
        self._place = declared.place
        self._faults = faults = declarations.faults
        self._declarations = declarations
        self._in_use = sheet_field("follows tactics", YES_NO, self._place)
        self._target = sheet_field("tactic for the target", WHOLE, self._place)
        self._action = sheet_field("tactic for the action", WHOLE, self._place)
        self._choices = Names[Field]()
        self._asked = Names[str]()
        self._written: dict[Tactic, Mapping] = {}
        self._named = Names[Tactic]()
        for name, node in declared.entries:
            with faults.collecting():
                self._named[new_name(name)] = self._declare(
                    new_name(name), as_mapping(node), name.place
                )
        self._own: dict[Node, Tactic] = {}
        for lines in own:
            with faults.collecting():
                self._own[lines] = self._declare(OWN, lines, lines.place)

    @cached_property
    def _is_for_everyone(self) -> bool:
        """Whether the rules' usual action can be overruled even for someone with no tactic."""
        actions = self._declarations.action_routines.values()
        return any(action.use_when or action.possible for action in actions)

    @cached_property
    def _routine(self) -> "TacticRoutine | None":
        is_needed = self._written or self._is_for_everyone
        return TacticRoutine(self._declarations, self._place) if is_needed else None

    def use_when(self, action: Routine, written: Scalar, scope: Scope) -> None:
        asked = scope.check(written, YES_NO)
        if beyond := [read for read in asked.reads if read in action.fields.values()]:
            message = (
                f"'use_when' is asked before the action begins, so it has no '{beyond[0].name}'."
            )
            raise error(written.place, message)
        action.use_when = asked

    def before_act(self, act: Act) -> Step:
        if self._routine is None:
            return act
        place = act.place
        (action, whom) = self._routine.routine.results
        chosen = Variable("action", action.type)
        picked = Variable("target", CHARACTER)
        outputs = (steps.Output(action, chosen, False), steps.Output(whom, picked, False))
        call = steps.Do(
            place,
            self._routine.routine,
            act.actor,
            act.target,
            ((action, act.action),),
            outputs,
        )
        follows: Formula = Trait(YES_NO, place, self._in_use, act.actor)
        if self._is_for_everyone:
            follows = yes(place)
        tactical = replace(
            act,
            action=Conditional(action.type, place, follows, local(chosen, place), act.action),
            target=Conditional(CHARACTER, place, follows, local(picked, place), act.target),
        )
        tactical = self._routine.unless_impossible(tactical)
        lets = (let(chosen, action.default), let(picked, whom.default))
        plan = branch(both(is_somebody(act.actor), follows), (call,))
        return steps.Lowered(place, (*lets, plan, tactical), (act,))

    def before_choice(self, choose: Choose, scope: Scope) -> Step:
        """In a tactic's answer, the choice's own name stands for the usual one."""
        self._asked[choose.name] = choose.name
        if (field := self._choices.get(choose.name)) is None:
            return choose
        place = choose.place
        with_answer = scope.inner(choose.answer)
        answer = local(choose.answer, place)
        usual = Variable("usual answer", choose.answer.type)
        ways = []
        for tactic, written in self._written.items():
            if field in tactic.parts:
                text = Names(
                    (name.text, node) for name, node in written.mapping("choices").entries
                )[choose.name]
                value = _brought_into_range(check_value(text, with_answer, answer.type), choose)
                is_followed = compare(Trait(WHOLE, place, field, choose.by), "==", tactic.number)
                keep = branch(choose.allowed, (steps.Set(place, local(usual, place), answer),))
                ways.append(
                    branch(
                        is_followed,
                        (
                            let(choose.answer, local(usual, place)),
                            let(choose.answer, value),
                            keep,
                        ),
                    )
                )
        consider = branch(is_somebody(choose.by), tuple(ways))
        tactical = replace(choose, default=local(usual, place))
        return steps.Lowered(place, (let(usual, choose.default), consider, tactical), (choose,))

    def finish(self) -> Tactics:
        """Once every routine is built, so that all the choices are known."""
        self._faults.add(self._unknown_choices())
        fields = (self._in_use, self._target, self._action, *self._choices.values())
        if self._routine is None:
            return Tactics(self._named, self._own, self._in_use, (), None)
        self._routine.build(self._written, self._target, self._action)
        fields += (self._routine.last_target,)
        return Tactics(self._named, self._own, self._in_use, fields, self._routine.routine)

    def _declare(self, name: str, written: Mapping, place: Place) -> Tactic:
        decided = {"target": self._target, "actions": self._action}
        parts = [field for key, field in decided.items() if written.get(key)]
        for choice, answer in written.mapping("choices").entries:
            if not is_blank(answer):
                new = sheet_field(f"tactic for {choice.text}", WHOLE, self._place)
                parts.append(self._choices.setdefault(choice.text, new))
        if not parts:
            raise error(
                place, "This tactic decides nothing. Give it 'target', 'actions' or 'choices'."
            )
        for key in ("ties", "keep_target", "stands_for"):
            if (idle := written.get(key)) and self._target not in parts:
                raise error(idle.place, f"'{key}' needs a 'target' in the same tactic.")
        tactic = Tactic(
            name,
            written.text("about"),
            len(self._written) + 1,
            tuple(parts),
            parts == [self._target],
            _breaks_ties_by_lot(written),
            self._is_usual(written),
        )
        self._written[tactic] = written
        return tactic

    def _is_usual(self, written: Mapping) -> bool:
        """Only while it and the formula that it stands for are as one file wrote them."""
        if (name := written.optional("stands_for")) is None:
            return False
        usual = self._declarations.find(name.text, name.place)
        if not isinstance(usual, tree.NamedFormula):
            raise error(name.place, f"There is no formula called '{name.text}'.")
        return usual.house_rules == self._declarations.authors(written) and not usual.modifiers

    def _unknown_choices(self) -> Iterator[Fault]:
        """One that is like no other may belong to a house rule that is not in force just now."""
        for written in self._written.values():
            for name, _ in written.mapping("choices").entries:
                if name.text in self._asked:
                    continue
                message = f"These rules have no choice called '{name.text}'"
                if meant := surely_meant(name.text, self._asked):
                    yield Fault(name.place, f"{message}. Did you mean '{meant}'?")
                else:
                    yield Fault(name.place, f"{message}, so this changes nothing.", "warning")


def _breaks_ties_by_lot(tactic: Mapping) -> bool:
    ties = tactic.optional("ties")
    return ties is not None and one_of(ties, ("first", "random"), "way to break ties") == "random"


def _brought_into_range(value: Formula, choose: Choose) -> Formula:
    for function, bound in ((Function.MAX, choose.minimum), (Function.MIN, choose.maximum)):
        if bound:
            value = Call(WHOLE, value.place, function, (value, bound))
    return value


class TacticRoutine:
    """It is called with the rules' usual action and target, which stand unless a tactic differs."""

    def __init__(self, declarations: Declarations, place: Place) -> None:
        self._place = place
        self._faults = declarations.faults
        self._actions = declarations.action_routines
        self.last_target = stored_field("last_target", "state", nobody(place))
        self._scope = Scope(declarations, extra_member=self.last_target).inner(ACTOR, TARGET)
        actions = declarations.actions
        first = tree.Constant(actions, place, declarations.vocabulary.blank(actions, place), "")
        self._action = Field("action", actions, "results", place, first)
        self._whom = Field("whom", CHARACTER, "results", place, nobody(place))
        self._lot = RollName("lot for a tie", Variable("lot", WHOLE), Variable("drawn", YES_NO))
        self._actor = local(ACTOR, place)
        self._target = local(TARGET, place)
        self._usual = someone("usual target", place)
        results = Names((field.name, field) for field in (self._action, self._whom))
        self.routine = Routine("tactics", place, fields=results, rolls=frozenset([self._lot]))

    def build(self, tactics: dict[Tactic, Mapping], for_target: Field, for_action: Field) -> None:
        place = self._place
        targets: Steps = ()
        candidates = habits = self._by_habit()
        for tactic, written in tactics.items():
            with self._faults.collecting():
                if for_target in tactic.parts:
                    targets = (
                        branch(
                            self._follows(for_target, tactic), self._pick_target(written), targets
                        ),
                    )
                if for_action in tactic.parts:
                    candidates = (
                        branch(
                            self._follows(for_action, tactic),
                            self._pick_action(written, habits),
                            candidates,
                        ),
                    )
        self.routine.steps = (
            let(self._usual.variable, self._target),
            *targets,
            assign(state_of(self._actor, self.last_target), self._target),
            *candidates,
            *self._spare_enemies(),
            *self._within_their_means(),
            assign(local(self._whom, place), self._target),
        )

    def _follows(self, part: Field, tactic: Tactic) -> Formula:
        return compare(tree.Trait(WHOLE, self._place, part, self._actor), "==", tactic.number)

    def _has_use_for_the_fallen(self, written: Mapping) -> bool:
        """Whether an action is taken when the target is out, as a finishing blow is."""
        for entry in map(as_mapping, written.items("actions")):
            with self._faults.collecting():
                when = formula_at(entry, "when", self._scope, YES_NO)
                if when and any(self._tests_of_out(when, TARGET)):
                    return True
        return False

    def _pick_target(self, written: Mapping) -> Steps:
        formula = self._scope.check(written.scalar("target"), CHARACTER)
        takes_the_fallen = self._has_use_for_the_fallen(written)
        if _breaks_ties_by_lot(written):
            pick = self._at_random(formula, written.scalar("ties"), takes_the_fallen)
        else:
            pick = self._aim_at(formula, takes_the_fallen)
        keep = written.optional("keep_target")
        if keep is None or scalars.yes_no_in(keep) is False:
            return pick
        last = state_of(self._actor, self.last_target)
        keeps = both(self._is_enemy(last), negated(self._scope.known(last, "out")))
        if scalars.yes_no_in(keep) is None:
            keeps = both(keeps, self._scope.check(keep, YES_NO))
        return (branch(keeps, (Set(formula.place, self._target, last),), pick),)

    def _aim_at(self, who: Formula, takes_the_fallen: bool = False) -> Steps:
        """Where a formula finds nobody, the target stays as it is."""
        found = someone("target", who.place)
        aim = assign(self._target, found)
        counts = self._counts_as_found(found, who, takes_the_fallen)
        return steps.Let(who.place, found.variable, who), branch(counts, (aim,))

    def _counts_as_found(self, found: Formula, pick: Formula, takes_the_fallen: bool) -> Formula:
        """An enemy who is out does not, unless the pick went by whether they are."""
        if takes_the_fallen:
            return is_somebody(found)
        if isinstance(pick, tree.Conditional):
            then = self._counts_as_found(found, pick.then, False)
            otherwise = self._counts_as_found(found, pick.otherwise, False)
            return tree.Conditional(YES_NO, pick.place, pick.test, then, otherwise)
        if list(self._tests_of_out(pick)):
            return is_somebody(found)
        has_fallen = both(self._is_enemy(found), self._scope.known(found, "out"))
        return both(is_somebody(found), negated(has_fallen))

    def _tests_of_out(self, formula: Formula, *candidates: Variable) -> Iterator[bool]:
        """Only of a candidate for the target: True for each `out`, False for each `not out`."""
        match formula, self._scope.known(self._actor, "out"):
            case tree.State(variable=field, owner=who), tree.State(variable=out) if field is out:
                yield from [True] * is_variable(who, *candidates)
            case tree.Derived(formula=named, owner=who), tree.Derived() as rule if (
                named is rule.formula
            ):
                yield from [True] * is_variable(who, *candidates)
            case tree.Derived(formula=named) as used, _:
                yield from self._tests_of_out(named.body, *used.passed_in(*candidates))
            case tree.OverGroup(each=each), _ if formula.type is CHARACTER:
                candidates += (each,)
        is_negation = isinstance(formula, tree.Call) and formula.function is Function.NOT
        for part in formula.parts:
            yield from (found != is_negation for found in self._tests_of_out(part, *candidates))

    def _at_random(self, pick: Formula, blame: Scalar, takes_the_fallen: bool) -> Steps:
        if not isinstance(pick, tree.OverGroup) or pick.function not in _BEST_OF:
            raise error(
                blame.place,
                "For ties, 'target' must be first(...), with_lowest(...) or with_highest(...).",
            )
        place = pick.place
        tied = pick
        lets = list[steps.Step]()
        if function := _BEST_OF[pick.function]:
            best = Variable("best", pick.value.type)
            lets.append(let(best, replace(pick, type=best.type, function=function)))
            tied = replace(
                pick, included=both(pick.included, compare(pick.value, "==", local(best, place)))
            )
        many = local(Variable("tied", WHOLE), place)
        one = number(1, place)
        lets.append(
            let(
                many.variable,
                replace(tied, type=WHOLE, function=GroupFunction.COUNT, value=yes(place)),
            )
        )
        die = declare_die(Scalar("lot", place), Mapping((), place), self._scope.declarations)
        lot = steps.Roll(
            place,
            self._lot,
            self._actor,
            (Handful(die, one, many, ()),),
            one,
            False,
            by_the_rules=True,
        )
        drawn = local(self._lot.score, place)
        draw = branch(compare(many, ">", one), (lot,), (assign(drawn, one),))
        nth = replace(tied, function=GroupFunction.NTH, value=drawn)
        return (*lets, draw, *self._aim_at(nth, takes_the_fallen))

    def _by_habit(self) -> Steps:
        """The first action listed that is on offer, and whose `use_when` holds."""
        otherwise: Steps = ()
        for action in reversed([*self._actions.values()]):
            if action.use_when is None:
                continue
            name = f"wants to {action.name}"
            is_wanted = both(action.use_when, *self._can_pay_for(action))
            wants = tree.NamedFormula(name, "", is_wanted, (), (ACTOR, TARGET))
            place = wants.body.place
            taken = Set(place, local(self._action, place), self._scope.name_of(action, place))
            tests = [*filter(None, [action.offered])]
            if TARGET not in wants.body.reads:
                take = (taken, *self._aim_to_suit(action))
                otherwise = (branch(both(*tests, wants.body), take, otherwise),)
                continue
            found = someone("target", place)
            wanted = self._wanted_target(action, wants)
            if tests:
                wanted = Conditional(CHARACTER, place, tests[0], wanted, nobody(place))
            take = (taken, assign(self._target, found))
            otherwise = (let(found.variable, wanted), branch(is_somebody(found), take, otherwise))
        return otherwise

    def _wanted_target(self, action: Routine, wants: tree.NamedFormula) -> Formula:
        """The one already aimed at if they will do, or else the first. A fallen ally comes last."""
        place = wants.body.place

        def fits(who: Formula) -> Formula:
            is_wanted = tree.Derived(YES_NO, place, wants, None, (self._actor, who))
            if action.targets == "nobody":
                return both(compare(who, "==", self._target), is_wanted)
            return both(is_open_to(action, who, self._scope), is_wanted)

        def preference(who: Formula) -> Formula:
            last, middle, first = (number(rank, place) for rank in range(3))
            of_the_rest = conditional(self._scope.known(who, "out"), last, middle)
            return conditional(compare(who, "==", self._target), first, of_the_rest)

        return over_everyone(GroupFunction.WITH_HIGHEST, place, fits, preference)

    def _within_their_means(self) -> Iterator[Step]:
        """One that they cannot take gives way to the main action, and that to none."""
        place = self._place
        main, *others = self._actions.values()
        chosen = local(self._action, place)
        instead = (
            assign(chosen, self._scope.name_of(main, place)),
            *self._aim_to_suit(main),
        )
        for action in (*others, main):
            if needs := [*filter(None, [action.possible]), *self._can_pay_for(action)]:
                is_chosen = compare(chosen, "==", self._scope.name_of(action, place))
                cannot = both(is_chosen, negated(both(*needs)))
                no_target = (
                    cannot_take(self._actor, main),
                    assign(self._target, nobody(place)),
                )
                yield branch(cannot, no_target if action is main else instead)

    def _can_pay_for(self, action: Routine) -> list[Formula]:
        return can_pay_for(action, self._actor, self._target)

    def unless_impossible(self, act: Act) -> Act:
        """The same again as they act, since a GM can change things while the table waits."""
        place = act.place
        main, *others = self._actions.values()

        is_impossible = partial(self._scope.is_picked_in_vain, who=act.actor)
        chosen = act.action
        if impossible := [is_impossible(action, chosen) for action in others if action.possible]:
            falls_back = either(*impossible)
            chosen = conditional(falls_back, self._scope.name_of(main, place), chosen)
        target = act.target
        if main.possible:
            target = conditional(is_impossible(main, chosen), nobody(place), target)
        return replace(act, action=chosen, target=target)

    def _pick_action(self, written: Mapping, otherwise: Steps) -> Steps:
        for entry in map(as_mapping, reversed(written.items("actions"))):
            with self._faults.collecting():
                action = look_up(entry.scalar("action"), self._actions, "action")
                when = formula_at(entry, "when", self._scope, YES_NO)
                whom = formula_at(entry, "target", self._scope, CHARACTER)
                # An action that the rules would not offer a player is not open to a tactic either.
                is_found = whom and self._counts_as_found(whom, whom, False)
                tests = [*filter(None, (when, action.offered, is_found))]
                if any(TARGET in test.reads for test in tests):
                    tests.insert(0, is_somebody(self._target))
                place = entry.place
                take = (
                    Set(place, local(self._action, place), self._scope.name_of(action, place)),
                    *(self._aim_at(whom) if whom else self._aim_to_suit(action)),
                )
                otherwise = (branch(both(*tests), take, otherwise),) if tests else take
        return otherwise

    def _aim_to_suit(self, action: Routine) -> Steps:
        """The usual target was picked for the usual action, which may be of another kind."""
        place = self._place
        target = self._target
        usual = self._usual
        if action.targets == "nobody":
            return ()
        if action.targets == "ally":
            ally = tree.Conditional(CHARACTER, place, self._is_ally(usual), usual, self._actor)
            return (branch(negated(self._is_ally(target)), self._aim_at(ally)),)
        foe = someone("foe", place)
        stands = both(self._is_enemy(foe), negated(self._scope.known(foe, "out")))
        group = tree.Group("enemies", self._actor, negated(self._scope.known(foe, "out")))
        first = tree.OverGroup(
            CHARACTER, place, GroupFunction.FIRST, foe.variable, stands, yes(place), group
        )
        suits = self._is_enemy(target) if action.targets == "enemy" else is_somebody(target)
        return (branch(both(compare(target, "==", usual), negated(suits)), self._aim_at(first)),)

    def _spare_enemies(self) -> Steps:
        """A healer who also has a tactic for picking enemies still heals whom the rules pick."""
        place = self._place
        chosen = local(self._action, self._place)
        back = (Set(place, self._target, self._usual),)
        return tuple(
            branch(
                both(
                    compare(chosen, "==", self._scope.name_of(action, place)),
                    self._is_enemy(self._target),
                ),
                back,
            )
            for action in self._actions.values()
            if action.targets == "ally"
        )

    def _is_enemy(self, who: Formula) -> Formula:
        return both(is_somebody(who), negated(on_one_side(who, self._actor, self._scope)))

    def _is_ally(self, who: Formula) -> Formula:
        return both(is_somebody(who), on_one_side(who, self._actor, self._scope))
