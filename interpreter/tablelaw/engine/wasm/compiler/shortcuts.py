"""What makes a module fast. None of it changes a result, but it can trap where nothing is wrong.

It works out values that a fight may never ask for, and holds sums to 32 bits. After such a trap,
the host goes on with a module that takes no shortcuts.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from tablelaw.engine.run.sheets import is_fixed
from tablelaw.engine.wasm.compiler.layout import CHARACTER_BYTES, FIGHT, Slot
from tablelaw.engine.wasm.compiler.module import CodeScope, Span
from tablelaw.engine.wasm.compiler.text import Code, kind_of
from tablelaw.faults import NOWHERE
from tablelaw.language.build.synthetic import (
    OfSomeone,
    compare,
    conditional,
    local,
    number,
    over_everyone,
    yes,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import ROUNDINGS, GroupFunction
from tablelaw.language.formulas.tree import SELF, Formula, NamedFormula, Variable
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, YES_NO
from tablelaw.language.program.fields import Field, is_state

_LARGEST_TO_KEEP = 60
_LARGEST_TO_WASTE = 12
_LARGEST_TO_FOLD = 4


class FixedValue(NamedTuple):
    """The key of a value that never changes in a fight, and so is worked out beforehand."""

    formula: Formula
    about: Variable | None


class KeptValue(NamedTuple):
    """The key of a named formula that is worked out again whenever what it reads is written."""

    formula: NamedFormula
    looks_ahead: bool


def stored_value(formula: Formula, scope: CodeScope) -> Code | None:
    """Code that loads the formula's value, if that can be had ready."""
    if not scope.takes_shortcuts or not (found := _storage(formula, scope)):
        return None
    key, who = found
    slot = scope.slot(key, kind_of(formula.type), is_personal=who is not None)
    return slot.load(str(scope.register(who)) if who else FIGHT)


def kept_values(scope: CodeScope) -> dict[KeptValue, Slot]:
    """Turns ask again and again who is out, and the answer seldom changes in between."""
    if not scope.module.options.takes_shortcuts:
        return {}
    out = scope.module.program.fight.out
    kept = [derived.formula for derived in (out, *out.parts) if isinstance(derived, tree.Derived)]
    keys = [_kept(named, looks) for named in kept if _can_be_kept(named) for looks in (False, True)]
    return {key: scope.slot(key, kind_of(key.formula.body.type), True) for key in keys}


def is_worth_wasting(formula: Formula, scope: CodeScope) -> bool:
    """Whether to work it out even when it is not wanted, which saves a branch.

    That pays from member to member of a group, where the processor cannot guess the branch.
    """
    size = scope.takes_shortcuts and scope.is_about_a_member and _safe_size(formula, scope)
    return bool(size and size <= _LARGEST_TO_WASTE)


def cannot_fail(formula: Formula, scope: CodeScope) -> bool:
    """A search may stop at its first find only if the rest could not have raised a fault."""
    return scope.takes_shortcuts and _safe_size(formula, scope) is not None


def trusting_owners(formula: Formula, scope: CodeScope) -> CodeScope:
    """Whoever's fields the formula always reads is somebody, or else it traps at once."""
    return replace(scope, somebody=scope.somebody.union(_owners_always_read(formula)))


def span_of(included: Formula, each: Variable, scope: CodeScope) -> Span | None:
    """Where in the list a group lies that is someone's side, or their enemies."""
    if not scope.takes_shortcuts:
        return None
    match included:
        case tree.Logic(operator="and", operands=(first_test, *_)):
            return span_of(first_test, each, scope)
        case tree.Relation(
            operator="==" | "!=" as operator,
            left=tree.Trait(variable=tree.OWN_SIDE, owner=member),
            right=tree.Trait(variable=tree.OWN_SIDE, owner=tree.Local(variable=who)),
        ) if tree.is_variable(member, each) and who in scope.somebody - {each}:
            first, last = (
                scope.slot(FixedValue(end, SELF), "i32", True).load(str(scope.register(who)))
                for end in _ends_of_a_group(operator)
            )
            if scope.module.options.is_duel and operator == "==":
                first = last = str(scope.register(who))
            return first, f"(i32.add {last} {CHARACTER_BYTES})"
    return None


@cache
def _ends_of_a_group(operator: tree.ComparisonOperator) -> tuple[Formula, Formula]:
    """The first and the last whose side compares so with one's own, or else the first of all."""

    def trait(variable: Variable, who: Formula) -> Formula:
        return tree.Trait(variable.type, NOWHERE, variable, who)

    def member_with_highest(rank: OfSomeone) -> Formula:
        def rank_of(who: Formula) -> Formula:
            own_side = trait(tree.OWN_SIDE, local(SELF, NOWHERE))
            is_member = compare(trait(tree.OWN_SIDE, who), operator, own_side)
            return conditional(is_member, rank(who), number(0, NOWHERE))

        return over_everyone(GroupFunction.WITH_HIGHEST, NOWHERE, lambda _: yes(NOWHERE), rank_of)

    first = member_with_highest(lambda _: number(1, NOWHERE))
    return first, member_with_highest(partial(trait, tree.LIST_POSITION))


def _storage(
    formula: Formula, scope: CodeScope
) -> tuple[FixedValue | KeptValue, Variable | None] | None:
    if not formula.parts and not isinstance(formula, tree.Derived):
        return None
    if formula.type is YES_NO and not formula.reads and formula.extent.size <= _LARGEST_TO_FOLD:
        return None  # Written out, it is a constant, and wasmtime drops the test.
    match formula:
        case tree.Trait(owner=tree.Local()):
            return None
        case tree.Derived(formula=named, owner=tree.Local(variable=who), arguments=()):
            if (key := _kept(named, scope.looks_ahead)) in scope.module.layout.character.slots:
                return key, who
            if varying_in(named.body) == [SELF]:
                return FixedValue(named.body, SELF), who
    varying = varying_in(formula)
    if not varying:
        return FixedValue(formula, None), None
    if len(varying) == 1 and varying[0] in scope.somebody:
        return FixedValue(formula, varying[0]), varying[0]
    return None


def varying_in(formula: Formula) -> list[Variable]:
    """A character on a sheet counts too, since they may well be nobody."""
    return [
        variable
        for variable in formula.reads
        if variable.type is CHARACTER or not is_fixed(variable)
    ]


def _kept(named: NamedFormula, looks_ahead: bool) -> KeptValue:
    is_deferred = (
        isinstance(variable, Field) and variable.deferred for variable in named.body.reads
    )
    return KeptValue(named, looks_ahead and any(is_deferred))


def _can_be_kept(named: NamedFormula) -> bool:
    def is_own_state(variable: Variable) -> bool:
        is_personal = isinstance(variable, Field) and variable.section == "state"
        return is_personal and variable.type is not CHARACTER

    body = named.body
    is_small = (
        body.extent.size <= _LARGEST_TO_KEEP
        and not body.extent.group_depth
        and not named.parameters
    )
    is_own = all(variable is SELF or is_own_state(variable) for variable in varying_in(body))
    return is_small and is_own and any(map(is_state, body.reads))


def _safe_size(formula: Formula, scope: CodeScope) -> int | None:
    """How many parts there are to work out, or None if one of them could fail."""
    if found := _storage(formula, scope):
        return 1 if found[1] is None or found[1] in scope.somebody else None
    match formula:
        case tree.Constant(type=value_type):
            return None if value_type is DECIMAL else 1
        case tree.Local() | tree.Fact() | tree.State(owner=None):
            return 1
        case tree.Trait(owner=tree.Local() as owner) | tree.State(owner=tree.Local() as owner):
            return 1 if owner.type is not CHARACTER or scope.is_somebody(owner) else None
        case tree.Derived(formula=named, owner=owner) if not owner or scope.is_somebody(owner):
            inside = replace(scope, somebody=frozenset(scope.somebody_in(formula)))
            sizes = [_safe_size(argument, scope) for argument in formula.arguments]
            sizes.append(_safe_size(named.body, inside))
            return None if None in sizes else sum(filter(None, sizes))
        case tree.Pending(inner=inner):
            return _safe_size(inner, replace(scope, looks_ahead=True))
        case tree.Call(function=function) if function in ROUNDINGS:
            return None
        case tree.Relation() | tree.Logic() | tree.Conditional() | tree.Call():
            sizes = [_safe_size(part, scope) for part in formula.parts]
            return None if None in sizes else 1 + sum(filter(None, sizes))
    return None


def _owners_always_read(formula: Formula) -> Iterator[Variable]:
    match formula:
        case tree.Trait(owner=tree.Local() as owner) | tree.State(owner=tree.Local() as owner):
            yield from [owner.variable] * (owner.type is CHARACTER)
        case tree.Logic(operands=operands):
            yield from _owners_always_read(operands[0])
        case tree.Relation(left=left, right=right):
            yield from (*_owners_always_read(left), *_owners_always_read(right))
