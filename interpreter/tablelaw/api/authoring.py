"""Checking files, starting a campaign, and what an editor needs, for front ends."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from tablelaw.api.arguments import names_given
from tablelaw.authoring.builder.editor import RuleBuilder
from tablelaw.authoring.campaign import (
    FIRST_ENCOUNTER,
    FIRST_RULE,
    WORKFLOW,
    InstallSource,
    recorded_source,
    told_source,
    write_campaign,
)
from tablelaw.authoring.check import CheckedFile, beside_others, check_paths
from tablelaw.authoring.completion import Completion
from tablelaw.authoring.encounter_editor import CharacterGrid, EncounterEditor, GridCharacter
from tablelaw.authoring.inputs import Input
from tablelaw.authoring.rulebook import Declaration, Part, Rulebook, StepChange
from tablelaw.authoring.starters import DEFAULT_RULESET, FOLDER_OF, write_starter
from tablelaw.authoring.trial import Difference, Trial
from tablelaw.language.formulas.parse import KEYWORDS
from tablelaw.loading.finder import Finder
from tablelaw.shipped_files import DOCS


def check(*paths: str | PathLike[str], house_rules: Iterable[str] = ()) -> list[CheckedFile]:
    """Checks files and folders, and runs their examples. Faults are returned, not raised.

    Each rule and encounter is also tried with `house_rules` in force.
    """
    checked = check_paths(map(Path, paths), Finder())
    others = names_given("house_rules", house_rules)
    return [beside_others(file, others, Finder()) for file in checked] if others else checked


def manual_files() -> dict[str, Path]:
    """Its Markdown pages and their pictures, by the relative paths with which they link."""
    files = (*sorted(DOCS.glob("*/*.md")), *DOCS.glob("images/*.png"))
    return {path.relative_to(DOCS).as_posix(): path for path in files}
