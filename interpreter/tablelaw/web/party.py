"""The part of the start page for a party that goes on from an earlier fight."""

from contextlib import suppress

from werkzeug.datastructures import MultiDict

from tablelaw.api.encounter import Encounter
from tablelaw.api.faults import TablelawError
from tablelaw.api.session import Party
from tablelaw.api.workspace import Workspace
from tablelaw.web import forms


class PartyForm:
    def __init__(
        self, workspace: Workspace, after: str, posted: "MultiDict[str, str] | None"
    ) -> None:
        self._workspace = workspace
        self.earlier = workspace.fights.open(after)
        self.travellers = self.earlier.travellers()
        self.fighters = {fighter.name: fighter for fighter in self.earlier.board.fighters}
        everyone = [traveller.name for traveller in self.travellers]
        self.going = everyone if posted is None else posted.getlist("going")
        self.rested = posted.getlist("rested") if posted else []
        self.typed_in = forms.posted(posted) if posted else {}

    def party(self) -> Party:
        values = {
            traveller.name: {
                field.name: text
                for field in traveller.fields
                if (text := self.typed_in.get(f"{traveller.name}:{field.name}")) is not None
                if text != field.value
            }
            for traveller in self.travellers
        }
        return self.earlier.party(
            characters=self.going, rested=self.rested, values=values, homes=self._homes()
        )

    def side_in(self, encounter: Encounter) -> str:
        return self.earlier.party().side_in(encounter.loaded)

    def stay_in(self, encounter: Encounter) -> list[str]:
        """Those on the party's side in its file who are neither of the party nor stand-ins."""
        return self.earlier.party().companions_in(encounter.loaded)

    def foes_left_to_rules(self, encounter: Encounter) -> list[str]:
        """All of them, if any were before."""
        earlier = self.earlier
        foes = set(earlier.sides).difference(earlier.screens.players)
        if foes.isdisjoint(earlier.orders.left_to_rules):
            return []
        return [side for side in encounter.sides if side != self.side_in(encounter)]

    def _homes(self) -> list[Encounter]:
        """Whoever's file has gone, or has a fault, keeps the sheet that they fought with."""
        homes = []
        for name in {traveller.home for traveller in self.travellers} - {""}:
            with suppress(TablelawError):
                rules = self._workspace.house_rules_for(name)
                added = (rule.name for rule, in_file in rules.items() if not in_file)
                wanted = [rule for rule in added if rule in self.earlier.rules]
                homes.append(self._workspace.encounter(name, house_rules=wanted))
        return homes
