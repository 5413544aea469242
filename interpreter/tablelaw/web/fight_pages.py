"""What the pages of one fight share. Every change is a post that names the moment it was for."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.saved_fights import OutOfDateError
from tablelaw.api.session import Session
from tablelaw.web import served
from tablelaw.web.background import stop_all

FightPage: TypeAlias = Callable[[str, Sequence[Fault]], str]


def blueprint(name: str) -> Blueprint:
    return Blueprint(name, __package__, url_prefix="/fights/<name>")


def opened(name: str) -> Session:
    return served.workspace().fights.open(name)


def page(
    template: str, name: str, fight: Session, faults: Sequence[Fault], **values: object
) -> str:
    return render_template(template, name=name, fight=fight, faults=faults, **values)


def moment_posted() -> tuple[int, str | None]:
    """The revision and the fight that the page was showing."""
    return request.form.get("revision", -1, int), request.form.get("fight")


def is_current(fight: Session) -> bool:
    revision, fight_id = moment_posted()
    return revision == fight.revision and fight_id in (None, fight.fight_id)


def require_shown(fight: Session) -> None:
    """For a part of the page that is fetched later, which must be about the same question."""
    revision = request.args.get("revision", fight.revision, int)
    if (revision, request.args.get("fight", fight.fight_id)) != (fight.revision, fight.fight_id):
        message = "The fight has moved on since this page was drawn. Reload it."
        raise TablelawError(Fault(NOWHERE, message, "warning"))


def status_of(refusal: TablelawError) -> int:
    return 409 if isinstance(refusal, OutOfDateError) else 422


def change(
    name: str, step: Callable[[Session], object], if_refused: FightPage
) -> ResponseReturnValue:
    stop_all()
    try:
        with served.workspace().fights.changing(name, *moment_posted()) as fight:
            step(fight)
    except TablelawError as raised:
        return if_refused(name, raised.faults), status_of(raised)
    return redirect(url_for("table.show", name=name), 303)
