"""The rules in force, to be read rather than played."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import get_args

from tablelaw.api.arguments import Reference, names_given, rules_given, values_given
from tablelaw.api.files import Draft
from tablelaw.api.publishing import Published, publish
from tablelaw.build.finder import Finder
from tablelaw.campaign.starters import FOLDER_OF, file_stem, reference_to
from tablelaw.documents.markdown import markdown
from tablelaw.editing.rulebook import Rulebook, rulebook_of
from tablelaw.editing.smallest_rules import StepChange, rule_at_step, rule_changing
from tablelaw.faults import Fault, argument_error
from tablelaw.handout.page import handout
from tablelaw.handout.players import players_rules
from tablelaw.handout.sheets import CharacterSheet, character_sheets, sheet_blocks
from tablelaw.loading import load_rules
from tablelaw.program.naming import one_of
from tablelaw.program.vocabulary import Plain
from tablelaw.read.arguments import argument
from tablelaw.read.nodes import Written

__all__ = ["CharacterSheet", "Rules"]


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
        self.loaded = load_rules(
            ruleset.document(finder, "ruleset", "encounter")
            if isinstance(ruleset, Draft)
            else finder.ruleset_or_encounter(argument("ruleset", ruleset)),
            finder,
            rules_given("house_rules", house_rules, finder),
            names_given("without", without),
            values_given(values),
        )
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
    ) -> Published:
        """Writes the players' pages. Only the cards hold any sheet, unless `sheets` is asked for.

        `url` is where the pages will live, which gives each card a QR code.
        """
        return publish(self.loaded.prepared, folder, url, cards, sheets)

    def rulebook(self) -> Rulebook:
        return rulebook_of(self.loaded.prepared.program)

    def rule_at_step(self, name: str, change: StepChange, step: str) -> Draft:
        """A new house rule at a step. `change` is `before`, `after`, `replace` or `remove`."""
        verb = one_of(argument("change", change), get_args(StepChange), "change")
        program = self.loaded.prepared.program
        text = rule_at_step(program, self._heading(name), verb, argument("step", step))
        return self._draft(name, text)

    def rule_changing(self, name: str, values: Mapping[tuple[str, ...], str]) -> Draft:
        """The smallest house rule that gives these values, each by the `route` of its `Part`."""
        declarations = (it for chapter in self.rulebook().chapters.values() for it in chapter)
        parts = {part.route: part for it in declarations for part in it.parts}
        if not values or not values.keys() <= parts.keys():
            raise argument_error(
                "values", list(values), "Give the routes of parts of the rulebook."
            )
        changes = {parts[route]: str(value) for route, value in values.items()}
        return self._draft(name, rule_changing(self._heading(name), changes))

    def _heading(self, name: str) -> dict[str, Written]:
        ruleset = reference_to(self.loaded.prepared.program, self._finder)
        return {"house_rule": file_stem(name), "for": ruleset}

    def _draft(self, name: str, text: str) -> Draft:
        return Draft(f"{FOLDER_OF['house_rule']}/{file_stem(name)}.yaml", text)
