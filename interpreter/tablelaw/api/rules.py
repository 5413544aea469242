"""The rules in force, to be read rather than played."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import get_args

from tablelaw.api.arguments import Reference, names_given, rules_given, values_given
from tablelaw.api.files import Draft
from tablelaw.authoring.description import description
from tablelaw.authoring.rulebook import (
    Rulebook,
    StepChange,
    rule_at_step,
    rule_changing,
    rulebook_of,
)
from tablelaw.authoring.starters import FOLDER_OF, file_stem, reference_to
from tablelaw.explain.documents.markdown import markdown
from tablelaw.explain.handout.gm import handout
from tablelaw.explain.handout.players import players_rules
from tablelaw.explain.handout.sheets import CharacterSheet, character_sheets, sheet_blocks
from tablelaw.faults import Fault, argument_error
from tablelaw.language.build.own_names import uses_a_later_name
from tablelaw.language.program.naming import one_of
from tablelaw.language.program.vocabulary import Plain
from tablelaw.language.reading.nodes import Written
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import Recipe, load_rules
from tablelaw.names import listed


@dataclass(frozen=True)
class Published:
    folder: Path
    files: tuple[str, ...]
    version: str
    """The version of the rules that each page shows."""
    remarks: tuple[str, ...]
    """What the GM must know before handing the pages out."""

    def to_json(self) -> dict[str, object]:
        return {
            "folder": str(self.folder),
            "files": list(self.files),
            "version": self.version,
            "remarks": list(self.remarks),
        }


class Rules:
    """A ruleset with some house rules, or the rules of an encounter."""

    def __init__(
        self,
        ruleset: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        without: Iterable[str] = (),
        values: Mapping[str, Plain] | None = None,
        finder: Finder | None = None,
    ) -> None:
        self._finder = finder = finder or Finder()
        recipe = Recipe(
            ruleset.document(finder, "ruleset", "encounter")
            if isinstance(ruleset, Draft)
            else finder.ruleset_or_encounter(argument("ruleset", ruleset)),
            finder,
            rules_given("house_rules", house_rules, finder),
            names_given("without", without),
            values_given(values),
        )
        self.loaded = load_rules(recipe)
        """For the rest of the API. Front ends and scripts have no use for it."""

    @property
    def warnings(self) -> tuple[Fault, ...]:
        return self.loaded.warnings

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.loaded.remarks

    @property
    def sheets(self) -> list[CharacterSheet]:
        """Each character of an encounter, as they will play."""
        return character_sheets(self.loaded.prepared)

    def handout(self, only_changes: bool = False) -> str:
        """As Markdown. That of an encounter ends with its sheets."""
        rules = handout(self.loaded.prepared.encounter, only_changes)
        sheets = [] if only_changes else self.sheets
        return f"{rules}\n{markdown(sheet_blocks(sheets))}" if sheets else rules

    def for_players(self) -> str:
        """In plain sentences, as Markdown. It holds nobody's sheet."""
        return markdown(players_rules(self.loaded.prepared))

    def publish(
        self,
        folder: str | PathLike[str],
        *,
        url: str | None = None,
        cards: bool = True,
        sheets: bool = False,
        cards_apart: Path | None = None,
    ) -> Published:
        """Writes the players' pages. Only the cards hold any sheet, unless `sheets` is asked for.

        `url` is where the pages will live, which gives each card a QR code.
        `cards_apart` is another folder for the cards, so that the first can go online whole.
        """
        # Imported here, since nothing else needs these libraries or the compiler's referee.
        from tablelaw.publish.cards import referee_address
        from tablelaw.publish.changes import Edition
        from tablelaw.publish.pages import CARDS, REFEREE, hosted_pages, page_of_cards, write_pages

        prepared = self.loaded.prepared
        if not os.fspath(folder):
            raise argument_error("folder", "", "Give the name of a folder.")
        if sheets and not prepared.size:
            raise argument_error("sheets", "", "A ruleset has no sheets. Publish an encounter.")
        address = None if url is None else referee_address(url)
        made = hosted_pages(prepared, Path(folder), sheets)
        remarks = []
        has_cards = cards and bool(prepared.size)
        page, changed = (
            page_of_cards(prepared, cards_apart or Path(folder), address)
            if has_cards
            else ("", None)
        )
        made |= {CARDS: page} if has_cards and not cards_apart else {}
        write_pages(Path(folder), made)
        if has_cards and cards_apart:
            write_pages(cards_apart, {CARDS: page})
        if changed is not None:
            remarks.append(
                f"Print again the cards of {listed(changed)}."
                if changed
                else "No card has changed."
            )
        if address and address.lower().startswith("http:"):
            remarks.append(
                "A phone can keep the referee for use with no signal only from an https address."
            )
        if CARDS in made:
            remarks.append(f"{CARDS} is for printing, not for hosting: it holds everyone's sheet.")
        elif os.path.lexists(Path(folder, CARDS)):
            remarks.append(f"An older {CARDS} is still in the folder. Do not put it online.")
        if has_cards and url is None:
            remarks.append("The cards have no QR codes, since no address was given for the pages.")
        if sheets:
            remarks.append(f"{REFEREE} holds everyone's sheet and tactics, for anyone to read.")
        version = Edition.of(prepared.encounter).version
        return Published(Path(folder), tuple(made), version, tuple(remarks))

    def rulebook(self) -> Rulebook:
        return rulebook_of(self.loaded.prepared.program)

    def rule_at_step(self, name: str, change: StepChange, step: str) -> Draft:
        """A new house rule at a step. `change` is `before`, `after`, `replace` or `remove`."""
        verb = one_of(argument("change", change), get_args(StepChange), "change")
        program = self.loaded.prepared.program
        at = argument("step", step)
        return self._draft(name, lambda heading: rule_at_step(program, heading, verb, at))

    def rule_changing(self, name: str, values: Mapping[tuple[str, ...], str]) -> Draft:
        """The smallest house rule that gives these values, each by the `route` of its `Part`."""
        declarations = (
            declaration for chapter in self.rulebook().chapters.values() for declaration in chapter
        )
        parts = {part.route: part for declaration in declarations for part in declaration.parts}
        if not values or not values.keys() <= parts.keys():
            raise argument_error(
                "values", list(values), "Give the routes of parts of the rulebook."
            )
        changes = {parts[route]: str(value) for route, value in values.items()}
        return self._draft(name, lambda heading: rule_changing(heading, changes))

    def _draft(self, name: str, write: Callable[[dict[str, Written]], str]) -> Draft:
        """It says which release it is written for if it uses a name that older files may own."""
        program = self.loaded.prepared.program
        ruleset = reference_to(program, self._finder)
        heading: dict[str, Written] = {"house_rule": file_stem(name), "for": ruleset}
        text = write(heading)
        files = (program.ruleset, *(rule.document for rule in program.house_rules))
        if uses_a_later_name(text, files):
            text = write(heading | {"written_for": version("tablelaw")})
        return Draft(f"{FOLDER_OF['house_rule']}/{file_stem(name)}.yaml", text)


def rule_description(rule: str) -> str | None:
    """What one house rule changes, as Markdown. None if this names no house rule."""
    finder = Finder()
    name = argument("ruleset", rule)
    is_something_else = name.text in finder.rulesets() or name.text in finder.encounters()
    if is_something_else or not (document := finder.rule_for_any(name)):
        return None
    return markdown(description(document, finder, with_steps=True))
