import pytest

from tablelaw import Workspace


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "campaign").mkdir()
    return Workspace(tmp_path / "campaign")


@pytest.fixture
def put(workspace):
    """Writes a file as another editor would."""

    def write(file, text):
        path = workspace.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write
