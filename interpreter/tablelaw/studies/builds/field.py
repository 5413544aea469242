"""The builds that the rules and a formula allow, out of every combination of some values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column, take
from tablelaw.engine.run.prepared import PreparedEncounter, offenders, prepare
from tablelaw.engine.wasm.scenario import Starts
from tablelaw.faults import Place, error
from tablelaw.language.formulas.tree import GROUP, LIST_POSITION, OWN_SIDE, SELF, Formula
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Plain
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import argument, named_argument
from tablelaw.loading.overrides import with_settings
from tablelaw.names import fold
from tablelaw.studies.matchups import one_on_one, require_duels

MOST_BUILDS = 2_000

_MOST_COMBINATIONS = 2_000_000
_COMBINATIONS_AT_ONCE = 50_000

Picks = NDArray[np.intp]
"""A row for each thing that varies and a column for each build: which of its values they have."""


@dataclass(frozen=True)
class Varied:
    name: str
    values: tuple[Plain, ...]
    given: dict[Field, Column]
    """What each of those comes to. One name can give several fields, as `2d6` does."""


@dataclass(frozen=True)
class FieldOfBuilds:
    duel: CheckedEncounter
    """The character against a copy."""
    varied: tuple[Varied, ...]
    picks: Picks

    def __len__(self) -> int:
        return int(self.picks.shape[1])

    def values_of(self, build: int) -> dict[str, Plain]:
        picked = zip(self.varied, self.picks[:, build], strict=True)
        return {varied.name: varied.values[pick] for varied, pick in picked}

    def only(self, wanted: Column) -> "FieldOfBuilds":
        return replace(self, picks=self.picks[:, wanted])

    @cached_property
    def sheets(self) -> dict[Field, Column]:
        return {
            field: column[picks]
            for varied, picks in zip(self.varied, self.picks, strict=True)
            for field, column in varied.given.items()
        }

    def duels(self, fights: range, dice: int, first: Column, second: Column) -> Starts:
        """Between these builds and those, with the dice from that number on."""
        given = {
            (field, who): column[builds]
            for field, column in self.sheets.items()
            for who, builds in enumerate((first, second))
        }
        return Starts(fights.start, dice + np.arange(len(fights)), given)

    def value_for_each(self, formula: Formula) -> Column:
        """Of a formula that is about one sheet alone."""
        one = self.duel.characters[0]
        one = replace(one, given=one.given | dict.fromkeys(self.sheets, 0))
        crowd = PreparedEncounter(replace(self.duel, characters=(one,) * len(self)))
        crowd.sheets.give(self.sheets)
        found = crowd.evaluator.outside_a_fight(formula, {SELF: np.arange(len(self))})
        return np.broadcast_to(found, len(self))


def is_about_one_sheet(formula: Formula) -> bool:
    return not formula.extent.group_depth and formula.reads.isdisjoint(
        (OWN_SIDE, LIST_POSITION, GROUP)
    )


def legal_builds(
    encounter: CheckedEncounter,
    like: Scalar,
    vary: Mapping[str, Sequence[str]],
    where: Scalar | None,
) -> FieldOfBuilds:
    who = encounter.index_of(like)
    if not vary:
        raise error(like.place, "Say what may vary, such as a trait from 1 to 5.")
    require_duels(encounter, like.place)
    duel = one_on_one(encounter, (who, who))
    varied = tuple(_varied(duel, name, values) for name, values in vary.items())
    blamed = (where or argument("vary", list(vary)[-1])).place
    shape = [len(each.values) for each in varied]
    if (combinations := prod(shape)) > _MOST_COMBINATIONS:
        message = f"These values make {combinations:,} combinations to sift"
        raise error(blamed, f"{message}, past the limit of {_MOST_COMBINATIONS:,}. Vary less.")
    test = _test(where, duel)
    refusals = [check for check in duel.program.checks if check.severity == "error"]
    kept = []
    meeting_the_test = 0
    for start in range(0, combinations, _COMBINATIONS_AT_ONCE):
        numbers = np.arange(start, min(start + _COMBINATIONS_AT_ONCE, combinations))
        builds = FieldOfBuilds(duel, varied, np.array(np.unravel_index(numbers, shape)))
        builds = builds.only(builds.value_for_each(test) != 0) if test else builds
        meeting_the_test += len(builds)
        for check in refusals:
            if len(builds) and is_about_one_sheet(check.when):
                builds = builds.only(builds.value_for_each(check.when) == 0)
        kept.append(builds.picks)
        if sum(picks.shape[1] for picks in kept) > MOST_BUILDS:
            message = f"This makes more than {MOST_BUILDS:,} builds, which is the limit."
            raise error(blamed, f"{message} Vary less, or hold them to a number of points.")
    builds = FieldOfBuilds(duel, varied, np.concatenate(kept, axis=1))
    if not all(is_about_one_sheet(check.when) for check in refusals):
        builds = builds.only([build for build in range(len(builds)) if _can_fight(builds, build)])
    _require_two(len(builds), meeting_the_test, combinations, blamed)
    return builds


def _varied(duel: CheckedEncounter, name: str, values: Sequence[str]) -> Varied:
    if not values:
        raise error(argument("vary", name).place, "Give at least one value to try.")
    if "." in name or fold(name) == "count":
        message = "Name a field of the sheet by itself, with nobody's name before it."
        raise error(argument("vary", name).place, message)
    own = duel.characters[0]
    changed = {}
    for text in dict.fromkeys(values):
        key, value = named_argument("vary", name, text)
        changed[text] = with_settings(duel, [(replace(key, text=f"{own.name}.{name}"), value)])
    sheets = [encounter.characters[0].given for encounter in changed.values()]
    fields = {
        field
        for sheet in sheets
        for field in (*sheet, *own.given)
        if sheet.get(field) != own.given.get(field)
    }
    prepared = [PreparedEncounter(encounter) for encounter in changed.values()]
    given = {
        field: np.array([take(each.sheets.traits(field), 0) for each in prepared])
        for field in fields
    }
    return Varied(name, tuple(_plain(text, name, duel) for text in changed), given)


def _plain(text: str, name: str, duel: CheckedEncounter) -> Plain:
    if field := duel.program.givable.get(name):
        return duel.vocabulary.plain(
            duel.vocabulary.read(argument("vary", text), field.type, ""), field.type
        )
    return int(text) if text.removeprefix("-").isdecimal() else text


def _test(where: Scalar | None, duel: CheckedEncounter) -> Formula | None:
    if where is None:
        return None
    test = duel.program.test_of_a_character(where)
    if not is_about_one_sheet(test):
        raise error(where.place, "This can read only the build's own sheet, and the settings.")
    return test


def _can_fight(builds: FieldOfBuilds, build: int) -> bool:
    """A check that reads other characters is put to a duel with a copy."""
    mirror = builds.duels(range(1), 0, [build], [build]).first_in(builds.duel)
    prepared = prepare(mirror)
    refusals = (check for check in mirror.program.checks if check.severity == "error")
    return not any(next(offenders(check, prepared), None) for check in refusals)


def _require_two(builds: int, meeting_the_test: int, combinations: int, blamed: Place) -> None:
    if not meeting_the_test:
        raise error(blamed, f"None of the {combinations:,} combinations meets this.")
    if not builds:
        raise error(blamed, "The rules' own checks refuse every build that this makes.")
    if builds == 1:
        raise error(blamed, "This leaves just one build, and it takes two to fight.")
