"""The code that changes a fight's state: at once, or deferred until it settles."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.engine.run.state import ENDING, TallyTotal, settled, tally_of_each, waiting_cell
from tablelaw.engine.wasm.compiler import arithmetic
from tablelaw.engine.wasm.compiler.formulas import value_as, value_of
from tablelaw.engine.wasm.compiler.layout import FIGHT, Slot
from tablelaw.engine.wasm.compiler.module import CodeScope
from tablelaw.engine.wasm.compiler.shortcuts import kept_values
from tablelaw.engine.wasm.compiler.text import Code, Register, i32, kind_of, lines, select, when
from tablelaw.faults import Place
from tablelaw.language.formulas.tree import SELF, Formula, is_constant
from tablelaw.language.formulas.types import NOBODY, YES_NO
from tablelaw.language.program.fields import Field

_UNSETTLED = "unsettled"
"""A chain from the fight through each character with a change on its way. 0 is not in it."""
_END_OF_CHAIN = i32(-1)


def goes_on(scope: CodeScope) -> Code:
    return f"(i32.eqz {scope.slot(ENDING, 'i32', is_personal=False).load(FIGHT)})"


def slots_of(field: Field, scope: CodeScope) -> tuple[Slot, Slot, Slot | None]:
    """For what it holds, what it will hold, and whether a change to be merged is waiting."""
    kind = kind_of(field.type)
    is_personal = field.section == "state"
    now, coming = (scope.slot(cell, kind, is_personal) for cell in (field, settled(field)))
    merges = field.deferred not in (None, "add")
    return now, coming, scope.slot(waiting_cell(field), "i32", is_personal) if merges else None


def change(
    field: Field, owner: Register, value: Register, at_once: bool, place: Place, scope: CodeScope
) -> Code:
    (now, coming, waiting) = slots_of(field, scope)
    who = str(owner)
    merged = str(value)
    is_now = at_once or not field.deferred
    if field.deferred == "add":
        total = f"(i64.add {coming.load(who)} (i64.sub {value} {now.load(who)}))"
        merged = arithmetic.within_limit(total, place, scope)
    elif waiting and at_once:
        merged = select(waiting.load(who), coming.load(who), merged)
    elif waiting and field.deferred != "last":
        larger = arithmetic.extreme(coming.load(who), ">", merged, now.kind, scope)
        merged = select(waiting.load(who), larger, merged)
    code = [coming.store(who, merged)]
    if field.deferred and at_once:
        code.append(now.store(who, str(value)))
    if waiting and not at_once:
        code.append(waiting.store(who, i32(1)))
    if field.section == "state":
        code += kept_values_again(owner, scope, field, is_now)
        code += [] if is_now or scope.module.options.is_duel else [_join_unsettled(owner, scope)]
    return lines(code)


def call_off(field: Field, owner: Register, scope: CodeScope) -> Code:
    (now, coming, waiting) = slots_of(field, scope)
    who = str(owner)
    return lines([coming.store(who, now.load(who)), waiting.store(who, i32(0)) if waiting else ""])


def kept_values_again(
    who: Register, scope: CodeScope, after: Field | None = None, is_now: bool = True
) -> Iterator[Code]:
    """All of them, or those that a change to one field can reach."""
    for (named, looks_ahead), slot in kept_values(scope).items():
        if (after is None or after in named.body.reads) and (looks_ahead or is_now):
            inside = replace(scope.binding({SELF: who}, SELF), looks_ahead=looks_ahead)
            yield slot.store(str(who), value_of(named.body, inside))


def _join_unsettled(who: Register, scope: CodeScope) -> Code:
    first, following = _chain(scope)
    joins = following.store(str(who), first.load(FIGHT)) + first.store(FIGHT, str(who))
    return when(f"(i32.eqz {following.load(str(who))})", joins)


def everyone_unsettled(scope: CodeScope) -> Code:
    """For a start, since a fight that is taken up midway can have any changes on their way."""
    (first, following) = _chain(scope)
    who = scope.function.register("i32")
    joins = following.store(str(who), first.load(FIGHT)) + first.store(FIGHT, str(who))
    return first.store(FIGHT, _END_OF_CHAIN) + scope.for_everyone(who, joins)


def settle(scope: CodeScope) -> Code:
    (first, following) = _chain(scope)
    who = scope.function.register("i32")
    one_character = lines([*_settled("state", str(who), scope), *_kept_values_now(who, scope)])
    if scope.module.options.is_duel:
        everyone = scope.for_everyone(who, one_character)
    else:
        again = scope.function.label()
        leaves = first.store(FIGHT, following.load(str(who))) + following.store(str(who), i32(0))
        is_somebody = f"(i32.ne {who.tee(first.load(FIGHT))} {_END_OF_CHAIN})"
        everyone = f"(loop {again} {when(is_somebody, f'{leaves} {one_character} (br {again})')})"
    return lines([*_settled("fight_state", FIGHT, scope), everyone])


def _kept_values_now(who: Register, scope: CodeScope) -> Iterator[Code]:
    """Once a character has settled, what was pending is so."""
    kept = kept_values(scope)
    for key, pending in kept.items():
        if key.looks_ahead:
            yield kept[key._replace(looks_ahead=False)].store(str(who), pending.load(str(who)))


def count(tally: str, who: Formula, amount: Formula, scope: CodeScope) -> Code:
    record = scope.function.register("i32")
    held = scope.function.register("i64")
    total = scope.slot(TallyTotal(tally), "i64", is_personal=False)
    own = scope.slot(tally_of_each(tally), "i64", is_personal=True)
    worked_out = record.set(record_even_of_nobody(who, scope)) + held.set(
        value_as("i64", amount, scope)
    )

    def added(slot: Slot, owner: Code) -> Code:
        so_far = f"(i64.add {slot.load(owner)} {held})"
        counts_by_one = amount.type is YES_NO or is_constant(amount, 1)
        if counts_by_one and scope.takes_shortcuts:  # No fight has steps enough to overflow it.
            return slot.store(owner, so_far)
        return slot.store(owner, arithmetic.within_limit(so_far, amount.place, scope))

    return lines([worked_out, added(total, FIGHT), added(own, str(record))])


def record_even_of_nobody(who: Formula, scope: CodeScope) -> Code:
    """Nobody rolls dice and counts tallies too, so they have a record for that."""
    if scope.is_somebody(who):
        return value_of(who, scope)
    held = scope.function.register("i32")
    return select(
        f"(i32.ne {held} {i32(NOBODY)})", held.tee(value_of(who, scope)), "(global.get $nobody)"
    )


def _settled(section: str, record: Code, scope: CodeScope) -> Iterator[Code]:
    for field in scope.module.program.stored_fields(section):
        if field.deferred:
            now, coming, waiting = slots_of(field, scope)
            yield now.store(record, coming.load(record))
            yield waiting.store(record, i32(0)) if waiting else ""


def _chain(scope: CodeScope) -> tuple[Slot, Slot]:
    return scope.slot(_UNSETTLED, "i32", False), scope.slot(_UNSETTLED, "i32", True)
