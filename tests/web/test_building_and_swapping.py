"""The builder and other tables' files, in Chromium and through the pages' addresses."""

import base64
import io
import zipfile
from dataclasses import replace

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from authoring.builder.picking import RULES
from tablelaw import Draft
from tablelaw.cli import main
from web.browsing import press

SHARP = """format: 1
house_rule: sharp
for: d20
author: The Tuesday table
summary: Every blow deals 5 more.
requires: [edge]
changes:
  - after: damage_roll
    steps: [{add: {damage: keenness}}]
examples:
  - name: Three and five
    rolls: {attack: 15, damage: 3}
    expect: {damage: 8}
"""
EDGE = "format: 1\nhouse_rule: edge\nfor: d20\nsettings: {keenness: 5}\n"


def pick(page, label, value="", nth=-1):
    builder = page.locator("#builder")
    expect(builder).to_have_attribute("aria-busy", "false")
    named = builder.get_by_label(label, exact=True)
    control = named.or_(builder.get_by_role("button", name=label, exact=True)).nth(nth)
    with page.expect_response("**/build"):
        if not value:
            control.click()
        elif control.evaluate("control => control.matches('select')"):
            control.select_option(label=value)
        else:
            control.fill(value)
            control.blur()
    expect(builder).to_have_attribute("aria-busy", "false")


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_built_with_no_yaml_typed(page, server, workspace, name):
    ruleset, picks, examples = RULES[name]
    page.goto(f"{server.address}workshop")
    page.get_by_role("region", name=ruleset).get_by_role("button", name="Build a rule").click()
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Start")
    for each in picks:
        pick(page, *each)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#standing")).to_contain_text("Saved as")
    expect(page.locator("#glance")).to_contain_text(f"without {name}")
    saved = workspace.read(f"house-rules/{name}.yaml")
    checked = workspace.check(replace(saved, text=f"{saved.text}\nexamples:{examples}"))
    assert checked.is_ok
    assert checked.examples


def bundle(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"../../{name}.yaml", text)
    return packed.getvalue()


def test_a_bundle_is_looked_over_and_then_kept(page, server, workspace):
    page.goto(f"{server.address}workshop")
    file = {"name": "x (1).zip", "mimeType": "application/zip", "buffer": bundle(a=SHARP, b=EDGE)}
    with page.expect_navigation():
        page.get_by_label("Bring in a rule").set_input_files(file)
    sharp = page.get_by_role("region", name="sharp")
    for words in ("The Tuesday table", "It needs edge", "Passes: Three and five", "without sharp"):
        expect(sharp).to_contain_text(words)
    assert not list(workspace.folder.rglob("*.yaml"))
    press(page, "Keep what is ticked")
    assert workspace.check("house-rules/sharp.yaml").examples == (("Three and five", True),)


def bring(client, name, data):
    return client.post("/workshop/bring", data={"name": name, "data": base64.b64encode(data)})


def test_nothing_is_replaced_unasked(client, workspace):
    mine = workspace.save(Draft("house-rules/edge.yaml", EDGE.replace("5", "1")))
    assert "Replace my own" in bring(client, "edge.yaml", EDGE.encode()).text
    form = {"file": mine.file, "text": EDGE}
    assert client.post("/workshop/keep", data=form | {"keep": mine.file}).status_code == 422
    assert workspace.read(mine.file).text == mine.text
    client.post("/workshop/keep", data=form | {"replace": mine.file})
    assert workspace.read(mine.file).text == EDGE
    assert [path.read_text() for path in (workspace.folder / "deleted").iterdir()] == [mine.text]


def test_a_roster_goes_into_the_folder_beside_its_namesake(client, workspace):
    for text in (b"name\nAl\n", b"name\nBo\n"):
        bring(client, "..\\../party.csv", text)
    assert sorted(path.name for path in (workspace.folder / "rosters").iterdir()) == [
        "party-2.csv",
        "party.csv",
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.exe", b"MZ", "is no rule"),
        ("a.zip", b"PK", "damaged"),
        ("a.zip", bundle(a="#" * 3_000_000), "larger than"),
        ("a.yaml", EDGE.replace("edge", "../up").encode(), "Start the name"),
    ],
    ids=["program", "damaged", "huge", "path"],
)
def test_a_strangers_file_gets_the_usual_limits(client, workspace, name, data, message):
    assert message in bring(client, name, data).text
    assert not list(workspace.folder.parent.rglob("*.yaml"))


def test_a_download_brings_what_the_rule_requires(client, workspace):
    workspace.disk.write("house-rules/edge (1).yaml", EDGE)
    reply = client.post(
        "/workshop/download", data={"file": "house-rules/sharp.yaml", "text": SHARP}
    )
    with zipfile.ZipFile(io.BytesIO(reply.data)) as archive:
        assert {archive.read(name).decode() for name in archive.namelist()} == {SHARP, EDGE}


def test_show_describes_one_rule(workspace, monkeypatch):
    workspace.disk.write("house-rules/edge.yaml", EDGE)
    workspace.disk.write("house-rules/sharp (2).yaml", SHARP)
    monkeypatch.chdir(workspace.folder)
    shown = CliRunner().invoke(main, ["show", "sharp"]).stdout
    for words in ("Written by The Tuesday table", "What it changes", "Add `keenness` to `damage`"):
        assert words in shown
