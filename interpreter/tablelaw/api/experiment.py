"""A house rule or an encounter that is being written, beside what it changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from tablelaw.api.arguments import Choices, Reference, Rolls, request_given
from tablelaw.api.encounter import Encounter, side_by_side
from tablelaw.api.files import Draft
from tablelaw.api.trials import example_in, trial_of
from tablelaw.api.workspace import Workspace
from tablelaw.build.stack import with_requirements
from tablelaw.editing import edits
from tablelaw.editing.inputs import Input, input_for
from tablelaw.editing.trial import Trial
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.names import fold, listed
from tablelaw.program.encounter import stem_and_number
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.model import Program
from tablelaw.program.vocabulary import Plain
from tablelaw.read import nodes
from tablelaw.studies.comparison import BASELINE, Comparison


class Experiment:
    """A house rule is tried in `encounter`, or else in a starter. An encounter stands by itself.

    `before` is the text that the draft was edited from. `values` hold wherever they exist.
    """

    def __init__(
        self,
        workspace: Workspace,
        draft: Draft,
        encounter: Reference | None = None,
        *,
        before: str = "",
        values: Mapping[str, Plain] | None = None,
    ) -> None:
        self._workspace, self._draft, self._values = workspace, draft, dict(values or {})
        finder = workspace.disk.finder
        self._document = draft.document(finder, "house_rule", "encounter")
        self.is_rule = self._document.kind == "house_rule"
        self.name = workspace.describe(draft).name
        self._required: list[Reference] = []
        self._encounter = encounter or draft
        if self.is_rule:
            ruleset = finder.ruleset(self._document.root.scalar("for"))
            needed = with_requirements(HouseRule(self._document), ruleset, finder)[:-1]
            self._required = [it.document.source.name for it in needed]
            self._encounter = encounter or workspace.starter("encounter", "a", ruleset.source.name)
        self._before = replace(draft, text=before) if before.strip() else None
        self.edited = self._opened(draft, self._values)
        """The encounter with the draft in force."""

    @property
    def settings(self) -> tuple[Input, ...]:
        """Those that the house rule declares or changes, with what they are in the encounter."""
        checked = self._opened(self._draft, {}).loaded.prepared.encounter
        return tuple(
            input_for(it, checked.vocabulary, checked.facts[it])
            for it in checked.program.fields_in("settings")
            if self.is_rule and self.name in it.house_rules
        )

    def options(self, action: str | None = None) -> tuple[Input, ...]:
        prepared = self.edited.loaded.prepared
        routine = request_given(None, None, action).move(prepared).action
        return tuple(input_for(it, prepared.vocabulary) for it in routine.options)

    def variables(self) -> tuple[list[str], list[str]]:
        """What a sweep can vary: the settings and scene facts, and the fields of a sheet."""
        program = self.edited.loaded.prepared.program
        facts, sheet = program.fields_in("settings", "scene"), program.fields_in("sheet")
        return [it.name for it in facts], [it.name for it in sheet]

    def owners(self) -> list[str]:
        """Whose field a sweep can vary: each group or lone character, each side, and everyone."""
        characters = self.edited.loaded.prepared.encounter.characters
        sizes = Counter(it.group for it in characters)
        names = (
            stem_and_number(it.name)[0] if sizes[it.group] > 1 else it.name for it in characters
        )
        return list(dict.fromkeys([*names, *self.edited.sides, "everyone"]))

    def sweep(self, name: str, values: Sequence[Plain], **how: Any) -> Comparison:
        """A rule stands beside its absence at each value. `how` is as for `Encounter.compare`."""
        if not self.is_rule:
            return self.edited.compare(vary={name: values}, **how)
        return self.without().compare(self._draft, vary={name: values}, values=self._values, **how)

    def without(self) -> Encounter:
        """The encounter with the house rule left out, even if its file lists it."""
        encounter, draft = self._encounter, self._draft
        opened = self._workspace.encounter(encounter, to_compare=[draft])
        in_force = opened.loaded.prepared.program.house_rules
        left_out = [it.name for it in in_force if self._stands_for(it)]
        return self._with_values(house_rules=self._required, without=left_out, to_compare=[draft])

    def compare(
        self,
        action: str | None = None,
        actor: str | None = None,
        target: str | None = None,
        *,
        with_absence: bool = False,
        **effort: Any,
    ) -> Comparison:
        """Against the text before the edit, or else against the rule's absence.

        `with_absence` shows that beside an edit too. `effort` takes the `fights`, `seed`, `jobs`,
        `progress` and `stop` of `simulate`.
        """
        variants, remarks = self._variants(with_absence)
        move = _move_in(self.edited, action, actor, target)
        if others := [name for name, it in variants.items() if not _can_make(it, move)]:
            # The figures must be under the draft's own names, so it goes first.
            variants = dict(sorted(variants.items(), key=lambda it: it[1] is not self.edited))
            lacking = listed(f"'{name}'" for name in others)
            remarks.append(
                f"Since {lacking} has other characters, each row has its own first action."
            )
            move = (None, None, None)
        if len(variants) > 1 and next(iter(variants)) != BASELINE:
            remarks.insert(0, f"Differences are from the row '{next(iter(variants))}'.")
        found = side_by_side(variants, action=move[0], actor=move[1], target=move[2], **effort)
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
        move = _move_in(self.edited, action, actor, target)
        return trial_of(self.edited, without, move, rolls or {}, choices or {}, seed)

    def with_example(self, trial: Trial, name: str, choices: Choices | None = None) -> Draft:
        """The house rule with the trial as one more example, which passes as things stand."""
        if not self.is_rule:
            raise error(NOWHERE, "Only a house rule can hold examples.")
        return example_in(self._draft, self.edited, trial, name, choices or {}, self._workspace)

    def with_settings(self) -> Draft:
        """The house rule with `values` as the defaults of its settings."""
        text, written = self._draft.text, self._document.root.mapping("settings")
        for key, declared in written.entries:
            if (value := self._values.get(key.text)) is not None:
                below = ["default"] if isinstance(declared, nodes.Mapping) else []
                text = edits.with_value(text, ("settings", key.text, *below), str(value))
        return replace(self._draft, text=text)

    def _variants(self, with_absence: bool) -> tuple[dict[str, Encounter], list[str]]:
        """What the draft is measured against comes first."""
        earlier, remarks = dict[str, Encounter](), list(self.edited.remarks)
        if not self.is_rule and self._encounter is not self._draft:
            earlier[BASELINE] = self._workspace.encounter(self._encounter)
        if self._before and self._before.text.split() != self._draft.text.split():
            try:
                earlier[f"{self.name} before the edit"] = self._opened(self._before, None)
            except TablelawError:
                remarks.append("The text before the edit has a fault, so it is left out.")
        edited = {f"{self.name} as edited" if earlier else self.name: self.edited}
        if not self.is_rule or (earlier and not with_absence):
            return earlier | edited, remarks
        return {f"without {self.name}": self.without()} | earlier | edited, remarks

    def _stands_for(self, rule: HouseRule) -> bool:
        return rule.is_called(self.name) or rule.is_called(self._draft.file)

    def _opened(self, draft: Draft, values: Mapping[str, Plain] | None) -> Encounter:
        if not self.is_rule:
            return self._workspace.encounter(draft, values=values)
        offered = self._workspace.house_rules_for(self._encounter).items()
        stem = PurePath(
            draft.file
        ).stem  # The draft takes the place of its own file, whatever it says.
        own = [it.name for it, is_listed in offered if is_listed and fold(it.name) == fold(stem)]
        rules = [*self._required, draft]
        return self._workspace.encounter(
            self._encounter, house_rules=rules, without=own, values=values
        )

    def _with_values(self, **how: Any) -> Encounter:
        program = self._workspace.encounter(self._encounter, **how).loaded.prepared.program
        values = {name: it for name, it in self._values.items() if _has(program, name)}
        return self._workspace.encounter(self._encounter, values=values, **how)


def _has(program: Program, name: str) -> bool:
    options = (it.name for action in program.actions.values() for it in action.options)
    return name.rpartition(".")[2] in program.fields or name in options


def _move_in(encounter: Encounter, *asked: str | None) -> tuple[str | None, str | None, str | None]:
    prepared = encounter.loaded.prepared
    return request_given(None, None, *asked).move(prepared).names(prepared)


def _can_make(encounter: Encounter, move: tuple[str | None, ...]) -> bool:
    with suppress(TablelawError):
        return bool(_move_in(encounter, *move))
    return False
