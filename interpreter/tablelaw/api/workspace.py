"""A GM's folder, and everything that can be done in it."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import chain, count, islice
from os import PathLike
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from markupsafe import Markup

from tablelaw import limits
from tablelaw.api.arguments import Reference
from tablelaw.api.authoring import CheckedFile
from tablelaw.api.encounter import Encounter, encounter_given
from tablelaw.api.files import Draft, Kind, Listed, listing, named_files, with_heading
from tablelaw.api.rules import Published, Rules
from tablelaw.api.saved_fights import SavedFights
from tablelaw.authoring.builder.editor import RuleBuilder
from tablelaw.authoring.check import check_text
from tablelaw.authoring.completion import Completion, completions
from tablelaw.authoring.description import description, rule_by_itself
from tablelaw.authoring.encounter_editor import EncounterEditor
from tablelaw.authoring.examples import with_expectations_met
from tablelaw.authoring.starters import FOLDER_OF, file_stem, starter_text
from tablelaw.authoring.yaml_edits import (
    layout_of,
    top_value,
    ways_down,
    with_rule_renamed,
    with_value,
)
from tablelaw.disk import is_respelling
from tablelaw.explain.documents.html import html
from tablelaw.explain.handout.players import has_no_wording
from tablelaw.faults import NOWHERE, Fault, Place, Source, TablelawError, argument_error, error
from tablelaw.language.build.implied import names_given_for
from tablelaw.language.build.stack import check_is_for
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import StructureError
from tablelaw.language.reading.files import TOO_LARGE, YAML_SUFFIXES, decode, normalise, read_bytes
from tablelaw.language.reading.nodes import Scalar, Written
from tablelaw.language.reading.scalars import argument
from tablelaw.language.reading.yaml_writer import as_lines
from tablelaw.loading.finder import namesakes
from tablelaw.loading.folder import Folder
from tablelaw.loading.load import open_rules, ruleset_and_rules
from tablelaw.loading.rosters.files import ROSTER_SUFFIXES
from tablelaw.names import Names, fold
from tablelaw.shipped_files import RULESETS

_WHERE_FILES_GO = re.compile(
    r"(.+/)?((?P<house_rule>house-rules/[^/]+)|(?P<encounter>encounters/[^/]+)"
    r"|(?P<ruleset>rulesets/([^/]+|[^/]+/ruleset)))\.ya?ml"
)
_DELETED = "deleted"
_NOT_FOR_ROSTERS = ("fights", "schemas", "published")
_MOST_FOLDERS_SEARCHED = 2_000


class Workspace:
    """It reads only its folder and the shipped files, and writes only in its folder.

    So names, paths and text from a stranger are safe to pass to it.
    """

    def __init__(self, folder: str | PathLike[str] = ".") -> None:
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises for a name too long)
            advice = "Check its name, or make it with: tablelaw init DIR"
            raise argument_error("folder", folder, f"There is no such folder. {advice}")
        self.folder = Path(folder).resolve()
        self.disk = Folder(self.folder)
        """For the rest of the API. Front ends and scripts have no use for it."""
        self.fights = SavedFights(self.disk)
        self._finder = self.disk.finder
        self._own = OwnFiles(self.disk)

    def available(self, kind: Kind | None = None) -> list[Listed]:
        """The folder's own files, even those with faults, and then the shipped ones.

        One that no name leads to has its path for a name.
        """
        named = [
            (its_kind, name, path)
            for its_kind, name, path in named_files(self._finder)
            if path.is_relative_to(RULESETS) or not namesakes(path)
        ]
        paths = {path for _, _, path in named}
        others = [file for file in self._own.all() if file[2] not in paths]
        found = [
            listed
            for listed in listing([*named, *others], self._finder)
            if kind in (None, listed.kind)
        ]
        return sorted(found, key=lambda listed: listed.is_shipped)

    def having(self, drafts: Iterable[Draft]) -> "Workspace":
        """As it would be with these house rules saved. Those with faults are left out."""
        documents = []
        for draft in drafts:
            with suppress(TablelawError):
                documents.append(draft.document(self._finder, "house_rule"))
        other = copy(self)
        other.disk = replace(self.disk, unsaved=tuple(documents))
        other._finder = other.disk.finder
        return other

    def namesake(self, draft: Draft) -> Listed | None:
        """The other file that saving this one would replace or hide."""
        about = self.describe(draft)
        for listed in self.available(about.kind):
            is_its_own = draft.seen and listed.file == draft.file and not listed.is_shipped
            names = (listed.name, listed.path.stem) if about.kind != "ruleset" else (listed.name,)
            if is_its_own or fold(about.path.stem) not in map(fold, names):
                continue
            if not listed.is_shipped:
                return None if self.read(listed.file).text == draft.text else listed
            if about.kind != "encounter" and fold(listed.ruleset) == fold(about.ruleset):
                return listed
        return None

    def dependents(self, file: str) -> list[str]:
        """The folder's files that name this house rule."""
        stem = PurePath(file).stem
        found = []
        for _, other, _ in self._own.all() if kind_by_place(file) == "house_rule" else ():
            with suppress(TablelawError):
                text = self.read(other).text
                found += [other] * (other != file and with_rule_renamed(text, stem, "-") != text)
        return found

    def names_left_behind(self, draft: Draft) -> list[str]:
        """A sentence for each file that uses a name which saving this rule would take away."""
        lost = Names[str]()
        with suppress(TablelawError):  # It is new, or checking it says what is wrong.
            rule = draft.document(self._finder, "house_rule")
            ruleset, rules = ruleset_and_rules(rule, self._finder)
            files = (ruleset, *(each.document for each in rules))
            kept = {fold(name) for file in files for name in names_given_for(file.root)}
            old = names_given_for(self.read(draft.file).document(self._finder).root)
            lost.update((name, name) for name in old if fold(name) not in kept)
        found = []
        for other in self.dependents(draft.file) if lost else ():
            top = layout_of(self.read(other).text)
            written = (scalar.text for _, scalar, _ in ways_down(top)) if top else ()
            if used := dict.fromkeys(f"'{lost[name]}'" for name in written if name in lost):
                found.append(
                    f"{other} still uses {', '.join(used)}, which this rule no longer has."
                )
        return found

    def builder(self, rule: Draft) -> RuleBuilder:
        return RuleBuilder(rule.document(self._finder, "house_rule"), self._finder)

    def blank_rule(self, name: str, ruleset: str) -> Draft:
        """With one sentence, for the builder to start from."""
        stem = file_stem(name)
        heading: Written = {
            "format": "1",
            "house_rule": stem,
            "for": ruleset,
            "summary": "",
            "author": "",
        }
        draft = Draft(f"{FOLDER_OF['house_rule']}/{stem}.yaml", f"{as_lines(heading)}\n")
        return replace(draft, text=self.builder(draft).with_part("changes"))

    def rule_in_words(self, rule: Draft) -> Markup:
        return html(description(rule.document(self._finder, "house_rule"), self._finder, False))

    def with_expectations_met(self, draft: Draft) -> Draft:
        """Its examples expect whatever they now give."""
        return replace(draft, text=with_expectations_met(draft.text, self.check(draft).faults))

    def describe(self, draft: Draft) -> Listed:
        """As it would be listed, but with the name inside it."""
        kind = kind_by_place(draft.file) or "house_rule"
        stem = PurePath(draft.file).stem
        unread = Listed(kind, stem, "", "", self.folder / draft.file, draft.file)
        try:
            document = draft.document(self._finder)
        except TablelawError:
            ruleset = top_value(draft.text, "for" if kind == "house_rule" else "ruleset")
            return replace(unread, ruleset=ruleset)
        return replace(
            with_heading(unread, document), name=document.root.text("house_rule") or stem
        )

    def house_rules_for(self, encounter: Reference) -> dict[Listed, bool]:
        """Each house rule that can go with the encounter, and whether its file lists it."""
        finder = self._finder
        document = encounter_given(encounter, self._finder)
        near = document.source.path
        ruleset = finder.ruleset(document.root.scalar("ruleset"))
        in_file = open_rules(document.root.scalars("house_rules"), ruleset, finder, document)
        # They go by the names of their files, since an edited copy may keep the name inside it.
        paths = Names((path.stem, path) for rule in in_file if (path := rule.document.source.path))
        listed = set(paths)
        for name, path in finder.house_rules(ruleset.source.path, near).items():
            with suppress(TablelawError):  # Checking it says what is wrong with it.
                rule = finder.house_rule(argument("house_rules", name), ruleset, near)
                check_is_for(HouseRule(rule), ruleset)
                paths.setdefault(name, path)
        found = listing((("house_rule", name, path) for name, path in paths.items()), finder)

        def as_listed(name: str) -> str:
            return paths.spelling(name) if name in paths else name

        respelt = (replace(file, requires=tuple(map(as_listed, file.requires))) for file in found)
        return {file: file.name in listed for file in respelt}

    def encounter(self, encounter: Reference, **how: Any) -> Encounter:
        """`how` is as for an `Encounter`. Names and paths keep to this folder."""
        return Encounter(encounter, **how, finder=self._finder)

    def rules(self, ruleset: Reference, **how: Any) -> Rules:
        return Rules(ruleset, **how, finder=self._finder)

    def publish(
        self,
        encounter: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        url: str | None = None,
        cards_apart: bool = False,
    ) -> Published:
        """The pages for players, into the folder `published`. A ruleset gets no cards.

        With `cards_apart`, those go into the folder `cards`.
        """
        rules = self.rules(encounter, house_rules=house_rules)
        apart = self.disk.writable_path("cards") if cards_apart else None
        return rules.publish(self.disk.writable_path("published"), url=url, cards_apart=apart)

    @property
    def address_on_cards(self) -> str:
        """That which the last cards were printed with."""
        from tablelaw.publish.pages import address_on_cards  # It brings in the compiler.

        return address_on_cards(self.folder / "cards") or address_on_cards(
            self.folder / "published"
        )

    def has_no_wording(self, rule: Draft) -> bool:
        """Whether players would be shown some of its steps as arithmetic."""
        about = self.describe(rule)
        document = rule.document(self._finder, "house_rule")
        prepared = rule_by_itself(document, self._finder)
        return has_no_wording(prepared, about.name)

    def check(self, file: str | Draft) -> CheckedFile:
        """Every fault in one file, with its examples run. Faults are returned, not raised."""
        try:
            draft = file if isinstance(file, Draft) else self.read(file)
            return check_text(draft.source(self._finder), self._finder)
        except TablelawError as raised:
            return CheckedFile(file.file if isinstance(file, Draft) else file, raised.faults)

    def read(self, file: str) -> Draft:
        return self._own.read(file)

    def copy_of_shipped(self, file: str) -> Draft:
        """`file` is that of a `Listed`. Once saved, the copy is used in place of the original."""
        ruleset, _, within = file.partition("/")
        is_ruleset = PurePath(within).stem == "ruleset" and "/" not in within
        text = OwnFiles(Folder(RULESETS.parent)).read(f"{RULESETS.name}/{file}").text
        draft = Draft(f"rulesets/{ruleset}.yaml" if is_ruleset else within, text)
        own = (listed for listed in self.available() if listed.file == draft.file)
        if not is_ruleset and any(listed.ruleset not in ("", ruleset) for listed in own):
            place = PurePosixPath(within)
            return replace(draft, file=place.with_name(f"{ruleset}-{place.name}").as_posix())
        return draft

    def starter(self, kind: Kind, name: str, ruleset: str | None = None) -> Draft:
        """A commented file that works as it is, not yet saved. Its name is used inside it too."""
        if kind not in FOLDER_OF:
            raise argument_error("kind", kind, "Use house_rule, encounter or ruleset.")
        stem = file_stem(name)
        has_schemas = (self.folder / "schemas").is_dir()
        text = starter_text(self._finder, kind, stem, ruleset, has_schemas)
        return Draft(f"{FOLDER_OF[kind]}/{stem}.yaml", text)

    def save(self, draft: Draft) -> Draft:
        """Raises `SaveConflictError` rather than replace or hide what the draft has not seen."""
        return self._own.save(draft)

    def named(self, draft: Draft, name: str) -> Draft:
        """A copy that is not yet saved, with the name for its file and for a house rule inside."""
        stem = file_stem(name)
        text = draft.text
        if self.describe(draft).kind == "house_rule":
            text = with_value(text, ("house_rule",), stem)
        return Draft(PurePosixPath(draft.file).with_name(f"{stem}.yaml").as_posix(), text)

    def rename(self, draft: Draft, name: str) -> Draft:
        """Saves it under the new name, and mends the folder's files that name a house rule."""
        if self.describe(draft).kind == "ruleset":
            raise error(NOWHERE, "Every file for a ruleset names it, so save a copy instead.")
        return self._own.rename(draft, self.named(draft, name))

    def delete(self, file: str, unsaved_text: str | None = None) -> str:
        """Moves it to the folder `deleted`, and gives its path there. Edits go beside it."""
        saved = self.read(file).text
        place = self._own.delete(file)
        if unsaved_text not in (None, saved):
            self.disk.write(place.removesuffix(".txt") + "-as-edited.txt", unsaved_text or "")
        return place

    def free_name(self, kind: Kind, like: str) -> str:
        taken = {fold(listed.path.stem) for listed in self.available(kind) if not listed.is_shipped}
        stem = re.sub(r"-\d+$", "", file_stem(like))[:55]
        names = chain([file_stem(like)], (f"{stem}-{number}" for number in count(2)))
        return next(name for name in names if fold(name) not in taken)

    def encounters_for(self, rule: Draft) -> list[Listed]:
        """Those that a house rule can be tried in: the GM's own, and then the simplest."""
        wanted = self._name_of_ruleset(self.describe(rule))
        found = [
            listed
            for listed in self.available("encounter")
            if self._name_of_ruleset(listed) == wanted
        ]
        found.sort(key=lambda listed: listed.path.stat().st_size if listed.is_shipped else 0)
        return found if wanted else []

    def rosters(self, near: Draft) -> list[str]:
        """The folder's spreadsheets and lists, by their paths from the draft's file."""
        start = (self.folder / near.file).parent
        return [
            PurePath(os.path.relpath(roster, start)).as_posix() for roster in self._own.rosters()
        ]

    def completions(self, draft: Draft, offset: int) -> list[Completion]:
        """The keys and names that can stand at this many characters into the text."""
        return completions(draft.source(self._finder), offset, self._finder)

    def editor(self, encounter: Draft) -> EncounterEditor:
        try:
            document = encounter.document(self._finder, "encounter")
        except StructureError as raised:  # Such as a side that has nobody on it yet.
            document = raised.document
        return EncounterEditor(document, self._finder)

    def _name_of_ruleset(self, file: Listed) -> str:
        """The name inside it, which is the same for a copy and by whatever path."""
        with suppress(TablelawError):
            cited = Scalar(file.ruleset, Place(Source(file.file, path=file.path)))
            return fold(self._finder.ruleset(cited).root.text("ruleset"))
        return ""


class SaveConflictError(TablelawError):
    """Saving would have lost `theirs`. To replace it, save under its `file` with its `seen`."""

    theirs: Draft
    was_changed: bool
    """Whether this is the file that was read, changed since. Otherwise the name is taken."""


class OwnFiles:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def all(self) -> Iterator[tuple[Kind, str, Path]]:
        """Every file that stands where one could be saved, with its path in the folder."""
        for file in self._every_file():
            if kind := kind_by_place(file):
                yield kind, file, self._folder.root / file

    def rosters(self) -> Iterator[Path]:
        for file in self._every_file():
            is_ours = kind_by_place(file) or file.partition("/")[0] in _NOT_FOR_ROSTERS
            if file.lower().endswith(ROSTER_SUFFIXES) and not is_ours:
                yield self._folder.root / file

    def read(self, file: str) -> Draft:
        data = read_bytes(self._path(file), NOWHERE, YAML_SUFFIXES)
        if len(data) > limits.FILE_BYTES:
            raise error(NOWHERE, f"'{file}' {TOO_LARGE}.")
        return Draft(file, decode(data), _fingerprint(file, data))

    def save(self, draft: Draft) -> Draft:
        data = normalise(draft.text).encode(errors="replace")
        if len(data) > limits.FILE_BYTES:
            raise error(NOWHERE, f"This text {TOO_LARGE}, so it could never be opened again.")
        with self._folder.locked():
            self._refuse_conflict(draft)
            self._folder.write(draft.file, data)
        return replace(draft, seen=_fingerprint(draft.file, data))

    def rename(self, old: Draft, new: Draft) -> Draft:
        if new.file == old.file:
            return self.save(replace(new, seen=old.seen))
        root = self._folder.root
        with self._folder.locked():
            is_saved = bool(old.seen) and self._path(old.file).exists()
            if is_saved:
                self._refuse_conflict(old)
            if not (is_saved and is_respelling(root / old.file, root / new.file)):
                self._refuse_conflict(new, apart_from=old.file if is_saved else "")
            if is_saved and not self._folder.move(old.file, new.file):
                raise error(NOWHERE, f"'{new.file}' already has this name. Nothing was saved.")
            seen = self.read(new.file).seen if is_saved else ""
        saved = self.save(replace(new, seen=seen))
        if is_saved and kind_by_place(old.file) == "house_rule":
            self._mend_mentions(PurePath(old.file).stem, PurePath(new.file).stem)
        return saved

    def delete(self, file: str) -> str:
        self.read(file)
        # Under another ending, so that `check` and the lists pass over it.
        places = (f"{_DELETED}/{PurePath(file).stem[:100]}-{number}.txt" for number in count(1))
        return next(place for place in places if self._folder.move(file, place))

    def _mend_mentions(self, old: str, new: str) -> None:
        for _, file, _ in self.all():
            with suppress(TablelawError):  # Checking that file will then say what to mend.
                draft = self.read(file)
                if (text := with_rule_renamed(draft.text, old, new)) != draft.text:
                    self.save(replace(draft, text=text))

    def _every_file(self) -> Iterator[str]:
        root = self._folder.root
        for parent, folders, files in islice(os.walk(root), _MOST_FOLDERS_SEARCHED):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in (file for file in sorted(files) if not file.startswith(".")):
                yield Path(parent, name).relative_to(root).as_posix()

    def _refuse_conflict(self, draft: Draft, apart_from: str = "") -> None:
        path = self._path(draft.file)
        if not path.exists():
            path = next(
                (
                    namesake
                    for namesake in namesakes(path)
                    if namesake.name != PurePath(apart_from).name
                ),
                path,
            )
            if not path.exists():
                return
            theirs = self.read(path.relative_to(self._folder.root).as_posix())
        else:
            theirs = self.read(draft.file)
            if theirs.seen == draft.seen or theirs.text == normalise(draft.text):
                return
        is_from_there = draft.seen.partition("-")[0] == theirs.seen.partition("-")[0]
        was_changed = is_from_there and draft.file == theirs.file
        problem = "has changed since you opened it" if was_changed else "already has this name"
        raised = SaveConflictError(Fault(NOWHERE, f"'{theirs.file}' {problem}. Nothing was saved."))
        raised.theirs = theirs
        raised.was_changed = was_changed
        raise raised

    def _path(self, file: str) -> Path:
        if not kind_by_place(file):
            advice = "Name the file like house-rules/my-rule.yaml or encounters/raid.yaml."
            raise error(NOWHERE, advice)
        return self._folder.path(file)


def kind_by_place(file: str) -> Kind | None:
    """What a file at this path in the folder should be. None if none can be kept there."""
    found = _WHERE_FILES_GO.fullmatch(file)
    return next((kind for kind in FOLDER_OF if found and found[kind]), None)


def _fingerprint(file: str, data: bytes) -> str:
    """Of the name and then of the contents, so that a change can be told from another file."""
    return "-".join(hashlib.sha256(part).hexdigest()[:32] for part in (file.encode(), data))
