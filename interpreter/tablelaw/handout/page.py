"""The GM's handout: all the rules in force, or only what the house rules change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from tablelaw.documents.blocks import (
    Block,
    Bullets,
    Heading,
    Sentence,
    Table,
    Wording,
    bold,
    code,
    filled,
    house_ruled,
    joined,
    listing,
    section,
    styled,
    text_table,
)
from tablelaw.documents.markdown import markdown
from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import is_constant
from tablelaw.handout.authors import authors, authors_of_steps, changes_in, path_of
from tablelaw.handout.declarations import ROUTINE_PARTS, Declared, declared_by, declared_in
from tablelaw.handout.gm_outline import GmOutliner, routine_title
from tablelaw.loading import program_for
from tablelaw.names import spoken
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import Catalogue

_DECLARATIONS = {
    "sheet": "The sheet",
    "state": "What changes in a fight",
    "formulas": "Worked out from the sheet",
    "words": "Words",
    "tables": "Tables",
    "dice": "Dice",
    "settings": "Settings",
    "scene": "Facts of the scene",
    "fight_state": "The state of the fight",
}
_INTRODUCTION = filled(
    "In the steps, {} is whoever acts and {} is whom they act on. Each name in brackets "
    "after a bold title is a step that a house rule can replace, remove, or add to.",
    code("actor"),
    code("target"),
)


def handout(encounter: CheckedEncounter, only_changes: bool) -> str:
    return markdown(_Page(encounter, encounter.program, only_changes).blocks())


def house_rule_summaries(program: Program) -> Bullets:
    return listing(
        joined([bold(f"{rule.name}."), rule.document.root.text("summary")])
        for rule in program.house_rules
    )


@dataclass
class _Page:
    encounter: CheckedEncounter
    program: Program
    only_changes: bool

    def blocks(self) -> Iterator[Block]:
        program, is_whole = self.program, not self.only_changes
        subject = "the rules in force" if is_whole else "what the house rules change"
        yield Heading(1, styled(f"{program.name}: {subject}"))
        if is_whole:
            yield styled(program.ruleset.root.text("summary"))
        yield house_rule_summaries(program) or styled("No house rules are in force.")
        if is_whole:
            yield _INTRODUCTION
        yield from section(2, "Actions", self._routines("actions"))
        clock = self._entries(partial(declared_in, section="fight"))
        yield from section(2, "The fight", [clock, *self._routines("fight")])
        yield from section(2, "Procedures", self._routines("procedures"))
        if self.only_changes:
            yield from section(2, "Steps", [self._changed_steps()])
        for name, title in _DECLARATIONS.items():
            yield from section(2, title, [self._entries(partial(declared_in, section=name))])
        for name, catalogue in self.encounter.vocabulary.catalogues.items():
            yield from section(2, f"Catalogue: {spoken(name)}", [self._catalogue(catalogue)])

    def _routines(self, kind: str) -> Iterator[Block]:
        for routine in self.program.routines:
            if path_of(self.program, routine)[0] == kind:
                title = filled("{} ({})", routine_title(self.program, routine), code(routine.name))
                yield from section(3, title, self._routine(routine))

    def _routine(self, routine: Routine) -> Iterator[Block]:
        rules = authors_of_steps(self.program, routine)
        if rules or not self.only_changes:
            yield joined([routine.about, house_ruled(rules)])
            yield Bullets(GmOutliner(self.program).lines(routine.steps))
        for part in ROUTINE_PARTS:
            if entries := self._entries(partial(_declared_by_name, name=routine.name, part=part)):
                yield from (styled(f"{part.capitalize()}:"), entries)

    def _changed_steps(self) -> Bullets:
        hooked = (it for it in self.program.routines if not authors_of_steps(self.program, it))
        changes = changes_in(tuple(step for routine in hooked for step in routine.steps))
        return Bullets(GmOutliner(self.program).lines(changes))

    def _entries(self, declared: Callable[[Program], list[Declared]]) -> Bullets:
        shown = [it for it in declared(self.program) if it.house_rules or not self.only_changes]
        base = any(it.house_rules for it in shown) and self._without_house_rules
        before = {it.name: it.description for it in declared(base)} if base else {}
        return listing(self._entry(it, before.get(it.name, it.description)) for it in shown)

    def _entry(self, entry: Declared, was: Sentence) -> Sentence:
        head = filled("{}.", joined([code(entry.name), entry.description], ": "))
        is_changed = entry.house_rules and was != entry.description
        without = filled("Without it: {}.", was or "nothing special") if is_changed else ""
        marks = [self._set_here(entry.name), house_ruled(entry.house_rules), without]
        return joined([head, entry.about, *marks])

    @cached_property
    def _without_house_rules(self) -> Program | None:
        try:
            return program_for(self.program.ruleset)
        except TablelawError:
            return None  # A ruleset may lean on something that only its house rules declare.

    def _set_here(self, name: str) -> Wording:
        field, facts = self.program.fields.get(name), self.encounter.facts
        if field is None or field not in facts or is_constant(field.default, facts[field]):
            return ""
        value = self.encounter.vocabulary.text(facts[field], field.type)
        return bold(filled("Here it is {}.", code(value)))

    def _catalogue(self, catalogue: Catalogue) -> Table:
        by = partial(authors, self.program, "catalogues", catalogue.name)
        rows: list[list[Wording]] = []
        for entry, row in catalogue.named.items():
            rules = by("entries", entry) or by("fields")
            if rules or not self.only_changes:
                values = catalogue.rows[row]
                text = self.encounter.vocabulary.text
                cells = (text(values[it], it.type) for it in catalogue.fields.values())
                rows.append([joined([code(entry), house_ruled(rules)]), *cells])
        return text_table(map(spoken, (catalogue.name, *catalogue.fields)), rows)


def _declared_by_name(program: Program, name: str, part: str) -> list[Declared]:
    routines = (it for it in program.routines if it.name == name)
    return [entry for routine in routines for entry in declared_by(program, routine, part)]
