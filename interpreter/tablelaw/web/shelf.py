"""The encounters and house rules that the pages offer: the shipped ones, and the GM's own."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tablelaw.disk.folder import Folder
from tablelaw.faults import TablelawError
from tablelaw.read.document import Kind, read_document
from tablelaw.shipped_files import RULESETS


@dataclass(frozen=True)
class Shelved:
    name: str
    is_shipped: bool
    file: str
    """Its path among the shipped files, or in the folder."""
    ruleset: str = ""
    """Empty if the file cannot be read."""
    summary: str = ""


def encounters(folder: Folder) -> list[Shelved]:
    return _shelved(folder, "encounter", folder.finder.encounters().items())


def house_rules(folder: Folder) -> list[Shelved]:
    finder = folder.finder
    of_each = (finder.house_rules(ruleset).items() for ruleset in finder.rulesets().values())
    return _shelved(folder, "house_rule", dict.fromkeys(it for named in of_each for it in named))


def _shelved(folder: Folder, kind: Kind, named: Iterable[tuple[str, Path]]) -> list[Shelved]:
    """The GM's own come first. A link that leads out of the folder is passed over."""
    found = []
    for name, path in named:
        is_shipped = path.is_relative_to(RULESETS)
        home = RULESETS if is_shipped else folder.root
        if Path(os.path.realpath(path)).is_relative_to(home):
            file = path.relative_to(home).as_posix()
            found.append(Shelved(name, is_shipped, file, *_ruleset_and_summary(path, kind)))
    return sorted(found, key=lambda each: each.is_shipped)


def _ruleset_and_summary(path: Path, kind: Kind) -> tuple[str, str]:
    try:
        root = read_document(path).root
    except TablelawError:
        return "", ""
    return root.text("for" if kind == "house_rule" else "ruleset"), root.text("summary")
