"""The rules in force, laid out to be browsed, and the shortest house rule that changes a piece."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tablelaw.authoring.glossary import glossary_of
from tablelaw.authoring.inputs import input_for
from tablelaw.authoring.yaml_edits import layout_of, list_as_written, meaning_of
from tablelaw.explain.documents.blocks import Bullet, code
from tablelaw.explain.handout.declarations import Declared, declared_in
from tablelaw.explain.handout.gm import step_tree
from tablelaw.language.build.merge import builds_on
from tablelaw.language.build.written_steps import FIGHT_LISTS, MOMENTS, steps_of_file
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, Written, as_mapping, as_written
from tablelaw.language.reading.yaml_writer import as_lines
from tablelaw.names import Names, fold, listed, spoken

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

StepChange = Literal["before", "after", "replace", "remove"]

_STEP_INDENT = " " * 6
_HINT = "# Your steps go here. Start each with a dash and a space."
_SUMMARIES: dict[StepChange, str] = {
    "before": "Something more happens before {}.",
    "after": "Something more happens after {}.",
    "replace": "Changes how {} works.",
    "remove": "Leaves out {}.",
}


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
            Declaration(declared, parts_of(program, section, declared.name))
            for declared in declared_in(program, section)
        )
        for section, title in _TITLES.items()
    }
    glossary = glossary_of(program)
    for name in program.vocabulary.catalogues:
        entries = (
            Declaration(Declared(entry, code(columns)), _columns(program, name, entry))
            for entry, columns in glossary[f"in {spoken(name)}"].items()
        )
        chapters[f"Catalogue: {spoken(name)}"] = tuple(
            declaration for declaration in entries if declaration.parts
        )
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
            long = (node.get(form) for form in _LONG_FORMS) if isinstance(node, Mapping) else [node]
            leaves = [((), form) for form in long if isinstance(form, Scalar)]
        for below, leaf in leaves:
            label = spoken(" ".join(child for child in below if child != "rows")) or spoken(key)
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
    catalogue = program.vocabulary.catalogues[name]
    text = program.vocabulary.text
    row = catalogue.rows[catalogue.named[entry]]
    return tuple(
        Part(
            (*route, column), spoken(column), text(row[field], field.type), authors.get(column, "")
        )
        for column, field in catalogue.fields.items()
    )


def _written(program: Program, route: tuple[str, ...]) -> Iterator[tuple[str, str, Node]]:
    """From each file that has it: the house rule's name, the last key as spelt, and the value."""
    files = [("", program.ruleset), *((rule.name, rule.document) for rule in program.house_rules)]
    for rule, document in files:
        found: tuple[Scalar, Node] | None = (Scalar("", document.root.place), document.root)
        for step in route:
            entries = found[1].entries if found and isinstance(found[1], Mapping) else ()
            found = next((entry for entry in entries if _bare(entry[0].text) == _bare(step)), None)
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


def rule_at_step(
    program: Program, heading: dict[str, Written], verb: StepChange, step: Scalar
) -> str:
    """A replacement starts as a copy of the step, so that the GM edits and need not retype."""
    name, added_by = look_up(step, Names(_steps_in(step_tree(program), "")), "step")
    own_steps, replaced_by = _as_it_stands(program, name)
    overridden = [replaced_by] if verb in ("replace", "remove") else []
    summary = _SUMMARIES[verb].format(spoken(name))
    body = _costs_of(program, name) if verb == "replace" else {}
    body["changes"] = [{verb: name}]
    text = _rule(heading, summary, [added_by, *overridden], overridden, body)
    if verb == "remove":
        return text
    if verb == "replace":
        key = "with"
        steps = _copy_of(own_steps) if own_steps else _placeholder(name, "In place of")
    else:
        key = "steps"
        steps = _placeholder(name, verb.capitalize())
    return f"{text}    {key}:\n{textwrap.indent(steps, _STEP_INDENT)}\n"


def _costs_of(program: Program, action: str) -> dict[str, Written]:
    """A rule that replaces an action's steps has to state them again."""
    stated = [as_written(node) for _, _, node in _written(program, ("actions", action, "costs"))]
    return {"actions": {action: {"costs": stated[-1]}}} if stated else {}


def rule_changing(heading: dict[str, Written], values: dict[Part, str]) -> str:
    """Only the parts that differ, or the first one if none does."""
    changed = {part: new for part, new in values.items() if new.split() != part.text.split()}
    body: dict[str, Any] = {}
    overridden = []
    for part, new in (changed or dict(list(values.items())[:1])).items():
        holder = body
        for key in part.route[:-1]:
            holder = holder.setdefault(key, {})
        holder[part.route[-1]] = new.strip()
        if not _builds_on_itself(part):
            overridden.append(part.house_rule)
    names = dict.fromkeys(
        spoken(part.route[3 if part.route[0] == "catalogues" else 1]) for part in changed or values
    )
    return _rule(heading, f"Changes {listed(names)}.", overridden, overridden, body)


def _builds_on_itself(part: Part) -> bool:
    name, bracket, _ = part.route[1].partition("(")
    return part.route[0] == "formulas" and builds_on(name, part.text, takes_values=bool(bracket))


def _rule(
    heading: dict[str, Written],
    summary: str,
    requires: Iterable[str],
    overrides: Iterable[str],
    body: dict[str, Written],
) -> str:
    top: dict[str, Written] = {"format": "1", **heading, "summary": summary}
    for key, rules in (("requires", requires), ("overrides", overrides)):
        if named := list[Written](dict.fromkeys(filter(None, rules))):
            top[key] = named
    return f"{as_lines(top)}\n\n{as_lines(body)}\n"


def _placeholder(step: str, where: str) -> str:
    return f"{_HINT}\n{as_lines([{'say': f'{where} {spoken(step)}.'}])}"


def _copy_of(steps: Sequence[Node]) -> str:
    """With their comments and layout, unless they need the rest of their file, as aliases do."""
    data = [as_written(step) for step in steps]
    place = steps[0].place
    lines = list_as_written(place.source.lines, place.line)
    found = layout_of(lines)
    return lines if found and meaning_of(as_written(found)) == meaning_of(data) else as_lines(data)


def _steps_in(lines: Sequence[Bullet], house_rule: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each named step, with the house rule that brought it."""
    for line in lines:
        author = line.house_rule or house_rule
        if line.step:
            yield line.step, (line.step, author)
        yield from _steps_in(line.lines, author)


def _as_it_stands(program: Program, name: str) -> tuple[Sequence[Node], str]:
    """A step's own steps as written, and the house rule that last wrote them, if one did."""
    found: tuple[Sequence[Node], str] = (_declared_in(program.ruleset, name) or (), "")
    for rule in program.house_rules:
        if (steps := _declared_in(rule.document, name)) is not None:
            found = steps, rule.name
        for change in map(as_mapping, rule.document.root.items("changes")):
            targets = (*change.scalars("replace"), *change.scalars("remove"))
            if not change.get("when") and fold(name) in (fold(target.text) for target in targets):
                found = change.items("with"), rule.name
    return found


def _declared_in(document: Document, name: str) -> Sequence[Node] | None:
    root = document.root
    routines = (*root.mapping("actions").entries, *root.mapping("procedures").entries)
    holders = [as_mapping(node) for key, node in routines if fold(key.text) == fold(name)]
    holders += (
        mapping for mapping in steps_of_file(root) if fold(mapping.text("step")) == fold(name)
    )
    of_the_fight = root.mapping("fight").items(name) if name in (*FIGHT_LISTS, *MOMENTS) else ()
    return next(
        (holder.items("steps") for holder in holders if holder.get("steps")), of_the_fight or None
    )
