"""`tablelaw init`."""

from pathlib import Path

import click

from tablelaw.api.authoring import (
    DEFAULT_RULESET,
    FIRST_ENCOUNTER,
    FIRST_RULE,
    WORKFLOW,
    InstallSource,
    recorded_source,
    told_source,
    write_campaign,
)
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_json, show_table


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
