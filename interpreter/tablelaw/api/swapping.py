"""Files that come from another table, and rules that go to one."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tablelaw import limits
from tablelaw.api.files import Draft
from tablelaw.api.workspace import Workspace
from tablelaw.authoring.examples import examples_of
from tablelaw.authoring.starters import FOLDER_OF, file_stem
from tablelaw.faults import NOWHERE, Source, TablelawError, error
from tablelaw.language.reading.document import NotTablelawError, StructureError
from tablelaw.language.reading.files import TOO_LARGE, YAML_SUFFIXES, decode, normalise
from tablelaw.loading.cache import document_from
from tablelaw.loading.load import open_rules, ruleset_and_rules, with_requirements
from tablelaw.loading.rosters.files import ROSTER_SUFFIXES
from tablelaw.names import fold
from tablelaw.shipped_files import is_shipped

_MOST_IN_A_BUNDLE = 20


@dataclass(frozen=True)
class Arrivals:
    drafts: tuple[Draft, ...] = ()
    """Rules and encounters, to be looked over. Nothing of them is saved yet."""
    roster: str = ""
    """Or else the path in the folder at which a roster was saved."""


def brought_in(workspace: Workspace, name: str, data: bytes) -> Arrivals:
    """Nothing of the name's path is used, and no file is replaced."""
    file = PurePosixPath(name.replace("\\", "/"))
    suffix = file.suffix.lower()
    if suffix == ".zip":
        return Arrivals(_in_bundle(data))
    if suffix in YAML_SUFFIXES and (draft := _draft(file.name, data)):
        return Arrivals((draft,))
    if suffix not in ROSTER_SUFFIXES:
        raise error(NOWHERE, f"'{file.name}' is no rule (.yaml), bundle (.zip) or roster.")
    stem = re.sub(r"[^\w\-]+", "-", file.stem).strip("-")[:50] or "roster"
    return Arrivals(roster=workspace.disk.keep_roster(stem, suffix, data))


def bundled(workspace: Workspace, draft: Draft) -> tuple[str, bytes]:
    """A file's name and contents. It is a zip if the rule needs others that do not ship."""
    finder = workspace.disk.finder
    own = PurePosixPath(draft.file)
    document = draft.document(finder)
    needed = []
    if document.kind == "house_rule":
        ruleset, (*required, _) = ruleset_and_rules(document, finder)
        named = (name for each in examples_of(document) for name in each.scalars("house_rules"))
        for name in named:
            with suppress(TablelawError):  # Checking it says what is wrong.
                (other,) = open_rules([name], ruleset, finder, document)
                required += with_requirements(other, ruleset, finder)
        others = (rule for rule in required if rule.stem != fold(own.stem))
        sources = {rule.stem: rule.document.source for rule in others}.values()
        needed = [each for each in sources if each.path and not is_shipped(each.path)]
    if not needed:
        return own.name, draft.text.encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as bundle:
        for source in (replace(document.source, name=own.name), *needed):
            bundle.writestr(PurePosixPath(source.name.replace("\\", "/")).name, source.text)
    return f"{own.stem}.zip", packed.getvalue()


def _in_bundle(data: bytes) -> tuple[Draft, ...]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as bundle:
            names = (PurePosixPath(name) for name in bundle.namelist())
            rules = [name for name in names if name.suffix.lower() in YAML_SUFFIXES]
            rules = [name for name in rules if not name.name.startswith(".")]
            if len(rules) > _MOST_IN_A_BUNDLE:
                raise error(NOWHERE, f"A bundle can hold at most {_MOST_IN_A_BUNDLE} rules.")
            found = [
                _draft(name.name, bundle.open(str(name)).read(limits.FILE_BYTES + 1))
                for name in rules
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError):
        raise error(NOWHERE, "This zip file is damaged, or has a password.") from None
    if not any(found):
        raise error(NOWHERE, "There are no rules in this zip file.")
    return tuple({draft.file: draft for draft in found if draft}.values())


def _draft(name: str, data: bytes) -> Draft | None:
    """It goes by the name inside it. None if it is some other YAML, such as a roster."""
    if len(data) > limits.FILE_BYTES:
        raise error(NOWHERE, f"'{name}' {TOO_LARGE}.")
    text = normalise(decode(data))
    try:
        document = document_from(Source(name, text))
    except NotTablelawError:
        return None
    except StructureError as raised:  # The workshop is the place to mend it.
        document = raised.document
    inside = "" if document.kind == "encounter" else document.root.text(document.kind)
    stem = inside or re.sub(r"[^\w\- ]+", " ", PurePosixPath(name).stem)
    return Draft(f"{FOLDER_OF[document.kind]}/{file_stem(stem)}.yaml", text)
