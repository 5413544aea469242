"""The command line: flags in, text or JSON out, by way of the Python API."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from tablelaw.cli.output import show_faults
from tablelaw.faults import TablelawError
from tablelaw.names import suggestion

_MODULE_OF = {
    "list": "checking",
    "check": "checking",
    "resolve": "playing",
    "fight": "playing",
    "odds": "weighing",
    "simulate": "weighing",
    "compare": "weighing",
    "show": "showing",
    "init": "starting",
    "new": "starting",
    "serve": "serving",
}


class _Commands(click.Group):
    """Imports only the command that is run, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            ctx.fail(f"There is no command {cmd_name!r}.{suggestion(cmd_name, _MODULE_OF)}")
        defined = vars(import_module(f"tablelaw.cli.{_MODULE_OF[cmd_name]}")).values()
        return next(it for it in defined if isinstance(it, click.Command) and it.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TablelawError as raised:
            show_faults(raised.faults)
            ctx.exit(1)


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
    # Hardly anything loaded so far is garbage, and looking for it takes a tenth of a short run.
    gc.freeze()
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal cannot show must not end the run.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
