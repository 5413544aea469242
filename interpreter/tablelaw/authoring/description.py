"""One house rule, described for someone who is thinking of using it."""

from collections.abc import Iterator

from tablelaw.authoring.check import check_document
from tablelaw.engine.run.prepared import PreparedEncounter, prepare
from tablelaw.explain.documents.blocks import Block, Heading, listing, section, styled
from tablelaw.explain.handout.gm import steps_changed
from tablelaw.explain.handout.players import changes_in_words
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import Document
from tablelaw.loading.encounter import without_characters
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for, ruleset_and_rules
from tablelaw.names import listed

_DETAILS = {"author": "Written by", "version": "Version", "license": "License:", "source": "From"}
_NEIGHBOURS = {
    "requires": "It needs",
    "conflicts_with": "It cannot go with",
    "overrides": "It overrides",
}


def rule_by_itself(document: Document, finder: Finder) -> PreparedEncounter:
    return prepare(without_characters(program_for(*ruleset_and_rules(document, finder))))


def description(document: Document, finder: Finder, with_steps: bool) -> Iterator[Block]:
    root = document.root
    rule = HouseRule(document)
    prepared = rule_by_itself(document, finder)
    yield Heading(1, styled(f"{rule.name}: a house rule for {prepared.program.name}"))
    yield styled(root.text("summary"))
    facts = [f"{label} {root.text(key)}" for key, label in _DETAILS.items() if root.text(key)]
    facts += [] if root.text("author") else ["It does not say who wrote it."]
    for key, label in _NEIGHBOURS.items():
        names = [name.text for name in root.scalars(key)]
        facts += [f"{label} {listed(names)}."] if names else []
    yield listing(map(styled, facts))
    yield from section(2, "What it changes", changes_in_words(prepared, rule.name))
    if with_steps:
        yield from section(2, "As steps", steps_changed(prepared.encounter, rule.name))
    examples = check_document(document, finder).examples
    verdicts = (f"{'Passes' if passed else 'FAILS'}: {name}" for name, passed in examples)
    yield from section(2, "Examples", [listing(map(styled, verdicts)) or styled("It has none.")])
