"""What one more point of each trait, or each power, does to a side's chance of winning."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from tablelaw.columns import take
from tablelaw.engine.cancellation import CutShort
from tablelaw.engine.run.prepared import PreparedEncounter, prepare
from tablelaw.engine.simulation.estimates import Estimate, Share
from tablelaw.engine.simulation.measures import Measure
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import Simulation, simulate_all
from tablelaw.faults import Fault, error
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO, WordList
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import named_argument
from tablelaw.loading.encounter import everyone_called
from tablelaw.loading.load import Setting
from tablelaw.loading.overrides import with_settings
from tablelaw.names import listed, spoken
from tablelaw.studies.evening import scenario_of
from tablelaw.studies.wording import percent, points

_ONE_SIDED = 0.02
_SHOWS_PLAINLY = 0.1


@dataclass(frozen=True)
class TraitWorth:
    name: str
    is_power: bool
    """It is had or not, and so has no points."""
    change: Estimate
    """In the share won."""
    exceeds_noise: bool
    """Allowing for how many traits were tried."""
    before: "TraitWorth | None" = None
    """Without the house rules that were added."""
    listed_under: str = ""
    """For a word of a list that is no power, and so means nothing by itself."""

    @property
    def label(self) -> str:
        if self.listed_under:
            return f"{spoken(self.name)} under {spoken(self.listed_under)}"
        return spoken(self.name) if self.is_power else f"{spoken(self.name)} +1"

    def to_json(self) -> dict[str, Any]:
        change = self.change
        return {
            "name": self.name,
            **({"listed_under": self.listed_under} if self.listed_under else {}),
            "change": change.value,
            "low": change.value - change.margin,
            "high": change.value + change.margin,
            "exceeds_noise": self.exceeds_noise,
            **({"before": self.before.to_json()} if self.before else {}),
        }


@dataclass(frozen=True)
class Worth:
    who: str
    side: str
    traits: tuple[TraitWorth, ...]
    """The most valuable comes first. Empty if it was stopped before any fight was finished."""
    as_it_stands: Simulation
    remarks: tuple[str, ...]
    before: "Worth | None" = None
    """Without the house rules that were added."""

    @property
    def wins(self) -> Share:
        return self.as_it_stands.wins[self.side]

    @property
    def cut_short(self) -> CutShort | None:
        return self.as_it_stands.cut_short

    @property
    def warnings(self) -> tuple[Fault, ...]:
        return self.as_it_stands.warnings

    @property
    def answer(self) -> str:
        if not self.traits:
            return "No fight was finished, so no trait was weighed."
        best, *others = self.traits
        now = percent(self.wins.share)
        if not (best.exceeds_noise and best.change.value > 0):
            return f"No one thing clearly helps {self.who}: the share won by {self.side} is {now}."
        level = [trait for trait in others if not _are_apart(best, trait)]
        rivals = f" As much may be had from {listed((trait.label for trait in level[:3]), 'or')}."
        then = percent(self.wins.share + best.change.value)
        return (
            f"For {self.who}, {best.label} is worth most: the share won by {self.side} goes from "
            f"{now} to {then}.{rivals * bool(level)}{self._about_the_rules()}"
        )

    def _about_the_rules(self) -> str:
        if not (self.before and self.before.traits):
            return ""
        was = self.before.traits[0]
        now = next((trait for trait in self.traits if trait.label == was.label), None)
        if now is None or not was.exceeds_noise:
            return ""
        return (
            f" Before the change of rules, {was.label} led with {points(was.change.value)} points, "
            f"and it is now worth {points(now.change.value)}."
        )

    def to_json(self) -> dict[str, Any]:
        run = self.as_it_stands
        before = {"wins_before": asdict(self.before.wins)} if self.before else {}
        return {
            "traits": [trait.to_json() for trait in self.traits],
            "wins": asdict(self.wins),
            **before,
            **{key: getattr(self, key) for key in ("answer", "who", "side", "remarks")},
            **{
                key: getattr(run, key)
                for key in ("fights", "exact", "tactics", "seed", "cut_short")
            },
        }


def _are_apart(one: TraitWorth, other: TraitWorth) -> bool:
    return (one.change - other.change).exceeds_noise


def worth(
    encounter: CheckedEncounter,
    who: Scalar,
    run_options: RunOptions,
    before: CheckedEncounter | None = None,
) -> Worth:
    if before is None:
        return _weighed(encounter, who, run_options)
    found = _weighed(encounter, who, _half_of(run_options, 0))
    earlier = _weighed(before, who, _half_of(run_options, 1))
    was = {trait.label: trait for trait in earlier.traits}
    traits = tuple(replace(trait, before=was.get(trait.label)) for trait in found.traits)
    return replace(found, traits=traits, before=earlier if was else None)


def _half_of(run_options: RunOptions, which: int) -> RunOptions:
    def tell(done: int, wanted: int) -> None:
        run_options.progress(which * wanted + done, 2 * wanted)

    return replace(run_options, progress=tell, seconds=run_options.seconds / 2)


def _weighed(encounter: CheckedEncounter, who: Scalar, run_options: RunOptions) -> Worth:
    members = everyone_called(encounter, who)
    side = _side_of(members, encounter, who)
    found = _gains(prepare(encounter), members)
    gains = list({(gain.name, gain.listed_under): gain for gain in found}.values())
    possible = [gain for gain in gains if gain.settings]
    if not possible:
        raise error(who.place, "There is no number on their sheet to raise, and no power to give.")
    variants = [encounter, *(with_settings(encounter, gain.settings) for gain in possible)]
    baseline, *runs = simulate_all(list(map(scenario_of, variants)), run_options, paired=True)
    traits = []
    for gain, run in zip(possible, runs, strict=True):
        if change := run.differences.get(Measure("wins", side, True)):
            is_clear = change.picked_from(len(possible)).exceeds_noise
            traits.append(
                TraitWorth(
                    gain.name, gain.is_power, change, is_clear, listed_under=gain.listed_under
                )
            )
    traits.sort(key=lambda trait: -trait.change.value)
    remarks = [encounter.not_played] if encounter.not_played else []
    if full := [spoken(gain.name) for gain in gains if not gain.settings]:
        remarks.append(f"Not tried, as there is no more to gain: {listed(full)}.")
    sheets = (encounter.characters[member] for member in members)
    lists = (
        name for sheet in sheets for name in sheet.fields_stood_in_for(encounter.program).values()
    )
    remarks += (
        f"The numbers under {spoken(name)} were not raised." for name in dict.fromkeys(lists)
    )
    is_close = not baseline.fights or _ONE_SIDED < baseline.wins[side].share < 1 - _ONE_SIDED
    if not is_close and all(trait.change.value < _SHOWS_PLAINLY for trait in traits):
        remarks.append("This fight is so one-sided that a point has little room to show.")
    is_named = encounter.vocabulary.characters[members[0]].casefold() == who.text.casefold()
    called = encounter.vocabulary.characters[members[0]] if is_named else who.text
    return Worth(called, side, tuple(traits), baseline, tuple(remarks))


def _side_of(members: Sequence[int], encounter: CheckedEncounter, who: Scalar) -> str:
    side, *others = {encounter.characters[member].side for member in members}
    if others:
        raise error(who.place, "Name one character, one group or one side.")
    if encounter.then and side != 0:
        raise error(who.place, "Over several fights, name the party or someone in it.")
    return encounter.vocabulary.sides[side]


class _Gain(NamedTuple):
    name: str
    is_power: bool
    settings: list[Setting]
    """One for each of them who can still gain it."""
    listed_under: str = ""


def _gains(prepared: PreparedEncounter, members: Sequence[int]) -> Iterator[_Gain]:
    program = prepared.program
    vocabulary = prepared.vocabulary
    sheets = [prepared.encounter.characters[member] for member in members]
    ignored = {sheet.name: sheet.fields_stood_in_for(program) for sheet in sheets}

    def set_to(field: Field, values: dict[str, object]) -> list[Setting]:
        return [
            named_argument("who", f"{name}.{field.name}", value) for name, value in values.items()
        ]

    traits = (
        each for each in program.fields.values() if each.section == "sheet" or each.is_a_trait
    )
    for field in (*traits, *program.printed.values()):
        is_printed = field.name in program.printed
        held: dict[str, Value] = {
            sheet.name: take(prepared.sheets.traits(field), member)
            for member, sheet in zip(members, sheets, strict=True)
            if field in sheet.given or not is_printed
            if field.name not in ignored[sheet.name]
        }
        if not held or field.hidden or program.for_players.of(field).hidden:
            continue
        if field.type in (WHOLE, DECIMAL):
            raised: dict[str, object] = {
                name: vocabulary.written(value + 1, field.type)
                for name, value in held.items()
                if field.maximum is None or value + 1 <= field.maximum
            }
            yield _Gain(field.name, False, set_to(field, raised))
        elif field.type is YES_NO:
            lacking: dict[str, object] = {name: "yes" for name, has in held.items() if not has}
            yield _Gain(field.name, True, set_to(field, lacking))
        elif isinstance(field.type, WordList):
            known = vocabulary.catalogues[field.type.catalogue]
            for word in known.columns:
                longer: dict[str, object] = {
                    name: f"{vocabulary.text(row, field.type)}, {word.name}"
                    for name, row in held.items()
                    if not known.rows[int(row)][word]
                }
                listed_under = "" if word.name in program.powers else field.name
                yield _Gain(word.name, True, set_to(field, longer), listed_under)
