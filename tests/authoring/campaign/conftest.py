import pytest
from click.testing import CliRunner

from tablelaw.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda command: CliRunner().invoke(main, command, catch_exceptions=False)
