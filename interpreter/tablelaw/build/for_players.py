"""The keys `title`, `in_words`, `hidden` and `on_card`, wherever they stand, to `ForPlayers`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from tablelaw.build.fields import flag
from tablelaw.build.merge import CALLED, FIELD_SECTIONS
from tablelaw.build.scope import Scope
from tablelaw.build.templates import build_template
from tablelaw.build.written_steps import steps_of_file
from tablelaw.faults import Faults, error
from tablelaw.formulas.tree import formulas_in
from tablelaw.formulas.types import YES_NO
from tablelaw.program.fields import Field
from tablelaw.program.for_players import ForPlayers, Presentation
from tablelaw.program.house_rule import HouseRule, rule_at
from tablelaw.program.naming import new_name, short_text
from tablelaw.program.steps import Template, Verb
from tablelaw.read.nodes import Mapping, Scalar, as_mapping


def declare_for_players(
    merged: Mapping, rules: Sequence[HouseRule], scope: Scope, faults: Faults
) -> ForPlayers:
    found = ForPlayers()
    formulas = dict(_declared(merged, "formulas", CALLED))
    for name, declared in (*formulas.items(), *_other_parts(merged, rules)):
        with faults.collecting():
            shown = _presentation(declared, scope, rules)
            if shown != Presentation():
                found.by_name[new_name(name) if name in formulas else name.place] = shown
    return found


def _other_parts(merged: Mapping, rules: Sequence[HouseRule]) -> Iterator[tuple[Scalar, Mapping]]:
    yield from _declared(merged, *FIELD_SECTIONS)
    for _, catalogue in _declared(merged, "catalogues"):
        yield from _declared(catalogue, "fields")
    for name, routine in _declared(merged, "actions", "procedures"):
        yield name, routine
        yield from _declared(routine, "options", "values", "results")
    for root in (merged, *(rule.document.root for rule in rules)):
        for step in steps_of_file(root):
            yield from ((name, step) for name in step.scalars("step"))
        for change in map(as_mapping, root.items("changes")):
            yield from ((it, change) for verb in get_args(Verb) for it in change.scalars(verb))


def _declared(holder: Mapping, *sections: str) -> Iterator[tuple[Scalar, Mapping]]:
    entries = (entry for section in sections for entry in holder.mapping(section).entries)
    return ((name, node) for name, node in entries if isinstance(node, Mapping))


def _presentation(declared: Mapping, scope: Scope, rules: Sequence[HouseRule]) -> Presentation:
    written, on_card = declared.optional("in_words"), declared.optional("on_card")
    sentence = _only_settings(build_template(written, scope)) if written else ()
    return Presentation(
        short_text(declared.optional("title")),
        sentence if sentence and not _is_outdated(declared, "in_words", rules) else (),
        flag(declared, "hidden") and not _is_outdated(declared, "hidden", rules),
        replace(scope, about_self=True).check(on_card, YES_NO) if on_card else None,
    )


def _only_settings(sentence: Template) -> Template:
    for formula in formulas_in(sentence):
        is_fixed = all(isinstance(it, Field) and it.section == "settings" for it in formula.reads)
        if formula.group_depth or not is_fixed:
            message = "Players read this before any fight, so only settings can go in its braces."
            raise error(formula.place, message)
    return sentence


def _is_outdated(declared: Mapping, key: str, rules: Sequence[HouseRule]) -> bool:
    """Whether a house rule has rewritten the formula or steps since another file gave this key."""
    written = declared.optional(key)
    authors = {None, rule_at(written.place, rules) if written else None}
    meaning = (*declared.items("formula"), *declared.items("steps"))
    return any(rule_at(it.place, rules) not in authors for it in meaning)
