"""What an action or a power costs.

A cost names state, which must be there to be paid. Or it names one of the ruleset's own `costs`,
such as time, whose steps say how that is paid.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from tablelaw.faults import error
from tablelaw.immutable import immutable
from tablelaw.language.build.aim import is_open_to
from tablelaw.language.build.assignments import check_value
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.own_names import names_in
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import for_the_side
from tablelaw.language.build.synthetic import (
    anyone,
    arithmetic,
    both,
    branch,
    compare,
    holds_for,
    is_somebody,
    let,
    local,
    negated,
    pending,
    unshown,
)
from tablelaw.language.build.written_steps import steps_within
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, NamedFormula, Variable
from tablelaw.language.formulas.types import CHARACTER, WHOLE, YES_NO
from tablelaw.language.program.fields import ACTOR, TARGET, Field, is_state
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.steps import (
    Lowered,
    Refuse,
    Routine,
    Set,
    Step,
    Steps,
    Template,
    walk,
)
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, as_scalar
from tablelaw.language.reading.scalars import number_in, yes_no_in
from tablelaw.names import Names, fold, spoken, suggestion

BuildBlock = Callable[[Iterable[Node], Scope], Steps]


@immutable
class Cost:
    purse: tree.State
    amount: Formula
    unit: str

    @property
    def can_be_paid(self) -> Formula:
        return compare(pending(self.purse), ">=", self.amount)

    @property
    def wording(self) -> Template:
        return (self.amount, f" {self.unit}")

    def refusal(self, payer: Formula, what: str) -> Step:
        reason = (payer, f" cannot pay for {what}: it costs ", *self.wording, ", and they have ")
        refuse = Refuse(self.purse.place, (*reason, pending(self.purse), "."))
        return branch(self.can_be_paid, (), (refuse,))


def can_pay_for(
    action: Routine, actor: Formula, target: Formula, given: Iterable[tuple[Field, Formula]] = ()
) -> list[Formula]:
    """The costs that go by its target or its values. What is not `given` is at its default."""
    if (test := action.can_pay) is None:
        return []
    place = test.place
    own = [field for field in action.fields.values() if field in test.reads]
    values = dict(given)
    for field in (field for field in own if field not in values):
        if not field.default.reads.isdisjoint(action.fields.values()):
            return []  # It is known only once the action has begun.
        usual = NamedFormula(field.name, "", field.default, (), (ACTOR, TARGET), is_built_in=True)
        values[field] = tree.Derived(field.type, place, usual, None, (actor, target))
    named = NamedFormula("can pay", "", test, (), (ACTOR, TARGET, *own), is_built_in=True)
    asked = tree.Derived(YES_NO, place, named, None, (actor, target, *map(values.__getitem__, own)))
    reads_the_target = any(TARGET in each.reads for each in (test, *(f.default for f in own)))
    return [both(is_somebody(target), asked) if reads_the_target else asked]


def can_pay_for_anyone(
    action: Routine, scope: Scope, given: Sequence[tuple[Field, Formula]] = ()
) -> list[Formula]:
    """Of the actor: whether there is a target for whom they can pay as they usually take it."""
    actor = local(ACTOR, action.place)
    if not can_pay_for(action, actor, actor, given):
        return []

    def fits(who: Formula) -> Formula:
        is_open = [] if action.targets == "nobody" else [is_open_to(action, who, scope)]
        return both(*is_open, *can_pay_for(action, actor, who, given))

    return [anyone(action.place, fits)]


def needs_of_first_part(written: Iterable[Node], who: Formula, scope: Scope) -> list[Formula]:
    """If these steps begin by having someone `do` an action, or `act`, whether they can.

    The steps before it must have no say in that, as one that reloads would.
    """
    changed = set[str]()
    for step in steps_within(written):
        changed |= names_in([step.mapping("set")])
        if any(map(step.key, ("say", "let", "set", "tally", "repeat"))):
            continue
        if not (need := _need_of(step, who, scope)):
            return []
        needed = (fold(read.name) for read in need.reads if is_state(read))
        return [need] if changed.isdisjoint(needed) else []
    return []


def _need_of(step: Mapping, who: Formula, scope: Scope) -> Formula | None:
    if step.key("act"):
        loses = scope.loses_turn(who) if _is_named(who, step.text("act"), scope) else None
        return loses and negated(loses)
    part = scope.declarations.action_routines.get(step.text("do"))
    if not (part and part.possible and _is_named(who, step.text("actor") or "actor", scope)):
        return None
    priced_by = part.can_pay.reads if part.can_pay else frozenset()
    given = {
        field: as_scalar(value)
        for name, value in step.mapping("with").entries
        if (field := part.fields.get(name.text)) and field in priced_by
    }
    needs = [*filter(None, [part.allowed])]
    # Any other value is known only once the steps have begun.
    if all(number_in(each) is not None or yes_no_in(each) is not None for each in given.values()):
        values = [(field, check_value(value, scope, field.type)) for field, value in given.items()]
        needs += can_pay_for_anyone(part, scope, values)
    return holds_for(who, both(*needs)) if needs else None


def _is_named(who: Formula, name: str, scope: Scope) -> bool:
    named = scope.value(name, who.place)
    return isinstance(who, tree.Local) and tree.is_variable(named, who.variable)


class Costs:
    def __init__(self, declared: Mapping, at_work: Moment) -> None:
        self.kinds = Names((name.text, as_mapping(node)) for name, node in declared.entries)
        self._at_work = at_work

    def in_state(self, written: Mapping, payer: Formula, scope: Scope) -> list[Cost]:
        costs: dict[Variable, Cost] = {}
        prices = ((each, amount) for key, amount in written.entries for each in self._purses(key))
        for name, price in prices:
            purse = self._purse(name, payer, scope)
            is_a_use = name.text in scope.declarations.implied.uses
            title = scope.declarations.written[name.text][2].text("title")
            unit = "of its uses" if is_a_use else title or spoken(purse.variable.name)
            amount = check_value(price, scope, WHOLE)
            if earlier := costs.get(purse.variable):
                amount = arithmetic(earlier.amount, "+", amount)
            costs[purse.variable] = Cost(purse, amount, unit)
        return list(costs.values())

    def _purses(self, cost: Scalar) -> tuple[Scalar, ...]:
        kind = self.kinds.get(cost.text)
        return (cost,) if kind is None else kind.scalars("paid_from")

    def check_kind(self, name: str, built: Steps, scope: Scope) -> None:
        kind = self.kinds[name]
        if (key := kind.key("paid_from")) and kind.get("steps"):
            raise error(key.place, "A cost is 'paid_from' state or paid by 'steps', but not both.")
        for purse in kind.scalars("paid_from"):
            self._purse(purse, local(ACTOR, purse.place), scope)
        for step in (step for step in walk(built) if isinstance(step, Set)):
            if step.verb == "subtract" and fold(step.target.variable.name) == fold(name):
                scope.declarations.faults.warn(
                    step.place,
                    f"Nothing asks whether they have this much '{name}'. In place of this step, "
                    f"give the cost 'paid_from: {name}'.",
                )

    def _purse(self, name: Scalar, payer: Formula, scope: Scope) -> tree.State:
        declarations = scope.declarations
        if name.text not in declarations.written:
            state = (known for known, section in declarations.members.items() if section == "state")
            advice = suggestion(name.text.rpartition(".")[2], [*self.kinds, *state])
            raise error(name.place, f"There is no state called '{name.text}' to pay with.{advice}")
        purse = scope.member(payer, name.text, name.place) or scope.value(name.text, name.place)
        purse = purse and scope.stored(purse)
        if not isinstance(purse, tree.State) or purse.type is not WHOLE:
            message = f"A cost is paid from a number under 'state', and '{name.text}' is not one."
            raise error(name.place, message)
        assert isinstance(purse.variable, Field)
        purse.variable.pays_costs = True
        return purse

    def payment(self, costs: list[Cost], payer: Formula, scope: Scope) -> Iterator[Step]:
        amounts = [cost.amount for cost in costs]
        purses = {cost.purse.variable for cost in costs}
        if any(purses & amount.reads for amount in amounts[1:]):  # Paying one would change another.
            held = [let(Variable("amount", WHOLE), amount) for amount in amounts]
            yield from unshown(held)
            amounts = [local(each.variable, each.place) for each in held]
        for cost, amount in zip(costs, amounts, strict=True):
            left = arithmetic(cost.purse, "-", amount)
            paid = Set(cost.purse.place, cost.purse, left, True, verb="subtract", amount=amount)
            wording = ("It costs ", *cost.wording, ".")
            yield Lowered(paid.place, (for_the_side(paid, scope),), wording=wording)
        yield from unshown(self._at_work.run(payer) if costs else ())

    def charges(
        self, written: Mapping, payer: Formula, scope: Scope, build: BuildBlock
    ) -> Iterator[Step]:
        """The steps that pay the ruleset's own kinds of cost. In them, the payer is the actor."""
        for name, node in written.entries:
            kind = self.kinds.get(name.text)
            if kind is None or kind.get("paid_from"):
                continue
            amount = check_value(node, scope, WHOLE)
            given = {Variable("amount", WHOLE): amount}
            if not tree.is_variable(payer, ACTOR):
                given[Variable("actor", CHARACTER)] = payer
            inside = Scope(scope.declarations, rolls=scope.rolls).inner(ACTOR, *given)
            paid = (*map(let, given, given.values()), *build(kind.items("steps"), inside))
            title = kind.text("title") or spoken(new_name(name))
            yield Lowered(name.place, paid, wording=(f"Its {title} is ", amount, "."))
