"""Commented starter files. What they say about a ruleset comes from its own declarations."""

import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tablelaw.disk import RESERVED_ON_WINDOWS, write_whole
from tablelaw.faults import Place, Source, TablelawError, argument_error, error
from tablelaw.language.formulas.tree import Constant
from tablelaw.language.formulas.types import DECIMAL, WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.reading.document import Kind
from tablelaw.language.reading.files import without_yaml_suffix
from tablelaw.language.reading.scalars import argument
from tablelaw.language.reading.yaml_writer import on_one_line
from tablelaw.loading.cache import document_at
from tablelaw.loading.finder import Finder, namesakes
from tablelaw.loading.load import program_for
from tablelaw.names import fold, identifier

FOLDER_OF: dict[Kind, str] = {
    "house_rule": "house-rules",
    "encounter": "encounters",
    "ruleset": "rulesets",
}
DEFAULT_RULESET = "scion"

_NAME = re.compile(r"[^\W\d_][\w \-]{0,59}")
_FIELDS_SHOWN = 4
_SIDE_NAMES = ("heroes", "foes")

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)


def write_starter(folder: Path, kind: Kind, name: str, ruleset: str | None = None) -> Path:
    stem = file_stem(name)
    path = folder / FOLDER_OF[kind] / f"{stem}.yaml"
    text = starter_text(Finder(folder), kind, stem, ruleset, (folder / "schemas").is_dir())
    namesake = _namesake(path, kind, Finder(folder))
    if namesake or not save_if_new(path, text):
        raise argument_error(
            "name",
            name,
            f"'{namesake or path}' already has this name, and is left as it is. Pick another.",
        )
    return path


def starter_text(
    finder: Finder, kind: Kind, name: str, ruleset: str | None, has_schemas: bool
) -> str:
    template = kind.replace("_", "-")
    values: dict[str, object] = {"name": name, "prefix": identifier(name)}
    if kind != "ruleset":
        document = finder.ruleset(argument("ruleset", ruleset or _usual_ruleset(finder)))
        values |= _about(program_for(document), finder)
    editor_hint = f"# yaml-language-server: $schema=../schemas/{template}.schema.json\n"
    return editor_hint * has_schemas + filled_in(f"{template}.yaml", **values)


def file_stem(name: str) -> str:
    stem = without_yaml_suffix(name.strip())
    if not (_NAME.fullmatch(stem) and identifier(stem).isidentifier()):
        raise argument_error(
            "name",
            name,
            "Start the name with a letter, and use at most 60 letters, digits and hyphens, "
            "as in: lucky-break",
        )
    stem = identifier(stem).strip("_").replace("_", "-")
    if RESERVED_ON_WINDOWS.fullmatch(stem):
        raise argument_error("name", name, "Windows lets no file have this name. Pick another.")
    return stem


def _namesake(path: Path, kind: Kind, finder: Finder) -> Path | None:
    """A file that the new one would hide, or be hidden by."""
    if kind == "ruleset":
        return finder.rulesets().get(path.stem)
    return next(iter(namesakes(path)), None)


def _usual_ruleset(finder: Finder) -> str:
    """The one that the folder's encounters use."""
    for path in sorted((finder.folder / FOLDER_OF["encounter"]).glob("*.y*ml")):
        try:
            name = document_at(path).root.text("ruleset")
        except TablelawError:
            continue
        if name in finder.rulesets():
            return name
    return DEFAULT_RULESET


def _about(program: Program, finder: Finder) -> dict[str, object]:
    sheet = program.fields_in("sheet", "state")
    facts = {section: program.fields_in(section) for section in ("settings", "scene")}
    required = [field for field in sheet if field.required]
    optional = [
        field for field in sheet if field.section == "sheet" and isinstance(field.default, Constant)
    ]
    named = (
        step for step in steps.walk(program.main_action.steps) if isinstance(step, steps.Named)
    )
    side_count = program.fight.sides or len(_SIDE_NAMES)
    return {
        "ruleset": on_one_line(reference_to(program, finder), in_brackets=False),
        "action": program.main_action.name,
        "steps": _as_comment(step.name for step in named),
        "tactics": _as_comment(program.tactics.named),
        "tactic": next(
            (tactic.name for tactic in program.tactics.named.values() if tactic.picks_at_random), ""
        ),
        "fields": _as_comment(field.name for field in sheet if not field.hidden),
        "required": samples(required, program),
        "shown": samples([*required, *optional[:_FIELDS_SHOWN]], program),
        "facts": {
            section: samples([field for field in fields if field.required], program)
            for section, fields in facts.items()
        },
        "sides": [*_SIDE_NAMES, *(f"side {n}" for n in range(3, side_count + 1))],
    }


def reference_to(program: Program, finder: Finder) -> str:
    """Its name if that finds it, or else its path from the starter's folder."""
    path = Path(program.ruleset.source.name)
    for name, known in finder.rulesets().items():
        if known.resolve() == path.resolve() and fold(name) == fold(program.name):
            return name
    inside = path.resolve().is_relative_to(finder.folder.resolve())
    written = Path("..", path.resolve().relative_to(finder.folder.resolve())) if inside else None
    return (written or path.resolve()).as_posix()


def samples(fields: Iterable[Field], program: Program) -> dict[str, str]:
    """A value that each field accepts: its default, brought into its range."""
    found = {}
    for field in fields:
        value = field.usual or 0
        if field.type in (WHOLE, DECIMAL):
            value = 1 if field.required else value
            value = value if field.minimum is None else max(value, field.minimum)
            value = value if field.maximum is None else min(value, field.maximum)
        text = program.vocabulary.text(value, field.type)
        is_own_entry = " " in text  # A catalogue entry that was written out in place.
        if field.required or not is_own_entry:
            found[field.name] = "{}" if is_own_entry else text
    return found


def _as_comment(names: Iterable[str]) -> str:
    text = ", ".join(names) or "(none)"
    return textwrap.fill(text, 96, initial_indent="#   ", subsequent_indent="#   ")


def filled_in(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def save_if_new(path: Path, text: str) -> bool:
    """False if something is already there."""
    try:
        return write_whole(path, text, only_if_new=True)
    except OSError as failure:
        message = f"This cannot be written: {failure.strerror}."
        raise error(Place(Source(str(path))), message) from None
