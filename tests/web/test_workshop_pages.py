"""The workshop's pages, through Flask's test client."""

import html
import re

import pytest

from tablelaw.shipped_files import RULESETS

FILE = "house-rules/tough.yaml"
TOUGH = "format: 1\nhouse_rule: tough\nfor: larp\nsettings: {damage_per_potence: 5}\n"


def opened(client, address):
    """The editor's form, as a browser would post it."""
    page = client.get(address).text
    form = dict(re.findall(r'name="(file|seen)" value="([^"]*)"', page))
    return form | {
        "text": html.unescape(re.search(r"<textarea.*?>\n(.*)</textarea", page, re.S)[1])
    }


def save(client, form, **changes):
    return client.post("/workshop/save", data=form | changes)


@pytest.mark.parametrize("kind", ["house_rule", "encounter"])
def test_a_new_file_starts_with_no_faults_and_is_listed_once_saved(client, kind):
    form = opened(client, f"/workshop/new?kind={kind}&ruleset=larp")
    assert "No faults." in client.post("/workshop/check", data=form).text
    save(client, form)
    assert f"file={form['file']}" in client.get("/workshop").text


def test_a_shipped_file_is_saved_as_a_copy(client, folder):
    shipped = RULESETS / "larp/encounters/ambush.yaml"
    before = shipped.read_text("utf-8")
    form = opened(client, "/workshop/edit?shipped=larp/encounters/ambush.yaml")
    save(client, form, text=f"{form['text']}# Mine\r\n")
    assert folder.path("encounters/ambush.yaml").read_bytes().decode() == f"{before}# Mine\n"
    assert shipped.read_text("utf-8") == before


def test_saving_goes_on_until_the_file_is_changed_outside_the_page(client, folder):
    folder.write(FILE, TOUGH)
    form = opened(client, f"/workshop/edit?file={FILE}")
    for text in ("unfinished: [", TOUGH + "# Second\n"):
        form["seen"] = save(client, form, text=text).json["seen"]
        assert folder.path(FILE).read_text() == text
    folder.write(FILE, "# From another editor\n")
    assert "has changed since" in save(client, form).json["notice"]
    assert folder.path(FILE).read_text() == "# From another editor\n"


def test_saving_under_the_name_of_another_file_is_refused(client, folder):
    folder.write(FILE, TOUGH)
    folder.write("house-rules/twin.yaml", TOUGH)
    form = opened(client, f"/workshop/edit?file={FILE}")
    assert save(client, form, file="house-rules/twin.yaml", text="new").status_code == 409
    assert folder.path("house-rules/twin.yaml").read_text() == TOUGH


def test_an_edited_encounter_is_compared_with_its_baseline(client):
    form = opened(client, "/workshop/edit?shipped=larp/encounters/ambush.yaml")
    form |= {"text": form["text"].replace("hp: 6", "hp: 60"), "baseline": "larp/ambush"}
    charts = client.post("/workshop/compare", data=form | {"fights": 2000}).text
    assert re.search(r"as edited</th>\s*<td>100.0%", charts)
    assert re.search(r"baseline</th>\s*<td>0.0%", charts)


def test_a_comparison_that_cannot_run_says_why(client):
    form = {"file": FILE, "text": TOUGH, "baseline": "scion/duel"}
    response = client.post("/workshop/compare", data=form)
    assert "is for 'larp', not for 'scion'" in html.unescape(response.text)


def test_a_comparison_says_when_the_baseline_has_the_rule_already(client, folder):
    sides = "sides: {a: [{name: Al, hp: 4}], b: [{name: Bo, hp: 4}]}"
    rule = "format: 1\nhouse_rule: idle\nfor: larp\nsettings: {unused: 1}"
    folder.write("house-rules/idle.yaml", rule)
    folder.write("encounters/mine.yaml", f"ruleset: larp\nhouse_rules: [idle]\n{sides}")
    form = {"file": "house-rules/idle.yaml", "text": rule, "fights": 2000}
    for baseline, has_it in (("mine", True), ("larp/ambush", False)):
        page = client.post("/workshop/compare", data={**form, "baseline": baseline})
        assert (page.status_code, "already uses idle" in page.text) == (200, has_it)


def test_control_characters_in_names_are_replaced_on_every_page(client, folder):
    sides = '{"a\\u202e": [{name: "Ida\\e[2J"}], b: [{name: "Orc\\u202e"}]}'
    folder.write("encounters/odd.yaml", f'ruleset: d20\nsummary: "x\\u202ey"\nsides: {sides}')
    client.post("/start?encounter=odd", data={"name": "odd", "dice": "typed"})
    for address in ("/", "/workshop", "/start?encounter=odd", "/fights/odd"):
        page = client.get(address, follow_redirects=True).text
        assert "\ufffd" in page
        assert not {"\x1b", "\u202e"} & set(page)
