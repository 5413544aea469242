"""`init` and `new`."""

from pathlib import Path

import click

from tablelaw.campaign.folder import FIRST_ENCOUNTER, FIRST_RULE, WORKFLOW, write_campaign
from tablelaw.campaign.install_source import InstallSource, recorded_source, told_source
from tablelaw.campaign.starters import DEFAULT_RULESET, FOLDER_OF, write_starter
from tablelaw.cli.flags import json_flag
from tablelaw.cli.output import say, show_json, show_table

_KINDS = {kind.replace("_", "-"): kind for kind in FOLDER_OF}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--for", "ruleset", metavar="RULESET", help=f"By default, {DEFAULT_RULESET}.")
@click.option(
    "--source",
    metavar="URL",
    help="Where the workflow installs tablelaw from. By default, where this copy came from.",
)
@json_flag
def init(folder: Path, ruleset: str | None, source: str | None, as_json: bool) -> None:
    """Make a campaign folder, with a rule, an encounter, editor settings and CI."""
    installed_from = told_source(source) if source else recorded_source()
    written = write_campaign(folder, installed_from, ruleset)
    if as_json:
        kept = [name for name, is_new in written.items() if not is_new]
        show_json({"wrote": [name for name in written if name not in kept], "kept": kept})
        return
    say(f"In {folder}:", bold=True)
    show_table([("wrote" if is_new else "kept", name) for name, is_new in written.items()])
    if written[WORKFLOW]:
        say()
        _describe(installed_from)
    say()
    say("Next, in that folder:", bold=True)
    say("  tablelaw check .")
    say(f"  tablelaw fight {FIRST_ENCOUNTER} --with {FIRST_RULE}")


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))
@click.argument("name")
@click.option("--for", "ruleset", metavar="RULESET", help="By default, your encounters' ruleset.")
@json_flag
def new(kind: str, name: str, ruleset: str | None, as_json: bool) -> None:
    """Write a commented starter file in the current campaign folder."""
    if kind == "ruleset" and ruleset:
        raise click.UsageError("--for goes with a house rule or an encounter, not a ruleset.")
    path = write_starter(Path(), _KINDS[kind], name, ruleset).as_posix()
    if as_json:
        show_json({"wrote": [path]})
    else:
        say(f"Wrote {path}. Edit it, then run: tablelaw check {path}")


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
    if source.lost_credentials:
        say("The address had a password, token or query in it, which was left out.", fg="yellow")
