"""Which house rules are in force together, and in what order."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TypeVar

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.language.program.house_rule import HouseRule, rule_at
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.files import YAML_SUFFIXES
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import fold, listed, nearest, suggestion
from tablelaw.shipped_files import is_shipped

Reference = TypeVar("Reference", bound=Scalar | Document)

_KEYS = ("conflicts_with", "comes_before", "comes_after")
_NEAR_MISS = 0.88


def second_wins(what: str, first: Place, second: Place, rules: Sequence[HouseRule]) -> bool:
    """Settles two changes to one thing, or reports the clash at both places."""
    earlier = rule_at(first, rules)
    later = rule_at(second, rules)
    if earlier is None or (later and later.overrides(earlier)):
        return True
    if later is None or earlier.overrides(later):
        return False
    raise clash(f"both change {what}", earlier, first, later, second)


def clash(how: str, one: HouseRule, first: Place, other: HouseRule, second: Place) -> TablelawError:
    message = f"Two parts of '{one.name}' {how}. Keep one of them."
    if one is not other:
        message = (
            f"The house rules '{one.name}' and '{other.name}' {how}. Leave one out, or let this "
            f"one win by adding 'overrides: {one.name}' to it."
        )
    return error(second, message, note(first, f"'{one.name}' does so here."))


def choose_rules(
    listed: Sequence[HouseRule], added: Sequence[HouseRule], without: Sequence[Scalar]
) -> tuple[list[HouseRule], list[str]]:
    """The encounter's rules with some added and some left out, and a remark on each swap."""
    for name in without:
        if not any(rule.is_called(name.text) for rule in listed):
            advice = suggestion(name.text, [rule.name for rule in listed])
            raise error(name.place, f"The encounter has no house rule '{name.text}'.{advice}")
    kept = [rule for rule in listed if not any(rule.is_called(name.text) for name in without)]
    # One that is left out for a draft of it keeps its place in the order.
    swapped = {
        old: new for old in listed if old not in kept for new in added if is_a_draft_of(new, old)
    }
    remarks = []
    for old in kept:
        for new in added:
            source = new.document.source
            if _takes_the_file_of(new, old):
                swapped[old] = new
            elif fold(new.name) == fold(old.name):
                swapped[old] = new
                if source.text != old.document.source.text:
                    files = [rule.document.source.name for rule in (new, old)]
                    remarks.append(
                        f"{files[0]} takes the place of {files[1]}, since both are called "
                        f"{old.name} inside. To use both, change the 'house_rule:' line of one."
                    )
            elif new.is_alternative_to(old):
                swapped[old] = new
                remarks.append(f"{new.name} takes the place of {old.name}.")
    in_place = (swapped.get(rule, rule) for rule in listed if rule in kept or rule in swapped)
    return list(dict.fromkeys([*in_place, *added])), remarks


def is_a_draft_of(new: HouseRule, old: HouseRule) -> bool:
    has_its_name = new.document.source.is_draft and fold(new.name) == fold(old.name)
    return has_its_name or _takes_the_file_of(new, old)


def _takes_the_file_of(new: HouseRule, old: HouseRule) -> bool:
    """Whether it is a draft that, once saved, would replace that file or hide a shipped one."""
    draft, other = new.document.source, old.document.source
    hides_it = new.stem == old.stem and is_shipped(other.path)
    return draft.is_draft and (draft.path == other.path or hides_it)


def rules_in_force(rules: Sequence[HouseRule], ruleset: Document) -> tuple[HouseRule, ...]:
    """Drops repeats and overridden alternatives, and refuses rules that cannot go together."""
    faults = Faults()
    in_force: list[HouseRule] = []
    for rule in rules:
        with faults.collecting():
            check_is_for(rule, ruleset)
            in_force = _joined(in_force, rule)
    for rule in in_force:
        faults.add(_missing_requirements(rule, in_force))
    faults.raise_if_any()
    return tuple(in_force)


def few_enough(references: Sequence[Reference]) -> Sequence[Reference]:
    if len(references) > limits.HOUSE_RULES:
        extra = references[limits.HOUSE_RULES]
        place = extra.place if isinstance(extra, Scalar) else extra.root.place
        raise error(place, f"This makes more house rules than the limit of {limits.HOUSE_RULES}.")
    return references


def check_is_for(rule: HouseRule, ruleset: Document) -> None:
    wanted = rule.document.root.scalar("for")
    name = ruleset.root.text("ruleset")
    is_path = "/" in wanted.text or PurePath(wanted.text).suffix.lower() in YAML_SUFFIXES
    if not is_path and fold(wanted.text) != fold(name):
        raise error(wanted.place, f"This house rule is for '{wanted.text}', not for '{name}'.")


def _joined(in_force: list[HouseRule], rule: HouseRule) -> list[HouseRule]:
    for other in in_force:
        if other.document.source.text == rule.document.source.text:
            return in_force
        if fold(other.name) == fold(rule.name):
            first, second = (each.document.root.scalar("house_rule") for each in (other, rule))
            message = f"Two house rules are called '{rule.name}'. Rename one of them."
            raise error(second.place, message, note(first.place, "This is the other."))
        if other.alternative and rule.alternative and rule.is_alternative_to(other):
            if other.overrides(rule):
                return in_force
            if not rule.overrides(other):
                how = f"are alternatives for '{rule.alternative.text}'"
                raise clash(how, other, other.alternative.place, rule, rule.alternative.place)
    return [*(other for other in in_force if not rule.is_alternative_to(other)), rule]


def _missing_requirements(rule: HouseRule, in_force: Sequence[HouseRule]) -> list[Fault]:
    return [
        Fault(
            name.place,
            f"'{rule.name}' needs the house rule '{name.text}' too. Add that to the encounter's "
            "house_rules.",
            remedy=("house_rules", name.text),
        )
        for name in rule.document.root.scalars("requires")
        if not any(other.is_called(name.text) for other in in_force)
    ]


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
    waits_for = stated_order(rules)
    placed: dict[HouseRule, None] = {}

    def place(rule: HouseRule, waiting: tuple[HouseRule, ...]) -> None:
        for earlier, name in waits_for[rule].items():
            if earlier in waiting:
                circle = listed(
                    f"'{member.name}'" for member in (*waiting[waiting.index(earlier) :], rule)
                )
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


def stated_order(rules: Sequence[HouseRule]) -> dict[HouseRule, dict[HouseRule, Scalar]]:
    """For each rule, those that must come before it, and where that is said."""
    waits_for: dict[HouseRule, dict[HouseRule, Scalar]] = {rule: {} for rule in rules}
    for rule, other, name in _named("comes_after", rules):
        waits_for[rule][other] = name
    for rule, other, name in _named("comes_before", rules):
        waits_for[other][rule] = name
    return waits_for


def misspelt_neighbours(rules: Sequence[HouseRule]) -> Iterator[Fault]:
    """A rule that is named need not be in force, so only a near miss can be caught."""
    for rule in rules:
        others = [other for other in rules if other is not rule]
        for name in (name for key in _KEYS for name in rule.document.root.scalars(key)):
            is_found = any(other.is_called(name.text) for other in others)
            if not is_found and (
                meant := nearest(name.text, [rule.name for rule in others], _NEAR_MISS)
            ):
                message = f"No house rule in force is called '{name.text}'. Did you mean '{meant}'?"
                yield Fault(name.place, message, "warning")


def _named(key: str, rules: Sequence[HouseRule]) -> Iterator[tuple[HouseRule, HouseRule, Scalar]]:
    """Each rule with this key, each other rule in force that it names there, and the name."""
    for rule in rules:
        for name in rule.document.root.scalars(key):
            yield from (
                (rule, other, name)
                for other in rules
                if other is not rule and other.is_called(name.text)
            )
