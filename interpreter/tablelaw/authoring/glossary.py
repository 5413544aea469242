"""A line of help for every name that some rules declare."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from tablelaw.explain.handout.declarations import Declared, declared_by, declared_in
from tablelaw.language.build.merge import VALUE_SECTIONS
from tablelaw.language.formulas.functions import Function
from tablelaw.language.program import steps
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.reading.document import Document
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import open_rules, program_for, ruleset_and_rules
from tablelaw.names import Names, spoken

Glossary: TypeAlias = dict[str, Names[str]]
"""By the kind of name. For what is declared, that is the key it stands under."""

BUILT_IN = Names(
    {
        "actor": "Whoever acts.",
        "target": "Whom they act on.",
        "enemies": "Everyone on the other sides, as in: count(foe in actor.enemies)",
        "allies": "The others on their side, as in: count(ally in actor.allies)",
        "side": "The side that they are on.",
        "starting_side": "The side that they were on when the fight began.",
        "group": "Everyone who came from the same line of the encounter, by its count.",
        "roller": "Whoever makes the roll.",
        "dice": "How many dice are thrown.",
        "sides": "How many sides each die has.",
        "extra_score": "Added to what the dice score.",
        "score": "What the roll came to.",
        "this_roll": "The roll that was just made.",
        "list_position": "1 for the first character listed, 2 for the next.",
        **{function.value.name: f"As in: {function.value.example}" for function in Function},
    }.items()
)


def rules_under(document: Document, finder: Finder) -> Program:
    """What a file is written against, which holds even while the rest of it has faults."""
    if document.kind != "encounter":
        ruleset, rules = ruleset_and_rules(document, finder)
        return program_for(ruleset, rules[:-1])
    ruleset = finder.ruleset(document.root.scalar("ruleset"))
    names = document.root.scalars("house_rules")
    return program_for(ruleset, open_rules(names, ruleset, finder, document))


def glossary_of(program: Program) -> Glossary:
    glossary = {
        section: _described(declared_in(program, section))
        for section in (*VALUE_SECTIONS, "words", "tables", "dice")
    }
    for part in ("results", "values", "options"):
        backwards = reversed(program.routines)  # So that the main action has the last word.
        glossary[part] = _described(
            declared for own in backwards for declared in declared_by(program, own, part)
        )
    for section, routines in (("actions", program.actions), ("procedures", program.procedures)):
        glossary[section] = Names((name, routine.about) for name, routine in routines.items())
    catalogues = program.vocabulary.catalogues
    glossary["catalogues"] = Names(
        (name, catalogue.about) for name, catalogue in catalogues.items()
    )
    glossary["columns"] = Names(
        (name, column.about) for each in catalogues.values() for name, column in each.fields.items()
    )
    glossary["steps"] = Names(_named_steps(program))
    glossary["tactics"] = Names(
        (name, tactic.about) for name, tactic in program.tactics.named.items()
    )
    glossary["rolls"] = Names((name, "") for name in program.rolls)
    glossary["word"] = Names((name, "") for name in program.vocabulary.words)
    for name in catalogues:
        glossary[f"in {spoken(name)}"] = Names(_entries(program, name))
    return glossary


def _described(declared: Iterable[Declared]) -> Names[str]:
    return Names(
        (
            declaration.name.partition("(")[0],
            " ".join(filter(None, (declaration.about, _bracketed(declaration)))),
        )
        for declaration in declared
    )


def _bracketed(declared: Declared) -> str:
    heading = f"{declared.name}: " * ("(" in declared.name)
    said = f"{heading}{declared.description}"
    return f"({said})" if declared.about and said else said


def _named_steps(program: Program) -> Iterator[tuple[str, str]]:
    for routine in program.routines:
        yield routine.name, f"The whole of {spoken(routine.name)}. {routine.about}".strip()
    for step in every_step(program):
        if isinstance(step, steps.Named):
            yield step.name, ". ".join(filter(None, (step.title, step.about)))


def _entries(program: Program, name: str) -> Iterator[tuple[str, str]]:
    catalogue = program.vocabulary.catalogues[name]
    text = program.vocabulary.text
    for entry, row in catalogue.named.items():
        cells = catalogue.rows[row].items()
        yield (
            entry,
            ", ".join(f"{spoken(field.name)} {text(value, field.type)}" for field, value in cells),
        )
