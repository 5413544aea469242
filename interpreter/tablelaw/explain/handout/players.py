"""The rules in force for players. They hold nobody's sheet, and no fact of any one scene."""

from collections.abc import Iterator, Sequence
from itertools import chain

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
from tablelaw.explain.handout.declarations import authors, authors_of_steps, layers
from tablelaw.explain.handout.effects import what_it_does
from tablelaw.explain.handout.gm import routine_title
from tablelaw.explain.handout.in_words import InWords
from tablelaw.explain.handout.players_outline import PlayersOutliner, explained_formulas, marked
from tablelaw.explain.handout.terms import (
    Terms,
    applied_to,
    face_called,
    natural_statement,
    unhyphenated,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import NamedFormula, is_constant, is_variable
from tablelaw.language.formulas.types import WHOLE, YES_NO, WordList, Words
from tablelaw.language.program.dice import FACE, Die
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Routine
from tablelaw.language.program.vocabulary import Catalogue
from tablelaw.names import listed, spoken

_FITS_ACROSS = 30
"""The letters in a table that is still printed with its rows side by side."""


def players_rules(prepared: PreparedEncounter) -> list[Block]:
    return [block for block in _RulesPage(Terms(prepared)).blocks() if block]


def changes_in_words(prepared: PreparedEncounter, rule: str) -> list[Block]:
    """The lines of the players' rules that one house rule has a hand in."""
    (mark,) = (span for span in marked([rule]).spans if span.style == "house_rule")

    def own(lines: Sequence[Bullet]) -> Iterator[Bullet]:
        for line in lines:
            yield from [line] if mark in line.sentence.spans else own(line.lines)

    found: list[Bullet] = []
    heading = Sentence()
    for block in players_rules(prepared):
        if isinstance(block, Heading):
            heading = block.sentence
        elif isinstance(block, Bullets) and (lines := tuple(own(block.lines))):
            found.append(Bullet(heading, lines))
        elif isinstance(block, Sentence) and mark in block.spans:
            found.append(Bullet(heading, (Bullet(block),)))
        elif isinstance(block, Table):
            cells = ([cell for cell in row if isinstance(cell, Sentence)] for row in block.rows)
            rows = (row for row in cells if mark in row[0].spans)
            found += (Bullet(heading, (Bullet(joined(row, ", ")),)) for row in rows)
    return [Bullets(tuple(found))]


class _RulesPage:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._program = terms.program
        self._words = InWords(terms)
        self._outliner = PlayersOutliner(terms)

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
        yield from section(2, "When you roll", [Bullets(self._outliner.hooks_on_many_rolls())])
        yield from section(2, "The sheet", [self._fields("sheet")])
        yield from section(2, "Keep track of", [self._fields("state")])
        formulas = map(self._formula, explained_formulas(program))
        yield from section(2, "Working things out", [listing(formulas)])
        yield from section(2, "Agree before the fight", [self._fields("scene")])
        yield from section(2, "Dice", [listing(map(self._die, program.dice.values()))])
        yield from section(2, "Tables", chain(*map(self._table, program.tables.values())))
        for name, catalogue in program.vocabulary.catalogues.items():
            blocks: list[Block] = [styled(catalogue.about), self._catalogue(catalogue)]
            yield from section(2, capitalised(spoken(name)), blocks if catalogue.named else [])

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
        does = map(self._outliner.sentence, what_it_does(effect, self._program))
        said = _entry(effect.title, effect.about, *does, marked(effect.house_rules))
        return Bullet(said, self._outliner.as_it_ends(effect))

    def _procedures(self) -> Iterator[Block]:
        """Setting one out may put another in place inside it, so all are set out first."""
        is_needed = self._outliner.needs_a_section
        procedures = self._program.procedures.values()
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
        sentence, lines = self._outliner.told(routine)
        if not (sentence or lines):
            return
        yield joined([sentence, marked(authors_of_steps(self._program, routine))])
        yield listing(self._field(option, "Option: ") for option in routine.options)
        if not self._terms.own_sentence(routine):
            yield listing(self._starting_values(routine))
        yield Bullets(lines)

    def _starting_values(self, routine: Routine) -> Iterator[Sentence]:
        for field in routine.fields.values():
            is_blank = field.default.place == field.place or is_constant(field.default, 0)
            is_hidden = self._program.for_players.of(field).hidden
            if field.section != "options" and not is_blank and not is_hidden:
                said = f"{self._terms.phrase(field)} starts as {self._words.answer(field.default)}."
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
            remarks.append(f"If not given: {self._words.answer(field.default)}.")
        return _entry(opening + self._terms.label(field), *remarks, marked(field.house_rules))

    def _formula(self, formula: NamedFormula) -> Sentence:
        stacked = layers(formula)
        label = self._terms.label(formula)
        if formula.contains:
            return _entry(label, "A set of characters.", formula.about)
        if formula.parameters:
            label = applied_to(label, listed(map(self._terms.phrase, formula.parameters)))
        rules = marked(dict.fromkeys(rule for named in stacked for rule in named.house_rules))
        if own := self._terms.own_sentence(formula):
            return _entry(label, own, rules, *self._outliner.caveats(formula))
        meanings = " Then, with the house rule: ".join(
            self._meaning(named, label) for named in stacked
        )
        return _entry(label, meanings, formula.about, rules)

    def _meaning(self, formula: NamedFormula, label: str) -> str:
        said = self._words.answer(formula.body)
        subject = "the character" if formula.is_about_a_character or formula.parameters else ""
        if said.startswith("yes if ") and (claim := natural_statement(subject, label, True)):
            said = claim + said.removeprefix("yes")
        return capitalised(f"{said}.")

    def _die(self, die: Die) -> Sentence:
        remarks = [f"It has {self._words.of(die.sides)} sides." if die.sides else ""]
        if die.faces:
            faces = (face_called(face.written) for face in die.faces)
            remarks.append(f"They show {listed(faces)}.")
        if not is_variable(die.score, FACE):
            remarks.append(f"It scores {self._words.of(die.score)}.")
        for opening, test in (
            ("Roll again and add whenever", die.explode),
            ("Roll again instead for as long as", die.reroll),
            ("Roll again instead, once, if", die.reroll_once),
        ):
            remarks.append("" if is_constant(test, False) else f"{opening} {self._words.of(test)}.")
        for field in die.inputs.values():
            usual = f"{self._terms.phrase(field)} is usually {self._words.answer(field.default)}."
            remarks.append(capitalised(usual))
        if not any(remarks):
            return Sentence()
        return _entry(spoken(die.name), *remarks, marked(die.house_rules))

    def _table(self, table: tree.Table) -> Iterator[Block]:
        yield _entry(spoken(table.name), table.about, marked(table.house_rules))
        heading = "From" if table.key_type is WHOLE else "For"
        keys = [self._terms.value(key, table.key_type) for key, _ in table.rows]
        values = [self._terms.value(cell, table.value_type) for _, cell in table.rows]
        if sum(map(len, keys)) + sum(map(len, values)) <= _FITS_ACROSS:
            yield text_table([heading, *keys], [["Value", *values]])
        else:
            yield text_table([heading, "Value"], zip(keys, values, strict=True))

    def _catalogue(self, catalogue: Catalogue) -> Table:
        program = self._program
        terms = self._terms
        columns = [
            field for field in catalogue.fields.values() if not program.for_players.of(field).hidden
        ]
        rows: list[list[Wording]] = []
        for name, row in catalogue.named.items():
            rules = authors(program, "catalogues", catalogue.name, "entries", name)
            cells = (terms.value(catalogue.rows[row][column], column.type) for column in columns)
            rows.append([joined([spoken(name), marked(rules)]), *cells])
        header = (spoken(catalogue.name), *map(terms.label, columns))
        return text_table(map(capitalised, header), rows)


def _entry(label: str, *remarks: Wording) -> Sentence:
    return joined([bold(f"{capitalised(label)}."), *remarks])
