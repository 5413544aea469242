"""A whole campaign folder: starter files, schemas, editor settings and CI."""

from pathlib import Path

from tablelaw.build.finder import Finder
from tablelaw.campaign.install_source import InstallSource
from tablelaw.campaign.starters import DEFAULT_RULESET, FOLDER_OF, starter_text
from tablelaw.campaign.writing import filled_in, save_if_new
from tablelaw.editing.schemas import schema_text
from tablelaw.loading import program_for
from tablelaw.read.arguments import argument

WORKFLOW = ".github/workflows/check.yml"
PAGES_WORKFLOW = ".github/workflows/pages.yml"
FIRST_RULE = "lucky-break"
FIRST_ENCOUNTER = "first-fight"


def write_campaign(folder: Path, source: InstallSource, ruleset: str | None) -> dict[str, bool]:
    """For each file, whether it was written. One that is already there is left as it is."""
    finder, ruleset = Finder(folder), ruleset or DEFAULT_RULESET
    rule = starter_text(finder, "house_rule", FIRST_RULE, ruleset, has_schemas=True)
    encounter = starter_text(finder, "encounter", FIRST_ENCOUNTER, ruleset, has_schemas=True)
    program = program_for(finder.ruleset(argument("ruleset", ruleset)))
    files = {
        "README.md": filled_in("README.md", rule=FIRST_RULE, encounter=FIRST_ENCOUNTER),
        f"house-rules/{FIRST_RULE}.yaml": rule,
        f"encounters/{FIRST_ENCOUNTER}.yaml": encounter,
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
    return {name: save_if_new(folder / name, text) for name, text in files.items()}
