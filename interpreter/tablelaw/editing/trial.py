"""One action worked with a house rule and without it, on the same dice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tablelaw.editing.inputs import Input
from tablelaw.names import spoken
from tablelaw.program.encounter import Character, CheckedEncounter
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.nodes import Written, as_written
from tablelaw.read.writing import OneLine
from tablelaw.run.outcomes import Resolution
from tablelaw.run.trace import Event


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
            f"{spoken(name)} {' then '.join(map(_spelt, it))}" for name, it in self.rolls.items()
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
            it.who or it.without or it.with_rule not in ("0", "no") for it in self.differences
        )

    @property
    def changes_the_log(self) -> bool:
        return self.without is None or _said(self.without) != _said(self.with_rule)


def events_in(events: Iterable[Event], kind: str) -> Iterator[Event]:
    """In the order that they happened."""
    for event in events:
        yield from events_in(event.steps, kind)
        if event.kind == kind:
            yield event


def example_of(trial: Trial, encounter: CheckedEncounter, has_everyone: bool) -> dict[str, Written]:
    """The characters, dice and outcome. It expects what the rule changed, or else every result."""
    roles = {"actor": trial.actor, **({"target": trial.target} if trial.target else {})}
    example: dict[str, Written] = {}
    if has_everyone:
        example["sides"] = {
            side: [_sheet(it) for it in encounter.characters if it.side == index]
            for index, side in enumerate(encounter.vocabulary.sides)
        }
        example |= roles
    else:
        by_name = {it.name: it for it in encounter.characters}
        example |= {role: _sheet(by_name[name]) for role, name in roles.items()}
    scores: dict[str, Written] = {}
    faces: dict[str, Written] = {}
    for name, rolled in trial.rolls.items():
        written: list[Written] = [
            [*map(str, it)] if isinstance(it, list) else str(it) for it in rolled
        ]
        holder = faces if isinstance(rolled[0], list) else scores
        holder[name] = written[0] if len(written) == 1 and written[0] else written
    results: dict[str, Written] = {}
    states: dict[str, dict[str, Written]] = {}
    for it in trial.differences:
        (states.setdefault(it.who, {}) if it.who else results)[it.name] = it.with_rule
    if not results and not states:
        results = {name: plain_text(it) for name, it in trial.with_rule.results.items()}
    if not results and not states:
        states[trial.actor] = {"out": plain_text(trial.with_rule.state[trial.actor]["out"])}
    parts = {"rolls": scores, "faces": faces, "expect": results}
    example |= {key: OneLine(it) for key, it in parts.items()}
    return example | {"expect_state": {who: OneLine(it) for who, it in states.items()}}


def _spelt(rolled: int | list[int | str]) -> str:
    return " ".join(map(str, rolled)) if isinstance(rolled, list) else str(rolled)


def _sheet(character: Character) -> Written:
    entries = sorted(character.sheet.entries, key=lambda it: (it[0].place.line, it[0].place.column))
    return OneLine([("name", character.name), *((key.text, as_written(it)) for key, it in entries)])


def _facts(
    results: dict[str, Plain], state: dict[str, dict[str, Plain]]
) -> dict[tuple[str, str], Plain]:
    owned = (("", results), *state.items())
    return {(who, name): value for who, values in owned for name, value in values.items()}


def _said(outcome: Resolution) -> list[str]:
    return [event.text for event in events_in(outcome.trace, "say")]
