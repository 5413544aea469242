"""The command line: flags in, text or JSON out, by way of the Python API."""

import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, TextIO

import click

from tablelaw.api.faults import TablelawError
from tablelaw.cli.flag_names import with_flags

# Each with the file that holds it, in the order of --help.
_COMMANDS = {
    "list": "starting",
    "check": "check",
    **dict.fromkeys(("resolve", "fight", "odds"), "playing"),
    **dict.fromkeys(("simulate", "compare", "balance", "matchups"), "studies"),
    **dict.fromkeys(("worth", "builds", "advise"), "studies"),
    **dict.fromkeys(("show", "publish"), "handouts"),
    **dict.fromkeys(("init", "new"), "starting"),
    "serve": "serve",
}


class _Commands(click.Group):
    """Imports only the command that is run, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            from tablelaw.api.text import suggestion

            ctx.fail(f"There is no command {cmd_name!r}.{suggestion(cmd_name, _COMMANDS)}")
        defined = vars(import_module(f"tablelaw.cli.{_COMMANDS[cmd_name]}")).values()
        return next(
            command
            for command in defined
            if isinstance(command, click.Command) and command.name == cmd_name
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TablelawError as raised:
            command = self.get_command(ctx, ctx.invoked_subcommand or "")
            for fault in raised.faults:
                click.echo(str(with_flags(fault, command)), err=True)
            ctx.exit(1)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as failure:  # Such as output that is sent to a full disk.
            with suppress(OSError):
                click.echo(f"tablelaw could not go on: {failure.strerror or failure}.", err=True)
            for stream in (sys.stdout, sys.stderr):
                _drop_what_cannot_be_written(stream)
            sys.exit(1)


def _drop_what_cannot_be_written(stream: TextIO) -> None:
    """Or Python would try again as it exits, and complain at length."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(
    "tablelaw",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tablelaw")
def main() -> None:
    """Play a fight from rules written in YAML, explain it, and give its odds.

    To start, try: tablelaw fight scion/duel
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:  # As `__main__.py` left it.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal cannot show must not end the run.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
