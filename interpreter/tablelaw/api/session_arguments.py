"""A caller's Python values, turned into the entries of a fight's record."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias, TypeVar

from tablelaw.faults import NOWHERE, Place, Source, TablelawError, error
from tablelaw.formulas.types import YES_NO
from tablelaw.names import Names
from tablelaw.program import steps
from tablelaw.program.model import every_step
from tablelaw.program.naming import look_up
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.arguments import argument
from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.session.asking import question_for, refuse_own_enemy
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt, Prompt, RollPrompt
from tablelaw.session.turn import OpenQuestion

P = TypeVar("P", bound=Prompt)

_RULES = Place(Source("the rules", is_argument=True))

Values: TypeAlias = Mapping[str, "Plain | list[str] | tuple[str, ...] | Mapping[str, Plain]"]
"""Fields by name. A list is of words, and an inner mapping writes out a catalogue entry."""
TypedDice: TypeAlias = str | Sequence[int | str]


def texts(values: Values | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in (values or {}).items():
        if isinstance(value, Mapping):
            found |= {f"{name}.{column}": _text(held) for column, held in value.items()}
        elif isinstance(value, list | tuple):
            found[str(name)] = ", ".join(map(_text, value)) or "none"
        else:
            found[str(name)] = _text(value)
    return found


def open_question(played: Playthrough) -> OpenQuestion:
    if played.open is None:
        raise error(NOWHERE, "The fight is over. Undo its last step to change how it ended.")
    return played.open


def open_prompt(played: Playthrough, wanted: type[P]) -> P:
    prompt = open_question(played).prompt
    if not isinstance(prompt, wanted):
        asked = question_for(prompt, played.now, None).text
        raise error(NOWHERE, f"The fight is waiting for something else: {asked}")
    return prompt


def action_given(
    played: Playthrough, action: str | None, target: str | None, options: Values | None
) -> ActionAnswer:
    """Names are spelt as the rules spell them, since the log shows them."""
    prompt, prepared = open_prompt(played, ActionPrompt), played.now.prepared
    routine = prompt.usual_action
    if action:
        routine = look_up(argument("action", action), prepared.program.actions, "action")
    if target:
        target = prepared.vocabulary.characters[
            prepared.encounter.index_of(argument("target", target))
        ]
    known, given = Names((it.name, it) for it in routine.options), {}
    for name, text in texts(options).items():
        option = look_up(argument("options", name), known, "option")
        if text:
            value = prepared.vocabulary.read_field(argument("options", text), option)
            is_named = option.type is YES_NO or prepared.vocabulary.choices(option.type)
            given[option.name] = prepared.vocabulary.text(value, option.type) if is_named else text
    plan = ActionAnswer(prompt.name, routine.name if action else "", target or "", given)
    refuse_own_enemy(plan, prompt, played.now)
    return plan


def roll_given(
    played: Playthrough, score: int | str | None, faces: TypedDice | None
) -> RollAnswer | None:
    """None leaves it to the dice."""
    name = open_prompt(played, RollPrompt).name
    if score is not None and faces is not None:
        raise error(NOWHERE, "Type the faces or the score, not both.")
    if faces is not None:
        return RollAnswer(
            name, (faces if isinstance(faces, str) else " ".join(map(str, faces))).strip()
        )
    return None if score is None else RollAnswer(name, score=str(score).strip())


def choice_given(played: Playthrough, answer: Plain) -> ChoiceAnswer:
    return ChoiceAnswer(
        open_prompt(played, ChoicePrompt).name, "" if answer is None else _text(answer)
    )


@contextmanager
def plain_refusals(played: Playthrough) -> Iterator[None]:
    """A `refuse` step is the rules at work. Quoting its line would make it look like a slip."""
    try:
        yield
    except TablelawError as raised:
        every = every_step(played.now.prepared.program)
        refusals = {step.place for step in every if isinstance(step, steps.Refuse)}
        raised.faults = tuple(
            replace(it, place=_RULES) if it.place in refusals else it for it in raised.faults
        )
        raise


def _text(value: Plain) -> str:
    return (repr(value) if isinstance(value, float) else plain_text(value)).strip()
