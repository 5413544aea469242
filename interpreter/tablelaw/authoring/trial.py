"""One action worked with a house rule and without it, on the same dice."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablelaw.authoring.inputs import Input
from tablelaw.explain.trace import events_in
from tablelaw.explain.traced_play import Resolution
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.model import Program
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.nodes import Written, as_written
from tablelaw.language.reading.yaml_writer import OneLine
from tablelaw.names import spoken


@dataclass(frozen=True)
class Difference:
    who: str
    """Empty for one of the action's results."""
    name: str
    without: str
    with_rule: str


@dataclass(frozen=True)
class Trial:
    action: str
    actor: str
    target: str | None
    with_rule: Resolution
    without: Resolution | None
    """None if the action cannot be worked without the rule, as when the rule adds it."""
    rolls: dict[str, list[int | list[int | str]]]
    """The scores, or the faces where the rules read those."""
    choices: tuple[Input, ...]
    """Each that came up, with the answer that it got."""
    start: dict[str, dict[str, Plain]]
    """Everyone's state before the action."""
    remarks: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        """A name for it as an example."""
        dice = (
            f"{spoken(name)} {' then '.join(map(_spelt, roll))}"
            for name, roll in self.rolls.items()
        )
        whom = f" on {self.target}" if self.target else ""
        return ", ".join([f"{self.actor}'s {spoken(self.action)}{whom}", *dice])[:100]

    @property
    def differences(self) -> list[Difference]:
        """State that only the rule has counts if the action changed it."""
        before = _facts(self.without.results, self.without.state) if self.without else {}
        unchanged = _facts({}, self.start) | before
        return [
            Difference(*key, plain_text(before[key]) if key in before else "", plain_text(value))
            for key, value in _facts(self.with_rule.results, self.with_rule.state).items()
            if key not in unchanged or unchanged[key] != value
        ]

    @property
    def changes_a_value(self) -> bool:
        return any(
            difference.who or difference.without or difference.with_rule not in ("0", "no")
            for difference in self.differences
        )

    @property
    def changes_the_log(self) -> bool:
        return self.without is None or _said(self.without) != _said(self.with_rule)


def out_of_range(outcome: Resolution, program: Program) -> Iterator[str]:
    """A field's `min` and `max` bind those who fill in a sheet, but no step."""
    for who, state in outcome.state.items():
        for field in program.fields_in("state"):
            if isinstance(value := state.get(field.name), int):
                ends_at = f"{who}'s {spoken(field.name)} ends at {value}, past its"
                if field.minimum is not None and value < field.minimum:
                    yield f"{ends_at} lowest of {field.minimum}. 'subtract' would stop there."
                if field.maximum is not None and value > field.maximum:
                    yield f"{ends_at} highest of {field.maximum}."


def example_of(trial: Trial, encounter: CheckedEncounter, has_everyone: bool) -> dict[str, Written]:
    """The characters, dice and outcome. It expects what the rule changed, or else every result."""
    roles = {"actor": trial.actor, **({"target": trial.target} if trial.target else {})}
    example: dict[str, Written] = {}
    if has_everyone:
        example["sides"] = {
            side: [*map(_sheet, members)] for side, members in encounter.sides.items()
        }
        example |= roles
    else:
        by_name = {character.name: character for character in encounter.characters}
        example |= {role: _sheet(by_name[name]) for role, name in roles.items()}
    scores: dict[str, Written] = {}
    faces: dict[str, Written] = {}
    for name, rolled in trial.rolls.items():
        written: list[Written] = [
            [*map(str, part)] if isinstance(part, list) else str(part) for part in rolled
        ]
        holder = faces if isinstance(rolled[0], list) else scores
        holder[name] = written[0] if len(written) == 1 and written[0] else written
    results: dict[str, Written] = {}
    states: dict[str, dict[str, Written]] = {}
    for difference in trial.differences:
        (states.setdefault(difference.who, {}) if difference.who else results)[difference.name] = (
            difference.with_rule
        )
    if not results and not states:
        results = {name: plain_text(state) for name, state in trial.with_rule.results.items()}
    if not results and not states:
        states[trial.actor] = {"out": plain_text(trial.with_rule.state[trial.actor]["out"])}
    parts = {"rolls": scores, "faces": faces, "expect": results}
    example |= {key: OneLine(entry) for key, entry in parts.items()}
    return example | {"expect_state": {who: OneLine(roll) for who, roll in states.items()}}


def _spelt(rolled: int | list[int | str]) -> str:
    return " ".join(map(str, rolled)) if isinstance(rolled, list) else str(rolled)


def _sheet(character: Character) -> Written:
    entries = sorted(
        character.sheet.entries,
        key=lambda section: (section[0].place.line, section[0].place.column),
    )
    return OneLine(
        [("name", character.name), *((key.text, as_written(node)) for key, node in entries)]
    )


def _facts(
    results: dict[str, Plain], state: dict[str, dict[str, Plain]]
) -> dict[tuple[str, str], Plain]:
    owned = (("", results), *state.items())
    return {(who, name): value for who, values in owned for name, value in values.items()}


def _said(outcome: Resolution) -> list[str]:
    return [event.text for event in events_in(outcome.trace, "say")]
