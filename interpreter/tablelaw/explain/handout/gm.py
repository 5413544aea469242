"""The GM's handout: all the rules in force, or only what the house rules change."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from tablelaw.explain.documents.blocks import (
    Block,
    Bullet,
    Bullets,
    Heading,
    Sentence,
    Table,
    Wording,
    bold,
    capitalised,
    code,
    filled,
    house_ruled,
    joined,
    listing,
    section,
    styled,
    text_table,
)
from tablelaw.explain.documents.markdown import markdown
from tablelaw.explain.handout.declarations import (
    ROUTINE_PARTS,
    Declared,
    authors,
    authors_of_steps,
    changes_by,
    changes_in,
    declared_by,
    declared_in,
    path_of,
)
from tablelaw.explain.handout.effects import what_it_does
from tablelaw.explain.handout.outline import Outliner
from tablelaw.language.formulas.printer import AS_WRITTEN, written
from tablelaw.language.formulas.tree import Constant, Formula, Group, Variable, is_constant
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import VERBS, Assignment, Routine, Template
from tablelaw.language.program.vocabulary import Catalogue
from tablelaw.loading.load import without_house_rules
from tablelaw.names import spoken, unprimed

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

_FIGHT_TITLES = {
    "setup": "At the start",
    "turn": "Each turn",
    "join": "When a latecomer joins",
    "alone": "Before an action outside a fight",
    "whose_turn": "Before each character's turn",
    "start_of_turn": "As a character's turn begins",
    "lost_turn": "When a turn is lost",
    "end_of_turn": "As a character's turn ends",
    "effect_at_work": "Whenever a condition or a cost is at work",
    "is_hurt": "When someone is hurt",
    "is_healed": "When someone is healed",
    "goes_out": "When someone goes out",
    "gets_up": "When someone is no longer out",
    "between_fights": "Between one fight and the next",
}


def handout(encounter: CheckedEncounter, only_changes: bool) -> str:
    return markdown(_Page(encounter, only_changes).blocks())


def steps_changed(encounter: CheckedEncounter, rule: str) -> list[Block]:
    """What one house rule changes, to go under a heading."""
    _, _, *blocks = _Page(encounter, True, rule).blocks()
    return [
        replace(each, level=each.level + 1) if isinstance(each, Heading) else each
        for each in blocks
    ]


def house_rule_summaries(program: Program) -> Bullets:
    return listing(
        joined([bold(f"{rule.name}."), rule.document.root.text("summary")])
        for rule in program.house_rules
    )


@dataclass
class _Page:
    encounter: CheckedEncounter
    only_changes: bool
    only_of: str = ""
    """The one house rule whose changes are wanted."""

    @property
    def program(self) -> Program:
        return self.encounter.program

    def _shows(self, rules: Collection[str]) -> bool:
        return self.only_of in rules if self.only_of else bool(rules) or not self.only_changes

    def blocks(self) -> Iterator[Block]:
        program = self.program
        is_whole = not self.only_changes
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
        for title, effects in (("Conditions", program.conditions), ("Powers", program.powers)):
            shown = (each for each in effects.values() if self._shows(each.house_rules))
            yield from section(2, title, [Bullets(tuple(map(self._effect, shown)))])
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
        if self._shows(rules):
            habit = _when_it_is_taken(routine)
            yield joined([routine.about, whom_it_is_for(routine), habit, house_ruled(rules)])
            yield Bullets(GmOutliner(self.program).lines(routine.steps))
        for part in ROUTINE_PARTS:
            if entries := self._entries(partial(_declared_by_name, name=routine.name, part=part)):
                yield from (styled(f"{part.capitalize()}:"), entries)

    def _effect(self, effect: Effect) -> Bullet:
        outliner = GmOutliner(self.program)
        does = map(outliner.sentence, what_it_does(effect, self.program))
        label = _labelled(capitalised(effect.title), effect.name)
        said = joined([label, effect.about, *does, house_ruled(effect.house_rules)])
        return Bullet(said, outliner.own_steps(effect))

    def _changed_steps(self) -> Bullets:
        hooked = (
            routine
            for routine in self.program.routines
            if not authors_of_steps(self.program, routine)
        )
        changes = changes_in(tuple(step for routine in hooked for step in routine.steps))
        own = changes_by(self.only_of, changes) if self.only_of else changes
        return Bullets(GmOutliner(self.program).lines(own))

    def _entries(self, declared: Callable[[Program], list[Declared]]) -> Bullets:
        shown = [
            declaration
            for declaration in declared(self.program)
            if self._shows(declaration.house_rules)
        ]
        base = any(declaration.house_rules for declaration in shown) and self._without_house_rules
        before = (
            {declaration.name: declaration.description for declaration in declared(base)}
            if base
            else {}
        )
        return listing(
            self._entry(declaration, before.get(declaration.name, declaration.description))
            for declaration in shown
        )

    def _entry(self, entry: Declared, was: Sentence) -> Sentence:
        head = filled("{}.", joined([code(entry.name), entry.description], ": "))
        is_changed = entry.house_rules and was != entry.description
        without = filled("Without it: {}.", was or "nothing special") if is_changed else ""
        marks = [self._set_here(entry.field), house_ruled(entry.house_rules), without]
        return joined([head, entry.about, *marks])

    @cached_property
    def _without_house_rules(self) -> Program | None:
        return without_house_rules(self.program)

    def _set_here(self, field: Field | None) -> Wording:
        facts = self.encounter.facts
        if field is None or field not in facts or is_constant(field.default, facts[field]):
            return ""
        value = self.encounter.vocabulary.text(facts[field], field.type)
        return bold(filled("Here it is {}.", code(value)))

    def _catalogue(self, catalogue: Catalogue) -> Table:
        by = partial(authors, self.program, "catalogues", catalogue.name)
        rows: list[list[Wording]] = []
        for entry, row in catalogue.named.items():
            rules = by("entries", entry) or by("fields")
            if self._shows(rules):
                values = catalogue.rows[row]
                text = self.encounter.vocabulary.text
                cells = (text(values[field], field.type) for field in catalogue.fields.values())
                rows.append([joined([code(entry), house_ruled(rules)]), *cells])
        return text_table(map(spoken, (catalogue.name, *catalogue.fields)), rows)


def _declared_by_name(program: Program, name: str, part: str) -> list[Declared]:
    routines = (routine for routine in program.routines if routine.name == name)
    return [entry for routine in routines for entry in declared_by(program, routine, part)]


def step_tree(program: Program) -> tuple[Bullet, ...]:
    """A line for each action, procedure and list of the fight, with its steps under it."""
    outliner = GmOutliner(program)
    return tuple(
        Bullet(
            joined([_labelled(routine_title(program, routine), routine.name), routine.about]),
            outliner.lines(routine.steps),
            step=routine.name,
            place=routine.place,
        )
        for routine in program.routines
    )


def routine_title(program: Program, routine: Routine) -> str:
    is_declared = routine.name in program.actions or routine.name in program.procedures
    return (
        capitalised(spoken(routine.name)) if is_declared else _FIGHT_TITLES[unprimed(routine.name)]
    )


def whom_it_is_for(routine: Routine) -> str:
    """An enemy goes without saying."""
    kinds = {"ally": "Its target is an ally.", "anyone": "Its target can be anyone."}
    return kinds.get(routine.targets, "") if routine.can_target else ""


def _when_it_is_taken(routine: Routine) -> Wording:
    if (test := routine.use_when) is None or is_constant(test, False):
        return ""
    when = (
        "whenever they can" if is_constant(test, True) else filled("when {}", code(written(test)))
    )
    return filled(
        "A simulated fighter takes it {}, unless a tactic or an earlier action wins.", when
    )


def _labelled(title: str, name: str) -> Wording:
    return filled("{} ({}).", bold(title), code(name))


class GmOutliner(Outliner):
    def formula(self, formula: Formula) -> Wording:
        return code(written(formula))

    def name(self, name: str) -> Wording:
        return code(name)

    def members(self, each: Variable, group: Group) -> Wording:
        where = filled(" where {}", code(written(group.where))) if group.where else ""
        return filled("{} in {}{}", code(each.name), code(AS_WRITTEN.group(group)), where)

    def quotation(self, text: Template) -> Wording:
        def quoted(piece: str | Formula) -> str:
            if isinstance(piece, str):
                return piece
            return piece.text if isinstance(piece, Constant) else f"{{{written(piece)}}}"

        return styled("".join(map(quoted, text)), "quoted")

    def assignment(self, assignment: Assignment) -> Wording:
        target = self.formula(assignment.target)
        value = self.formula(assignment.value)
        if assignment.verb == "add":
            said = filled("Add {} to {}.", value, target)
        elif assignment.verb == "subtract":
            said = filled("Take {} off {}.", value, target)
        else:
            said = filled("{} becomes {}.", target, value)
        return joined([said, "This counts at once." if assignment.at_once else ""])

    def kept_as(self, step: steps.Do) -> Wording:
        if not step.outputs:
            return ""
        first = step.outputs[0]
        prefix = first.variable.name.removesuffix(first.result.name).rstrip("_")
        called = filled(", and call it {}", code(prefix)) if prefix else ""
        return joined([called, "" if first.is_new else ", reporting its results"], "")

    def named(self, step: steps.Named) -> Iterable[Bullet]:
        label = _labelled(step.title or capitalised(spoken(step.name)), step.name)
        when = filled("Only when {}.", self.formula(step.when)) if step.when else ""
        return [Bullet(joined([label, step.about, when]), self.lines(step.steps), step=step.name)]

    def changed(self, step: steps.Changed) -> Iterable[Bullet]:
        inner = self.lines(step.steps)
        what = filled("{} {}{}", VERBS[step.verb], code(step.target), ":" if inner else ".")
        said = joined([house_ruled([step.house_rule]), what])
        return [Bullet(said, inner, house_rule=step.house_rule, place=step.place)]
