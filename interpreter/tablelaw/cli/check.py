"""`tablelaw check`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from tablelaw.api import authoring
from tablelaw.api.faults import Fault, Faults
from tablelaw.api.text import counted, printable
from tablelaw.cli import flags
from tablelaw.cli.flag_names import with_flags
from tablelaw.cli.output import say, show_faults, show_json

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_SUMMARY_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB.


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github"]),
    default="text",
    help="'github' marks the faulty lines of a pull request.",
)
@click.option(
    "--with",
    "house_rules",
    metavar="RULE",
    multiple=True,
    help="Also run each rule's examples with this one in force.",
)
@flags.json_flag
def check(paths: Sequence[str], house_rules: Sequence[str], style: str, as_json: bool) -> None:
    """Find every fault in files or folders, and run their examples."""
    if as_json and style != "text":
        raise click.UsageError("Give either --json or --format, not both.")
    checked = authoring.check(*paths, house_rules=house_rules)
    faults = Faults()  # A fault in a rule comes up again in each encounter that uses it.
    faults.add(with_flags(fault) for file in checked for fault in file.faults)
    is_ok = all(file.is_ok for file in checked)
    if style == "github":
        for fault in faults:
            click.echo(annotation(fault))
        add_to_step_summary(_summary(checked, list(faults)), list(faults))
    else:
        show_faults(faults)
    if as_json:
        each = [file.to_json() for file in checked]
        show_json({"ok": is_ok, "files": each, "faults": [fault.to_json() for fault in faults]})
    else:
        say(_summary(checked, list(faults)))
    if not is_ok:
        raise SystemExit(1)


def _summary(checked: Sequence[authoring.CheckedFile], faults: Sequence[Fault]) -> str:
    examples = sum(len(file.examples) for file in checked)
    errors = sum(fault.severity == "error" for fault in faults)
    verdict = counted(errors, "fault") if errors else "no faults"
    if warnings := len(faults) - errors:
        verdict += f", {counted(warnings, 'warning')}"
    return f"Checked {counted(len(checked), 'file')} and {counted(examples, 'example')}: {verdict}."


def annotation(fault: Fault) -> str:
    """One line, so that nothing quoted from a file can start a command of its own."""
    place = fault.place
    file = printable(_from_here(place.source.name)).translate(_IN_PROPERTY)
    where = f"file={file},line={place.line},col={place.column}"
    return f"::{_LEVELS[fault.severity]} {where}::{str(fault).translate(_IN_MESSAGE)}"


def add_to_step_summary(verdict: str, faults: Sequence[Fault]) -> None:
    """GitHub marks only ten errors a step. The summary has room for the rest."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    blocks, room = [f"## tablelaw check\n\n{verdict}"], _SUMMARY_BYTES
    for shown, fault in enumerate(faults):
        # Indented, so that nothing quoted from a file can end the block and become markup.
        block = "\n".join(f"    {line}" for line in str(fault).split("\n"))
        if (room := room - len(block.encode()) - 2) < 0:
            blocks.append(f"The log has the other {counted(len(faults) - shown, 'message')}.")
            break
        blocks.append(block)
    # The log and the exit status say the same, so a summary that cannot be written is no loss.
    with suppress(OSError), Path(path).open("a", encoding="utf-8") as summary:
        summary.write("\n\n".join(blocks) + "\n")


def _from_here(name: str) -> str:
    """GitHub wants the path from the top of the repository, which is where a step runs."""
    path = Path(os.path.realpath(name))
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else Path(name)).as_posix()
