"""`tablelaw new`."""

from pathlib import Path

import click

from tablelaw.api.authoring import FOLDER_OF, write_starter
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_json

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
