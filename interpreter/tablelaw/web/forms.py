"""From a posted form back to text, and from an earlier answer to the form that gave it."""

from collections.abc import Iterable
from typing import cast

from werkzeug.datastructures import MultiDict

from tablelaw.api.session import (
    WRITTEN_OUT,
    ActionOffer,
    ActionQuestion,
    ChoiceQuestion,
    FormField,
    ForWhom,
    Question,
    RollQuestion,
)


def posted(form: "MultiDict[str, str]", prefix: str = "") -> dict[str, str]:
    """A checkbox follows a hidden "no" of the same name, so the last value is the one meant."""
    named = (key for key in form if key.startswith(prefix))
    return {key.removeprefix(prefix): form.getlist(key)[-1].strip() for key in named}


def values_in(fields: Iterable[FormField]) -> dict[str, str]:
    values = {}
    for field in fields:
        values[field.name] = field.value
        values |= {f"{field.name}.{column.name}": column.value for column in field.columns}
    return values


def edits(form: "MultiDict[str, str]", fields: Iterable[FormField]) -> dict[str, str]:
    """What differs from what the page showed, which by now may not be what `fields` hold."""
    shown = values_in(fields) | posted(form, "was:")
    return {key: value for key, value in posted(form, "field:").items() if value != shown.get(key)}


def without_idle_columns(values: dict[str, str], held: dict[str, str]) -> dict[str, str]:
    """Columns count only for an entry that is written out. `held` has what `values` leaves out."""
    entries = held | values
    return {
        key: value
        for key, value in values.items()
        if "." not in key or entries.get(key.partition(".")[0]) == WRITTEN_OUT
    }


def plan_in(form: "MultiDict[str, str]") -> tuple[str, str, dict[str, str]]:
    """An action, with the target and options that go with it."""
    action = form.get("action", "")
    return action, form.get(f"target:{action}", ""), posted(form, f"option:{action}:")


def roll_in(form: "MultiDict[str, str]", question: RollQuestion) -> tuple[str | None, str | None]:
    """The score and the faces. Typing one takes the place of the other, if that was filled in."""
    score, faces = (form.get(key, "").strip() or None for key in ("score", "faces"))
    if score and faces and question.earlier:
        if faces == question.earlier.faces:
            return score, None
        if score == question.earlier.score:
            return None, faces
    return score, faces


def earlier_form(question: Question | None) -> dict[str, str]:
    match question:
        case RollQuestion(earlier=roll) if roll:
            return {"faces": roll.faces, "score": roll.score}
        case ChoiceQuestion(earlier=choice) if choice and choice.answer:
            return {"answer": choice.answer}
        case ActionQuestion(earlier=plan) if plan:
            action = plan.action or question.usual_action
            options = {f"option:{action}:{name}": text for name, text in plan.options.items()}
            return {"action": action, f"target:{action}": plan.target, **options}
    return {}


def action_picked(question: Question | None, typed_in: dict[str, str]) -> ActionOffer | None:
    """The one that was typed, or the usual one, or else any that is on offer."""
    if not isinstance(question, ActionQuestion):
        return None
    offers = {offer.name: offer for offer in question.actions}
    wanted = (typed_in.get("action", ""), question.usual_action, *offers)
    return next((offers[name] for name in wanted if name in offers), None)


def always_in(form: "MultiDict[str, str]") -> ForWhom | None:
    return cast(ForWhom, form.get("always")) or None
