"""A GM's folder is never written outside of."""

import pytest

from tablelaw import TablelawError
from tablelaw.loading.folder import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "campaign").mkdir()
    return Folder((tmp_path / "campaign").resolve())


@pytest.mark.parametrize(
    "path", ["../x.yaml", "/x.yaml", "a/../../x", ".git/config", "a\0", "out/x"]
)
def test_nothing_is_written_outside_the_folder(folder, tmp_path, path):
    (folder.root / "out").symlink_to(tmp_path)
    with pytest.raises(TablelawError):
        folder.write(path, "text")
    assert [it.name for it in tmp_path.iterdir()] == ["campaign"]


def test_a_shipped_file_is_never_written_even_from_its_own_folder(folder, monkeypatch):
    monkeypatch.setattr("tablelaw.shipped_files.RULESETS", folder.root / "rulesets")
    with pytest.raises(TablelawError, match="tablelaw's own files"):
        folder.write("rulesets/scion/house-rules/no-hardness.yaml", "text")
    assert not list(folder.root.iterdir())
