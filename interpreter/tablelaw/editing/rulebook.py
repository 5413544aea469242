"""The rules in force, laid out to be browsed and changed a piece at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablelaw.documents.blocks import Bullet, code
from tablelaw.editing.glossary import glossary_of
from tablelaw.editing.inputs import input_for
from tablelaw.handout.declarations import Declared, declared_in
from tablelaw.handout.gm_outline import step_tree
from tablelaw.names import Names, fold, spoken
from tablelaw.program.model import Program
from tablelaw.read.nodes import Mapping, Node, Scalar

_TITLES = {
    "settings": "Settings",
    "formulas": "Formulas",
    "tables": "Tables",
    "dice": "Dice",
    "sheet": "The sheet",
    "state": "What changes in a fight",
    "scene": "Facts of the scene",
    "fight_state": "The state of the fight",
}
_LONG_FORMS = ("default", "formula")
_ONLY_WORDING = ("about", "title", "in_words")


@dataclass(frozen=True)
class Part:
    """One value that a house rule can change by itself."""

    route: tuple[str, ...]
    label: str
    text: str
    house_rule: str = ""
    """The one that gave it, unless the ruleset did."""


@dataclass(frozen=True)
class Declaration:
    declared: Declared
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Rulebook:
    name: str
    summary: str
    house_rules: tuple[str, ...]
    routines: tuple[Bullet, ...]
    """Each action, procedure and list of the fight, with its steps under it."""
    chapters: dict[str, tuple[Declaration, ...]]


def rulebook_of(program: Program) -> Rulebook:
    chapters = {
        title: tuple(
            Declaration(it, parts_of(program, section, it.name))
            for it in declared_in(program, section)
        )
        for section, title in _TITLES.items()
    }
    glossary = glossary_of(program)
    for name in program.vocabulary.catalogues:
        entries = (
            Declaration(Declared(entry, code(columns)), _columns(program, name, entry))
            for entry, columns in glossary[f"in {spoken(name)}"].items()
        )
        chapters[f"Catalogue: {spoken(name)}"] = tuple(it for it in entries if it.parts)
    return Rulebook(
        program.name,
        program.ruleset.root.text("summary"),
        tuple(rule.name for rule in program.house_rules),
        step_tree(program),
        {title: entries for title, entries in chapters.items() if entries},
    )


def parts_of(program: Program, section: str, name: str) -> tuple[Part, ...]:
    """As the last file to give each one wrote it."""
    found: dict[tuple[str, ...], Part] = {}
    for rule, key, node in _written(program, (section, name)):
        if section in ("tables", "dice"):
            leaves = list(_leaves(node, ()))
        else:
            long = (node.get(it) for it in _LONG_FORMS) if isinstance(node, Mapping) else [node]
            leaves = [((), it) for it in long if isinstance(it, Scalar)]
        for below, leaf in leaves:
            label = spoken(" ".join(it for it in below if it != "rows")) or spoken(key)
            text = " ".join(leaf.text.split())
            found[below] = Part((section, key, *below), label, text, rule)
    return tuple(found.values()) or _unwritten_default(program, section, name)


def _unwritten_default(program: Program, section: str, name: str) -> tuple[Part, ...]:
    """A field that was declared with no default has one all the same, such as 0."""
    field = program.fields.get(name)
    if not field or field.section != section or field.required:
        return ()
    usual = input_for(field, program.vocabulary).usual
    return (Part((section, name), spoken(name), usual, *field.house_rules[-1:]),) if usual else ()


def _columns(program: Program, name: str, entry: str) -> tuple[Part, ...]:
    route = ("catalogues", name, "entries", entry)
    if not (written := list(_written(program, route))):
        return ()  # The checker made it, to hold a table's columns or a list of words.
    authors = Names((key, rule) for rule, _, node in written for (key, *_), _ in _leaves(node, ()))
    catalogue, text = program.vocabulary.catalogues[name], program.vocabulary.text
    row = catalogue.rows[catalogue.named[entry]]
    return tuple(
        Part((*route, column), spoken(column), text(row[it], it.type), authors.get(column, ""))
        for column, it in catalogue.fields.items()
    )


def _written(program: Program, route: tuple[str, ...]) -> Iterator[tuple[str, str, Node]]:
    """From each file that has it: the house rule's name, the last key as spelt, and the value."""
    files = [("", program.ruleset), *((it.name, it.document) for it in program.house_rules)]
    for rule, document in files:
        found: tuple[Scalar, Node] | None = (Scalar("", document.root.place), document.root)
        for step in route:
            entries = found[1].entries if found and isinstance(found[1], Mapping) else ()
            found = next((it for it in entries if _bare(it[0].text) == _bare(step)), None)
        if found:
            yield rule, found[0].text, found[1]


def _bare(name: str) -> str:
    return fold(name.partition("(")[0])


def _leaves(node: Node, route: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Scalar]]:
    if isinstance(node, Scalar) and route:
        yield route, node
    elif isinstance(node, Mapping):
        for key, value in node.entries:
            if route[-1:] == ("rows",) or key.text not in _ONLY_WORDING:
                yield from _leaves(value, (*route, key.text))
