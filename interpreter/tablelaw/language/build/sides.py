"""Leaving the fight, and state that a side shares.

Each member of a side holds a copy of what it shares, so it reads like any other state. A change to
one copy is made to them all.
"""

from collections.abc import Iterator

from tablelaw.faults import error
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    assign,
    both,
    branch,
    compare,
    conditional,
    for_everyone,
    is_somebody,
    let,
    negated,
    number,
    over_everyone,
    pending,
    someone,
    state_of,
    yes,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import CHARACTER, YES_NO
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Lowered, Set, Step
from tablelaw.language.reading.nodes import Mapping


def build_leave(step: Mapping, scope: Scope) -> Iterator[Step]:
    who = scope.check(step.scalar("leave"), CHARACTER)
    place = step.place
    yield Set(place, has_left(who, scope), yes(place), at_once=True)
    if isinstance(out := scope.member(who, "out", place), tree.State):
        yield Set(place, out, yes(place), at_once=True)


def unless_gone(actor: Formula, act: Step, scope: Scope) -> Step:
    """Someone who leaves after their turn has come round still does not take it."""
    if not scope.declarations.implied.has_left:
        return act
    return branch(both(is_somebody(actor), negated(has_left(actor, scope))), (act,))


def has_left(who: Formula, scope: Scope) -> tree.State:
    name = scope.declarations.implied.has_left
    assert name is not None
    found = scope.member(who, name, who.place)
    if not isinstance(found, tree.State) or found.type is not YES_NO:
        raise error(who.place, f"'leave' needs '{name}' to be state, and yes or no. Rename yours.")
    return found


def has_fallen(who: Formula, scope: Scope) -> Formula:
    """Out, and not by leaving."""
    out = scope.known(who, "out")
    return both(out, negated(has_left(who, scope))) if scope.declarations.implied.has_left else out


def on_one_side(one: Formula, other: Formula, scope: Scope) -> Formula:
    return compare(scope.known(one, "side"), "==", scope.known(other, "side"))


def for_the_side(change: Set, scope: Scope) -> Step:
    """The change, with whatever follows from it for state that a side shares."""
    if not isinstance(change.target, tree.State) or change.target.owner is None:
        return change
    field = change.target.variable
    assert isinstance(field, Field)
    owner = someone("owner", change.place)
    if field.is_shared:
        # What waits to be added is kept as a difference, so each copy gets the same change.
        new = tree.Local(field.type, change.place, tree.Variable("new value", field.type))
        copies = for_everyone(
            change.place,
            lambda mate: both(on_one_side(mate, owner, scope), compare(mate, "!=", owner)),
            lambda mate: [assign(state_of(mate, field), new, change.at_once)],
        )
        follows: list[Step] = [let(new.variable, change.value), change, copies]
    elif field.name == "side" and scope.declarations.shared_state:
        follows = [change, *joining_a_side(owner, scope)]
    else:
        return change
    return Lowered(change.place, (let(owner.variable, change.target.owner), *follows), (change,))


def sharing_at_the_start(scope: Scope) -> Iterator[Step]:
    """A side starts with what the first of them was given, or else with the first one's default."""
    for field in scope.declarations.shared_state:
        place = field.place

        def was_given(who: Formula, field: Field = field) -> Formula:
            given = tree.Trait(YES_NO, who.place, field.is_given, who)
            return conditional(given, number(1, who.place), number(0, who.place))

        def copy(who: Formula, field: Field = field) -> Iterator[Step]:
            source = over_everyone(
                GroupFunction.WITH_HIGHEST,
                who.place,
                lambda mate: on_one_side(mate, who, scope),
                was_given,
            )
            yield assign(state_of(who, field), state_of(source, field))

        yield for_everyone(place, lambda who: yes(who.place), copy)


def joining_a_side(who: Formula, scope: Scope) -> Iterator[Step]:
    ally = someone("ally", who.place)
    copies = tuple(
        assign(state_of(who, field), pending(state_of(ally, field)))
        for field in scope.declarations.shared_state
    )
    if copies:
        first = over_everyone(
            GroupFunction.FIRST,
            who.place,
            lambda mate: both(on_one_side(mate, who, scope), compare(mate, "!=", who)),
        )
        yield let(ally.variable, first)
        yield branch(is_somebody(ally), copies)
