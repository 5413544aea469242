"""One action with and without the rule, and keeping that as an example."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.authoring import Trial
from tablelaw.api.experiment import Experiment
from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.text import explain, log
from tablelaw.web.workshop.forms import (
    notices,
    posted,
    posted_experiment,
    posted_move,
    worked_out,
)


@worked_out("/try", "quick")
def try_it() -> str:
    """The controls come back even if what was typed in them is refused."""
    experiment = posted_experiment()
    move = posted_move(experiment)
    trial = None
    faults = list[Fault]()
    try:
        trial = _trial()[1]
    except TablelawError as raised:
        faults += raised.faults
    return render_template(
        "workshop/trial.html",
        encounter=experiment.edited,
        is_rule=experiment.is_rule,
        move=dict(zip(move, experiment.move(**move), strict=True)),
        options=experiment.options(move["action"]),
        trial=trial,
        typed={prefix: posted(prefix) for prefix in ("option", "roll", "choice")},
        faults=faults,
        explain=explain,
        log=log,
    )


@worked_out("/keep-example", "quick")
def keep_example() -> ResponseReturnValue:
    experiment, trial = _trial()
    name = request.form.get("example", "").strip() or trial.description
    said = "The example is in the text. Read it: if the rule should do just that, save."
    kept = experiment.with_example(trial, name, posted("choice"))
    return {"text": kept.text, "notice": notices(said)}


def _trial() -> tuple[Experiment, Trial]:
    experiment = posted_experiment(with_options=True)
    rolls = {name: _rolls(text) for name, text in posted("roll").items()}
    seed = max(0, request.form.get("throw", 0, int))
    move = posted_move(experiment)
    return experiment, experiment.trial(**move, rolls=rolls, choices=posted("choice"), seed=seed)


def _rolls(text: str) -> list[str | list[str]]:
    """A semicolon comes between two rolls of one name. With commas or spaces, it is faces."""
    rolls = (result.strip() for result in text.split(";") if result.strip())
    return [roll.replace(",", " ").split() if {",", " "} & set(roll) else roll for roll in rolls]
