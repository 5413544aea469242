"""`serve --open`, the first visit, and quitting."""

import mimetypes
import socket
import webbrowser
from contextlib import closing
from urllib.request import urlopen

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tablelaw import Workspace
from tablelaw.cli import main
from tablelaw.web import server as server_module
from tablelaw.web.app import create_app
from tablelaw.web.server import Server


@pytest.fixture
def serve(folder, monkeypatch):
    """Gives the output, and the address that was opened. The browser there clicks Quit."""

    def run(*flags):
        opened = []

        def browse(address):
            opened.append(address)
            urlopen(f"{address.rpartition('/')[0]}/quit", b"").close()

        monkeypatch.setattr(webbrowser, "open", browse)
        result = CliRunner().invoke(main, ["serve", str(folder.root), "--open", *map(str, flags)])
        assert result.exit_code == 0, result.output
        return result.output, *opened

    return run


def test_it_opens_the_browser_and_ends_at_quit(serve):
    output, address = serve("--port", 0)
    assert f"Open {address} in" in output
    assert "link" not in output
    with pytest.raises(OSError, match=r"(?i)refused"):
        urlopen(address)


def test_shared_from_the_start_it_prints_both_links(serve, monkeypatch):
    monkeypatch.setattr(server_module, "network_address", lambda: "127.0.0.2")
    output, address = serve("--port", 0, "--share")
    assert (output.count("http://127.0.0.2:"), address.endswith("/share")) == (2, True)


@pytest.mark.parametrize("is_same_folder", [True, False])
def test_opening_again_returns_only_to_the_same_folder(serve, folder, tmp_path, is_same_folder):
    app = create_app(Workspace(folder.root if is_same_folder else tmp_path))
    with closing(Server(app, 0)) as first:
        output, address = serve("--port", first.local.port)
    assert ("already running" in output) == is_same_folder
    assert (address == f"{first.local.origin}/") == is_same_folder


def test_a_port_that_another_program_has_is_passed_over(serve):
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        assert f":{port}/" not in serve("--port", port)[1]


def test_scripts_have_their_type_whatever_the_system_says(workspace):
    mimetypes.add_type("text/plain", ".js")
    with create_app(workspace).test_client().get("/static/page.js") as response:
        assert response.mimetype == "text/javascript"


@pytest.mark.parametrize("ruleset", ["scion", "d20", "larp"])
def test_each_way_in_leads_somewhere(page, server, workspace, ruleset):
    page.get_by_role("region", name="Watch a fight").get_by_text(ruleset).click()
    expect(page.locator("#log")).to_contain_text("Explain")
    assert [it.state for it in workspace.fights.listed()] == ["finished"]
    for way, part in [("Bring your party", "#grid"), ("Change a rule", "#builder")]:
        page.goto(server.address)
        page.get_by_role("region", name=way).get_by_text(ruleset).click()
        expect(page.locator(f"{part} input").first).to_be_attached()
        expect(page.locator("#glance")).to_contain_text("%")


def test_the_ways_in_make_room_after_a_few_fights(client):
    greeted = []
    for _ in range(5):
        greeted.append("Watch a fight" in client.get("/").text)
        client.post("/watch?encounter=d20/duel")
    assert greeted == [True, True, True, True, False]


def test_the_start_page_of_a_crowd_still_follows_what_is_ticked(page, server, folder):
    sides = "{a: [{name: A, count: 250}], b: [{name: B, count: 250}]}"
    folder.write("encounters/crowd.yaml", f"ruleset: d20\nsides: {sides}")
    page.goto(f"{server.address}start?encounter=crowd")
    assert page.evaluate("[...new FormData(document.querySelector('#start'))].length") > 1000
    with page.expect_response(lambda it: it.request.method == "POST") as preview:
        page.get_by_role("checkbox", name="cleave").check()
    assert preview.value.status == 200
