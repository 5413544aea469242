"""What the workshop's addresses share: their blueprint, and the editor's form."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.experiment import Experiment
from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.files import Draft, Kind
from tablelaw.api.text import fold, spoken
from tablelaw.web import served
from tablelaw.web.background import Lane, View, in_background

pages = Blueprint("workshop", __name__, url_prefix="/workshop")

USUAL_NAMES: dict[Kind, str] = {
    "house_rule": "my-rule",
    "encounter": "my-encounter",
    "ruleset": "my-game",
}


@pages.after_request
def never_kept(response: Response) -> Response:
    """Or Back would show a file as it was before it was saved."""
    response.cache_control.no_store = True
    return response


def fragment(view: View) -> View:
    """For an answer that goes inside a page, where a fault is a notice and not a whole page."""

    @wraps(view)
    def answer(**arguments: Any) -> ResponseReturnValue:
        try:
            return view(**arguments)
        except TablelawError as raised:
            return notices(*raised.faults), 422

    return answer


def worked_out(address: str, lane: Lane) -> Callable[[View], View]:
    """A post whose fragment is worked out in the background."""
    return lambda view: pages.post(address)(in_background(lane)(fragment(view)))


def notices(*faults: Fault | str) -> str:
    said = [Fault(NOWHERE, fault, "note") if isinstance(fault, str) else fault for fault in faults]
    return render_template("notice.html", faults=said)


def posted_draft() -> Draft:
    text = request.form["text"].replace("\r\n", "\n")
    return Draft(request.form["file"].strip(), text, request.form.get("seen", ""))


def refuse_a_shipped_name(draft: Draft) -> Draft:
    """A new file of that name would take the shipped one's place in every encounter."""
    taken = served.workspace().namesake(draft)
    if taken and taken.is_shipped:
        raise error(
            NOWHERE,
            f"This name is taken by the shipped {spoken(taken.kind)} '{taken.name}': "
            f"{taken.summary} Pick another name, or open that one from the workshop's list.",
        )
    return draft


def posted_experiment(with_options: bool = False, as_an_evening: bool = False) -> Experiment:
    return Experiment(
        served.workspace(),
        posted_draft(),
        request.form.get("baseline"),
        before=request.form.get("before", ""),
        values={**posted("setting"), **(posted("option") if with_options else {})},
        then=[name for name in request.form.getlist("then") if name and as_an_evening],
    )


def posted(prefix: str) -> dict[str, str]:
    """The fields named `prefix:NAME` that are filled in."""
    parts = ((key.partition(":"), value.strip()) for key, value in request.form.items())
    return {name: value for (first, _, name), value in parts if first == prefix and name and value}


def posted_move(experiment: Experiment) -> dict[str, Any]:
    """A choice that an edit or another encounter has done away with falls to its default."""
    everyone = [name for side in experiment.edited.sides.values() for name in side]
    known = {"action": experiment.edited.actions, "actor": everyone, "target": everyone}
    chosen = {key: fold(request.form.get(key, "")) for key in known}
    return {
        key: next((name for name in known[key] if fold(name) == chosen[key]), None) for key in known
    }
