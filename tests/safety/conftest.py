from pathlib import Path

import pytest
from click.testing import CliRunner

from safety.small_rules import ENCOUNTER
from tablelaw.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Saves the files beside a small `fight.yaml`, then runs a command. A traceback fails."""
    monkeypatch.chdir(tmp_path)

    def saved_and_run(command, files):
        for name, content in {"fight.yaml": ENCOUNTER, **files}.items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        # With colour on, as on a terminal, click takes nothing out of the output.
        return CliRunner().invoke(main, command, catch_exceptions=False, color=True)

    return saved_and_run
