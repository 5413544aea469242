"""A house rule or an encounter that is being written, beside what it changes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tablelaw.api.arguments import Choices, Reference, Rolls, request_given, several
from tablelaw.api.encounter import Encounter, side_by_side
from tablelaw.api.files import Draft
from tablelaw.api.workspace import Workspace
from tablelaw.authoring.clashes import clashes
from tablelaw.authoring.inputs import Input, choices_for, input_for
from tablelaw.authoring.trial import Trial, example_of, out_of_range
from tablelaw.authoring.yaml_edits import with_item, with_value
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.explain.trace import events_in
from tablelaw.explain.traced_play import Resolution
from tablelaw.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.language.build.stack import is_a_draft_of
from tablelaw.language.program.encounter import stem_and_number
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import every_step
from tablelaw.language.program.steps import Choose
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import Written
from tablelaw.loading.load import ruleset_and_rules
from tablelaw.names import Names, fold, listed
from tablelaw.studies.comparison import BASELINE, Comparison
from tablelaw.studies.worth import Worth

_SEEDS_TRIED = 25

Move = tuple[str | None, str | None, str | None]


class Experiment:
    """A house rule is tried in `encounter`, or else in a starter. An encounter stands by itself.

    `before` is the text that the draft was edited from. `values` hold wherever they exist. `then`
    are encounters that follow, as for an `Encounter`.
    """

    def __init__(
        self,
        workspace: Workspace,
        draft: Draft,
        encounter: Reference | None = None,
        *,
        before: str = "",
        values: Mapping[str, Plain] | None = None,
        then: Sequence[Reference] = (),
    ) -> None:
        self._workspace = workspace
        self._open = partial(workspace.encounter, then=then)
        self._draft = draft
        self._values = dict(values or {})
        finder = workspace.disk.finder
        self._document = draft.document(finder, "house_rule", "encounter")
        self.is_rule = self._document.kind == "house_rule"
        self.name = workspace.describe(draft).name
        self._required: list[Reference] = []
        self._starter: Draft | None = None
        if self.is_rule:
            ruleset, rules = ruleset_and_rules(self._document, finder)
            self._required = [rule.document.source.name for rule in rules[:-1]]
            if not encounter:
                self._starter = workspace.starter("encounter", "a", ruleset.source.name)
        self._encounter = encounter or self._ordinary_characters(draft) or draft
        self._before = replace(draft, text=before) if before.strip() else None
        self.edited = self._opened(draft, self._values)
        """The encounter with the draft in force."""

    @property
    def settings(self) -> tuple[Input, ...]:
        """Those that the house rule declares or changes, with what they are in the encounter."""
        checked = self._opened(self._draft, {}).loaded.prepared.encounter
        return tuple(
            input_for(field, checked.vocabulary, checked.facts[field])
            for field in checked.program.fields_in("settings")
            if self.is_rule and self.name in field.house_rules
        )

    @property
    def overridden(self) -> list[str]:
        """Those of `values` that the encounter sets for itself, whatever the rule says."""
        given = self.edited.loaded.document.root.mapping("settings")
        names = Names((key.text, key) for key, _ in given.entries)
        return [name for name in self._values if name in names]

    def clashes(self) -> list[Fault]:
        """What it does to the examples of the encounter's other rules, and they to its own."""
        program = self._opened(self._draft, {}).loaded.prepared.program
        rules = program.house_rules
        found = clashes(rules, rules, program.ruleset, self._workspace.disk.finder)
        own = self._draft.file
        return [
            fault
            for fault in found
            if own in (each.place.source.name for each in (fault, *fault.related))
        ]

    def move(
        self, action: str | None = None, actor: str | None = None, target: str | None = None
    ) -> Move:
        """The same three, with the default for each that is left out."""
        return _move_in(self.edited, action, actor, target)

    def options(self, action: str | None = None) -> tuple[Input, ...]:
        prepared = self.edited.loaded.prepared
        routine = request_given(None, None, action).move(prepared).action
        return tuple(input_for(option, prepared.vocabulary) for option in routine.options)

    def variables(self) -> tuple[list[str], list[str]]:
        """What a sweep can vary: the settings and scene facts, and the fields of a sheet."""
        program = self.edited.loaded.prepared.program
        facts = program.fields_in("settings", "scene")
        sheet = program.fields_in("sheet")
        return [fact.name for fact in facts], [field.name for field in sheet]

    def owners(self) -> list[str]:
        """Whose field a sweep can vary: each group or lone character, each side, and everyone."""
        characters = self.edited.loaded.prepared.encounter.characters
        sizes = Counter(character.group for character in characters)
        names = (
            stem_and_number(character.name)[0] if sizes[character.group] > 1 else character.name
            for character in characters
        )
        return list(dict.fromkeys([*names, *self.edited.sides, "everyone"]))

    @property
    def usual_owner(self) -> str:
        """A GM mostly adjusts the foes, who are listed last."""
        wider = (*self.edited.sides, "everyone")
        return next((name for name in reversed(self.owners()) if name not in wider), "")

    def others(self) -> list[str]:
        """The encounters that its first side could go on into."""
        return [listed.name for listed in self._workspace.encounters_for(self._draft)]

    def worth(self, who: str | None, **how: Any) -> Worth:
        """With a rule, beside what each trait was worth without it."""
        return self.edited.worth(who, before=self.without() if self.is_rule else None, **how)

    def sweep(self, name: str, values: Sequence[Plain], **how: Any) -> Comparison:
        """A rule stands beside its absence at each value. `how` is as for `Encounter.compare`."""
        fields = (fold(each.rpartition(".")[2]) for each in name.split("+"))
        if "count" in fields:  # One of several has a number after their name.
            how |= {"actor": None, "target": None}
        if not self.is_rule:
            return self.edited.compare(vary={name: values}, **how)
        return self.without().compare(self._draft, vary={name: values}, values=self._values, **how)

    def without(self) -> Encounter:
        """The encounter with the house rule left out, even if its file lists it."""
        opened = partial(self._open, self._encounter, to_compare=[self._draft])
        in_force = opened().loaded.prepared.program.house_rules
        left_out = [
            rule.name for rule in in_force if is_a_draft_of(HouseRule(self._document), rule)
        ]
        bare = partial(opened, house_rules=self._required, without=left_out)
        return bare(values=bare().values_that_fit(self._values)) if self._values else bare()

    def compare(
        self,
        action: str | None = None,
        actor: str | None = None,
        target: str | None = None,
        *,
        with_absence: bool = False,
        **run_options: Any,
    ) -> Comparison:
        """Against the text before the edit, or else against the rule's absence.

        `with_absence` shows that beside an edit too. `run_options` are those of `simulate`.
        """
        variants, remarks = self._variants(with_absence)
        move = self.move(action, actor, target)
        if others := [
            name for name, encounter in variants.items() if not _can_make(encounter, move)
        ]:
            lacking = listed(f"'{name}'" for name in others)
            remarks.append(
                f"Since {lacking} has other characters, each row has its own first action."
            )
            move = (None, None, None)
        if len(variants) > 1 and next(iter(variants)) != BASELINE:
            remarks.insert(0, f"Differences are from the row '{next(iter(variants))}'.")
        found = side_by_side(variants, action=move[0], actor=move[1], target=move[2], **run_options)
        return replace(found, remarks=(*remarks, *found.remarks))

    def trial(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int = 0,
    ) -> Trial:
        """With no `rolls`, it looks from `seed` onward for dice on which the rule matters."""
        without = self.without() if self.is_rule else None
        move = self.move(action, actor, target)
        worked = partial(_worked, self.edited, without, move, rolls or {}, choices or {})
        if without is None or rolls:
            return worked(seed)
        tried = []
        for each in range(seed, seed + _SEEDS_TRIED):
            tried.append(worked(each))
            if tried[-1].changes_a_value or not tried[-1].rolls:
                break
        telling = [trial for trial in tried if trial.changes_a_value]
        if telling := telling or [trial for trial in tried if trial.changes_the_log]:
            return telling[0]
        remark = "The rule changes nothing here. Try other characters or dice, or another action."
        return replace(tried[0], remarks=(*tried[0].remarks, remark))

    def with_example(self, trial: Trial, name: str, choices: Choices | None = None) -> Draft:
        """The house rule with the trial as one more example, which passes as things stand."""
        if not self.is_rule:
            raise error(NOWHERE, "Only a house rule can hold examples.")
        checked = self.edited.loaded.prepared.encounter
        heading = dict(_circumstances(self.edited, trial, self.name, choices or {}))
        for has_everyone in (False, True):  # Just the two, if that gives the same outcome.
            example = {"name": name, **heading, **example_of(trial, checked, has_everyone)}
            written: Written = {key: value for key, value in example.items() if value}
            kept = replace(self._draft, text=with_item(self._draft.text, ("examples",), written))
            if self._workspace.check(kept).examples[-1:] == ((name.strip(), True),):
                break
        return kept

    def with_settings(self) -> Draft:
        """The house rule with `values` as the defaults of its settings."""
        text = self._draft.text
        written = self._document.root.mapping("settings")
        for key, declared in written.entries:
            if (value := self._values.get(key.text)) is not None:
                below = ["default"] if isinstance(declared, nodes.Mapping) else []
                text = with_value(text, ("settings", key.text, *below), str(value))
        return replace(self._draft, text=text)

    def _variants(self, with_absence: bool) -> tuple[dict[str, Encounter], list[str]]:
        """What the draft is measured against comes first."""
        earlier = dict[str, Encounter]()
        remarks = list(self.edited.remarks)
        if not self.is_rule and self._encounter is not self._draft:
            earlier[BASELINE] = self._open(self._encounter)
        if self._before and self._before.text.split() != self._draft.text.split():
            try:
                earlier[f"{self.name} before the edit"] = self._opened(self._before, None)
            except TablelawError:
                remarks.append("The text before the edit has a fault, so it is left out.")
        edited = {f"{self.name} as edited" if earlier else self.name: self.edited}
        if not self.is_rule or (earlier and not with_absence):
            return earlier | edited, remarks
        return {f"without {self.name}": self.without()} | earlier | edited, remarks

    def _opened(self, draft: Draft, values: Mapping[str, Plain] | None) -> Encounter:
        if not self.is_rule:
            return self._open(draft, values=values)
        own = None if draft is self._draft else self._ordinary_characters(draft)
        rules = [*self._required, draft]
        return self._open(own or self._encounter, house_rules=rules, values=values)

    def _ordinary_characters(self, rule: Draft) -> Draft | None:
        """The first lists all the powers that it allows, or there would be nothing to try."""
        if (encounter := self._starter) is None:
            return None
        rules = [*self._required, rule]
        opened = self._workspace.encounter(encounter, house_rules=rules)
        program = opened.loaded.prepared.program
        first = ("sides", next(iter(opened.sides)), 0)
        for power in program.powers.values():
            if power.listed_under and self.name in power.house_rules:
                text = with_item(encounter.text, (*first, power.listed_under.name), power.name)
                with suppress(TablelawError):
                    self._workspace.encounter(replace(encounter, text=text), house_rules=rules)
                    encounter = replace(encounter, text=text)
        return encounter


def _move_in(encounter: Encounter, *asked: str | None) -> Move:
    prepared = encounter.loaded.prepared
    return request_given(None, None, *asked).move(prepared).names(prepared)


def _can_make(encounter: Encounter, move: tuple[str | None, ...]) -> bool:
    with suppress(TablelawError):
        return bool(_move_in(encounter, *move))
    return False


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
    prepared = edited.loaded.prepared
    asked = _choices(outcome, edited)
    start = Snapshot.at_start(prepared).state_of_everyone()
    trial = Trial(str(action), str(actor), target, outcome, None, made, asked, start)
    trial = replace(trial, remarks=tuple(out_of_range(outcome, prepared.program)))
    if without is None:
        return trial
    program = without.loaded.prepared.program
    known = {inner.name for inner in every_step(program) if isinstance(inner, Choose)}
    how["choices"] = {name: answer for name, answer in choices.items() if name in known}
    scores: dict[str, list[Any]] = {}
    for event in events_in(outcome.trace, "roll"):
        scores.setdefault(event.name, []).append(event.value)
    for dice in (made, scores, {}):
        with suppress(TablelawError):
            shared: Rolls = {name: thrown for name, thrown in dice.items() if name in program.rolls}
            plain = without.resolve(action, rolls=shared, **how)
            remark = "These dice cannot come up without the rule, so that side has its own."
            return replace(
                trial,
                without=plain,
                remarks=(*trial.remarks, *[remark] * (bool(made) and not dice)),
            )
    return replace(
        trial, remarks=(*trial.remarks, "Without the rule, this action cannot be taken.")
    )


def _rolls_made(outcome: Resolution, edited: Encounter) -> dict[str, list[int | list[int | str]]]:
    program = edited.loaded.prepared.program
    made = dict[str, list[int | list[int | str]]]()
    for event in events_in(outcome.trace, "roll"):
        if event.name in program.rolls and event.dice is not None:
            faces = event.faces if program.rolls[event.name].reads_faces else None
            rolled = int(event.value or 0) if faces is None else list[int | str](faces)
            made.setdefault(event.name, []).append(rolled)
    return made


def _choices(outcome: Resolution, edited: Encounter) -> tuple[Input, ...]:
    prepared = edited.loaded.prepared
    found = dict[str, Input]()
    steps = Names(
        (choose.name, choose)
        for choose in every_step(prepared.program)
        if isinstance(choose, Choose)
    )
    for event in (event for event in events_in(outcome.trace, "choice") if event.name in steps):
        answers = choices_for(steps[event.name].answer.type, prepared.vocabulary)
        found.setdefault(event.name, Input(event.name, "", plain_text(event.value), answers))
    return tuple(found.values())


def _circumstances(
    edited: Encounter, trial: Trial, own_name: str, choices: Choices
) -> Iterator[tuple[str, Written]]:
    checked = edited.loaded.prepared.encounter
    program = checked.program
    vocabulary = checked.vocabulary

    def unusual(values: Mapping[Any, Any]) -> Written:
        texts = {field: vocabulary.text(value, field.type) for field, value in values.items()}
        return {
            field.name: text
            for field, text in texts.items()
            if text != input_for(field, vocabulary).usual
        }

    action = program.actions[trial.action]
    yield "action", "" if action is program.main_action else action.name
    yield "options", unusual(checked.options_for(action))
    others = (rule.document.source.path for rule in program.house_rules if rule.name != own_name)
    yield "house_rules", [path.stem for path in others if path]
    for section in ("settings", "scene"):
        yield section, unusual({k: v for k, v in checked.facts.items() if k.section == section})
    yield "choices", {name: [*map(str, several(answer))] for name, answer in choices.items()}
