"""Finds a ruleset, house rule or encounter from its name or its path."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tablelaw.faults import NOWHERE, Fault, Place, TablelawError, error, printable
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import Document, Kind
from tablelaw.language.reading.files import YAML_SUFFIXES
from tablelaw.language.reading.nodes import Scalar
from tablelaw.loading.cache import document_at
from tablelaw.names import Names, fold, listed, spoken, suggestion, surely_meant
from tablelaw.shipped_files import RULESETS, is_shipped

_PLAIN_NAME = re.compile(r"[\w \-]+")


@dataclass(frozen=True)
class Finder:
    """The shipped files, and those of a GM's own folder."""

    folder: Path = field(default_factory=Path)
    confined: bool = False
    """Whether a path may lead only to shipped files and those inside `folder`."""
    paths_given: set[Path] | None = field(default=None, compare=False)
    unsaved: tuple[Document, ...] = ()
    """House rules that are not in the folder yet. They come before any that are."""

    def noting_paths(self) -> "Finder":
        """A copy that keeps in `paths_given` every file that it leads to."""
        return replace(self, paths_given=set())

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
        """A GM's own rule wins over a shipped one of the same name, if it is for that ruleset.

        A file with no name of its own, such as `knacks (1).yaml`, goes by the name inside it.
        """
        homes = _homes_of(ruleset) if ruleset else []
        found = _files_in(home / "house-rules" for home in homes)
        own = _files_in(folder / "house-rules" for folder in self._folders(near))
        for stem, path in own.items():
            inside = "" if _PLAIN_NAME.fullmatch(stem) else self._says(path, "house_rule")
            name = inside if inside and inside not in own else stem
            is_a_rival = found.get(name, path) != path
            if not (ruleset and is_a_rival and self._is_for_another(path, ruleset)):
                found[name] = path
        return found

    def is_for_another(self, rule: Scalar, ruleset: Document, near: Path | None) -> bool:
        """Whether this names a house rule that exists, but for some other ruleset."""
        known = self.house_rules(ruleset.source.path, near)
        if path := known.get(rule.text) or (self.path(rule).is_file() and self.path(rule)):
            return bool(ruleset.source.path and self._is_for_another(path, ruleset.source.path))
        return any(rule.text in self.house_rules(other) for other in self.rulesets().values())

    def _is_for_another(self, rule: Path, ruleset: Path) -> bool:
        wanted = self._says(rule, "for")
        return wanted in self.rulesets(rule) and fold(wanted) != fold(
            self._says(ruleset, "ruleset")
        )

    def _says(self, path: Path, key: str) -> str:
        with suppress(TablelawError):  # Opening it says what is wrong.
            return document_at(replace(self, paths_given=None)._allowed(path, NOWHERE)).root.text(
                key
            )
        return ""

    def encounters(self) -> Names[Path]:
        found = Names[Path]()
        for name, ruleset in self.rulesets().items():
            beside = _files_in(home / "encounters" for home in _homes_of(ruleset))
            found.update((f"{name}/{stem}", path) for stem, path in beside.items())
        found.update(_files_in([self.folder / "encounters"]))
        return found

    def ruleset(self, reference: Scalar) -> Document:
        return self._open(reference, "ruleset", self.rulesets(reference.place.source.path))

    def house_rule(self, reference: Scalar, ruleset: Document, near: Path | None) -> Document:
        for document in self.unsaved:
            rule = HouseRule(document)
            if fold(reference.text) in (fold(rule.name), rule.stem, fold(document.source.name)):
                return document
        known = self.house_rules(ruleset.source.path, reference.place.source.path or near)
        if reference.text.strip() not in known:
            for path in list(known.values()):
                known.setdefault(self._says(path, "house_rule") or path.stem, path)
                known.setdefault(path.stem, path)
        return self._open(reference, "house_rule", known)

    def rule_for_any(self, reference: Scalar) -> Document | None:
        """The house rule that this names, whichever ruleset it is for."""
        for ruleset in self.rulesets().values():
            with suppress(TablelawError):
                return self.house_rule(reference, document_at(ruleset), None)
        return None

    def encounter(self, reference: Scalar) -> Document:
        return self._open(reference, "encounter", self.encounters())

    def ruleset_or_encounter(self, reference: Scalar) -> Document:
        known = Names([*self.encounters().items(), *self.rulesets().items()])
        return self._open(reference, "ruleset", known, also="encounter")

    def stand_ins(self, files: Sequence[Document], ruleset: Document) -> Iterator[str]:
        """A remark on each file that a shipped one's name leads to. The first cites the others."""
        near = files[0].source.path
        for file in files:
            path = file.source.path
            if path is None or is_shipped(path):
                continue
            if file.kind == "house_rule":
                known = self.house_rules(ruleset.source.path, near)
                homes = _homes_of(ruleset.source.path) if ruleset.source.path else []
                shipped = _files_in(
                    home / "house-rules" for home in homes if home.parent == RULESETS
                )
            elif file.kind == "ruleset":
                known = self.rulesets(near)
                shipped = Finder(RULESETS).rulesets()
            else:
                known = self.encounters()
                shipped = Finder(RULESETS).encounters()
            for name in shipped:
                own = known.get(name, shipped[name])
                if own != shipped[name] and os.path.realpath(own) == os.path.realpath(path):
                    yield f"{path} is used in place of the shipped {spoken(file.kind)} {name}."

    def path(self, reference: Scalar) -> Path:
        """A path in a file starts from that file, and any other from the GM's folder."""
        citing = reference.place.source.path
        written = reference.text.strip().replace("\\", "/")
        if printable(written) != written or len(written) > 250:
            raise error(reference.place, "This cannot be the name of a file.")
        if written.startswith(("//", "/??/")) and (citing or self.confined):  # As Windows has it.
            raise error(reference.place, "This leads to another computer. Copy the file here.")
        path = (citing.parent if citing else self.folder) / written
        if citing and not os.path.lexists(citing.parent):  # A draft's folder may be still to come.
            path = Path(os.path.normpath(path))
        return self._allowed(path, reference.place)

    def _allowed(self, path: Path, place: Place) -> Path:
        homes = (self.folder, RULESETS)
        real = Path(os.path.realpath(path))  # Unlike `resolve`, it bears a loop of links.
        if self.confined and not any(real.is_relative_to(home.resolve()) for home in homes):
            raise error(place, "This leads outside the campaign folder. Copy the file into it.")
        if self.paths_given is not None:
            self.paths_given.add(path)
        return path

    def _open(
        self, reference: Scalar, kind: Kind, known: Names[Path], also: Kind | None = None
    ) -> Document:
        name = reference.text.strip()
        is_typed = reference.place.source.path is None and not self.confined
        if name in known:
            path = self._allowed(known[name], reference.place)
            if others := namesakes(path):
                raise error(reference.place, same_name_message([path, *others]))
        else:
            path = self.path(reference)
            if kind == "ruleset" and os.access(path / "ruleset.yaml", os.F_OK):
                path = self._allowed(path / "ruleset.yaml", reference.place)
            if path.suffix.lower() not in YAML_SUFFIXES and not (
                is_typed and os.access(path, os.F_OK)
            ):
                raise TablelawError(self._not_found(reference, kind, known))
        document = document_at(path, None if is_typed else reference.place)
        require_kind(document, [kind, also or kind], name, reference.place)
        return document

    def _not_found(self, reference: Scalar, kind: Kind, known: Names[Path]) -> Fault:
        name = reference.text.strip()
        advice = suggestion(name, known)
        meant = surely_meant(name, known)
        if kind == "house_rule" and not meant:
            rulesets = self.rulesets().items()
            owner = next(
                (owner for owner, path in rulesets if name in self.house_rules(path)), None
            )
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
        home = Path(os.path.normpath(self.folder.absolute()))
        found = [self.folder]
        for path in reversed(Path(os.path.normpath(near.absolute())).parents):
            if path.is_relative_to(home):
                found.append(self.folder / path.relative_to(home))  # As a message should show it.
            elif not self.confined:
                found.append(path)
        return found


def require_kind(document: Document, kinds: Sequence[Kind], name: str, blame: Place) -> None:
    if document.kind not in kinds:
        raise error(blame, f"'{name}' is {_a(document.kind)}, but {_a(kinds[0])} is needed here.")


def namesakes(path: Path) -> list[Path]:
    """The other files of its folder that go by its name, as `Big Hit.yaml` and `big-hit.yml` do."""
    wanted = fold(path.stem)
    found = []
    with suppress(OSError):
        for name in sorted(os.listdir(path.parent)):  # noqa: PTH208 (far quicker than paths)
            stem, dot, suffix = name.rpartition(".")
            if fold(stem) == wanted and dot + suffix.lower() in YAML_SUFFIXES and name != path.name:
                found.append(path.with_name(name))
    return found


def same_name_message(paths: Iterable[Path]) -> str:
    files = listed(f"'{path}'" for path in sorted(paths))
    return f"{files} go by the same name, since case, spaces and hyphens do not count. Rename one."


def _homes_of(ruleset: Path) -> list[Path]:
    """A GM's copy of a shipped ruleset can still use the files that ship with it."""
    if not ruleset.is_relative_to(RULESETS):
        with suppress(TablelawError):  # Opening it says what is wrong.
            name = fold(document_at(ruleset).root.text("ruleset"))
            return [
                *(path for path in RULESETS.iterdir() if fold(path.name) == name),
                ruleset.parent,
            ]
    return [ruleset.parent]


def _files_in(folders: Iterable[Path]) -> Names[Path]:
    paths = (path for folder in folders for path in sorted(folder.glob("*"), key=str))
    return Names((path.stem, path) for path in paths if path.suffix.lower() in YAML_SUFFIXES)


def _a(kind: Kind) -> str:
    return "an encounter" if kind == "encounter" else f"a {spoken(kind)}"
