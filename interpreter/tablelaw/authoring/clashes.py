"""Whether one house rule breaks another: an example that passes alone, and fails beside it."""

from collections.abc import Iterator, Sequence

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
            trial = _Trial(example, ruleset, finder)
            if trial.failure(alone) or not (failure := trial.failure(together)):
                continue
            culprits = trial.culprits(alone, others, together)
            if culprits not in told and not any(_is_meant(by, rule, meant) for by in culprits):
                told.add(culprits)
                yield _warning(rule, culprits, failure, encounter)


class _Trial:
    def __init__(self, example: Mapping, ruleset: Document, finder: Finder) -> None:
        self._example = example
        self._ruleset = ruleset
        self._finder = finder

    def failure(self, rules: Sequence[HouseRule]) -> Fault | None:
        """None too if the example's own house rules cannot go with these."""
        try:
            names = self._example.scalars("house_rules")
            own = [HouseRule(self._finder.house_rule(name, self._ruleset, None)) for name in names]
            rules, _ = choose_rules(rules, own, ())
            program_for(self._ruleset, rules)
        except TablelawError:
            return None
        found = faults_of_example(self._example, self._ruleset, rules, self._finder)
        return next((fault for fault in found if fault.severity == "error"), None)

    def culprits(
        self, alone: list[HouseRule], others: list[HouseRule], together: Sequence[HouseRule]
    ) -> tuple[HouseRule, ...]:
        """The fewest that still break it, found by leaving out one after another."""
        needed = list(others)
        for other in others:
            rest = [rule for rule in together if rule in (*alone, *needed) and rule is not other]
            if len(needed) > 1 and self.failure(rest):
                needed.remove(other)
        return tuple(needed)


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
