"""What this release's tests need beyond `v1/driving.py` and `v1/matching.py`."""

import html
import json
import re
import shutil
from pathlib import Path

from released.v1.driving import run

HERE = Path(__file__).parent
PRINTED_HOST = "https://example.org"
SITES = {
    "alley": "alley",
    "ambush": "larp/ambush --with paid-first-strike",
    "court": "court",
    "duel": "scion/duel --sheets",
}
# Whether these lists hold anything depends on the dice, or on what a release finds worth saying.
MAY_BE_EMPTY = ("findings", "remarks", "never_ran")


def recorded(name):
    return json.loads((HERE / "recorded" / f"{name}.json").read_text("utf-8"))


def make_campaign(folder, rulesets):
    """A folder's own rulesets come before the shipped ones, so "kept" hides today's."""
    shutil.copytree(HERE / "campaign", folder, dirs_exist_ok=True)
    if rulesets == "kept":
        shutil.copytree(HERE / "rulesets", folder / "rulesets", dirs_exist_ok=True)
    return folder


def publish_sites():
    for name, rules in SITES.items():
        run(f"publish {rules} site/{name} --url {PRINTED_HOST}/{name}/")
    return Path("site").resolve()


def keys_in(value, path=""):
    """The way to every value in some JSON, with its type. Any type may take the place of null."""
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys_in(inner, f"{path}/{key}")
    elif isinstance(value, list):
        yield f"{path} is a list"
        if not path.endswith(MAY_BE_EMPTY):
            for item in value:
                yield from keys_in(item, f"{path}/*")
    elif isinstance(value, bool | str):
        yield f"{path} is a {type(value).__name__}"
    elif value is not None:
        yield f"{path} is a number"


def unescaped(markdown):
    return html.unescape(re.sub(r"\\(.)", r"\1", markdown))


def standing(fight):
    """How a session stands, without any of tablelaw's own wording."""
    question = fight.question
    return {
        "title": fight.title,
        "ending": fight.ending,
        "winner": fight.winner,
        "question": question and [question.kind, question.name, question.who],
        "state": fight.state,
        "can_redo": fight.can_redo,
        "has_answers_waiting": bool(fight.waiting),
    }


def number_of(fight, name):
    """That of the first answer to a question of this name."""
    answers = (answer for passage in fight.log() for answer in passage.answers)
    return next(answer.number for answer in answers if answer.name == name)
