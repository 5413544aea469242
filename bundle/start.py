"""Where the application starts: for a double click, for a command, or as its own child."""

import os
import runpy
import sys
from pathlib import Path

from platformdirs import user_documents_path

from tablelaw.__main__ import main

_AS_PYTHON = ["-P", "-m"]


def start() -> None:
    _restore_environment()
    if sys.argv[1:3] == _AS_PYTHON:
        # The workshop and the workbook reader run a module with `sys.executable`, which is this.
        del sys.argv[:3]
        runpy.run_module(sys.argv[0], run_name="__main__")
    elif sys.argv[1:]:
        main()
    else:
        _open_campaign(user_documents_path() / "tablelaw campaign")


def _restore_environment() -> None:
    """Undoes what PyInstaller has set."""
    # The browser must load the system's libraries. A child of our own then sets itself up anew.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    # With a new folder at each start, each process would list every font before its first chart.
    Path(os.environ.pop("MPLCONFIGDIR")).rmdir()


def _open_campaign(folder: Path) -> None:
    import click

    from tablelaw import cli
    from tablelaw.api.authoring import InstallSource, write_campaign
    from tablelaw.api.faults import TablelawError

    try:
        if not folder.exists():
            write_campaign(folder, InstallSource(), None, is_plain=True)
        cli.main(["serve", "--open", str(folder)])
    except TablelawError as raised:
        click.echo(raised, err=True)
    except SystemExit as ended:
        if not ended.code:
            return
    click.pause()  # Or the window would close before its message could be read.
    sys.exit(1)


start()
