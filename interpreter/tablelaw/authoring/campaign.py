"""A whole campaign folder: starter files, schemas, editor settings and CI."""

import copy
import json
import re
import subprocess
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tablelaw.authoring.glossary import glossary_of
from tablelaw.authoring.starters import (
    DEFAULT_RULESET,
    FOLDER_OF,
    filled_in,
    save_if_new,
    starter_text,
)
from tablelaw.faults import argument_error, printable
from tablelaw.language.program.model import Program
from tablelaw.language.reading.kinds import Kind, Schema, schema_of
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for
from tablelaw.names import Names

_URL = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]+)://(?P<user>[^/]*@)?(?P<rest>[^?#]*)(\?[^#]*)?(.*)")
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):(?!//)(.+)")
_ARCHIVES = (".whl", ".zip", ".tar.gz")

WORKFLOW = ".github/workflows/check.yml"
PAGES_WORKFLOW = ".github/workflows/pages.yml"
FIRST_RULE = "lucky-break"
FIRST_ENCOUNTER = "first-fight"


# Where a campaign's workflow installs tablelaw from.
#
# It is never the bare name, which anyone could publish on a package index.


@dataclass(frozen=True)
class InstallSource:
    requirement: str = ""
    """What `pip install` takes. Empty when it is not known."""
    lost_credentials: bool = False

    @property
    def is_remote(self) -> bool:
        url = _URL.search(self.requirement)
        return url is not None and not url["scheme"].endswith("file")

    @property
    def needs_ssh_key(self) -> bool:
        return "ssh://" in self.requirement


def told_source(typed: str) -> InstallSource:
    """From an address as pip or git would take it, or a path."""
    text = typed.strip()
    if "${{" in text or text.startswith("-") or printable(text) != text:
        raise argument_error("source", "", "Give the address of a git repository or a wheel.")
    if scp := _SCP_STYLE.fullmatch(text):
        text = f"ssh://{scp[1]}/{scp[2]}"
    url = _URL.search(text)
    if url is None:
        return InstallSource(text)
    scheme, user, rest, query, fragment = url.groups("")
    if scheme in ("http", "https", "ssh") and not rest.endswith(_ARCHIVES):
        scheme = f"git+{scheme}"
    # Over SSH the user is a plain login name. Anywhere else it may be a token.
    kept_user = user if scheme.endswith("ssh") and ":" not in user else ""
    requirement = f"{text[: url.start()]}{scheme}://{kept_user}{rest}{fragment}"
    return InstallSource(requirement, lost_credentials=bool(query) or user != kept_user)


def recorded_source() -> InstallSource:
    """Where this copy came from, by its installer's record (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("tablelaw").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        record = {}
    url = record.get("url", "")
    if vcs := record.get("vcs_info"):
        folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
        return told_source(f"{vcs['vcs']}+{url}@{vcs['commit_id']}{folder}")
    if "dir_info" in record:
        origin = told_source(_cloned_from(url2pathname(urlsplit(url).path)))
        if origin.is_remote:
            return origin
    return told_source(url)


def _cloned_from(checkout: str) -> str:
    command = ["git", "config", "--file", f"{checkout}/.git/config", "remote.origin.url"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout
    except OSError:
        return ""


def write_campaign(
    folder: Path, source: InstallSource, ruleset: str | None, is_plain: bool = False
) -> dict[str, bool]:
    """For each file, whether it was written. One that is already there is left as it is."""
    finder = Finder(folder)
    ruleset = ruleset or DEFAULT_RULESET
    rule = starter_text(finder, "house_rule", FIRST_RULE, ruleset, has_schemas=not is_plain)
    encounter = starter_text(
        finder, "encounter", FIRST_ENCOUNTER, ruleset, has_schemas=not is_plain
    )
    files = {
        "README.md": filled_in(
            "README.md", rule=FIRST_RULE, encounter=FIRST_ENCOUNTER, is_plain=is_plain
        ),
        f"house-rules/{FIRST_RULE}.yaml": rule,
        f"encounters/{FIRST_ENCOUNTER}.yaml": encounter,
    }
    if not is_plain:
        program = program_for(finder.ruleset(argument("ruleset", ruleset)))
        files |= _files_for_tools(program, source)
    return {name: save_if_new(folder / name, text) for name, text in files.items()}


def _files_for_tools(program: Program, source: InstallSource) -> dict[str, str]:
    return {
        **{
            f"schemas/{kind.replace('_', '-')}.schema.json": schema_text(kind, program)
            for kind in sorted(FOLDER_OF)
        },
        ".vscode/settings.json": filled_in("settings.json"),
        ".vscode/extensions.json": filled_in("extensions.json"),
        ".pre-commit-config.yaml": filled_in("pre-commit-config.yaml"),
        WORKFLOW: filled_in("workflow.yml", source=source.requirement),
        PAGES_WORKFLOW: filled_in(
            "pages.yml", source=source.requirement, encounter=FIRST_ENCOUNTER
        ),
    }


# The shipped schemas with one ruleset's names added, for an outside editor to complete.
#
# They only suggest. A folder may hold files for other rules too, and those must still pass.


def schema_text(kind: Kind, program: Program) -> str:
    schema = copy.deepcopy(schema_of(kind))
    glossary = glossary_of(program)
    definitions = schema["definitions"]
    sheet = Names([*glossary["sheet"].items(), *glossary["state"].items()])
    _offer_keys(definitions["character"], sheet, program)
    if kind == "encounter":
        for section in ("settings", "scene"):
            _offer_keys(schema["properties"][section], glossary[section], program)
    if kind == "house_rule":
        for key, shape in schema["properties"].items():
            if key in glossary:
                _offer_keys(shape, glossary[key], program)
        rolls = Names([*glossary["rolls"].items(), *glossary["dice"].items()])
        for verb, shape in definitions["change"]["dependencies"].items():
            names = rolls if verb.endswith("_roll") else glossary["steps"]
            for holder in (shape, definitions["change"]):
                holder["properties"][verb]["examples"] = list(names)
        example = definitions["example"]["properties"]
        for key, names in (("actor", sheet), ("target", sheet), ("expect", glossary["results"])):
            _offer_keys(example[key], names, program)
        _offer_keys(example["rolls"], glossary["rolls"], program)
    return json.dumps(schema, indent=2) + "\n"


def _offer_keys(shape: Schema, names: Names[str], program: Program) -> None:
    """Each keeps the shape that any other name has there."""
    for name, about in names.items():
        offered: Schema = {"description": about, "allOf": [shape["additionalProperties"]]}
        if (field := program.fields.get(name)) and program.vocabulary.choices(field.type):
            offered["examples"] = list(program.vocabulary.choices(field.type))
        shape.setdefault("properties", {}).setdefault(name, offered)
