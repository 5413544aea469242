"""The rules in force, to be read rather than played."""

from collections.abc import Iterable, Mapping
from os import PathLike

from tablelaw.api.arguments import Reference, names_given, rules_given, values_given
from tablelaw.api.files import Draft
from tablelaw.api.publishing import Published, publish
from tablelaw.build.finder import Finder
from tablelaw.faults import Fault
from tablelaw.handout.markdown import markdown
from tablelaw.handout.page import handout
from tablelaw.handout.players import players_rules
from tablelaw.handout.sheets import CharacterSheet, character_sheets, sheet_blocks
from tablelaw.loading import load_rules
from tablelaw.program.vocabulary import Plain
from tablelaw.read.arguments import argument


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
        finder = finder or Finder()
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
