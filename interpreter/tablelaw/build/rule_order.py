"""What house rules say about their neighbours: which come first, and which cannot be there."""

from collections.abc import Iterator, Sequence

from tablelaw.faults import Fault, error, note
from tablelaw.names import listed, nearest
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.nodes import Scalar

_KEYS = ("conflicts_with", "comes_before", "comes_after")
_NEAR_MISS = 0.88


def in_order(rules: Sequence[HouseRule]) -> tuple[HouseRule, ...]:
    """As they are listed, except that a rule waits for those that must come before it."""
    for rule, other, name in _named("conflicts_with", rules):
        message = (
            f"The house rules '{rule.name}' and '{other.name}' cannot go together. Leave one out."
        )
        raise error(
            name.place,
            message,
            note(other.document.root.scalar("house_rule").place, "This is the other."),
        )
    waits_for: dict[HouseRule, dict[HouseRule, Scalar]] = {rule: {} for rule in rules}
    for rule, other, name in _named("comes_after", rules):
        waits_for[rule][other] = name
    for rule, other, name in _named("comes_before", rules):
        waits_for[other][rule] = name

    placed: dict[HouseRule, None] = {}

    def place(rule: HouseRule, waiting: tuple[HouseRule, ...]) -> None:
        for earlier, name in waits_for[rule].items():
            if earlier in waiting:
                circle = listed(f"'{it.name}'" for it in (*waiting[waiting.index(earlier) :], rule))
                raise error(
                    name.place,
                    f"{circle} each have to come before another of them. Remove one such line.",
                )
            if earlier not in placed:
                place(earlier, (*waiting, rule))
        placed[rule] = None

    for rule in rules:
        place(rule, ())
    return tuple(placed)


def misspelt_neighbours(rules: Sequence[HouseRule]) -> Iterator[Fault]:
    """A rule that is named need not be in force, so only a near miss can be caught."""
    for rule in rules:
        others = [other for other in rules if other is not rule]
        for name in (name for key in _KEYS for name in rule.document.root.scalars(key)):
            is_found = any(other.is_called(name.text) for other in others)
            if not is_found and (
                meant := nearest(name.text, [it.name for it in others], _NEAR_MISS)
            ):
                message = f"No house rule in force is called '{name.text}'. Did you mean '{meant}'?"
                yield Fault(name.place, message, "warning")


def _named(key: str, rules: Sequence[HouseRule]) -> Iterator[tuple[HouseRule, HouseRule, Scalar]]:
    """Each rule with this key, each other rule in force that it names there, and the name."""
    for rule in rules:
        for name in rule.document.root.scalars(key):
            yield from (
                (rule, it, name) for it in rules if it is not rule and it.is_called(name.text)
            )
