"""Rulesets, house rules and encounters as files: listed, or held as text."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tablelaw.faults import Source, TablelawError
from tablelaw.language.reading.document import Document, Kind
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.cache import document_at, document_from
from tablelaw.loading.finder import Finder, require_kind
from tablelaw.shipped_files import RULESETS as RULESETS, is_shipped as is_shipped


@dataclass(frozen=True)
class Draft:
    """The text of a file, saved or not. It can be used wherever a name or a path can."""

    file: str
    """Where it is, or is to be saved. Paths in the text start from there."""
    text: str
    seen: str = ""
    """A fingerprint of the file as it was read or last saved. No other is ever replaced."""

    def source(self, finder: Finder) -> Source:
        return Source(self.file, self.text, finder.path(argument("file", self.file)), is_draft=True)

    def document(self, finder: Finder, *kinds: Kind) -> Document:
        document = document_from(self.source(finder))
        require_kind(document, kinds or [document.kind], self.file, document.root.place)
        return document


@dataclass(frozen=True)
class Listed:
    kind: Kind
    name: str
    ruleset: str
    """Empty if the file cannot be read."""
    summary: str
    path: Path
    file: str = ""
    """Its path in the GM's folder, or among the shipped files."""
    is_shipped: bool = False
    alternative: str = ""
    """Of the house rules that give the same word here, only one can be in force."""
    requires: tuple[str, ...] = ()
    first_fight: str = ""
    """For a ruleset, the encounter that a newcomer is offered."""


def available() -> list[Listed]:
    """The shipped rulesets, house rules and encounters, and those of the current folder."""
    finder = Finder()
    # `check` says what is wrong with one that cannot be read.
    return [listed for listed in listing(named_files(finder), finder) if listed.ruleset]


def named_files(finder: Finder) -> list[tuple[Kind, str, Path]]:
    rulesets = finder.rulesets()
    found: list[tuple[Kind, str, Path]] = [("ruleset", *entry) for entry in rulesets.items()]
    for ruleset in rulesets.values():
        found += (("house_rule", *entry) for entry in finder.house_rules(ruleset).items())
    found += (("encounter", *entry) for entry in finder.encounters().items())
    return list(dict.fromkeys(found))


def listing(files: Iterable[tuple[Kind, str, Path]], finder: Finder) -> Iterator[Listed]:
    """Each file is taken to be of the kind given with it, unless it says otherwise."""
    for kind, name, path in files:
        home = RULESETS if path.is_relative_to(RULESETS) else finder.folder
        if finder.confined and not Path(os.path.realpath(path)).is_relative_to(home):
            continue
        file = (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
        listed = Listed(kind, name, "", "", path, file, home is RULESETS)
        with suppress(TablelawError):
            listed = with_heading(listed, document_at(path))
        yield listed


def with_heading(listed: Listed, document: Document) -> Listed:
    said = document.root.text
    listed = replace(listed, kind=document.kind, ruleset=said("for") or said("ruleset"))
    requires = tuple(name.text for name in document.root.scalars("requires"))
    listed = replace(listed, summary=said("summary"), alternative=said("alternative"))
    return replace(listed, requires=requires, first_fight=said("first_fight"))
