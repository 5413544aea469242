"""The first page, and starting a fight."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from tablelaw.api.encounter import Encounter
from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.session import FormField, Offer, Party, Session, starting_fields, starting_tactics
from tablelaw.api.text import fold
from tablelaw.api.workspace import Workspace
from tablelaw.web import forms, served

pages = Blueprint("home", __name__)

_FIGHTS_WHILE_NEW = 3


class StartForm:
    def __init__(
        self,
        workspace: Workspace,
        query: "MultiDict[str, str]",
        posted: "MultiDict[str, str] | None",
    ) -> None:
        self._workspace = workspace
        self._posted = posted or MultiDict()
        self.encounter_name = query["encounter"]
        self.house_rules = workspace.house_rules_for(self.encounter_name)
        self.ticked = self._posted.getlist("house_rule")
        self.title = self._posted.get("name", "")
        self.rolls_dice = posted is None or posted.get("dice") == "page"
        self.absent = set(self._posted.getlist("listed")) - set(self._posted.getlist("present"))
        self.left_to_rules = self._posted.getlist("left_to_rules")
        self.asks_less = posted is None or "asks_less" in posted
        after = query.get("after")
        self.going_on = PartyForm(workspace, after, posted) if after else None
        if posted is None:
            earlier_rules = self.going_on.earlier.rules[1:] if self.going_on else ()
            self.ticked = self._ticked_at_first([*query.getlist("house_rule"), *earlier_rules])
            if self.going_on and self.as_written:
                self.rolls_dice = self.going_on.earlier.rolls_dice
                self.asks_less = self.going_on.earlier.orders.asks_less
                self.left_to_rules = self.going_on.foes_left_to_rules(self.as_written)
            self.title = workspace.fights.free_title(PurePosixPath(self.encounter_name).stem)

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
        known = [offer.value for offers in self.tactics_on_offer for offer in offers]
        given = (
            (who, self._posted.getlist(f"tactic:{who}"))
            for who in forms.posted(self._posted, "tactic:")
        )
        return {who: [name for name in names if name in known] for who, names in given}

    @property
    def typed_in(self) -> dict[str, str]:
        return {f"field:{name}": text for name, text in self.edits.items()}

    def notices(self) -> list[Fault]:
        """All that the command line would say of these files and values."""
        try:
            encounter = self._encounter(self.edits, self.tactics)
        except TablelawError as raised:
            return list(raised.faults)
        return [
            *encounter.warnings,
            *(Fault(NOWHERE, remark, "note") for remark in encounter.remarks),
        ]

    def session(self) -> Session:
        encounter = self._encounter(self.edits, self.tactics)
        present = (side for side, names in encounter.sides.items() if set(names) - self.absent)
        return Session(
            encounter,
            rolls_dice=self.rolls_dice,
            title=self.title,
            absent=self.absent,
            left_to_rules=[side for side in present if side in self.left_to_rules],
            asks_less=self.asks_less,
            party=self.going_on.party() if self.going_on else None,
        )

    def _encounter(self, values: dict[str, str], tactics: dict[str, list[str]]) -> Encounter:
        rules = [
            (listed.name, in_file, listed.name in self.ticked)
            for listed, in_file in self.house_rules.items()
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
        added = [rule for rule in self.house_rules if fold(rule.name) in map(fold, asked_for)]
        taken = {fold(listed.alternative) for listed in added if listed.alternative}
        own = (listed for listed, in_file in self.house_rules.items() if in_file)
        return [
            listed.name
            for listed in (*added, *(file for file in own if fold(file.alternative) not in taken))
        ]


@pages.get("/")
def index() -> str:
    workspace = served.workspace()
    encounters = workspace.available("encounter")
    if after := request.args.get("after"):
        ruleset = workspace.fights.open(after).rules[0]
        fit = [each for each in encounters if fold(each.ruleset) == fold(ruleset)] or encounters
        return render_template("home.html", fights=[], encounters=fit, after=after, first_fights={})
    fights = workspace.fights.listed()
    rulesets = workspace.available("ruleset") if len(fights) <= _FIGHTS_WHILE_NEW else []
    names = {encounter.name for encounter in encounters}
    first_fights = {each.name: each.first_fight for each in rulesets if each.first_fight in names}
    return render_template(
        "home.html", fights=fights, encounters=encounters, after=None, first_fights=first_fights
    )


@pages.post("/watch")
def watch() -> ResponseReturnValue:
    """A fight as the start page first offers it, played to its end by the rules."""
    fight = StartForm(served.workspace(), request.args, None).session()
    fight.play_out()
    return redirect(url_for("table.show", name=served.workspace().fights.add(fight)), 303)


@pages.get("/start")
def set_up() -> str:
    return _start_page(StartForm(served.workspace(), request.args, None))


@pages.post("/start")
def start() -> ResponseReturnValue:
    form = StartForm(served.workspace(), request.args, request.form)
    if "preview" in request.form:
        return _start_page(form)
    try:
        name = served.workspace().fights.add(form.session(), request.args.get("after"))
    except TablelawError as raised:
        return _start_page(form, raised.faults), 422
    return redirect(url_for("table.show", name=name), 303)


def _start_page(form: StartForm, faults: Sequence[Fault] = ()) -> str:
    unreadable = [
        listed for listed in served.workspace().available("house_rule") if not listed.ruleset
    ]
    notices = {(str(fault.place), fault.message): fault for fault in (*faults, *form.notices())}
    return render_template("start.html", form=form, unreadable=unreadable, faults=notices.values())


class PartyForm:
    def __init__(
        self, workspace: Workspace, after: str, posted: "MultiDict[str, str] | None"
    ) -> None:
        self._workspace = workspace
        self.earlier = workspace.fights.open(after)
        self.travellers = self.earlier.travellers()
        self.fighters = {fighter.name: fighter for fighter in self.earlier.board.fighters}
        usual = [traveller.name for traveller in self.travellers if not traveller.was_won_over]
        self.going = usual if posted is None else posted.getlist("going")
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
