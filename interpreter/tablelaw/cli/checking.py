"""`list` and `check`."""

from collections.abc import Sequence

import click

from tablelaw import api
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_faults, show_json, show_table
from tablelaw.faults import Faults


@click.command("list")
@flags.json_flag
def list_files(as_json: bool) -> None:
    """The rulesets, house rules and encounters that can be used by name."""
    found = api.available()
    if as_json:
        show_json({"files": [vars(each) | {"path": str(each.path)} for each in found]})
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
@click.argument("paths", nargs=-1, required=True)
def check(paths: Sequence[str]) -> None:
    """Find every fault in files or folders, and run their examples."""
    checked = api.check(*paths)
    faults = Faults()
    faults.add(fault for file in checked for fault in file.faults)
    show_faults(faults)
    examples = sum(len(file.examples) for file in checked)
    failed = sum(not file.is_ok for file in checked)
    verdict = f"{failed} with faults" if failed else "no faults"
    say(f"Checked {len(checked)} files and {examples} examples: {verdict}.")
    if failed:
        raise SystemExit(1)
