"""Whether one house rule breaks another: an example that passes alone, and fails beside it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tablelaw.authoring.examples import examples_of, faults_of_example
from tablelaw.faults import Fault, TablelawError, note
from tablelaw.language.build.stack import choose_rules
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for, with_requirements
from tablelaw.names import listed


def clashes(
    tested: Sequence[HouseRule],
    together: Sequence[HouseRule],
    ruleset: Document,
    finder: Finder,
    encounter: Document | None = None,
) -> Iterator[Fault]:
    """One warning for each rule that changes the examples of another."""
    meant = encounter.root.mapping("meant") if encounter else None
    for rule in tested:
        alone = _with_what_it_needs(rule, together, ruleset, finder)
        others = [other for other in together if other not in alone]
        told = set[tuple[HouseRule, ...]]()
        for example in examples_of(rule.document) if others else ():
            fails = partial(_failure, example, ruleset, finder)
            if fails(alone) or not (failure := fails(together)):
                continue
            culprits = _culprits(fails, others, together)
            if culprits not in told and not any(_is_meant(by, rule, meant) for by in culprits):
                told.add(culprits)
                yield _warning(rule, culprits, failure, encounter)


def _failure(
    example: Mapping, ruleset: Document, finder: Finder, rules: Sequence[HouseRule]
) -> Fault | None:
    """None too if the example's own house rules cannot go with these."""
    try:
        names = example.scalars("house_rules")
        own = [HouseRule(finder.house_rule(name, ruleset, None)) for name in names]
        rules, _ = choose_rules(rules, own, ())
        program_for(ruleset, rules)
    except TablelawError:
        return None
    found = faults_of_example(example, ruleset, rules, finder)
    return next((fault for fault in found if fault.severity == "error"), None)


def _culprits(
    fails: Callable[[Sequence[HouseRule]], object],
    others: list[HouseRule],
    together: Sequence[HouseRule],
) -> tuple[HouseRule, ...]:
    """The fewest of the others that still break it, found by leaving out one after another."""
    innocent: list[HouseRule] = []
    for other in others:
        rest = [rule for rule in together if rule not in (*innocent, other)]
        if len(innocent) + 1 < len(others) and fails(rest):
            innocent.append(other)
    return tuple(other for other in others if other not in innocent)


def _with_what_it_needs(
    rule: HouseRule, together: Sequence[HouseRule], ruleset: Document, finder: Finder
) -> list[HouseRule]:
    names = [needed.name for needed in with_requirements(rule, ruleset, finder)]
    return [each for each in together if each is rule or any(map(each.is_called, names))]


def _is_meant(culprit: HouseRule, rule: HouseRule, meant: Mapping | None) -> bool:
    by_the_encounter = (
        name.text
        for key, _ in (meant.entries if meant else ())
        if meant and culprit.is_called(key.text)
        for name in meant.scalars(key.text)
    )
    return culprit.overrides(rule) or any(map(rule.is_called, by_the_encounter))


def _warning(
    rule: HouseRule, culprits: tuple[HouseRule, ...], failure: Fault, encounter: Document | None
) -> Fault:
    last = culprits[-1]
    names = listed(f"'{culprit.name}'" for culprit in culprits)
    message = (
        f"{names} change{'s' * (len(culprits) == 1)} what '{rule.name}' does. {failure.message} "
        f"If that is meant, add 'overrides: [{rule.name}]' to {last.name}"
    )
    place = last.document.root.scalar("house_rule").place
    if encounter:
        message += f", or 'meant: {{{last.name}: [{rule.name}]}}' to this encounter"
        cited = (
            name for name in encounter.root.scalars("house_rules") if last.is_called(name.text)
        )
        place = next((name.place for name in cited), place)
    related = (note(failure.place, "This passes alone."),)
    return Fault(place, f"{message}.", "warning", related)
