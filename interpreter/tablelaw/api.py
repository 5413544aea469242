"""The Python API. `tablelaw/__init__.py` lists the names that are kept for good."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from tablelaw.analysis.checking import CheckedFile, check_paths
from tablelaw.analysis.loading import load_encounter
from tablelaw.analysis.odds import Odds, exact_odds
from tablelaw.analysis.simulation import Simulation, simulate
from tablelaw.analysis.single import Fight, Resolution, Table
from tablelaw.faults import Fault, Place, Source, TablelawError, error
from tablelaw.read.document import Kind, read_document
from tablelaw.read.nodes import Scalar
from tablelaw.rules.library import Library
from tablelaw.rules.vocabulary import Plain
from tablelaw.run.answers import Answers, TypedFaces
from tablelaw.run.play import Move, plan_move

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
    ) -> None:
        library = Library()
        document = library.encounter(_typed("encounter", encounter))
        added = [_typed("--with", rule) for rule in house_rules]
        left_out = [_typed("--without", rule) for rule in without]
        pairs = [_pair("--set", name, value) for name, value in (values or {}).items()]
        self._loaded = load_encounter(document, library, added, left_out, pairs)
        self._cast = self._loaded.cast

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(rule.name for rule in self._cast.program.house_rules)

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence for each house rule that took the place of another."""
        return self._loaded.remarks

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
        table = Table(self._cast, self._answers(rolls, choices), _seed(seed), detailed=True)
        return table.resolve(self._move(action, actor, target))

    def fight(
        self,
        *,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
        detailed: bool = False,
    ) -> Fight:
        return Table(self._cast, self._answers(rolls, choices), _seed(seed), detailed).fight()

    def odds(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
    ) -> Odds:
        move = self._move(action, actor, target)
        return exact_odds(self._cast, move, self._answers(rolls, choices))

    def simulate(self, fights: int | None = None, *, seed: int | None = None) -> Simulation:
        return simulate(self._cast, fights or 40_000, _seed(seed))

    def _move(self, action: str | None, actor: str | None, target: str | None) -> Move:
        named = {"--action": action, "--actor": actor, "--target": target}
        given = (None if name is None else _typed(flag, name) for flag, name in named.items())
        return plan_move(self._cast, *given)

    def _answers(self, rolls: Rolls | None, choices: Choices | None) -> Answers:
        typed_rolls = [
            _faces(name, roll) if isinstance(roll, list | tuple) else _pair("--roll", name, roll)
            for name, given in (rolls or {}).items()
            for roll in _several(given)
        ]
        typed_choices = [
            _pair("--choose", name, answer)
            for name, given in (choices or {}).items()
            for answer in _several(given)
        ]
        return Answers(self._cast.program, typed_rolls, typed_choices)


@dataclass(frozen=True)
class Listed:
    kind: Kind
    name: str
    ruleset: str
    summary: str
    path: Path


def available() -> list[Listed]:
    """The shipped rulesets, house rules and encounters, and those of the current folder."""
    library = Library()
    rulesets = library.rulesets()
    named = [*rulesets.items()]
    for ruleset in rulesets.values():
        named += library.house_rules(ruleset).items()
    found = []
    for name, path in dict.fromkeys([*named, *library.encounters().items()]):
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
    return check_paths(map(Path, paths), Library())


def _seed(seed: int | None) -> int:
    if seed is not None and seed < 0:
        raise error(_typed("--seed", seed).place, "A seed cannot be negative.")
    return secrets.randbelow(1_000_000) if seed is None else seed


def _several(given: object) -> Sequence[object]:
    return given if isinstance(given, list | tuple) else [given]


def _text(value: object) -> str:
    return "nobody" if value is None else str(value)


def _typed(flag: str, value: object) -> Scalar:
    """A value from a flag or a caller, as a one-line file that a message can point into."""
    return Scalar(_text(value), Place(Source(flag, _text(value))))


def _pair(flag: str, name: str, value: object) -> tuple[Scalar, Scalar]:
    source = Source(flag, f"{name}={_text(value)}")
    return Scalar(name, Place(source)), Scalar(_text(value), Place(source, 1, len(name) + 2))


def _faces(name: str, faces: Sequence[object]) -> tuple[Scalar, TypedFaces]:
    key, written = _pair("--faces", name, ",".join(map(str, faces)))
    typed, column = [], written.place.column
    for face in map(str, faces):
        typed.append(Scalar(face, Place(written.place.source, 1, column)))
        column += len(face) + 1
    return key, TypedFaces(tuple(typed), written.place)
