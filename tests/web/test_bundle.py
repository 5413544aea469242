"""The built application, as a GM meets it. TABLELAW_BUNDLE names its program.

It has a home of its own and nothing on its path. It takes port 8765, which must be free.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

PROGRAM = os.environ.get("TABLELAW_BUNDLE", "")
ADDRESS = "http://127.0.0.1:8765/"

pytestmark = [
    pytest.mark.skipif(not PROGRAM, reason="TABLELAW_BUNDLE is not set."),
    pytest.mark.skipif(sys.platform == "win32", reason="It would use your real documents."),
]


@pytest.fixture
def start(tmp_path):
    """In place of a browser, `echo` prints the address that it is given."""
    environment = {"HOME": str(tmp_path), "PATH": str(tmp_path), "BROWSER": "/bin/echo"}
    started = []

    def start(*arguments):
        command = [Path(PROGRAM).resolve(), *arguments]
        started.append(
            subprocess.Popen(
                command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_from_a_first_visit_to_simulated_fights_and_quitting(start, browser, tmp_path):
    socket.create_server(("127.0.0.1", 8765)).close()
    application = start()
    assert f"{ADDRESS}\n" in application.stdout
    page = browser.new_page()
    page.goto(ADDRESS)
    page.get_by_role("region", name="Watch a fight").get_by_text("scion").click()
    expect(page.locator("#log")).to_contain_text("Explain")
    campaign = tmp_path / "Documents/tablelaw campaign"
    assert sorted(os.listdir(campaign)) == ["README.md", "encounters", "fights", "house-rules"]  # noqa: PTH208

    said, _ = start().communicate(timeout=60)
    assert "already running" in said
    assert said.endswith(f"\n{ADDRESS}\n")

    page.goto(ADDRESS)
    page.get_by_role("region", name="Bring your party").get_by_text("d20").click()
    expect(page.locator("#glance")).to_contain_text("%")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#comparison svg").first).to_be_visible()

    page.goto(f"{ADDRESS}workshop/manual/guide/table.md")
    expect(page.locator("h1")).to_have_text("The table")
    page.get_by_role("link", name="Quit").first.click()
    page.get_by_role("button", name="Quit").click()
    expect(page.locator("body")).to_contain_text("tablelaw has quit")
    application.communicate(timeout=60)
    assert application.returncode == 0


def test_it_takes_commands_and_reads_a_workbook_and_an_old_encoding(start, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "HP"], ["Wren", 27]):
        book.active.append(row)
    book.save(tmp_path / "party.xlsx")
    (tmp_path / "foes.csv").write_bytes("Name,HP\nBête noire,9\n".encode("cp1252"))
    (tmp_path / "raid.yaml").write_text("ruleset: d20\nsides: {a: party.xlsx, b: foes.csv}")
    assert start("publish", "raid.yaml", "pages").wait(timeout=120) == 0
    cards = (tmp_path / "pages/cards.html").read_text("utf-8")
    assert all(name in cards for name in ("Wren", "Bête noire"))
