"""The commands that list files, and write the first ones of a campaign."""

from pathlib import Path

import click

from tablelaw.api import files
from tablelaw.api.authoring import (
    DEFAULT_RULESET,
    FIRST_ENCOUNTER,
    FIRST_RULE,
    FOLDER_OF,
    WORKFLOW,
    InstallSource,
    recorded_source,
    told_source,
    write_campaign,
    write_starter,
)
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_json, show_table


@click.command("list")
@flags.json_flag
def list_files(as_json: bool) -> None:
    """The rulesets, house rules and encounters that can be used by name."""
    found = files.available()
    if as_json:
        keys = ("kind", "name", "ruleset", "summary", "path")
        show_json({"files": [{key: str(getattr(each, key)) for key in keys} for each in found]})
        return
    headings = {"ruleset": "Rulesets", "house_rule": "House rules", "encounter": "Encounters"}
    for kind, heading in headings.items():
        say(heading, bold=True)
        show_table(
            [
                (each.name, f"{each.ruleset}: " * (kind == "house_rule") + each.summary)
                for each in found
                if each.kind == kind
            ]
        )


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--for", "ruleset", metavar="RULESET", help=f"By default, {DEFAULT_RULESET}.")
@click.option(
    "--source",
    metavar="URL",
    help="Where the workflow installs tablelaw from. By default, where this copy came from.",
)
@click.option(
    "--plain", "is_plain", is_flag=True, help="Leave out the files for editors and GitHub."
)
@flags.json_flag
def init(
    folder: Path, ruleset: str | None, source: str | None, is_plain: bool, as_json: bool
) -> None:
    """Make a campaign folder, with a rule, an encounter, editor settings and CI."""
    installed_from = told_source(source) if source else recorded_source()
    written = write_campaign(folder, installed_from, ruleset, is_plain)
    if as_json:
        kept = [name for name, is_new in written.items() if not is_new]
        show_json({"wrote": [name for name in written if name not in kept], "kept": kept})
        return
    say(f"In {folder}:", bold=True)
    show_table([("wrote" if is_new else "kept", name) for name, is_new in written.items()])
    if written.get(WORKFLOW):
        say()
        _describe(installed_from)
    say()
    say("Next, in that folder:", bold=True)
    say("  tablelaw check .")
    say(f"  tablelaw fight {FIRST_ENCOUNTER} --with {FIRST_RULE}")


def _describe(source: InstallSource) -> None:
    if source.is_remote:
        say(f"The workflow installs tablelaw from {source.requirement}")
    else:
        problem = "does not know where to install tablelaw from"
        if source.requirement:
            problem = f"installs tablelaw from {source.requirement}, which is only a local path"
        say(f"The workflow {problem}.", fg="yellow")
        say(f"Before you push to GitHub, set TABLELAW_SOURCE in {WORKFLOW}", fg="yellow")
        say("to an address such as git+https://HOST/OWNER/tablelaw.", fg="yellow")
        say("The workflow beside it, which publishes for players, needs the same.", fg="yellow")
    if source.needs_ssh_key:
        say("That address needs an SSH key, which GitHub's machines do not have.", fg="yellow")
        say("Set TABLELAW_SOURCE in both workflows to its git+https:// address.", fg="yellow")
    if source.lost_credentials:
        say("The address had a password, token or query in it, which was left out.", fg="yellow")


_KINDS = {kind.replace("_", "-"): kind for kind in FOLDER_OF}


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))
@click.argument("name")
@click.option("--for", "ruleset", metavar="RULESET", help="By default, your encounters' ruleset.")
@flags.json_flag
def new(kind: str, name: str, ruleset: str | None, as_json: bool) -> None:
    """Write a commented starter file in the current campaign folder."""
    if kind == "ruleset" and ruleset:
        raise click.UsageError("--for goes with a house rule or an encounter, not a ruleset.")
    path = write_starter(Path(), _KINDS[kind], name, ruleset).as_posix()
    if as_json:
        show_json({"wrote": [path]})
    else:
        say(f"Wrote {path}. Edit it, then run: tablelaw check {path}")
