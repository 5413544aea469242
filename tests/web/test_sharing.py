"""Sharing and quitting, on a real server. A second loopback address stands in for the network."""

import errno
import re
import socket
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from browser import new_context
from tablelaw.web import server as server_module
from tablelaw.web.app import create_app
from tablelaw.web.server import Server

NETWORK = "127.0.0.2"
FOR_PLAYERS = {"/players", "/players/now"} | {
    f"/static/{file}" for file in ("icon.svg", "page.css", "table.css", "players.js")
}


@pytest.fixture
def app(workspace):
    return create_app(workspace)


@pytest.fixture
def running(app, monkeypatch):
    """It is not shared yet, and the GM has the fight `raid` open."""
    monkeypatch.setattr(server_module, "network_address", lambda: NETWORK)
    running = Server(app, 0)
    here(running, "POST", "/start?encounter=larp/ambush", "name=raid")
    assert here(running, "GET", "/fights/raid").status == 200
    yield running
    running.close()


@pytest.fixture
def shared(running):
    assert here(running, "POST", "/share", "do=start").status == 303
    return running


def ask(host, port, method, path, body, headers):
    connection = HTTPConnection(host, port, timeout=60)
    connection.request(
        method, path, body, {"Content-Type": "application/x-www-form-urlencoded"} | headers
    )
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


def here(running, method, path, body=None):
    return ask("127.0.0.1", running.local.port, method, path, body, {})


def from_network(running, secret, method, path, body=None, **headers):
    cookie = {"Cookie": f"tablelaw-{running.local.port}={secret}"} if secret else {}
    return ask(NETWORK, running.local.port, method, path, body, cookie | headers)


def secret_of(running, role):
    return running.links()[role].partition("secret=")[2]


def every_request(app):
    """Each method of each route, for a fight and files that exist, and some that no route has."""
    static = Path(app.static_folder)
    fillings = {
        "<name>": ["raid"],
        "<path:filename>": [it.relative_to(static).as_posix() for it in static.rglob("*.*")],
        "<path:file>": ["guide/table.md"],
    }
    for rule in app.url_map.iter_rules():
        part = next((it for it in fillings if it in rule.rule), None)
        paths = [rule.rule.replace(part, it) for it in fillings[part]] if part else [rule.rule]
        yield from (
            (method, re.sub("<.*?>", "1", path)) for path in paths for method in rule.methods
        )
    yield from [("GET", "/nowhere"), ("POST", "/players"), ("GET", "/players/../workshop")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.root.rglob("*") if path.is_file()}


def test_it_is_off_until_it_is_started_and_after_it_is_stopped(running):
    for step in ("stop", "start", "start", "stop", "start", "stop"):
        here(running, "POST", "/share", f"do={step}")
        if step == "start":
            assert from_network(running, secret_of(running, "gm"), "GET", "/").status == 200
        else:
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection((NETWORK, running.local.port))


@pytest.mark.parametrize("in_link", [False, True])
@pytest.mark.parametrize("secret", ["", "0" * 32, "%C3%A9", "players"])
def test_every_route_is_refused_but_the_players_screen_to_players(
    shared, app, folder, secret, in_link
):
    allowed = {(it, path) for it in ("GET", "HEAD") for path in FOR_PLAYERS if secret == "players"}
    secret = secret_of(shared, "players") if secret == "players" else secret
    before, links, served = contents(folder), shared.links(), set()
    for method, path in every_request(app):
        if in_link:
            response = from_network(shared, "", method, f"{path}?secret={secret}", "do=renew")
        else:
            response = from_network(shared, secret, method, path, "do=renew")
        if response.status != 403:
            assert response.status == (303 if in_link else 200)
            served.add((method, path))
        else:
            assert not any(it in response.text for it in ("raid", "href", folder.root.name))
    assert served == allowed
    assert (contents(folder), shared.links()) == (before, links)


def test_claiming_to_be_this_machine_does_not_help(shared):
    claims = {"Host": f"127.0.0.1:{shared.local.port}", "X-Forwarded-For": "127.0.0.1"}
    assert from_network(shared, "", "GET", "/", **claims).status == 403


@pytest.mark.parametrize(
    "headers, status",
    [({}, 303), ({"Origin": "http://other.test"}, 403), ({"Host": "other.test"}, 403)],
)
def test_the_gms_link_changes_things_only_from_its_own_pages(shared, workspace, headers, status):
    start = ("POST", "/start?encounter=d20/duel", "name=duel")
    assert from_network(shared, secret_of(shared, "gm"), *start, **headers).status == status
    assert len(workspace.fights.listed()) == 1 + (status == 303)


@pytest.mark.parametrize(
    "path, body", [("/share", "do=stop"), ("/share", "do=renew"), ("/quit", "")]
)
def test_a_tablet_cannot_lock_itself_out(shared, path, body):
    secret = secret_of(shared, "gm")
    assert from_network(shared, secret, "POST", path, body).status == 403
    assert from_network(shared, secret, "GET", "/").status == 200


@pytest.mark.parametrize("steps", [["renew"], ["stop", "start"]])
@pytest.mark.parametrize("role", ["gm", "players"])
def test_old_links_stop_working(shared, role, steps):
    old = secret_of(shared, role)
    for step in steps:
        here(shared, "POST", "/share", f"do={step}")
    secrets = (old, secret_of(shared, role))
    assert [from_network(shared, it, "GET", "/players").status for it in secrets] == [403, 200]


def test_players_learn_nothing_of_a_save_that_is_damaged(shared, folder):
    folder.write("fights/raid.json", "The butler did it")
    page = from_network(shared, secret_of(shared, "players"), "GET", "/players/now")
    assert page.text == "<h1>Waiting for the GM to open a fight.</h1>"


def test_with_no_network_there_is_a_message_and_it_stays_off(running, monkeypatch):
    def unreachable():
        raise OSError(errno.ENETUNREACH, "Network is unreachable")

    monkeypatch.setattr(server_module, "network_address", unreachable)
    assert "Is this computer on a network?" in here(running, "POST", "/share", "do=start").text
    assert "Sharing is off" in here(running, "GET", "/share").text


def scanned(region):
    picture = Image.open(BytesIO(region.locator("svg").screenshot()))
    return zxingcpp.read_barcode(picture).text


def test_a_tablet_runs_the_fight_and_a_phone_follows_until_the_links_are_renewed(running, browser):
    laptop, tablet, phone = (new_context(browser).new_page() for _ in range(3))
    laptop.goto(running.local.origin)
    laptop.get_by_role("link", name="Share").click()
    laptop.get_by_role("button", name="Start sharing").click()
    laptop.get_by_text("Show the GM's code").click()
    tablet.goto(scanned(laptop.get_by_role("region", name="For you")))
    phone.goto(scanned(laptop.get_by_role("region", name="For the players")))
    assert [urlsplit(it.url)[2:4] for it in (tablet, phone)] == [("/", ""), ("/players", "")]
    expect(phone.locator(".eyebrow")).to_contain_text("raid")

    tablet.get_by_role("link", name="d20/duel").click()
    tablet.get_by_role("button", name="Start the fight").click()
    expect(phone.locator(".eyebrow")).to_contain_text("duel-1")
    tablet.get_by_role("button", name="Play out the whole fight").click()
    expect(phone.locator("h1")).to_contain_text("Victory")

    laptop.get_by_role("button", name="Renew the links").click()
    expect(phone.locator("body")).to_contain_text("This needs a new link")
    tablet.get_by_role("button", name="Undo").click()
    expect(tablet.locator("body")).to_contain_text("This needs a new link")
    for page in (laptop, tablet, phone):
        page.context.close()
