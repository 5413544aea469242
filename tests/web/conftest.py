import re
import shutil
import subprocess
import sys

import pytest

from browser import new_context
from tablelaw import Workspace
from tablelaw.loading.folder import Folder
from tablelaw.web.app import create_app


@pytest.fixture
def folder(request, tmp_path):
    """A test with a server gets that server's folder, emptied."""
    if "server" in request.fixturenames:
        folder = request.getfixturevalue("running_server").folder
        for path in folder.root.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        return folder
    (tmp_path / "campaign").mkdir()
    return Folder((tmp_path / "campaign").resolve())


@pytest.fixture
def workspace(folder):
    """Not the server's own, so it sees only what is on disk."""
    return Workspace(folder.root)


@pytest.fixture
def client(folder):
    app = create_app(Workspace(folder.root))
    app.testing = True
    return app.test_client()


class Server:
    """`tablelaw serve`, in a process of its own."""

    def __init__(self, folder):
        self.folder, self.port = folder, "0"

    def start(self):
        command = [sys.executable, "-m", "tablelaw", "serve", self.folder.root, "--port", self.port]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        greeting = self._process.stdout.readline()
        self.address, self.port = re.search(r"(http://127\.0\.0\.1:(\d+)/)", greeting).groups()

    def is_running(self):
        return self._process.poll() is None

    def kill(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture(scope="session")
def running_server(tmp_path_factory):
    """Starting one, with its workers, takes longer than most tests."""
    server = Server(Folder(tmp_path_factory.mktemp("campaign").resolve()))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def server(running_server, folder):
    yield running_server
    if not running_server.is_running():
        running_server.start()


@pytest.fixture
def page(request, browser, server):
    """Fails the test if a script goes wrong, or anything is asked of another address."""
    context, problems = new_context(browser, request), []
    context.on("weberror", lambda raised: problems.append(raised.error))
    context.on("request", lambda it: it.url.startswith(server.address) or problems.append(it.url))
    page = context.new_page()
    page.goto(server.address)
    yield page
    context.close()
    assert problems == []
