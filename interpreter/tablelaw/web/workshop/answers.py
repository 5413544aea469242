"""What the draft does to whole fights."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

from flask import Response, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tablelaw.api.arguments import values_to_sweep
from tablelaw.api.experiment import Experiment
from tablelaw.api.results import Comparison
from tablelaw.reports import tables
from tablelaw.reports.answers import Answered
from tablelaw.web import served
from tablelaw.web.background import WORKERS, in_background, run_options
from tablelaw.web.workshop.forms import (
    fragment,
    notices,
    pages,
    posted,
    posted_draft,
    posted_experiment,
    posted_move,
    worked_out,
)

_FIGHTS_AT_A_GLANCE = 2_000
_MOST_FIGHTS = 1_000_000
_STOPPED = "You stopped this, so the figures may be rougher than you asked for."


@worked_out("/controls", "quick")
def controls() -> ResponseReturnValue:
    """Those that depend on what the draft declares."""
    experiment = Experiment(served.workspace(), posted_draft(), request.form.get("baseline"))
    parts = ("settings", "sweeping")
    return {part: render_template(f"workshop/{part}.html", experiment=experiment) for part in parts}


@worked_out("/keep-settings", "quick")
def keep_settings() -> ResponseReturnValue:
    experiment = posted_experiment()
    notice = ""
    if overridden := experiment.overridden:
        own = _own_encounter()
        notice = render_template("workshop/overridden.html", names=overridden, is_own=bool(own))
    return {"text": experiment.with_settings().text, "notice": notice, "stays": bool(notice)}


@pages.post("/set-in-encounter")
@fragment
def set_in_encounter() -> ResponseReturnValue:
    workspace = served.workspace()
    draft = workspace.read(_own_encounter())
    for name in posted_experiment().overridden:
        text = workspace.editor(draft).with_fact("settings", name, posted("setting")[name])
        draft = replace(draft, text=text)
    return {"notice": notices(f"Saved {workspace.save(draft).file}.")}


def _own_encounter() -> str:
    """The file of the encounter that the rule is tried in, unless it is a shipped one."""
    own = (each for each in served.workspace().available("encounter") if not each.is_shipped)
    return next((each.file for each in own if each.name == request.form.get("baseline")), "")


@worked_out("/meet-expectations", "quick")
def meet_expectations() -> ResponseReturnValue:
    said = "The examples now expect what the rule gives. Their names may tell of the old numbers."
    draft = served.workspace().with_expectations_met(posted_draft())
    return {"text": draft.text, "notice": notices(said)}


@worked_out("/glance", "quick")
def glance() -> str:
    experiment = posted_experiment()
    how: dict[str, Any] = _run_options() | {"fights": _FIGHTS_AT_A_GLANCE}
    found = experiment.compare(**posted_move(experiment), with_absence=True, **how)
    return render_template("workshop/glance.html", found=found, odds=tables.action_table(found))


@worked_out("/compare", "slow")
def compare() -> str:
    experiment = posted_experiment(as_an_evening=True)
    if any(request.form.getlist("then")) and not (experiment.is_rule or request.form.get("before")):
        return _charted(experiment.edited.simulate(**_run_options()))
    return _charted(experiment.compare(**posted_move(experiment), **_run_options()))


@worked_out("/sweep", "slow")
def sweep() -> str:
    experiment = posted_experiment(as_an_evening=True)
    values = values_to_sweep(name := _varied(), request.form["values"])
    return _charted(experiment.sweep(name, values, **posted_move(experiment), **_run_options()))


@worked_out("/balance", "slow")
def balance() -> str:
    """The goal is sent with {} where its figure goes."""
    goal = request.form["figure"].join(request.form["goal"].rsplit("{}", 1))
    encounter = posted_experiment(as_an_evening=True).edited
    return _charted(encounter.balance(_varied(), request.form["values"], goal, **_run_options()))


@worked_out("/matchups", "slow")
def matchups() -> str:
    return _charted(posted_experiment().edited.matchups(**_run_options()))


@worked_out("/worth", "slow")
def worth() -> str:
    experiment = posted_experiment(as_an_evening=True)
    return _charted(experiment.worth(request.form.get("for"), **_run_options()))


@worked_out("/builds", "slow")
def builds() -> str:
    typed = (part.partition("=") for part in request.form["traits"].split(";") if part.strip())
    vary = {name.strip(): values for name, _, values in typed}
    where = request.form.get("where", "").strip() or None
    encounter = posted_experiment().edited
    like = request.form.get("like")
    return _charted(encounter.builds(like, vary=vary, where=where, **_run_options()))


@pages.post("/stop")
def stop() -> ResponseReturnValue:
    WORKERS.cut_short(request.form["ticket"])
    return {}


@worked_out("/publish", "quick")
def publish() -> str:
    address = request.form.get("url") or None
    published = served.workspace().publish(posted_draft(), url=address, cards_apart=True)
    return render_template("workshop/published.html", published=published) + notices(
        *published.remarks
    )


@pages.get("/pages/<any(published, cards):folder>/<file>")
def published_page(folder: str, file: str) -> Response:
    """In a sandbox, since the folder may hold pages that tablelaw did not write."""
    path = served.workspace().disk.path(f"{folder}/{file}")
    response = send_from_directory(path.parent, path.name)
    response.headers["Content-Security-Policy"] = "sandbox allow-scripts allow-modals"
    return response


@pages.get("/charts.css")
@in_background("quick")
def chart_styles() -> Response:
    from tablelaw.reports.page import comparison_styles

    return Response(comparison_styles(), mimetype="text/css")


def _charted(found: Answered) -> str:
    """With the answer as pages to keep, which are here whole so that nothing is played again."""
    from tablelaw.reports.page import answer_fragment, page_around  # Matplotlib is slow to import.

    name = served.workspace().describe(posted_draft()).name
    shown = answer_fragment(found)
    kept = {"page": page_around(shown, name)}
    if isinstance(found, Comparison) and found.variants[1:] and not found.varies_the_foes:
        kept["page for players"] = page_around(answer_fragment(found, for_players=True), name)
    stopped = [_STOPPED] if run_options()["stop"].is_set() else []
    return render_template(
        "workshop/answer.html",
        notices=Markup(notices(*stopped, *found.warnings)),
        shown=shown,
        name=name,
        pages={label: b64encode(page.encode()).decode() for label, page in kept.items()},
    )


def _varied() -> str:
    """A field is sent with a dot before it, for its owner to go in front."""
    name = request.form["vary"]
    return request.form.get("whose", "everyone") * name.startswith(".") + name


def _run_options() -> dict[str, Any]:
    fights = request.form.get("fights", 0, int)
    seed = request.form.get("seed", type=int)
    return {"fights": min(fights, _MOST_FIGHTS) or None, "seed": seed, **run_options()}
