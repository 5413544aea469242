"""Whether one house rule breaks another.

An example may pass alone, and fail beside it. Or the order of two at one moment may matter.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from tablelaw.authoring.dataflow import Dataflow
from tablelaw.authoring.examples import examples_of, faults_of_example
from tablelaw.faults import Fault, TablelawError, note
from tablelaw.language.build.stack import choose_rules, stated_order
from tablelaw.language.formulas.tree import Local, Variable, is_constant
from tablelaw.language.program import steps
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import Program
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, items_in, scalars_in
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for, with_requirements
from tablelaw.names import fold, listed
from tablelaw.shipped_files import is_shipped


def clashes(
    tested: Sequence[HouseRule],
    together: Sequence[HouseRule],
    ruleset: Document,
    finder: Finder,
    encounter: Document | None = None,
) -> Iterator[Fault]:
    """One warning for each rule that changes the examples of another."""
    meant = encounter.root.mapping("meant") if encounter else None
    told_of = set[frozenset[HouseRule]]()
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
                told_of.update(frozenset([rule, culprit]) for culprit in culprits)
                yield _warning(rule, culprits, failure, encounter)
    for first, second, warning in _out_of_order(together, ruleset):
        pair = frozenset([first, second])
        is_meant = _is_meant(first, second, meant) or _is_meant(second, first, meant)
        if pair not in told_of and not is_meant and not pair.isdisjoint(tested):
            told_of.add(pair)
            yield warning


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
    errors = (fault for fault in found if fault.severity == "error")
    # With other dice in play, the example's own may not fit. That says nothing about its rule.
    given = (node for key in ("rolls", "faces") for _, node in example.mapping(key).entries)
    dice = {part.place for node in given for part in (node, *items_in(node), *scalars_in(node))}
    return next((fault for fault in errors if fault.place not in dice), None)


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
    message = f"{names} change{'s' * (len(culprits) == 1)} what '{rule.name}' does."
    place = last.document.root.scalar("house_rule").place
    cures = [f"'overrides: [{rule.name}]' to {last.name}"]
    in_force = encounter.root.scalars("house_rules") if encounter else ()
    if cited := next((name for name in in_force if last.is_called(name.text)), None):
        meant = f"'meant: {{{last.name}: [{rule.name}]}}' to this encounter"
        cures = [meant] if is_shipped(place.source.path) else [*cures, meant]
        place = cited.place
    message += f" {failure.message} If that is meant, add {', or '.join(cures)}"
    related = (note(failure.place, "This passes alone."),)
    return Fault(place, f"{message}.", "warning", related)


def _out_of_order(
    rules: Sequence[HouseRule], ruleset: Document
) -> Iterator[tuple[HouseRule, HouseRule, Fault]]:
    """Two at one moment, where the second changes what the first went by, or undoes its work."""
    try:
        program = program_for(ruleset, rules)
    except TablelawError:
        return
    by_name = {rule.name: rule for rule in rules}
    waits_for = stated_order(rules)
    for routine, hooks in _hooks_by_moment(program):
        for earlier, hook in combinations(hooks, 2):
            first, second = by_name[earlier.house_rule], by_name[hook.house_rule]
            own = [rule for rule in (first, second) if not is_shipped(rule.document.source.path)]
            if not own or first is second or first in waits_for[second]:
                continue
            if clash := _why_the_order_matters(earlier, hook, routine):
                place = earlier.place if own[0] is first else hook.place
                message = f"{clash} {_how_to_order(first, second, own[0])}"
                yield first, second, Fault(place, message, "warning")


def _why_the_order_matters(
    first: steps.Changed, second: steps.Changed, routine: steps.Routine
) -> str:
    one, other = first.house_rule, second.house_rule
    looked_at = set(_looked_at_by(first))
    built_on = set(_looked_at_by(second))
    bonuses = [change for change in _changes_of(first) if change.verb == "add"]
    for change in _changes_of(second):
        value = change.target.variable
        if value in looked_at:
            return f"'{one}' goes by '{value.name}' before '{other}' has changed it."
        # To set it to 0, as an immunity does, is meant to undo any bonus.
        if change.verb != "set" or is_constant(change.value, 0) or value in built_on:
            continue
        if any(_overwrites(change, bonus, routine) for bonus in bonuses):
            return f"What '{one}' adds to '{value.name}' is lost if '{other}' then sets it."
    return ""


def _overwrites(later: steps.Set, earlier: steps.Set, routine: steps.Routine) -> bool:
    """Not if one runs only on a hit, say, and the other only on a miss."""
    if later.target.variable is not earlier.target.variable:
        return False
    return later in Dataflow(routine, lambda step: step is earlier, ()).reached_by(earlier)


def _hooks_by_moment(program: Program) -> Iterable[tuple[steps.Routine, list[steps.Changed]]]:
    hooks = defaultdict(list)
    for routine in program.routines:
        for step in dict.fromkeys(steps.walk(routine.steps)):
            if isinstance(step, steps.Changed) and step.verb in ("before", "after"):
                hooks[routine, step.verb, fold(step.target)].append(step)
    return ((routine, found) for (routine, _, _), found in hooks.items())


def _changes_of(hook: steps.Changed) -> Iterator[steps.Set]:
    sets = (step for step in steps.walk_as_written([hook]) if isinstance(step, steps.Set))
    return (step for step in sets if isinstance(step.target, Local))


def _looked_at_by(hook: steps.Changed) -> Iterator[Variable]:
    """To add to a value is not to look at it, since bonuses come to the same in any order."""
    for step in steps.walk_as_written([hook]):
        for formula in () if step.only_speaks else steps.inputs_of(step):
            yield from formula.reads


def _how_to_order(first: HouseRule, second: HouseRule, own: HouseRule) -> str:
    other, swap, keep = second, "comes_after", "comes_before"
    if own is second:
        other, swap, keep = first, keep, swap
    return (
        f"To turn them round, add '{swap}: [{other.name}]' to {own.name}. If this order is meant, "
        f"add '{keep}: [{other.name}]'."
    )
