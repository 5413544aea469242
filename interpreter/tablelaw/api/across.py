"""One comparison, made in several encounters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tablelaw.api.arguments import Reference, seed_given, sweeps_given
from tablelaw.api.encounter import Encounter
from tablelaw.engine.simulation.options import Progress
from tablelaw.faults import TablelawError, argument_error, note
from tablelaw.language.program.vocabulary import Plain
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.finder import Finder
from tablelaw.studies.comparison import Comparison, Survey, answer_across
from tablelaw.studies.variants import check_number


def names_an_encounter(name: str) -> bool:
    """For a list that mixes encounters and rules. A name that is both means the rule."""
    finder = Finder()
    try:
        finder.encounter(argument("encounter", name))
    except TablelawError:
        return False
    homes = (None, *finder.rulesets().values())
    return not any(name in finder.house_rules(ruleset) for ruleset in homes)


def compare_across(
    encounters: Mapping[str, Encounter],
    *rules: Reference,
    vary: Mapping[str, str | Sequence[Plain]] | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    **how: Any,
) -> Survey:
    """`Encounter.compare` in each, under names of your own. It takes the same arguments."""
    if not encounters:
        raise argument_error("encounters", "{}", "Give at least one encounter.")
    check_number(rules, sweeps_given(vary), len(encounters))
    seed = seed_given(seed)
    found = dict[str, Comparison]()

    def tell(done: int, wanted: int) -> None:
        if progress:
            progress(len(found) * wanted + done, len(encounters) * wanted)

    for name, encounter in encounters.items():
        try:
            found[name] = encounter.compare(*rules, vary=vary, seed=seed, progress=tell, **how)
        except TablelawError as raised:
            where = note(encounter.loaded.document.root.place, f"That is in {name}.")
            first, *others = raised.faults
            raise TablelawError(replace(first, related=(*first.related, where)), *others) from None
    return Survey(found, answer_across(found))
