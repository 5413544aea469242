"""The command line and the server, as a script reaches them."""

import html
import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from html.parser import HTMLParser
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from click.testing import CliRunner

from tablelaw.cli import main

HERE = Path(__file__).parent


def recorded(name):
    return json.loads((HERE / "recorded" / f"{name}.json").read_text("utf-8"))


def make_campaign(folder, rulesets):
    """A folder's own rulesets come before the shipped ones, so "kept" hides today's."""
    shutil.copytree(HERE / "campaign", folder, dirs_exist_ok=True)
    if rulesets == "kept":
        shutil.copytree(HERE / "rulesets", folder / "rulesets", dirs_exist_ok=True)
    return folder


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def printed(line, status=0):
    return json.loads(run(f"{line} --json", status).stdout)


def events(trace):
    for event in trace:
        yield event
        yield from events(event.get("steps", ()))


def dice_in(trace):
    rolls = (event for event in events(trace) if event["kind"] == "roll")
    return [[roll["name"], roll["value"], roll.get("faces")] for roll in rolls]


class Response(NamedTuple):
    status: int
    text: str
    location: str

    @property
    def words(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.text)).split())

    @property
    def fields(self):
        """What the page's forms hold, by name."""
        reader = _FormReader()
        reader.feed(self.text)
        return reader.fields


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self._select = {}, None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "select":
            self._select = given.get("name")
        elif tag == "option" and ("selected" in given or self._select not in self.fields):
            self.fields[self._select] = given.get("value")
        elif tag == "input":
            is_ticked = given.get("type") not in ("checkbox", "radio") or "checked" in given
            if is_ticked:
                self.fields[given.get("name")] = given.get("value", "")


class Server(NamedTuple):
    folder: Path
    port: int

    def request(self, address, form=None, headers=()):
        body = None if form is None else urlencode(form, doseq=True)
        kind = {} if form is None else {"Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("POST" if kind else "GET", address, body, kind | dict(headers))
            reply = connection.getresponse()
            return Response(reply.status, reply.read().decode(), reply.getheader("Location", ""))

    def get(self, address, query=None):
        reply = self.request(f"{address}?{urlencode(query)}" if query else address)
        assert reply.status == 200, reply.words
        return reply

    def start(self, name, encounter, dice, house_rules=()):
        form = {"name": name, "dice": dice, "house_rule": house_rules}
        reply = self.request(f"/start?{urlencode({'encounter': encounter})}", form)
        assert reply.status == 303, reply.words
        assert reply.location.endswith(f"/fights/{name}")
        return Table(self, name)


class Table(NamedTuple):
    server: Server
    name: str

    def get(self, route="", query=None):
        return self.server.get(f"/fights/{self.name}{route}", query)

    def send(self, route, form=(), headers=()):
        form = {"revision": self.get().fields["revision"], **dict(form)}
        return self.server.request(f"/fights/{self.name}{route}", form, headers)

    def post(self, route, form=()):
        reply = self.send(route, form)
        assert reply.status == 303, reply.words

    def answer(self, dice, **form):
        self.post("/answer", {"dice": dice, **form})

    def correct(self, character, **values):
        self.post(f"/correct?{urlencode({'character': character})}", _as_fields(values))

    def join(self, name, side, sheet):
        self.post("/join", {"name": name, "side": side, **_as_fields(sheet)})

    def values(self, character):
        """A character's sheet and state, or with no name the fight's."""
        fields = self.get("/correct", {"character": character}).fields
        named = (name for name in fields if name and name.startswith("field:"))
        return {name.removeprefix("field:"): fields[name] for name in named}

    def log(self):
        """The export, without Markdown's escapes."""
        return html.unescape(re.sub(r"\\(.)", r"\1", self.get("/log.md").text))


def _as_fields(values):
    return {f"field:{name}": value for name, value in values.items()}


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "tablelaw", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder.parent) as process:
        try:
            found = (re.search(r"http://127\.0\.0\.1:(\d+)", line) for line in process.stdout)
            address = next(filter(None, found), None)
            assert address, "The server ended without printing its address."
            yield Server(folder, int(address[1]))
        finally:
            process.terminate()
