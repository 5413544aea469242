"""State that holds a set of characters, kept as the bits of a few whole numbers."""

from collections.abc import Iterator

from tablelaw import limits
from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.build.synthetic import (
    arithmetic,
    assign,
    both,
    branch,
    compare,
    conditional,
    is_somebody,
    let,
    local,
    negated,
    number,
    over_everyone,
    pending,
    someone,
    state_of,
    stored_field,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import remainder
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.tree import LIST_POSITION, SELF, Formula, NamedFormula, Table
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO
from tablelaw.language.program.fields import Field, Resets
from tablelaw.language.program.steps import Step, Steps

_BITS = limits.WHOLE_NUMBER.bit_length() - 1
_WORDS = -(-limits.CHARACTERS // _BITS)
_BIT_AT = Table("bit", "", WHOLE, WHOLE, tuple((bit, 1 << bit) for bit in range(_BITS)), ())


@immutable
class CharacterSet:
    size: NamedFormula
    """What its name reads as."""
    words: tuple[Field, ...]

    def changed(self, owner: Formula, who: Formula, adds: bool, at_once: bool) -> Steps:
        assert self.size.contains is not None
        place = who.place
        holder = someone("owner", place)
        member = someone("member", place)
        is_in = pending(tree.Derived(YES_NO, place, self.size.contains, holder, (member,)))
        change: Steps = ()
        for last, word in reversed(list(_by_last_position(self.words))):
            held = state_of(holder, word)
            value = arithmetic(held, "+" if adds else "-", _bit(member))
            is_here = compare(_position(member), "<=", last)
            change = (branch(is_here, (assign(held, value, at_once),), change),)
        is_news = both(is_somebody(member), negated(is_in) if adds else is_in)
        return let(holder.variable, owner), let(member.variable, who), branch(is_news, change)

    def emptied(self, owner: Formula, at_once: bool) -> Iterator[Step]:
        for word in self.words:
            held = state_of(owner, word)
            # A deferred change is kept as a difference, so this cancels those that wait too.
            value = arithmetic(held, "-", pending(held)) if not at_once else word.default
            yield assign(held, value, at_once)


def declare_set(
    name: str,
    about: str,
    place: Place,
    house_rules: tuple[str, ...],
    is_deferred: bool,
    resets: Resets | None,
) -> CharacterSet:
    words = tuple(
        stored_field(f"{name}, part {part + 1}", "state", number(0, place))
        for part in range(_WORDS)
    )
    for word in words:
        word.deferred = "add" if is_deferred else None
        word.resets = resets
    owner = local(SELF, place)
    member = someone("character", place)
    word_of_member: Formula = state_of(owner, words[-1])
    for last, word in reversed(list(_by_last_position(words[:-1]))):
        is_here = compare(_position(member), "<=", last)
        word_of_member = conditional(is_here, state_of(owner, word), word_of_member)
    share = tree.Arithmetic(DECIMAL, place, word_of_member, (("/", _bit(member)),))
    shifted = tree.Call(WHOLE, place, Function.ROUND_DOWN, (share,))
    is_in = both(is_somebody(member), compare(remainder(shifted, number(2, place)), "==", 1))
    contains = NamedFormula(
        name, "", is_in, (), (member.variable,), is_built_in=True, is_membership=True
    )
    size = over_everyone(
        GroupFunction.COUNT, place, lambda who: tree.Derived(YES_NO, place, contains, owner, (who,))
    )
    return CharacterSet(NamedFormula(name, about, size, house_rules, contains=contains), words)


def _by_last_position(words: tuple[Field, ...]) -> Iterator[tuple[int, Field]]:
    return ((_BITS * part, word) for part, word in enumerate(words, 1))


def _position(who: Formula) -> Formula:
    return tree.Trait(WHOLE, who.place, LIST_POSITION, who)


def _bit(who: Formula) -> Formula:
    return tree.Lookup(
        WHOLE, who.place, _BIT_AT, remainder(_position(who), number(_BITS, who.place))
    )
