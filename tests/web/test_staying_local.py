"""The server answers only this machine's own pages, and keeps to its folder."""

import socket

import pytest
from click.testing import CliRunner

from tablelaw.cli import main

NEW_FIGHT = {"path": "/start?encounter=larp/ambush", "data": {"name": "raid"}}
SECRET = "summary: The butler did it\nruleset: larp\nsides: {a: [{name: A}], b: [{name: B}]}\n"


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.other.test:80"])
@pytest.mark.parametrize("path", ["/", "/static/page.css"])
def test_another_host_name_is_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9999"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "http://localhost.other.test/"},
    ],
)
def test_a_post_from_another_site_is_refused(client, folder, headers):
    assert client.post(**NEW_FIGHT, headers=headers).status_code == 403
    assert not list(folder.root.iterdir())


def test_a_post_from_its_own_page_is_taken(client):
    own = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    response = client.post(**NEW_FIGHT, headers=own)
    assert response.status_code == 303
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.fixture
def outside(folder, tmp_path):
    """An encounter and a roster beside the folder, and links to them from inside it."""
    (tmp_path / "encounters").mkdir()
    (tmp_path / "encounters/secret.yaml").write_text(SECRET)
    (tmp_path / "secret.csv").write_text("name,hp\nThe butler,x\n")
    (folder.root / "encounters").symlink_to(tmp_path / "encounters")
    return tmp_path / "encounters/secret.yaml"


@pytest.mark.parametrize(
    "address, status",
    [
        ("/", 200),
        ("/workshop", 200),
        ("/start?encounter=secret", 422),
        ("/start?encounter=../encounters/secret.yaml", 422),
        ("/start?encounter={outside}", 422),
        ("/workshop/edit?file=encounters/secret.yaml", 422),
        ("/workshop/edit?file=../encounters/secret.yaml", 422),
        ("/workshop/edit?shipped={outside}", 422),
        ("/workshop/new?ruleset={outside}", 422),
    ],
)
def test_nothing_outside_the_folder_is_read(client, outside, address, status):
    response = client.get(address.format(outside=outside))
    assert (response.status_code, "butler" in response.text) == (status, False)


def test_a_draft_cannot_cite_a_file_outside_the_folder(client, outside):
    text = "ruleset: larp\nsides: {a: ../../secret.csv, b: [{name: B, hp: 1}]}"
    page = client.post("/workshop/check", data={"file": "house-rules/x.yaml", "text": text}).text
    assert "leads outside" in page
    assert "butler" not in page


@pytest.mark.parametrize(
    "file", ["encounters/new.yaml", "../encounters/new.yaml", "house-rules/x.py", "README.md"]
)
def test_the_workshop_saves_only_rules_and_only_inside_the_folder(client, folder, outside, file):
    assert client.post("/workshop/save", data={"file": file, "text": "x"}).status_code == 409
    assert list(outside.parent.iterdir()) == [outside]
    assert [it.name for it in folder.root.iterdir()] == ["encounters"]


def test_a_missing_folder_is_a_message(tmp_path):
    result = CliRunner().invoke(main, ["serve", str(tmp_path / "missing")])
    assert (result.exit_code, "no such folder" in result.stderr) == (1, True)


def test_a_busy_port_is_a_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", str(tmp_path), "--port", port])
    assert (result.exit_code, f"Port {port} is in use" in result.stderr) == (1, True)
