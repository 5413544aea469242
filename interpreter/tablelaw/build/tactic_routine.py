"""The procedure that picks a character's target, and then their action, by their tactics."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.build import unwritten
from tablelaw.build.declarations import Declarations
from tablelaw.build.fields import flag
from tablelaw.build.rolls import declare_die
from tablelaw.build.scope import Scope
from tablelaw.build.step_keys import formula_at
from tablelaw.build.unwritten import (
    both,
    branch,
    compare,
    follows,
    is_somebody,
    let,
    local,
    negated,
)
from tablelaw.faults import Faults, Place, TablelawError, error
from tablelaw.formulas import tree
from tablelaw.formulas.functions import Function
from tablelaw.formulas.group_functions import GroupFunction
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.formulas.types import CHARACTER, WHOLE, YES_NO
from tablelaw.names import Names
from tablelaw.program import steps
from tablelaw.program.dice import Handful, RollName
from tablelaw.program.fields import ACTOR, TARGET, Field
from tablelaw.program.naming import look_up, one_of
from tablelaw.program.steps import Routine, Set, Steps
from tablelaw.program.tactics import Tactic
from tablelaw.read.nodes import Mapping, Scalar, as_mapping

_BEST_OF = {
    GroupFunction.FIRST: None,
    GroupFunction.WITH_HIGHEST: GroupFunction.HIGHEST,
    GroupFunction.WITH_LOWEST: GroupFunction.LOWEST,
}


class TacticRoutine:
    """It is called with the rules' usual action and target, which stand unless a tactic differs."""

    def __init__(self, declarations: Declarations, place: Place, faults: Faults) -> None:
        self._place, self._faults = place, faults
        nobody = unwritten.nobody(place)
        self.last_target = Field("last_target", CHARACTER, "state", place, nobody, hidden=True)
        self._scope = Scope(declarations, extra_member=self.last_target).inner(ACTOR, TARGET)
        actions = declarations.actions
        first = tree.Constant(actions, place, declarations.vocabulary.blank(actions, place), "")
        self._action = Field("action", actions, "results", place, first)
        self._whom = Field("whom", CHARACTER, "results", place, nobody)
        self._lot = RollName("lot for a tie", Variable("lot", WHOLE), Variable("drawn", YES_NO))
        self._actor, self._target = local(ACTOR, place), local(TARGET, place)
        self._usual = local(Variable("usual target", CHARACTER), place)
        results = Names((it.name, it) for it in (self._action, self._whom))
        self.routine = Routine("tactics", place, fields=results, rolls=frozenset([self._lot]))

    def build(
        self,
        tactics: dict[Tactic, Mapping],
        for_target: Field,
        for_action: Field,
        actions: Names[Routine],
    ) -> None:
        place = self._place
        targets: Steps = ()
        deeds: Steps = ()
        for tactic, written in tactics.items():
            with self._faults.collecting():
                if for_target in tactic.parts:
                    targets = (
                        branch(
                            self._follows(for_target, tactic), self._pick_target(written), targets
                        ),
                    )
                if for_action in tactic.parts:
                    deeds = (
                        branch(
                            self._follows(for_action, tactic),
                            self._pick_action(written, actions),
                            deeds,
                        ),
                    )
        remembered = tree.State(CHARACTER, place, self.last_target, self._actor)
        self.routine.steps = (
            let(self._usual.variable, self._target),
            *targets,
            Set(place, remembered, self._target, explained=False),
            *deeds,
            *self._spare_enemies(actions),
            Set(place, local(self._whom, place), self._target, explained=False),
        )

    def _follows(self, part: Field, tactic: Tactic) -> Formula:
        return follows(tree.Trait(WHOLE, self._place, part, self._actor), tactic.number)

    def _has_use_for_the_fallen(self, written: Mapping) -> bool:
        """Whether an action is taken when the target is out, as a finishing blow is."""
        for entry in map(as_mapping, written.items("actions")):
            with self._faults.collecting():
                when = formula_at(entry, "when", self._scope, YES_NO)
                if when and any(self._tests_of_out(when, frozenset([TARGET]))):
                    return True
        return False

    def _pick_target(self, written: Mapping) -> Steps:
        formula = self._scope.check(written.scalar("target"), CHARACTER)
        takes_the_fallen = self._has_use_for_the_fallen(written)
        ties = written.optional("ties")
        if ties and one_of(ties, ("first", "random"), "way to break ties") == "random":
            pick = self._at_random(formula, ties, takes_the_fallen)
        else:
            pick = self._aim_at(formula, takes_the_fallen)
        if not flag(written, "keep_target"):
            return pick
        last = tree.State(CHARACTER, formula.place, self.last_target, self._actor)
        keeps = both(self._is_enemy(last), negated(self._member(last, "out")))
        return (branch(keeps, (Set(formula.place, self._target, last),), pick),)

    def _aim_at(self, who: Formula, takes_the_fallen: bool = False) -> Steps:
        """Where a formula finds nobody, the target stays as it is."""
        found = local(Variable("target", CHARACTER), who.place)
        aim = Set(who.place, self._target, found, explained=False)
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
        if list(self._tests_of_out(pick, frozenset())):
            return is_somebody(found)
        has_fallen = both(self._is_enemy(found), self._member(found, "out"))
        return both(is_somebody(found), negated(has_fallen))

    def _tests_of_out(self, formula: Formula, candidates: frozenset[Variable]) -> Iterator[bool]:
        """Only of a candidate for the target: True for each `out`, False for each `not out`."""

        def is_candidate(who: Formula | None) -> bool:
            return isinstance(who, tree.Local) and who.variable in candidates

        match formula, self._member(self._actor, "out"):
            case tree.State(variable=field, owner=who), tree.State(variable=out) if field is out:
                yield from [True] * is_candidate(who)
            case tree.Derived(formula=named, owner=who), tree.Derived() as rule if (
                named is rule.formula
            ):
                yield from [True] * is_candidate(who)
            case tree.Derived(formula=named, owner=who, arguments=arguments), _:
                given = zip((tree.SELF, *named.parameters), (who, *arguments), strict=True)
                passed_on = frozenset(name for name, value in given if is_candidate(value))
                yield from self._tests_of_out(named.body, passed_on)
            case tree.OverGroup(each=each), _ if formula.type is CHARACTER:
                candidates |= {each}
        is_negation = isinstance(formula, tree.Call) and formula.function is Function.NOT
        for part in formula.parts:
            yield from (found != is_negation for found in self._tests_of_out(part, candidates))

    def _at_random(self, pick: Formula, blame: Scalar, takes_the_fallen: bool) -> Steps:
        if not isinstance(pick, tree.OverGroup) or pick.function not in _BEST_OF:
            raise error(
                blame.place,
                "For ties, 'target' must be first(...), with_lowest(...) or with_highest(...).",
            )
        place, tied, lets = pick.place, pick, list[steps.Step]()
        if function := _BEST_OF[pick.function]:
            best = Variable("best", pick.value.type)
            lets.append(let(best, replace(pick, type=best.type, function=function)))
            tied = replace(
                pick, included=both(pick.included, compare(pick.value, "==", local(best, place)))
            )
        yes = tree.Constant(YES_NO, place, True, "yes")
        many, one = local(Variable("tied", WHOLE), place), unwritten.number(1, place)
        lets.append(
            let(many.variable, replace(tied, type=WHOLE, function=GroupFunction.COUNT, value=yes))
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
        draw = branch(compare(many, ">", one), (lot,), (Set(place, drawn, one, explained=False),))
        nth = replace(tied, function=GroupFunction.NTH, value=drawn)
        return (*lets, draw, *self._aim_at(nth, takes_the_fallen))

    def _pick_action(self, written: Mapping, actions: Names[Routine]) -> Steps:
        otherwise: Steps = ()
        for entry in map(as_mapping, reversed(written.items("actions"))):
            with self._faults.collecting():
                action = look_up(entry.scalar("action"), actions, "action")
                when = formula_at(entry, "when", self._scope, YES_NO)
                whom = formula_at(entry, "target", self._scope, CHARACTER)
                # An action that the rules would not offer a player is not open to a tactic either.
                is_found = whom and self._counts_as_found(whom, whom, False)
                tests = [*filter(None, (when, action.offered, is_found))]
                if any(TARGET in it.reads for it in tests):
                    tests.insert(0, is_somebody(self._target))
                place = entry.place
                take = (
                    Set(place, local(self._action, place), self._word(action, place)),
                    *(self._aim_at(whom) if whom else self._aim_to_suit(action)),
                )
                otherwise = (branch(both(*tests), take, otherwise),) if tests else take
        return otherwise

    def _aim_to_suit(self, action: Routine) -> Steps:
        """The usual target was picked for the usual action, which may be of another kind."""
        place, target, usual = self._place, self._target, self._usual
        if action.targets == "nobody":
            return ()
        if action.targets == "ally":
            ally = tree.Conditional(CHARACTER, place, self._is_ally(usual), usual, self._actor)
            return (branch(negated(self._is_ally(target)), self._aim_at(ally)),)
        foe = local(Variable("foe", CHARACTER), place)
        stands = both(self._is_enemy(foe), negated(self._member(foe, "out")))
        yes = tree.Constant(YES_NO, place, True, "yes")
        group = tree.Group("enemies", self._actor, negated(self._member(foe, "out")))
        first = tree.OverGroup(
            CHARACTER, place, GroupFunction.FIRST, foe.variable, stands, yes, group
        )
        suits = self._is_enemy(target) if action.targets == "enemy" else is_somebody(target)
        return (branch(both(compare(target, "==", usual), negated(suits)), self._aim_at(first)),)

    def _spare_enemies(self, actions: Names[Routine]) -> Steps:
        """A healer who also has a tactic for picking enemies still heals whom the rules pick."""
        place, chosen = self._place, local(self._action, self._place)
        back = (Set(place, self._target, self._usual),)
        return tuple(
            branch(
                both(compare(chosen, "==", self._word(it, place)), self._is_enemy(self._target)),
                back,
            )
            for it in actions.values()
            if it.targets == "ally"
        )

    def _word(self, action: Routine, place: Place) -> Formula:
        word = self._scope.word(action.name, place, self._action.type)
        assert word is not None
        return word

    def _is_enemy(self, who: Formula) -> Formula:
        return self._by_side(who, "!=")

    def _is_ally(self, who: Formula) -> Formula:
        return self._by_side(who, "==")

    def _by_side(self, who: Formula, operator: tree.ComparisonOperator) -> Formula:
        theirs, own = self._member(who, "side"), self._member(self._actor, "side")
        return both(is_somebody(who), compare(theirs, operator, own))

    def _member(self, who: Formula, name: str) -> Formula:
        if (found := self._scope.member(who, name, who.place)) is None:
            raise TablelawError  # The rules have been told that they need it.
        return found
