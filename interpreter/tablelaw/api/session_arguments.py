"""What a caller gives a session, checked and made into entries for its record."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, TypeAlias, TypeVar, get_args

from tablelaw.engine.run.answers import ActionAnswer, Answer, ChoiceAnswer, RollAnswer
from tablelaw.faults import NOWHERE, Place, Source, TablelawError, argument_error, error
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.naming import look_up, one_of
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.nodes import typed
from tablelaw.language.reading.scalars import argument, whole_number
from tablelaw.names import Names
from tablelaw.session.entries import (
    ConditionChange,
    RecordEntry,
)
from tablelaw.session.forms import (
    is_the_default_of,
)
from tablelaw.session.orders import Always, StandingOrders
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import (
    ActionPrompt,
    ChoicePrompt,
    OpenQuestion,
    Prompt,
    RollPrompt,
    question_for,
    refuse_own_enemy,
)

P = TypeVar("P", bound=Prompt)

_LONGEST_NAME = 40
_RULES = Place(Source("the rules", is_argument=True))

Columns: TypeAlias = Mapping[str, Plain]
Values: TypeAlias = Mapping[str, "Plain | Columns | Sequence[str | Columns]"]
"""Fields by name. An inner mapping writes out a catalogue entry. A list is of words or entries."""
ForWhom: TypeAlias = Literal["them", "everyone"]
"""Whom an answer for always is for: whoever is asked now, or all."""
TypedDice: TypeAlias = str | Sequence[int | str]


def texts(values: Values | None) -> dict[str, str]:
    """An entry's columns become `weapon.damage`, and those of a list of them `attacks.1.damage`."""
    found: dict[str, str] = {}
    for name, value in (values or {}).items():
        if isinstance(value, Mapping):
            found |= {f"{name}.{column}": _text(held) for column, held in value.items()}
        elif isinstance(value, str) or not isinstance(value, Sequence):
            found[str(name)] = _text(value)
        elif len(words := [item for item in value if not isinstance(item, Mapping)]) == len(value):
            found[str(name)] = ", ".join(map(_text, words)) or "none"
        else:
            for number, item in enumerate(value, 1):
                columns = {"name": "", **item} if isinstance(item, Mapping) else {"name": item}
                found |= texts({f"{name}.{number}": columns})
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
    prompt = open_prompt(played, ActionPrompt)
    prepared = played.now.prepared
    routine = prompt.usual_action
    if action:
        routine = look_up(argument("action", action), prepared.program.actions, "action")
    if target:
        target = prepared.vocabulary.characters[
            prepared.encounter.index_of(argument("target", target))
        ]
    known = Names((field.name, field) for field in routine.options)
    given = {}
    for name, text in texts(options).items():
        option = look_up(argument("options", name), known, "option")
        if text:
            value = prepared.vocabulary.read_field(argument("options", text), option)
            is_named = option.type is YES_NO or prepared.vocabulary.choices(option.type)
            given[option.name] = prepared.vocabulary.text(value, option.type) if is_named else text
    target = target or prompt.target_for(routine, played.now)
    plan = ActionAnswer(prompt.name, routine.name if action else "", target, given)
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


def character_given(played: Playthrough, called: str, name: str) -> str:
    return played.now.prepared.encounter.character(argument(called, name)).name


def condition_given(
    played: Playthrough,
    character: str,
    condition: str,
    by: str | None,
    lasts: str | None,
    amount: int | str | None,
) -> ConditionChange:
    holder = character_given(played, "character", character)
    declared = played.now.prepared.program.conditions
    name = " ".join(condition.split())
    if lasts is None:
        if amount:
            message = "This is for one that you make up, with 'lasts'."
            advice = "To give a number to one of the rules', correct the character."
            raise argument_error("amount", amount, f"{message} {advice}")
        name = look_up(argument("condition", name), declared, "condition").name
        return ConditionChange(holder, name, giver=character_given(played, "by", by or holder))
    if not 0 < len(name) <= _LONGEST_NAME:
        raise error(NOWHERE, f"Give the condition a name of up to {_LONGEST_NAME} characters.")
    if name in declared:
        raise error(NOWHERE, f"The rules have their own '{name}'. Give that, or pick another name.")
    is_counted = lasts in ("actions", "time")
    count = whole_number(typed(str(amount or 0)), "How long it lasts") if is_counted else 0
    if is_counted and count < 1:
        raise error(NOWHERE, "Say how many it lasts for: 1 or more.")
    return ConditionChange(holder, name, lasts=lasts, amount=str(count or ""))


def orders_with(
    orders: StandingOrders, played: Playthrough, entry: RecordEntry | None, whom: ForWhom | None
) -> StandingOrders:
    """With this answer to the open question as the answer for always. A target is not kept."""
    if whom is None:
        return orders
    question = open_question(played)
    kind, name, who = question.horizon.open.asked_of
    who = who if one_of(argument("always", whom), get_args(ForWhom), "word") == "them" else ""
    match entry, question.prompt:
        case ActionAnswer(automatic=False, action=action, options=options), ActionPrompt() as asked:
            routine = played.now.prepared.program.actions.get(action, asked.usual_action)
            kept = {
                option.name: options[option.name]
                for option in routine.options
                if option.name in options and not option.names_someone
                if not is_the_default_of(option, options[option.name])
            }
            return orders.with_always(Always(kind, name, who, routine.name, kept))
        case ChoiceAnswer(answer=answer), ChoicePrompt() as choice:
            spelt = Names((each, each) for each in choice.answers).get(answer) or answer
            return orders.with_always(Always(kind, name, who, spelt))
        case Answer(automatic=True), _:
            return orders.with_always(Always(kind, name, who))
    raise error(NOWHERE, "This cannot be the answer every time. Leave it to the rules instead.")


@contextmanager
def plain_refusals(played: Playthrough) -> Iterator[None]:
    """A `refuse` step is the rules at work. Quoting its line would make it look like a slip."""
    try:
        yield
    except TablelawError as raised:
        refusals = played.now.prepared.program.refusals
        raised.faults = tuple(
            replace(fault, place=_RULES) if fault.place in refusals else fault
            for fault in raised.faults
        )
        raise


def _text(value: Plain) -> str:
    return (repr(value) if isinstance(value, float) else plain_text(value)).strip()
