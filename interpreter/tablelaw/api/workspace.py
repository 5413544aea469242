"""A GM's folder, and everything that can be done in it."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from os import PathLike
from pathlib import Path, PurePath, PurePosixPath

from tablelaw.api.arguments import NamedTactics, Reference
from tablelaw.api.checks import CheckedFile
from tablelaw.api.encounter import Encounter, encounter_given
from tablelaw.api.files import Draft, Kind, Listed, listing, named_files, with_heading
from tablelaw.api.own_files import OwnFiles, SaveConflictError, kind_by_place
from tablelaw.api.publishing import Published
from tablelaw.api.rules import Rules
from tablelaw.api.session_saves import SavedFights
from tablelaw.build.finder import namesakes
from tablelaw.build.stack import check_is_for
from tablelaw.campaign.starters import FOLDER_OF, file_stem, starter_text
from tablelaw.checking.files import check_text
from tablelaw.disk.folder import Folder
from tablelaw.editing import edits
from tablelaw.editing.completion import completions
from tablelaw.editing.cursor import Completion
from tablelaw.editing.encounter_editor import EncounterEditor
from tablelaw.editing.layout import top_value
from tablelaw.faults import NOWHERE, Place, Source, TablelawError, argument_error, error
from tablelaw.loading import open_rules
from tablelaw.names import Names, fold
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.vocabulary import Plain
from tablelaw.read.arguments import argument
from tablelaw.read.document import StructureError
from tablelaw.read.nodes import Scalar
from tablelaw.shipped_files import RULESETS

__all__ = ["SaveConflictError", "Workspace"]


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
        others = [it for it in self._own.all() if it[2] not in paths]
        found = [it for it in listing([*named, *others], self._finder) if kind in (None, it.kind)]
        return sorted(found, key=lambda it: it.is_shipped)

    def describe(self, draft: Draft) -> Listed:
        """As it would be listed, but with the name inside it."""
        kind, stem = kind_by_place(draft.file) or "house_rule", PurePath(draft.file).stem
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
        finder, document = self._finder, encounter_given(encounter, self._finder)
        near, ruleset = document.source.path, finder.ruleset(document.root.scalar("ruleset"))
        in_file = open_rules(document.root.scalars("house_rules"), ruleset, finder, document)
        # They go by the names of their files, since an edited copy may keep the name inside it.
        paths = Names((path.stem, path) for it in in_file if (path := it.document.source.path))
        listed = set(paths)
        for name, path in finder.house_rules(ruleset.source.path, near).items():
            with suppress(TablelawError):  # Checking it says what is wrong with it.
                rule = finder.house_rule(argument("house_rules", name), ruleset, near)
                check_is_for(HouseRule(rule), ruleset)
                paths.setdefault(name, path)
        found = listing((("house_rule", name, path) for name, path in paths.items()), finder)
        return {it: it.name in listed for it in found}

    def encounter(
        self,
        encounter: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        without: Iterable[str] = (),
        values: Mapping[str, Plain] | None = None,
        tactics: NamedTactics | None = None,
        to_compare: Iterable[Reference] = (),
    ) -> Encounter:
        return Encounter(
            encounter,
            house_rules=house_rules,
            without=without,
            values=values,
            tactics=tactics,
            to_compare=to_compare,
            finder=self._finder,
        )

    def rules(
        self,
        ruleset: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        without: Iterable[str] = (),
        values: Mapping[str, Plain] | None = None,
    ) -> Rules:
        return Rules(
            ruleset, house_rules=house_rules, without=without, values=values, finder=self._finder
        )

    def publish(
        self, encounter: Reference, *, house_rules: Iterable[Reference] = (), url: str | None = None
    ) -> Published:
        """The pages for players, into the folder `published`. A ruleset gets no cards."""
        rules = self.rules(encounter, house_rules=house_rules)
        return rules.publish(self.disk.writable_path("published"), url=url)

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
        return Draft(f"rulesets/{ruleset}.yaml" if is_ruleset else within, text)

    def starter(self, kind: Kind, name: str, ruleset: str | None = None) -> Draft:
        """A commented file that works as it is, not yet saved. Its name is used inside it too."""
        if kind not in FOLDER_OF:
            raise argument_error("kind", kind, "Use house_rule, encounter or ruleset.")
        stem, has_schemas = file_stem(name), (self.folder / "schemas").is_dir()
        text = starter_text(self._finder, kind, stem, ruleset, has_schemas)
        return Draft(f"{FOLDER_OF[kind]}/{stem}.yaml", text)

    def save(self, draft: Draft) -> Draft:
        """Raises `SaveConflictError` rather than replace or hide what the draft has not seen."""
        return self._own.save(draft)

    def named(self, draft: Draft, name: str) -> Draft:
        """A copy that is not yet saved, with the name for its file and for a house rule inside."""
        stem, text = file_stem(name), draft.text
        if self.describe(draft).kind == "house_rule":
            text = edits.with_value(text, ("house_rule",), stem)
        return Draft(PurePosixPath(draft.file).with_name(f"{stem}.yaml").as_posix(), text)

    def rename(self, draft: Draft, name: str) -> Draft:
        """Saves it under the new name, and mends the folder's files that name a house rule."""
        if self.describe(draft).kind == "ruleset":
            raise error(NOWHERE, "Every file for a ruleset names it, so save a copy instead.")
        return self._own.rename(draft, self.named(draft, name))

    def delete(self, file: str) -> str:
        """Moves it to the folder `deleted`, and gives its path there."""
        return self._own.delete(file)

    def free_name(self, kind: Kind, like: str) -> str:
        taken = {fold(it.path.stem) for it in self.available(kind) if not it.is_shipped}
        stem = re.sub(r"-\d+$", "", file_stem(like))[:55]
        names = chain([file_stem(like)], (f"{stem}-{number}" for number in count(2)))
        return next(it for it in names if fold(it) not in taken)

    def encounters_for(self, rule: Draft) -> list[Listed]:
        """Those that a house rule can be tried in: the GM's own, and then the simplest."""
        wanted = self._name_of_ruleset(self.describe(rule))
        found = [it for it in self.available("encounter") if self._name_of_ruleset(it) == wanted]
        found.sort(key=lambda it: it.path.stat().st_size if it.is_shipped else 0)
        return found if wanted else []

    def rosters(self, near: Draft) -> list[str]:
        """The folder's spreadsheets and lists, by their paths from the draft's file."""
        start = (self.folder / near.file).parent
        return [PurePath(os.path.relpath(it, start)).as_posix() for it in self._own.rosters()]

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
