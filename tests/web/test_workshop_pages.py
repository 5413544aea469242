"""The workshop's pages, through Flask's test client."""

import html
import re

import pytest

from tablelaw.shipped_files import RULESETS
from workshop_forms import opened

FILE = "house-rules/tough.yaml"
TOUGH = "format: 1\nhouse_rule: tough\nfor: larp\nsettings: {damage_per_potence: 5}\n"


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


def test_control_characters_in_names_are_replaced_on_every_page(client, folder):
    sides = '{"a\\u202e": [{name: "Ida\\e[2J"}], b: [{name: "Orc\\u202e"}]}'
    folder.write("encounters/odd.yaml", f'ruleset: d20\nsummary: "x\\u202ey"\nsides: {sides}')
    client.post("/start?encounter=odd", data={"name": "odd", "dice": "typed"})
    for address in ("/", "/workshop", "/start?encounter=odd", "/fights/odd"):
        page = client.get(address, follow_redirects=True).text
        assert "\ufffd" in page
        assert not {"\x1b", "\u202e"} & set(page)


def test_the_editor_holds_a_files_very_text(client, folder):
    folder.write(FILE, text := f"\n{TOUGH}# <b> &amp; \u202e\ttab\n")
    assert opened(client, f"/workshop/edit?file={FILE}")["text"] == text


def test_two_new_rules_have_two_names_inside(client, folder):
    for _ in range(2):
        save(client, opened(client, "/workshop/new?ruleset=d20"))
    save(client, opened(client, "/workshop/new?ruleset=d20&name=Big Hit"))
    inside = {
        it.stem: re.search("house_rule: (.*)", it.read_text())[1]
        for it in folder.path("house-rules").iterdir()
    }
    assert inside == {name: name for name in ("my-rule", "my-rule-2", "big-hit")}


def test_a_shipped_file_opens_as_the_copy_that_was_saved(client):
    address = "/workshop/edit?shipped=d20/house-rules/cleave.yaml"
    form = opened(client, address)
    save(client, form, text=form["text"] + "# Mine\n")
    assert opened(client, address)["text"].endswith("# Mine\n")
    assert client.get("/workshop").cache_control.no_store


def test_whatever_is_saved_is_listed_with_its_faults_marked(client):
    files = {"old/house-rules/a.yaml": TOUGH, "house-rules/b.yaml": TOUGH.replace("larp", "scoin")}
    for file, text in files.items():
        save(client, {"file": file, "text": text})
        assert f"file={file}" in client.get("/workshop").text
    assert client.get("/workshop/faults").json == {
        "house-rules/b.yaml": "There is no ruleset 'scoin'. Did you mean 'scion'?"
    }


def test_a_conflict_shows_the_other_version_and_both_can_be_kept(client, folder):
    folder.write(FILE, f"{TOUGH}# Theirs\n")
    mine = {"file": FILE, "text": f"{TOUGH}# Mine\n"}
    conflict = save(client, mine).json["conflict"]
    assert all(it in conflict for it in ("already has this name", "-# Theirs", "+# Mine"))
    copy = client.post("/workshop/save-copy", data=mine).json
    assert (copy["file"], "house_rule: tough-2\n" in copy["text"]) == (
        "house-rules/tough-2.yaml",
        True,
    )
    assert folder.path(FILE).read_text().endswith("# Theirs\n")


@pytest.mark.parametrize(
    ("route", "is_told"), [("save", True), ("rename", True), ("save-copy", False)]
)
def test_saving_tells_of_an_encounter_that_uses_a_name_no_longer_there(
    client, folder, route, is_told
):
    folder.write(FILE, f"{TOUGH}sheet: {{grit: 0}}\n")
    sides = "sides: {a: [{name: A, grit: 1}], b: [name: B]}"
    folder.write("encounters/pit.yaml", f"ruleset: larp\nhouse_rules: [tough]\n{sides}")
    form = opened(client, f"/workshop/edit?file={FILE}")
    form |= {"text": form["text"].replace("grit", "nerve"), "name": "hardy"}
    notice = html.unescape(client.post(f"/workshop/{route}", data=form).json["notice"])
    assert "Saved as" in notice
    assert ("encounters/pit.yaml still uses 'grit'" in notice) == is_told


def test_the_manual_is_in_the_page(client):
    assert (
        '<h2 id="formulas">'
        in client.get("/workshop/manual/language.md", follow_redirects=True).text
    )
    assert client.get("/workshop/manual/images/workshop.png").mimetype == "image/png"
    assert client.get("/workshop/manual/../pyproject.toml").status_code == 404


def test_the_rulebook_offers_a_rule_however_it_spells_its_ruleset(client, folder):
    folder.write("house-rules/shouted.yaml", "format: 1\nhouse_rule: shouted\nfor: D20\n")
    assert "shouted" in client.get("/workshop/rulebook?ruleset=d20").text


def test_a_rule_saved_with_a_fault_opens_with_its_rulebook_and_encounters(client, folder):
    folder.write("house-rules/a.yaml", "format: 1\nhouse_rule: a\nfor: d20 # Ours\nchanges: [\n")
    page = client.get("/workshop/edit?file=house-rules/a.yaml").text
    assert all(it in page for it in ("rulebook?ruleset=d20", "d20/duel", "Start a fight"))


def test_saving_tells_of_an_encounter_that_the_edit_has_broken(client, folder):
    rule = "format: 1\nhouse_rule: monk\nfor: d20\nsheet: {ki: 0}\nformulas: {out: out or ki < 0}\n"
    folder.write("house-rules/monk.yaml", rule)
    sides = "sides: {a: [{name: Al, ki: 3}], b: [name: Bo]}"
    folder.write("encounters/dojo.yaml", f"ruleset: d20\nhouse_rules: [monk]\n{sides}")
    form = opened(client, "/workshop/edit?file=house-rules/monk.yaml")
    notice = save(client, form, text=rule.replace("ki", "chi")).json["notice"]
    assert "Saved as" in notice
    assert "dojo.yaml" in notice


def test_a_trial_that_is_refused_still_aims_at_a_foe(client):
    rule = "format: 1\nhouse_rule: no\nfor: d20\nchanges: [{before: attack, steps: [refuse: No.]}]"
    form = {"file": "house-rules/no.yaml", "text": rule, "baseline": "d20/duel"}
    target = client.post("/workshop/try", data=form).text.partition('name="target"')[2]
    assert re.search(r"selected[^>]*>(\w+)", target)[1] == "Orc"
