import errno
import os
import stat
import sys
import threading
from pathlib import Path

import pytest

from tablelaw.disk import locked, write_whole


@pytest.fixture
def old(tmp_path):
    (tmp_path / "report.html").write_text("old")
    return tmp_path / "report.html"


def test_on_a_full_disk_a_file_is_as_it_was_or_absent(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for path in (old, old.with_name("new.md")):
        with pytest.raises(OSError, match="No space"):
            write_whole(path, "new")
    assert [(it.name, it.read_text()) for it in old.parent.iterdir()] == [("report.html", "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder.")
def test_the_file_and_then_its_folder_are_synced(old, monkeypatch):
    are_folders = []
    monkeypatch.setattr(os, "fsync", lambda it: are_folders.append(stat.S_ISDIR(os.stat(it)[0])))  # noqa: PTH116
    write_whole(old, "new")
    assert are_folders == [False, True]


def test_a_file_that_windows_has_in_use_is_tried_again(old, monkeypatch):
    in_use = PermissionError(errno.EACCES, "In use")
    in_use.winerror = 32
    failures, replace = [in_use, in_use], Path.replace

    def flaky(path, to):
        if failures:
            raise failures.pop()
        return replace(path, to)

    monkeypatch.setattr(Path, "replace", flaky)
    write_whole(old, "new")
    assert old.read_text() == "new"


def test_only_stale_temporary_files_are_cleared(old):
    stale, recent, others = (".tablelaw-1.tmp", ".tablelaw-2.tmp", ".notes.tmp")
    for name in (stale, recent, others):
        old.with_name(name).touch()
    for name in (stale, others):
        os.utime(old.with_name(name), (0, 0))
    write_whole(old, "new")
    assert {it.name for it in old.parent.iterdir()} == {old.name, recent, others}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions.")
def test_a_link_and_permissions_are_kept(old):
    old.chmod(0o640)
    old.with_name("link").symlink_to(old)
    write_whole(old.with_name("link"), "new")
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o640)


def test_a_file_that_must_be_new_replaces_nothing(old):
    assert not write_whole(old, "new", only_if_new=True)
    assert write_whole(old.with_name("other"), "new", only_if_new=True)
    assert sorted(it.read_text() for it in old.parent.iterdir()) == ["new", "old"]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no fcntl to stand in for macOS.")
def test_on_macos_the_drive_is_told_to_empty_its_cache(old, monkeypatch):
    orders = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda _, order: orders.append((order, old.read_text())))
    write_whole(old, "new")
    assert orders == [(51, "old"), (51, "new")]


def test_writers_take_turns(old):
    def add_letters():
        for _ in range(20):
            with locked(old.parent):
                write_whole(old, old.read_text() + "x")

    writers = [threading.Thread(target=add_letters) for _ in range(4)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert old.read_text() == "old" + "x" * 80
