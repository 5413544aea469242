"""Working a trial, and keeping one as an example. `Experiment` is the way in."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tablelaw.api.arguments import Choices, Rolls, several
from tablelaw.api.encounter import Encounter
from tablelaw.api.files import Draft
from tablelaw.api.workspace import Workspace
from tablelaw.editing import edits
from tablelaw.editing.inputs import Input, choices_for, input_for
from tablelaw.editing.trial import Trial, events_in, example_of
from tablelaw.faults import TablelawError
from tablelaw.names import Names
from tablelaw.program.model import every_step
from tablelaw.program.steps import Choose
from tablelaw.program.vocabulary import plain_text
from tablelaw.read.nodes import Written
from tablelaw.run.outcomes import Resolution
from tablelaw.run.play import state_of_everyone
from tablelaw.run.state import GridState

_SEEDS_TRIED = 25

Move = tuple[str | None, str | None, str | None]


def trial_of(
    edited: Encounter,
    without: Encounter | None,
    move: Move,
    rolls: Rolls,
    choices: Choices,
    seed: int,
) -> Trial:
    if without is None or rolls:
        return _worked(edited, without, move, rolls, choices, seed)
    tried = []
    for each in range(seed, seed + _SEEDS_TRIED):
        tried.append(_worked(edited, without, move, rolls, choices, each))
        if tried[-1].changes_a_value or not tried[-1].rolls:
            break
    if telling := [it for it in tried if it.changes_a_value] or [
        it for it in tried if it.changes_the_log
    ]:
        return telling[0]
    remark = "The rule changes nothing here. Try other characters or dice, or another action."
    return replace(tried[0], remarks=(*tried[0].remarks, remark))


def _worked(
    edited: Encounter,
    without: Encounter | None,
    move: Move,
    rolls: Rolls,
    choices: Choices,
    seed: int,
) -> Trial:
    action, actor, target = move
    how: dict[str, Any] = {"actor": actor, "target": target, "seed": seed}
    outcome = edited.resolve(action, rolls=rolls, choices=choices, **how)
    made = _rolls_made(outcome, edited)
    prepared, asked = edited.loaded.prepared, _choices(outcome, edited)
    start = state_of_everyone(prepared, GridState(prepared.starting_cells()))
    trial = Trial(str(action), str(actor), target, outcome, None, made, asked, start)
    if without is None:
        return trial
    program = without.loaded.prepared.program
    known = {it.name for it in every_step(program) if isinstance(it, Choose)}
    how["choices"] = {name: it for name, it in choices.items() if name in known}
    scores: dict[str, list[Any]] = {}
    for event in events_in(outcome.trace, "roll"):
        scores.setdefault(event.name, []).append(event.value)
    for dice in (made, scores, {}):
        with suppress(TablelawError):
            shared: Rolls = {name: it for name, it in dice.items() if name in program.rolls}
            plain = without.resolve(action, rolls=shared, **how)
            remark = "These dice cannot come up without the rule, so that side has its own."
            return replace(trial, without=plain, remarks=(remark,) * (bool(made) and not dice))
    return replace(trial, remarks=("Without the rule, this action cannot be taken.",))


def _rolls_made(outcome: Resolution, edited: Encounter) -> dict[str, list[int | list[int | str]]]:
    program, made = edited.loaded.prepared.program, dict[str, list[int | list[int | str]]]()
    for event in events_in(outcome.trace, "roll"):
        if event.name in program.rolls and event.dice is not None:
            faces = event.faces if program.rolls[event.name].reads_faces else None
            rolled = int(event.value or 0) if faces is None else list[int | str](faces)
            made.setdefault(event.name, []).append(rolled)
    return made


def _choices(outcome: Resolution, edited: Encounter) -> tuple[Input, ...]:
    prepared, found = edited.loaded.prepared, dict[str, Input]()
    steps = Names((it.name, it) for it in every_step(prepared.program) if isinstance(it, Choose))
    for event in (it for it in events_in(outcome.trace, "choice") if it.name in steps):
        answers = choices_for(steps[event.name].answer.type, prepared.vocabulary)
        found.setdefault(event.name, Input(event.name, "", plain_text(event.value), answers))
    return tuple(found.values())


def example_in(
    draft: Draft, edited: Encounter, trial: Trial, name: str, choices: Choices, workspace: Workspace
) -> Draft:
    """With just the two characters if that gives the same outcome, and else with everyone."""
    checked = edited.loaded.prepared.encounter
    heading = dict(_circumstances(edited, trial, workspace.describe(draft).name, choices))
    for has_everyone in (False, True):
        example = {"name": name, **heading, **example_of(trial, checked, has_everyone)}
        written: Written = {key: value for key, value in example.items() if value}
        kept = replace(draft, text=edits.with_item(draft.text, ("examples",), written))
        if workspace.check(kept).examples[-1:] == ((name.strip(), True),):
            break
    return kept


def _circumstances(
    edited: Encounter, trial: Trial, own_name: str, choices: Choices
) -> Iterator[tuple[str, Written]]:
    checked = edited.loaded.prepared.encounter
    program, vocabulary = checked.program, checked.vocabulary

    def unusual(values: Mapping[Any, Any]) -> Written:
        texts = {field: vocabulary.text(value, field.type) for field, value in values.items()}
        return {
            it.name: text for it, text in texts.items() if text != input_for(it, vocabulary).usual
        }

    action = program.actions[trial.action]
    yield "action", "" if action is program.main_action else action.name
    yield "options", unusual(checked.options_for(action))
    others = (it.document.source.path for it in program.house_rules if it.name != own_name)
    yield "house_rules", [path.stem for path in others if path]
    for section in ("settings", "scene"):
        yield section, unusual({k: v for k, v in checked.facts.items() if k.section == section})
    yield "choices", {name: [*map(str, several(it))] for name, it in choices.items()}
