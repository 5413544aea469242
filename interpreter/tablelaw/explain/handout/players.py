"""The rules in force for players. They hold nobody's sheet, and no fact of any one scene."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise

from tablelaw.engine.run.prepared import PreparedEncounter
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
    joined,
    listing,
    section,
    styled,
    text_table,
)
from tablelaw.explain.handout.arithmetic import Arithmetic
from tablelaw.explain.handout.declarations import authors, authors_of_steps, layers, resets_of_a_set
from tablelaw.explain.handout.effects import each_change_once, what_it_does
from tablelaw.explain.handout.gm import routine_title, whom_it_is_for
from tablelaw.explain.handout.players_outline import (
    PlayersOutliner,
    explained_formulas,
    marked,
)
from tablelaw.explain.handout.terms import (
    Terms,
    face_called,
    unhyphenated,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import (
    Formula,
    NamedFormula,
    Value,
    Variable,
    is_constant,
    is_variable,
)
from tablelaw.language.formulas.types import WHOLE, YES_NO, WordList, Words
from tablelaw.language.program import steps
from tablelaw.language.program.dice import FACE, SIDES, Die
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Routine, Steps
from tablelaw.language.program.vocabulary import Catalogue
from tablelaw.names import from_to, listed, spoken

_MOST_FACES_TOLD = 20

_RESETS = {
    "fight": "with each fight",
    "round": "as each round opens",
    "own_turn": "as each of your turns begins",
    "any_turn": "as anyone's turn begins",
}


def players_rules(prepared: PreparedEncounter) -> list[Block]:
    return [block for block in _RulesPage(Terms(prepared)).blocks() if block]


def changes_in_words(prepared: PreparedEncounter, rule: str) -> list[Block]:
    """The lines of the players' rules that one house rule has a hand in."""

    def is_marked(sentence: Sentence) -> bool:
        return any(unhyphenated(rule) in span.house_rules for span in sentence.spans)

    def own(lines: Sequence[Bullet]) -> Iterator[Bullet]:
        for line in lines:
            if is_marked(line.sentence):
                yield line
            elif inner := tuple(own(line.lines)):
                yield replace(line, lines=inner)

    found: list[Bullet] = []
    heading = Sentence()
    is_all_its_own = False
    for block in players_rules(prepared):
        if isinstance(block, Heading):
            heading = block.sentence
            is_all_its_own = False
        elif isinstance(block, Sentence) and is_marked(block):
            found.append(Bullet(heading, (Bullet(block),)))
            is_all_its_own = True
        elif isinstance(block, Bullets) and is_all_its_own:
            found[-1] = replace(found[-1], lines=(*found[-1].lines, *block.lines))
        elif isinstance(block, Table) and is_all_its_own:
            rows = (Bullet(joined(map(str, row), ": ")) for row in block.rows)
            found[-1] = replace(found[-1], lines=(*found[-1].lines, *rows))
            is_all_its_own = False
        elif isinstance(block, Bullets) and (lines := tuple(own(block.lines))):
            found.append(Bullet(heading, lines))
    return [Bullets(tuple(found))]


def in_a_line(effect: Effect, terms: Terms) -> str:
    """For a card or a phone: its own words, or else what it declares."""
    if effect.about:
        return effect.about
    outliner = PlayersOutliner(terms)
    does = each_change_once(effect, terms.program)
    return " ".join(str(outliner.sentence(sentence)) for sentence in does)


def has_no_wording(prepared: PreparedEncounter, rule: str) -> bool:
    """Whether players are shown some of this house rule's steps as arithmetic."""
    page = _RulesPage(Terms(prepared))
    list(page.blocks())
    return rule in page.outliner.unworded


class _RulesPage:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._program = terms.program
        self._arithmetic = Arithmetic(terms)
        self._in_force = InForce(terms)
        self.outliner = PlayersOutliner(terms)

    def blocks(self) -> Iterator[Block]:
        program = self._program
        fight = self._program.fight
        yield Heading(1, styled(f"The rules: {unhyphenated(program.name)}"))
        yield styled(program.ruleset.root.text("summary"))
        yield from section(2, "House rules", [listing(self._house_rules())])
        yield from section(2, "At the start", self._routine(fight.setup))
        yield from section(2, f"Each {spoken(fight.clock.unit)}", self._routine(fight.turn))
        for action in program.actions.values():
            yield from self._section_for(action)
        yield from section(2, "Joining a fight late", self._routine(fight.join))
        for moment in (each for each in fight.moments if each in program.routines):
            yield from section(2, routine_title(program, moment), self._routine(moment))
        yield from self._procedures()
        for title, effects in (("Conditions", program.conditions), ("Powers", program.powers)):
            shown = (effect for effect in effects.values() if not effect.hidden)
            yield from section(2, title, [Bullets(tuple(map(self._effect, shown)))])
        yield from section(2, "When you roll", [Bullets(self.outliner.hooks_on_many_rolls())])
        yield from section(2, "The sheet", [self._fields("sheet")])
        yield from section(2, "Keep track of", [self._fields("state")])
        explained = [
            each
            for each in explained_formulas(program)
            if each.name in self._in_force.names or each.house_rules
        ]
        yield from section(2, "Working things out", [listing(map(self._formula, explained))])
        yield from section(2, "Agree before the fight", [self._fields("scene")])
        yield from section(2, "Dice", [listing(map(self._die, program.dice.values()))])
        yield from section(2, "Other terms", [listing(self._other_terms(explained))])
        tables = (table for table in program.tables.values() if self._is_needed(table))
        yield from section(2, "Tables", chain(*map(self._table, tables)))
        for name, catalogue in program.vocabulary.catalogues.items():
            is_picked_from = catalogue.named and not catalogue.is_for_lists
            blocks: list[Block] = [styled(catalogue.about), self._catalogue(catalogue)]
            if not any(program.for_players.of(column).hidden for column in catalogue.columns):
                blocks.append(styled("What an entry does not list is 0, no or none."))
            yield from section(2, capitalised(spoken(name)), blocks if is_picked_from else [])

    def _house_rules(self) -> Iterator[Sentence]:
        for rule in self._program.house_rules:
            yield _entry(unhyphenated(rule.name), rule.document.root.text("summary"))
        # Elsewhere a setting is only a number in a sentence, where a change would go unmarked.
        for field in self._program.fields_in("settings"):
            if field.house_rules and field.place.source is self._program.ruleset.source:
                now = self._terms.filled_in((tree.Fact(field.type, field.place, field),))
                label = f"{self._terms.label(field)}: {now}"
                yield _entry(label, field.about, marked(field.house_rules))

    def _effect(self, effect: Effect) -> Bullet:
        does = map(self.outliner.sentence, what_it_does(effect, self._program))
        said = _entry(effect.title, effect.about, *does, marked(effect.house_rules))
        return Bullet(said, self.outliner.own_steps(effect))

    def _procedures(self) -> Iterator[Block]:
        """Setting one out may put another in place inside it, so all are set out first."""
        is_needed = self.outliner.needs_a_section
        procedures = (
            each for each in self._program.procedures.values() if each in self._in_force.routines
        )
        sections = {
            procedure: list(self._section_for(procedure))
            for procedure in procedures
            if is_needed(procedure)
        }
        return (
            block for routine, blocks in sections.items() if is_needed(routine) for block in blocks
        )

    def _section_for(self, routine: Routine) -> Iterator[Block]:
        return section(2, capitalised(self._terms.label(routine)), self._routine(routine))

    def _routine(self, routine: Routine) -> Iterator[Block]:
        sentence, lines = self.outliner.told(routine)
        if not (sentence or lines):
            return
        rules = authors_of_steps(self._program, routine)
        yield joined([sentence, whom_it_is_for(routine) if rules else "", marked(rules)])
        yield listing(self._field(option, "Option: ") for option in routine.options)
        if not self._terms.own_sentence(routine):
            yield listing(self._starting_values(routine))
        yield Bullets(lines)

    def _starting_values(self, routine: Routine) -> Iterator[Sentence]:
        for field in routine.fields.values():
            is_blank = field.default.place == field.place or is_constant(field.default, 0)
            is_hidden = self._program.for_players.of(field).hidden
            if field.section != "options" and not is_blank and not is_hidden:
                start = self._arithmetic.answer(field.default)
                said = f"{self._terms.phrase(field)} starts as {start}."
                yield joined([capitalised(said), marked(field.house_rules)])

    def _fields(self, section_name: str) -> Bullets:
        """Those that need no remark share one line."""
        fields = self._program.fields_in(section_name)
        fields = [field for field in fields if field.name not in self._program.conditions]
        entries = {field: entry for field in fields if (entry := self._field(field))}
        bare = [
            field for field, entry in entries.items() if all(span.is_bold for span in entry.spans)
        ]
        together = [_entry(listed(map(self._terms.label, bare)))] if bare else []
        return listing(
            [*together, *(entry for field, entry in entries.items() if field not in bare)]
        )

    def _field(self, field: Field, opening: str = "") -> Sentence:
        if self._program.for_players.of(field).hidden:
            return Sentence()
        remarks = [field.about]
        if isinstance(field.type, Words):
            remarks.append(f"One of {listed(map(spoken, field.type.words), 'or')}.")
        if isinstance(field.type, WordList):
            words = self._program.vocabulary.catalogues[field.type.catalogue].fields
            remarks.append(f"Any of {listed(map(spoken, words))}.")
        is_blank = field.type in (WHOLE, YES_NO) and is_constant(field.default, 0)
        if field.default.place != field.place and not is_blank:
            remarks.append(f"If not given: {self._arithmetic.answer(field.default)}.")
        if field.is_shared:
            remarks.append("A whole side shares it.")
        if field.resets:
            remarks.append(f"It starts afresh {_RESETS[field.resets]}.")
        return _entry(opening + self._terms.label(field), *remarks, marked(field.house_rules))

    def _formula(self, formula: NamedFormula) -> Sentence:
        stacked = layers(formula)
        label = self._terms.label(formula)
        if formula.contains:
            resets = (f"It starts afresh {_RESETS[when]}." for when in resets_of_a_set(formula))
            rule = marked(formula.house_rules)
            return _entry(label, "A set of characters.", formula.about, *resets, rule)
        if formula.parameters:
            label += f" [{', '.join(map(self._terms.phrase, formula.parameters))}]"
        rules = marked(dict.fromkeys(rule for named in stacked for rule in named.house_rules))
        if own := self._terms.own_sentence(formula):
            return _entry(label, own, rules, *self.outliner.caveats(formula))
        then = " Then, with the house rule: " if rules else " Then: "
        meanings = then.join(
            f"{capitalised(label)} = {self._arithmetic.answer(named.body)}." for named in stacked
        )
        return _entry(label, meanings, formula.about, rules)

    def _other_terms(self, explained: list[NamedFormula]) -> Iterator[Sentence]:
        """Whatever the arithmetic names that no other section does. These may name yet more."""
        program = self._program
        told = {formula.name for formula in explained} | {*program.conditions, *program.powers}
        while waiting := [part for part in self._terms.used if part.name not in told]:
            part, *_ = waiting
            told.add(part.name)
            if isinstance(part, NamedFormula):
                is_a_field = part.name in program.fields and self._field(program.fields[part.name])
                if not (is_a_field or part.is_built_in):
                    yield self._formula(part)
            elif isinstance(part, Field) and (sentence := self._term(part)):
                yield sentence

    def _term(self, field: Field) -> Sentence:
        is_listed = field.section in ("sheet", "state", "scene", "options")
        if (is_listed and self._field(field)) or field.section in ("fields", "inputs"):
            return Sentence()
        start = f"It starts as {self._arithmetic.answer(field.default)}."
        is_worked_out = not isinstance(field.default, tree.Constant)
        own = self._terms.own_sentence(field)
        return _entry(
            self._terms.label(field),
            *([own] if own else [field.about, start * (is_worked_out or not field.about)]),
        )

    def _is_needed(self, table: tree.Table) -> bool:
        """One that only scores dice has been told with them."""
        untold = (die.score for die in self._program.dice.values() if not self._scores(die))
        parts = (part for score in untold for part in tree.walk(score, into_named=True))
        looked_up = (part.table for part in parts if isinstance(part, tree.Lookup))
        return table.name in self._in_force.names or table in looked_up

    def _scores(self, die: Die) -> str:
        """Face by face, if the settings alone decide that."""
        sides = self._terms.settled(die.sides) if die.sides else None
        usual: dict[Variable, Value | None] = {
            field: self._terms.settled(field.default) for field in die.inputs.values()
        }
        if sides is None or sides > _MOST_FACES_TOLD or None in usual.values():
            return ""
        said = []
        scored = (
            (face, self._terms.given(die.score, {FACE: face, SIDES: sides, **usual}))
            for face in range(1, int(sides) + 1)
        )
        for score, run in groupby(scored, key=lambda pair: pair[1]):
            faces = [face for face, _ in run]
            said.append(f"{from_to(faces[0], faces[-1])} scores {score}")
        return f"A die showing {'; '.join(said)}."

    def _die(self, die: Die) -> Sentence:
        remarks = [f"It has {self._arithmetic.text(die.sides)} sides." if die.sides else ""]
        if die.faces:
            faces = (face_called(face.written) for face in die.faces)
            remarks.append(f"They show {listed(faces)}.")
        if not is_variable(die.score, FACE):
            remarks.append(self._scores(die) or f"It scores {self._arithmetic.text(die.score)}.")
        for opening, test in (
            ("Roll again and add whenever", die.explode),
            ("Roll again instead for as long as", die.reroll),
            ("Roll again instead, once, if", die.reroll_once),
        ):
            remarks.append(
                "" if is_constant(test, False) else f"{opening} {self._arithmetic.text(test)}."
            )
        for field in die.inputs.values():
            usual = (
                f"{self._terms.phrase(field)} is usually {self._arithmetic.answer(field.default)}."
            )
            remarks.append(capitalised(usual))
        if not any(remarks):
            return Sentence()
        return _entry(spoken(die.name), *remarks, marked(die.house_rules))

    def _table(self, table: tree.Table) -> Iterator[Block]:
        yield _entry(spoken(table.name), table.about, marked(table.house_rules))
        keys = [self._terms.value(key, table.key_type) for key, _ in table.rows]
        if table.key_type is WHOLE:
            starts = [int(key) for key, _ in table.rows]
            keys = [from_to(start, end - 1) for start, end in pairwise(starts)]
            keys += [f"{start} or more" for start in starts[-1:]]
        values = [self._terms.value(cell, table.value_type) for _, cell in table.rows]
        yield text_table(["At", "Value"], zip(keys, values, strict=True))

    def _catalogue(self, catalogue: Catalogue) -> Bullets:
        """As a list, since a table of every column is mostly blanks, and too wide for a phone."""
        entries = []
        for name, row in catalogue.named.items():
            rules = authors(self._program, "catalogues", catalogue.name, "entries", name)
            columns = capitalised(self._terms.columns(catalogue, row))
            entries.append(_entry(spoken(name), columns and f"{columns}.", marked(rules)))
        return listing(entries)


def _entry(label: str, *remarks: Wording) -> Sentence:
    return joined([bold(f"{capitalised(label)}."), *remarks])


class InForce:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        program = terms.program
        fight = program.fight
        self.routines: set[Routine] = set()
        self.names: set[str] = set()
        """Of formulas and tables."""
        self._seen: set[NamedFormula] = set()
        on_cards = (
            each for each in program.formulas.values() if program.for_players.of(each).on_card
        )
        health = (fight.health.left, fight.health.full) if fight.health else ()
        self._read([fight.out, *fight.fates.values(), *health])
        self._read(field.default for field in program.fields_in("sheet", "state"))
        for named in on_cards:
            self._use(named)
        for routine in program.every_routine:
            if routine not in program.procedures.values():
                self._run(routine)

    def _run(self, routine: Routine) -> None:
        if routine not in self.routines:
            self.routines.add(routine)
            self._read(field.default for field in routine.fields.values())
            for step in self._steps_that_can_run(routine.steps):
                self._read(() if step.only_speaks else step.formulas)
                if isinstance(step, steps.Do):
                    self._run(step.routine)

    def _steps_that_can_run(self, block: Steps) -> Iterator[steps.Step]:
        for step in block:
            yield step
            blocks = steps.blocks_in(step)
            test = step.when if isinstance(step, steps.Named) else getattr(step, "test", None)
            if test and (holds := self._terms.settled(test)) is not None:
                blocks = blocks[:1] if holds else blocks[1:]
            for inner in blocks:
                yield from self._steps_that_can_run(inner)

    def _read(self, formulas: Iterable[Formula]) -> None:
        for formula in formulas:
            self._read(formula.parts)
            if isinstance(formula, tree.Derived):
                self._use(formula.formula)
            elif isinstance(formula, tree.Lookup):
                self.names.add(formula.table.name)

    def _use(self, named: NamedFormula) -> None:
        if named not in self._seen:
            self._seen.add(named)
            self.names.add(named.name)
            self._read([named.body])
