"""A line of help for every name that some rules declare."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from tablelaw.build.finder import Finder
from tablelaw.build.merge import VALUE_SECTIONS
from tablelaw.formulas.functions import Function
from tablelaw.handout.declarations import Declared, declared_by, declared_in
from tablelaw.loading import open_rules, program_for
from tablelaw.names import Names, spoken
from tablelaw.program import steps
from tablelaw.program.model import Program, every_step
from tablelaw.read.document import Document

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
        **{it.value.name: f"As in: {it.value.example}" for it in Function},
    }.items()
)


def rules_under(document: Document, finder: Finder) -> Program:
    """What a file is written against, which holds even while the rest of it has faults."""
    if document.kind == "ruleset":
        return program_for(document)
    is_rule, root = document.kind == "house_rule", document.root
    ruleset = finder.ruleset(root.scalar("for" if is_rule else "ruleset"))
    names = root.scalars("requires" if is_rule else "house_rules")
    return program_for(ruleset, open_rules(names, ruleset, finder, document))


def glossary_of(program: Program) -> Glossary:
    glossary = {
        section: _described(declared_in(program, section))
        for section in (*VALUE_SECTIONS, "words", "tables", "dice")
    }
    for part in ("results", "values", "options"):
        backwards = reversed(program.routines)  # So that the main action has the last word.
        glossary[part] = _described(
            it for own in backwards for it in declared_by(program, own, part)
        )
    for section, routines in (("actions", program.actions), ("procedures", program.procedures)):
        glossary[section] = Names((name, it.about) for name, it in routines.items())
    catalogues = program.vocabulary.catalogues
    glossary["catalogues"] = Names((name, it.about) for name, it in catalogues.items())
    glossary["columns"] = Names(
        (name, it.about) for each in catalogues.values() for name, it in each.fields.items()
    )
    glossary["steps"] = Names(_named_steps(program))
    glossary["tactics"] = Names((name, it.about) for name, it in program.tactics.named.items())
    glossary["rolls"] = Names((name, "") for name in program.rolls)
    glossary["word"] = Names((name, "") for name in program.vocabulary.words)
    for name in catalogues:
        glossary[f"in {spoken(name)}"] = Names(_entries(program, name))
    return glossary


def _described(declared: Iterable[Declared]) -> Names[str]:
    return Names(
        (it.name.partition("(")[0], " ".join(filter(None, (it.about, _bracketed(it)))))
        for it in declared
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
    catalogue, text = program.vocabulary.catalogues[name], program.vocabulary.text
    for entry, row in catalogue.named.items():
        cells = catalogue.rows[row].items()
        yield entry, ", ".join(f"{spoken(it.name)} {text(value, it.type)}" for it, value in cells)
