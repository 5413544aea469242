"""A GM's folder, and everything that can be done in it."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from tablelaw.api.arguments import NamedTactics, Reference
from tablelaw.api.encounter import Encounter, encounter_given
from tablelaw.api.files import CheckedFile, Draft, Kind, Listed, as_written, listing, named_files
from tablelaw.api.own_files import OwnFiles, SaveConflictError, kind_by_place
from tablelaw.api.publishing import Published
from tablelaw.api.rules import Rules
from tablelaw.api.session_saves import SavedFights
from tablelaw.build.finder import namesakes
from tablelaw.build.stack import check_is_for
from tablelaw.campaign.starters import FOLDER_OF, file_stem, starter_text
from tablelaw.checking.files import check_text
from tablelaw.disk.folder import Folder
from tablelaw.faults import TablelawError, argument_error
from tablelaw.loading import open_rules
from tablelaw.names import Names
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.vocabulary import Plain
from tablelaw.read.arguments import argument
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
        """As it would be listed, but with the name inside it. Faults leave `ruleset` empty."""
        kind, stem = kind_by_place(draft.file) or "house_rule", PurePath(draft.file).stem
        unread = Listed(kind, stem, "", "", self.folder / draft.file, draft.file)
        try:
            document = draft.document(self._finder)
        except TablelawError:
            return unread
        return replace(as_written(unread, document), name=document.root.text("house_rule") or stem)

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
