"""`list` and `check`."""

from collections.abc import Sequence

import click

from tablelaw import api
from tablelaw.checking.files import CheckedFile
from tablelaw.cli import flags
from tablelaw.cli.annotations import annotation
from tablelaw.cli.output import say, show_faults, show_json, show_table
from tablelaw.faults import Fault, Faults
from tablelaw.names import counted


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
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github"]),
    default="text",
    help="'github' marks the faulty lines of a pull request.",
)
@flags.json_flag
def check(paths: Sequence[str], style: str, as_json: bool) -> None:
    """Find every fault in files or folders, and run their examples."""
    if as_json and style != "text":
        raise click.UsageError("Give either --json or --format, not both.")
    checked = api.check(*paths)
    faults = Faults()  # A fault in a rule comes up again in each encounter that uses it.
    faults.add(fault for file in checked for fault in file.faults)
    is_ok = all(file.is_ok for file in checked)
    if style == "github":
        for fault in faults:
            click.echo(annotation(fault))
    else:
        show_faults(faults)
    if as_json:
        files = [file.to_json() for file in checked]
        show_json({"ok": is_ok, "files": files, "faults": [fault.to_json() for fault in faults]})
    else:
        say(_summary(checked, list(faults)))
    if not is_ok:
        raise SystemExit(1)


def _summary(checked: Sequence[CheckedFile], faults: Sequence[Fault]) -> str:
    examples = sum(len(file.examples) for file in checked)
    errors = sum(fault.severity == "error" for fault in faults)
    verdict = counted(errors, "fault") if errors else "no faults"
    if warnings := len(faults) - errors:
        verdict += f", {counted(warnings, 'warning')}"
    return f"Checked {counted(len(checked), 'file')} and {counted(examples, 'example')}: {verdict}."
