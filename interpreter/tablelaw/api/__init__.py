"""The Python API. `tablelaw/__init__.py` lists the names that are kept for good."""

import secrets
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from tablelaw.build.finder import Finder
from tablelaw.checking.files import CheckedFile, check_paths
from tablelaw.faults import Fault, Place, TablelawError, error
from tablelaw.loading import load_encounter
from tablelaw.odds.exact import Odds, exact_odds
from tablelaw.program.vocabulary import Plain
from tablelaw.read.document import Kind, read_document
from tablelaw.read.nodes import Scalar
from tablelaw.read.typed import typed, typed_pair
from tablelaw.run.answers import TypedFaces
from tablelaw.run.outcomes import Fight, Resolution, play_fight, resolve_action
from tablelaw.run.request import Request
from tablelaw.simulation.scheduling import Effort, Progress
from tablelaw.simulation.summary import Simulation, simulate
from tablelaw.studies.comparison import Comparison, compare
from tablelaw.studies.variants import Recipe, make_variants, names_in

Reference: TypeAlias = str | PathLike[str]
"""A name, or the path of a file."""
Rolls: TypeAlias = Mapping[str, int | str | Sequence[int | str | Sequence[int | str]]]
"""For each roll, a score or a list of them in order. An inner list gives faces, not a score."""
Choices: TypeAlias = Mapping[str, Plain | Sequence[Plain]]


class Encounter:
    """Who fights, and under which rules. Running it never changes it."""

    def __init__(
        self,
        encounter: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        without: Iterable[str] = (),
        values: Mapping[str, Plain] | None = None,
        to_compare: Iterable[Reference] = (),
    ) -> None:
        finder = Finder()
        self._recipe = Recipe(
            finder.encounter(typed("encounter", encounter)),
            finder,
            [typed("--with", rule) for rule in house_rules],
            [typed("--without", rule) for rule in without],
            _settings(values),
            [name for stack in to_compare for name in names_in(str(stack), finder)],
        )
        self._loaded = load_encounter(*self._recipe)
        self._prepared = self._loaded.prepared

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(rule.name for rule in self._prepared.program.house_rules)

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence for each house rule that took the place of another."""
        return self._loaded.remarks

    @property
    def hidden_state(self) -> frozenset[str]:
        """The state fields that the rules mark as bookkeeping."""
        return frozenset(it.name for it in self._prepared.program.fields_in("state") if it.hidden)

    @property
    def warnings(self) -> tuple[Fault, ...]:
        return self._loaded.warnings

    def resolve(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
    ) -> Resolution:
        """One action, with real dice and a trace of every step."""
        request = _request(rolls, choices, action, actor, target)
        answers = request.answers(self._prepared.program)
        return resolve_action(self._prepared, request.move(self._prepared), answers, _seed(seed))[0]

    def fight(
        self,
        *,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
        detailed: bool = False,
    ) -> Fight:
        """One whole fight. With `detailed`, its trace holds every formula too."""
        answers = _request(rolls, choices).answers(self._prepared.program)
        return play_fight(self._prepared, answers, _seed(seed), detailed)[0]

    def odds(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
    ) -> Odds:
        """The exact chances of one action's results."""
        request = _request(rolls, choices, action, actor, target)
        return exact_odds(
            self._prepared, request.move(self._prepared), request.answers(self._prepared.program)
        )

    def simulate(
        self,
        fights: int | None = None,
        *,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Simulation:
        """By default 40,000 fights, or as many as 20 seconds allow.

        `progress` is told how many fights are done, and of how many. Setting `stop` makes do
        with those that are finished.
        """
        effort = _effort(fights, seed, jobs, progress, stop)
        return simulate(self._prepared, effort, _request(rolls, choices))

    def compare(
        self,
        *rules: Reference,
        vary: Mapping[str, Sequence[Plain]] | None = None,
        values: Mapping[str, Plain] | None = None,
        action: str | None = None,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Comparison:
        """This encounter beside itself with each rule, or `a+b`, and each value of `vary`.

        `values` are set in whichever variants have them.
        """
        named, remarks = make_variants(
            self._recipe, list(map(str, rules)), vary or {}, _settings(values)
        )
        effort = _effort(fights, seed, jobs, progress, stop)
        found = compare(named, effort, _request(rolls, choices, action, actor, target))
        return replace(found, remarks=remarks)


@dataclass(frozen=True)
class Listed:
    kind: Kind
    name: str
    ruleset: str
    summary: str
    path: Path


def available() -> list[Listed]:
    """The shipped rulesets, house rules and encounters, and those of the current folder."""
    finder = Finder()
    rulesets = finder.rulesets()
    named = [*rulesets.items()]
    for ruleset in rulesets.values():
        named += finder.house_rules(ruleset).items()
    found = []
    for name, path in dict.fromkeys([*named, *finder.encounters().items()]):
        try:
            document = read_document(path)
        except TablelawError:
            continue  # `check` says what is wrong with it.
        root = document.root
        ruleset_name = root.text("for") or root.text("ruleset")
        found.append(Listed(document.kind, name, ruleset_name, root.text("summary"), path))
    return found


def check(*paths: Reference) -> list[CheckedFile]:
    """Checks files and folders, and runs their examples. Faults are returned, not raised."""
    return check_paths(map(Path, paths), Finder())


def _seed(seed: int | None) -> int:
    if seed is not None and seed < 0:
        raise error(typed("--seed", seed).place, "A seed cannot be negative.")
    return secrets.randbelow(1_000_000) if seed is None else seed


def _effort(
    fights: int | None,
    seed: int | None,
    jobs: int,
    progress: Progress | None,
    stop: threading.Event | None,
) -> Effort:
    for flag, number in (("--fights", fights), ("--jobs", jobs)):
        if number is not None and number < 1:
            raise error(typed(flag, number).place, "This must be at least 1.")
    return Effort(_seed(seed), fights, jobs, progress, stop or threading.Event())


def _settings(values: Mapping[str, Plain] | None) -> list[tuple[Scalar, Scalar]]:
    return [typed_pair("--set", name, value) for name, value in (values or {}).items()]


def _request(
    rolls: Rolls | None,
    choices: Choices | None,
    action: str | None = None,
    actor: str | None = None,
    target: str | None = None,
) -> Request:
    def if_given(flag: str, name: str | None) -> Scalar | None:
        return None if name is None else typed(flag, name)

    return Request(
        if_given("--action", action),
        if_given("--actor", actor),
        if_given("--target", target),
        tuple(
            _faces(name, it) if isinstance(it, list | tuple) else typed_pair("--roll", name, it)
            for name, given in (rolls or {}).items()
            for it in _several(given)
        ),
        tuple(
            typed_pair("--choose", name, answer)
            for name, given in (choices or {}).items()
            for answer in _several(given)
        ),
    )


def _several(given: object) -> Sequence[object]:
    return given if isinstance(given, list | tuple) else [given]


def _faces(name: str, faces: Sequence[object]) -> tuple[Scalar, TypedFaces]:
    key, written = typed_pair("--faces", name, ",".join(map(str, faces)))
    scalars, column = [], written.place.column
    for face in map(str, faces):
        scalars.append(Scalar(face, Place(written.place.source, 1, column)))
        column += len(face) + 1
    return key, TypedFaces(tuple(scalars), written.place)
