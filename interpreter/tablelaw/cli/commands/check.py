"""`tablelaw check`."""

from collections.abc import Sequence

import click

from tablelaw.api import checks
from tablelaw.api.faults import Fault, Faults
from tablelaw.api.text import counted
from tablelaw.cli import flags, github
from tablelaw.cli.flag_names import with_flags
from tablelaw.cli.output import say, show_faults, show_json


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
    checked = checks.check(*paths)
    faults = Faults()  # A fault in a rule comes up again in each encounter that uses it.
    faults.add(with_flags(fault) for file in checked for fault in file.faults)
    is_ok = all(file.is_ok for file in checked)
    if style == "github":
        for fault in faults:
            click.echo(github.annotation(fault))
        github.add_to_step_summary(_summary(checked, list(faults)), list(faults))
    else:
        show_faults(faults)
    if as_json:
        each = [file.to_json() for file in checked]
        show_json({"ok": is_ok, "files": each, "faults": [fault.to_json() for fault in faults]})
    else:
        say(_summary(checked, list(faults)))
    if not is_ok:
        raise SystemExit(1)


def _summary(checked: Sequence[checks.CheckedFile], faults: Sequence[Fault]) -> str:
    examples = sum(len(file.examples) for file in checked)
    errors = sum(fault.severity == "error" for fault in faults)
    verdict = counted(errors, "fault") if errors else "no faults"
    if warnings := len(faults) - errors:
        verdict += f", {counted(warnings, 'warning')}"
    return f"Checked {counted(len(checked), 'file')} and {counted(examples, 'example')}: {verdict}."
