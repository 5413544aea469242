"""Finds a ruleset, house rule or encounter from its name or its path."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tablelaw.faults import Fault, Place, TablelawError, error, printable
from tablelaw.names import Names, spoken, suggestion, surely_meant
from tablelaw.read.document import Document, Kind, read_document
from tablelaw.read.files import YAML_SUFFIXES
from tablelaw.read.nodes import Scalar
from tablelaw.shipped_files import RULESETS


@dataclass(frozen=True)
class Finder:
    """The shipped files, and those of a GM's own folder."""

    folder: Path = field(default_factory=Path)
    confined: bool = False
    """Whether a path may lead only to shipped files and those inside `folder`."""

    def rulesets(self, near: Path | None = None) -> Names[Path]:
        homes = [RULESETS, *(folder / "rulesets" for folder in self._folders(near))]
        found = Names[Path]()
        for home in homes:
            for suffix in YAML_SUFFIXES:
                nested = sorted(home.glob(f"*/ruleset{suffix}"))
                found.update((path.parent.name, path) for path in nested)
            found.update(_files_in([home]))
        return found

    def house_rules(self, ruleset: Path | None, near: Path | None = None) -> Names[Path]:
        """A GM's own rule wins over a shipped one of the same name."""
        folders = [*([ruleset.parent] if ruleset else []), *self._folders(near)]
        return _files_in(folder / "house-rules" for folder in folders)

    def encounters(self) -> Names[Path]:
        found = Names[Path]()
        for name, ruleset in self.rulesets().items():
            beside = _files_in([ruleset.parent / "encounters"])
            found.update((f"{name}/{stem}", path) for stem, path in beside.items())
        found.update(_files_in([self.folder / "encounters"]))
        return found

    def ruleset(self, reference: Scalar) -> Document:
        return self._open(reference, "ruleset", self.rulesets(reference.place.source.path))

    def house_rule(self, reference: Scalar, ruleset: Document, near: Path | None) -> Document:
        # A GM's copy of a shipped ruleset can still use the rules that ship with it.
        shipped = Names((folder.name, folder) for folder in RULESETS.iterdir())
        namesake = shipped.get(ruleset.root.text("ruleset"))
        known = _files_in([namesake / "house-rules"] if namesake else [])
        known.update(self.house_rules(ruleset.source.path, reference.place.source.path or near))
        return self._open(reference, "house_rule", known)

    def encounter(self, reference: Scalar) -> Document:
        return self._open(reference, "encounter", self.encounters())

    def ruleset_or_encounter(self, reference: Scalar) -> Document:
        known = Names([*self.encounters().items(), *self.rulesets().items()])
        return self._open(reference, "ruleset", known, also="encounter")

    def path(self, reference: Scalar) -> Path:
        """A path in a file starts from that file, and any other from the GM's folder."""
        citing = reference.place.source.path
        written = reference.text.strip().replace("\\", "/")
        if printable(written) != written or len(written) > 250:
            raise error(reference.place, "This cannot be the name of a file.")
        if written.startswith(("//", "/??/")) and (citing or self.confined):  # As Windows has it.
            raise error(reference.place, "This leads to another computer. Copy the file here.")
        path = (citing.parent if citing else self.folder) / written
        return self._allowed(path, reference.place)

    def _allowed(self, path: Path, place: Place) -> Path:
        homes = (self.folder, RULESETS)
        real = Path(os.path.realpath(path))  # Unlike `resolve`, it bears a loop of links.
        if self.confined and not any(real.is_relative_to(home.resolve()) for home in homes):
            raise error(place, "This leads outside the campaign folder. Copy the file into it.")
        return path

    def _open(
        self, reference: Scalar, kind: Kind, known: Names[Path], also: Kind | None = None
    ) -> Document:
        name = reference.text.strip()
        is_typed = reference.place.source.path is None and not self.confined
        if name in known:
            path = self._allowed(known[name], reference.place)
        else:
            path = self.path(reference)
            if kind == "ruleset" and os.access(path / "ruleset.yaml", os.F_OK):
                path = self._allowed(path / "ruleset.yaml", reference.place)
            if path.suffix.lower() not in YAML_SUFFIXES and not (
                is_typed and os.access(path, os.F_OK)
            ):
                raise TablelawError(self._not_found(reference, kind, known))
        document = read_document(path, None if is_typed else reference.place)
        if document.kind not in (kind, also):
            found, wanted = _a(document.kind), _a(kind)
            raise error(reference.place, f"'{name}' is {found}, but {wanted} is needed here.")
        return document

    def _not_found(self, reference: Scalar, kind: Kind, known: Names[Path]) -> Fault:
        name = reference.text.strip()
        advice, meant = suggestion(name, known), surely_meant(name, known)
        if kind == "house_rule" and not meant:
            rulesets = self.rulesets().items()
            owner = next((it for it, path in rulesets if name in self.house_rules(path)), None)
            if "," in name:
                advice = f" Put several in brackets: [{name}]"
            elif owner:
                advice = f" The one of that name is for the ruleset '{owner}'."
            else:
                advice += " Your own go by the names of their .yaml files in house-rules/."
        return Fault(reference.place, f"There is no {spoken(kind)} '{name}'.{advice}", meant=meant)

    def _folders(self, near: Path | None) -> list[Path]:
        """Where a GM's own files may be, the most likely last."""
        if near is None:
            return [self.folder]
        home, found = Path(os.path.normpath(self.folder.absolute())), [self.folder]
        for path in reversed(Path(os.path.normpath(near.absolute())).parents[:3]):
            if path.is_relative_to(home):
                found.append(self.folder / path.relative_to(home))  # As a message should show it.
            elif not self.confined:
                found.append(path)
        return found


def _files_in(folders: Iterable[Path]) -> Names[Path]:
    paths = (path for folder in folders for path in sorted(folder.glob("*")))
    return Names((path.stem, path) for path in paths if path.suffix.lower() in YAML_SUFFIXES)


def _a(kind: Kind) -> str:
    return "an encounter" if kind == "encounter" else f"a {spoken(kind)}"
