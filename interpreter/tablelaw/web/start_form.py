"""The start page's form: an encounter, with whatever the GM has changed for this fight."""

from contextlib import suppress
from functools import cached_property

from werkzeug.datastructures import MultiDict

from tablelaw.api.encounter import Encounter
from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.session import Session, starting_fields, starting_tactics
from tablelaw.api.session_types import FormField, Offer
from tablelaw.api.text import fold
from tablelaw.api.workspace import Workspace
from tablelaw.web import forms


class StartForm:
    def __init__(
        self,
        workspace: Workspace,
        query: "MultiDict[str, str]",
        posted: "MultiDict[str, str] | None",
    ) -> None:
        self._workspace, self._posted = workspace, posted or MultiDict()
        self.encounter_name = query["encounter"]
        self.house_rules = workspace.house_rules_for(self.encounter_name)
        self.ticked = self._posted.getlist("house_rule")
        self.title = self._posted.get("name", "")
        self.rolls_dice = posted is None or posted.get("dice") == "page"
        self.absent = set(self._posted.getlist("listed")) - set(self._posted.getlist("present"))
        if posted is None:
            self.ticked = self._ticked_at_first(query.getlist("house_rule"))
            self.title = workspace.fights.free_title(self.encounter_name.rpartition("/")[2])

    @cached_property
    def as_written(self) -> Encounter | None:
        """Under the rules that are ticked. None if those have a fault."""
        with suppress(TablelawError):
            return self._encounter({}, {})
        return None

    @cached_property
    def fields(self) -> list[FormField]:
        return starting_fields(self.as_written) if self.as_written else []

    @cached_property
    def edits(self) -> dict[str, str]:
        """A house rule that is no longer ticked takes its settings with it."""
        known = forms.values_in(self.fields)
        edits = forms.edits(self._posted, self.fields).items()
        return {name: text for name, text in edits if name in known and text}

    @cached_property
    def tactics_on_offer(self) -> tuple[list[Offer], list[Offer]]:
        return starting_tactics(self.as_written) if self.as_written else ([], [])

    @cached_property
    def tactics(self) -> dict[str, list[str]]:
        known = [it.value for offers in self.tactics_on_offer for it in offers]
        given = (
            (who, self._posted.getlist(f"tactic:{who}"))
            for who in forms.posted(self._posted, "tactic:")
        )
        return {who: [it for it in names if it in known] for who, names in given}

    @property
    def typed_in(self) -> dict[str, str]:
        return {f"field:{name}": text for name, text in self.edits.items()}

    def notices(self) -> list[Fault]:
        """All that the command line would say of these files and values."""
        try:
            encounter = self._encounter(self.edits, self.tactics)
        except TablelawError as raised:
            return list(raised.faults)
        return [*encounter.warnings, *(Fault(NOWHERE, it, "note") for it in encounter.remarks)]

    def session(self) -> Session:
        encounter = self._encounter(self.edits, self.tactics)
        return Session(encounter, rolls_dice=self.rolls_dice, title=self.title, absent=self.absent)

    def _encounter(self, values: dict[str, str], tactics: dict[str, list[str]]) -> Encounter:
        rules = [
            (it.name, in_file, it.name in self.ticked) for it, in_file in self.house_rules.items()
        ]
        return self._workspace.encounter(
            self.encounter_name,
            house_rules=[name for name, in_file, is_ticked in rules if is_ticked and not in_file],
            without=[name for name, in_file, is_ticked in rules if in_file and not is_ticked],
            values=values,
            tactics=tactics,
        )

    def _ticked_at_first(self, asked_for: list[str]) -> list[str]:
        """Those asked for, and the file's own that are no alternatives to them."""
        added = [it for it in self.house_rules if fold(it.name) in map(fold, asked_for)]
        taken = {fold(it.alternative) for it in added if it.alternative}
        own = (it for it, in_file in self.house_rules.items() if in_file)
        return [
            it.name for it in (*added, *(it for it in own if fold(it.alternative) not in taken))
        ]
