"""The shortest house rule that makes one change."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from tablelaw.build.written_steps import FIGHT_LISTS, steps_of_file
from tablelaw.documents.blocks import Bullet
from tablelaw.editing.layout import layout_of, list_as_written, meaning_of
from tablelaw.editing.rulebook import Part
from tablelaw.handout.gm_outline import step_tree
from tablelaw.names import Names, fold, listed, spoken
from tablelaw.program.model import Program
from tablelaw.program.naming import look_up
from tablelaw.read.document import Document
from tablelaw.read.nodes import Node, Scalar, Written, as_mapping, as_written
from tablelaw.read.writing import as_lines

StepChange = Literal["before", "after", "replace", "remove"]

_STEP_INDENT = " " * 6
_HINT = "# Your steps go here. Start each with a dash and a space."
_SUMMARIES: dict[StepChange, str] = {
    "before": "Something more happens before {}.",
    "after": "Something more happens after {}.",
    "replace": "Changes how {} works.",
    "remove": "Leaves out {}.",
}


def rule_at_step(
    program: Program, heading: dict[str, Written], verb: StepChange, step: Scalar
) -> str:
    """A replacement starts as a copy of the step, so that the GM edits and need not retype."""
    name, added_by = look_up(step, Names(_steps_in(step_tree(program), "")), "step")
    own_steps, replaced_by = _as_it_stands(program, name)
    overridden = [replaced_by] if verb in ("replace", "remove") else []
    summary = _SUMMARIES[verb].format(spoken(name))
    text = _rule(heading, summary, [added_by, *overridden], overridden, {"changes": [{verb: name}]})
    if verb == "remove":
        return text
    if verb == "replace":
        key, steps = "with", _copy_of(own_steps) if own_steps else _placeholder(name, "In place of")
    else:
        key, steps = "steps", _placeholder(name, verb.capitalize())
    return f"{text}    {key}:\n{textwrap.indent(steps, _STEP_INDENT)}\n"


def rule_changing(heading: dict[str, Written], values: Mapping[Part, str]) -> str:
    """Only the parts that differ, or the first one if none does."""
    changed = {part: new for part, new in values.items() if new.split() != part.text.split()}
    body: dict[str, Any] = {}
    overridden = []
    for part, new in (changed or dict(list(values.items())[:1])).items():
        holder = body
        for key in part.route[:-1]:
            holder = holder.setdefault(key, {})
        holder[part.route[-1]] = new.strip()
        if not _builds_on_itself(part.route[1], part.text):
            overridden.append(part.house_rule)
    names = dict.fromkeys(
        spoken(it.route[3 if it.route[0] == "catalogues" else 1]) for it in changed or values
    )
    return _rule(heading, f"Changes {listed(names)}.", overridden, overridden, body)


def _builds_on_itself(name: str, formula: str) -> bool:
    return fold(name.partition("(")[0]) in map(fold, re.findall(r"\w+", formula))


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
    data, place = [as_written(it) for it in steps], steps[0].place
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
            if not change.get("when") and fold(name) in (fold(it.text) for it in targets):
                found = change.items("with"), rule.name
    return found


def _declared_in(document: Document, name: str) -> Sequence[Node] | None:
    root = document.root
    routines = (*root.mapping("actions").entries, *root.mapping("procedures").entries)
    holders = [as_mapping(node) for key, node in routines if fold(key.text) == fold(name)]
    holders += (it for it in steps_of_file(root) if fold(it.text("step")) == fold(name))
    of_the_fight = root.mapping("fight").items(name) if name in FIGHT_LISTS else ()
    return next((it.items("steps") for it in holders if it.get("steps")), of_the_fight or None)
