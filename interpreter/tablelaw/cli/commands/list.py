"""`tablelaw list`."""

import click

from tablelaw.api import files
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
