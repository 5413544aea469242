"""A caller's Python values, turned into what the packages below take."""

import re
import secrets
import threading
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from typing import TypeAlias, TypedDict, TypeVar

from tablelaw import limits
from tablelaw.api.files import Draft
from tablelaw.engine.run.answers import RollAnswer
from tablelaw.engine.run.play import Request
from tablelaw.engine.simulation.options import (
    USUAL_FIGHTS as USUAL_FIGHTS,
    USUAL_SECONDS as USUAL_SECONDS,
    Progress,
    RunOptions,
    untold,
    usable_cores as usable_cores,
)
from tablelaw.faults import argument_error
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import argument, named_argument
from tablelaw.limits import VARIANTS as VARIANTS, WHOLE_NUMBER as WHOLE_NUMBER
from tablelaw.loading.finder import Finder
from tablelaw.loading.tactics import each_tactic

T = TypeVar("T")

Reference: TypeAlias = str | PathLike[str] | Draft
"""A name, the path of a file, or text that need not be in a file."""
Rolls: TypeAlias = Mapping[str, int | str | Sequence[int | str | Sequence[int | str]]]
"""For each roll, a score or a list of them in order. An inner list gives faces, not a score."""
Choices: TypeAlias = Mapping[str, Plain | Sequence[Plain]]
NamedTactics: TypeAlias = Mapping[str, str | Sequence[str]]
"""For `everyone`, a side or a character: the name of a tactic, or several."""

_RANGE = re.compile(r"\s*([+-]?\d{1,16})\s*(?:\.\.|to|-|–)\s*([+-]?\d{1,16})\s*")

FACES = "rolls (faces)"
"""How a message names an item of `rolls` that gives faces."""


def rules_given(
    called: str, references: Iterable[Reference], finder: Finder
) -> list[Scalar | Document]:
    return [
        reference.document(finder, "house_rule")
        if isinstance(reference, Draft)
        else argument(called, reference)
        for reference in one_or_more(references)
    ]


def names_given(called: str, names: Iterable[str]) -> list[Scalar]:
    return [argument(called, name) for name in one_or_more(names)]


def one_or_more(given: Iterable[T]) -> list[T]:
    """A lone name is not a list of its letters."""
    return [given] if isinstance(given, str | PathLike | Draft) else list(given)  # type: ignore[list-item]


def values_given(values: Mapping[str, Plain] | None) -> list[tuple[Scalar, Scalar]]:
    return [named_argument("values", name, value) for name, value in (values or {}).items()]


def values_to_sweep(name: str, listed: str) -> list[str]:
    """From text such as `1..5` or `10,20,30`."""
    if not listed.strip():
        raise argument_error("vary", f"{name}=", "Give the values to try, such as 1..5 or 2,4,8.")
    values: list[str] = []
    for item in listed.split(","):
        if not (ends := _RANGE.fullmatch(item)):
            values.append(item.strip())
            continue
        first, last = map(int, ends.groups())
        if abs(last - first) >= limits.VARIANTS:
            message = f"This makes more variants than the limit of {limits.VARIANTS:,}."
            raise argument_error(
                "vary", f"{name}={listed}", f"{message} List a few, as in 10,20,30."
            )
        step = 1 if first <= last else -1
        values += map(str, range(first, last + step, step))
    return values


def sweeps_given(vary: Mapping[str, str | Sequence[Plain]] | None) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(
            values_to_sweep(name, swept) if isinstance(swept, str) else map(plain_text, swept)
        )
        for name, swept in (vary or {}).items()
    }


def values_to_search(name: str, values: str | Sequence[Plain]) -> Sequence[Plain]:
    """Only some of a range are ever tried, so it may be of any length."""
    if isinstance(values, str) and (ends := _RANGE.fullmatch(values)):
        low, high = sorted(map(int, ends.groups()))
        return range(low, high + 1)
    if isinstance(values, str):
        values = [_number_or_word(value) for value in values_to_sweep(name, values)]
    if not values:
        raise argument_error("vary", name, "Give at least one value to try.")
    if isinstance(values, range):
        return values
    numbers = {
        value for value in values if isinstance(value, int | float) and not isinstance(value, bool)
    }
    if numbers.issuperset(values):
        return sorted(numbers)
    return list(dict.fromkeys(map(plain_text, values)))


def _number_or_word(text: str) -> Plain:
    if not (found := re.fullmatch(r"[+-]?\d{1,16}(\.\d{1,6})?", text)):
        return text
    return float(text) if found[1] else int(text)


def tactics_given(tactics: NamedTactics | None) -> list[tuple[Scalar, Scalar]]:
    given = (tactics or {}).items()
    return [
        pair
        for who, names in given
        for joined in one_or_more(names)
        for pair in each_tactic(*named_argument("tactics", who, joined))
    ]


def seed_given(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(1_000_000)
    return whole_number_given("seed", seed, 0)


def whole_number_given(called: str, number: object, least: int) -> int:
    if not isinstance(number, Integral):
        raise argument_error(called, repr(number), "This must be a whole number.")
    if int(number) < least:
        problem = f"This must be at least {least}." if least else f"A {called} cannot be negative."
        raise argument_error(called, number, problem)
    return int(number)


class RunArguments(TypedDict, total=False):
    """What every long question takes. `Encounter.simulate` says what each means."""

    fights: int | None
    seed: int | None
    jobs: int
    progress: Progress | None
    stop: threading.Event | None


def run_options_given(
    fights: int | None = None,
    seed: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> RunOptions:
    fights = None if fights is None else whole_number_given("fights", fights, 1)
    jobs = whole_number_given("jobs", jobs, 1)
    return RunOptions(seed_given(seed), fights, jobs, progress or untold, stop or threading.Event())


def request_given(
    rolls: Rolls | None,
    choices: Choices | None,
    action: str | None = None,
    actor: str | None = None,
    target: str | None = None,
) -> Request:
    def if_given(called: str, name: str | None) -> Scalar | None:
        return None if name is None else argument(called, name)

    return Request(
        if_given("action", action),
        if_given("actor", actor),
        if_given("target", target),
        tuple(
            _roll(name, item) for name, given in (rolls or {}).items() for item in several(given)
        ),
        tuple(
            named_argument("choices", name, answer)
            for name, given in (choices or {}).items()
            for answer in several(given)
        ),
    )


def several(given: object) -> Sequence[object]:
    return given if isinstance(given, list | tuple) else [given]


def _roll(name: str, given: object) -> tuple[Scalar, RollAnswer]:
    if not isinstance(given, list | tuple):
        key, score = named_argument("rolls", name, given)
        return key, RollAnswer(name, score=score.text, place=score.place)
    key, faces = named_argument(FACES, name, ",".join(map(str, given)))
    return key, RollAnswer.showing(name, map(str, given), faces.place)
