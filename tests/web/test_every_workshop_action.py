"""Every starter of every ruleset, a GM's own among them, through everything that the page does."""

import json

import pytest
from click.testing import CliRunner

from tablelaw.api.text import percent
from tablelaw.cli import main
from workshop_forms import opened, words

pytestmark = pytest.mark.slow

FEW = {"fights": 300, "seed": 5}


@pytest.fixture(params=["d20", "larp", "scion", "our-game"])
def game(request, client, post):
    if request.param == "our-game":
        form = opened(client, "/workshop/new", kind="ruleset", name="Our game")
        assert "No faults." in post("check", form).text
        post("save", form)
    return request.param


@pytest.fixture
def post(client):
    def checked(address, form, **more):
        response = client.post(f"/workshop/{address}", data=form | more)
        assert response.status_code == 200, response.text
        assert "notice error" not in response.text
        return response

    return checked


@pytest.fixture
def command(folder, monkeypatch):
    monkeypatch.chdir(folder.root)
    flags = "--fights {fights} --seed {seed} --json".format(**FEW)
    return lambda typed: json.loads(CliRunner().invoke(main, f"{typed} {flags}").stdout)


@pytest.fixture
def party(client, post, game):
    """A saved starter with its sides renamed, and with a third if the rules allow one."""
    form = opened(client, "/workshop/new", kind="encounter", ruleset=game, name="Bar brawl")
    changes = [
        {"do": "rename-side", "side": "foes", "value": "monsters"},
        {"do": "set", "side": "heroes", "position": 0, "row": "name", "value": "Zoë"},
        {"do": "copy", "side": "heroes", "position": 0},
        {"do": "set", "side": "monsters", "position": 0, "row": "count", "value": "1"},
    ]
    if game != "larp":
        changes += [{"do": "add-side", "value": "The Watch"}, {"do": "add", "side": "The Watch"}]
    for change in changes:
        form["text"] = post("characters", form, **change).json["text"]
    return form | {"seen": post("save", form).json["seen"]}


def shares(simulation):
    return [percent(it["share"]) for it in simulation["wins"].values()]


def in_order(parts, text):
    for part in parts:
        _, found, text = text.partition(part)
        if not found:
            return False
    return True


def test_an_untouched_encounter_starter_is_played_and_weighed(client, post, game):
    form = opened(client, "/workshop/new", kind="encounter", ruleset=game)
    for address in ("check", "characters", "controls", "try", "glance", "publish"):
        post(address, form)
    assert "won by foes" in words(post("compare", form, **FEW).text)


def test_an_edit_that_renames_a_side_stands_beside_the_text_before_it(client, post, game):
    form = opened(client, "/workshop/new", kind="encounter", ruleset=game)
    form |= {"before": form["text"], "text": form["text"].replace("foes:", "monsters:")}
    post("glance", form)
    assert in_order(["won by foes", "won by monsters"], words(post("compare", form, **FEW).text))


def test_an_encounter_of_ones_own_has_the_commands_figures(client, post, command, party):
    simulated = command("simulate bar-brawl")
    page = post("compare", party, **FEW).text
    assert all(f"won by {side}" in words(page) for side in simulated["wins"])
    assert all(side in page.partition("</svg>")[0] for side in simulated["wins"])
    assert in_order(shares(simulated), words(page))
    assert "Zoë: " in words(page)

    sweep = {"vary": ".count", "whose": "Foe", "values": "1..3"}
    variants = command("compare bar-brawl --vary Foe.count=1..3")["variants"]
    expected = [share for it in variants for share in shares(it["simulation"])]
    assert in_order(expected, words(post("sweep", party, **sweep, **FEW).text))

    goal = {"goal": "monsters={}%", "figure": "50"}
    balanced = command("balance bar-brawl --vary Foe.count=1..3 --goal monsters=50%")
    page = words(post("balance", party, **sweep, **goal, **FEW).text)
    assert all(percent(it["figure"]) in page for it in balanced["tried"])
    page = words(post("matchups", party, **FEW).text)
    assert command("matchups bar-brawl")["answer"] in page

    assert client.get("/start", query_string={"encounter": party["file"]}).status_code == 200
    renamed = post("rename", party, name="Tavern").json
    assert post("revert", renamed).json["text"] == party["text"]
    post("delete", renamed)
    assert "tavern" not in client.get("/workshop").text


def test_a_rule_starter_goes_through_everything(client, post, command, game, party):
    form = opened(client, "/workshop/new", kind="house_rule", ruleset=game, name="Lucky")
    assert form["baseline"] == "bar-brawl"
    assert "No faults." in post("check", form).text
    offset = form["text"].index("lucky_needs", form["text"].index("changes:")) + len("lucky_n")
    assert post("complete", form, offset=offset).json[0]["name"] == "lucky_needs"
    assert 'data-setting="lucky_needs"' in post("controls", form).json["settings"]
    for baseline in ("bar-brawl", ""):
        assert "Luck is with" in post("try", form, baseline=baseline, **{"roll:lucky_die": 6}).text
    form["text"] = post("keep-example", form).json["text"]
    assert words(post("check", form).text).count("Passes") == 3
    assert "without lucky" in words(post("glance", form, **{"setting:lucky_needs": 2}).text)
    assert "needs: 2" in post("keep-settings", form, **{"setting:lucky_needs": 2}).json["text"]
    post("save", form)

    variants = command("compare bar-brawl lucky")["variants"]
    expected = [share for it in variants for share in shares(it["simulation"])]
    assert in_order(expected, words(post("compare", form, **FEW).text))
    post("matchups", form, **FEW)
    post("balance", form, vary="lucky_needs", values="1..6", goal="length={}", figure=9, **FEW)
    swept = post("sweep", form, vary="lucky_needs", values="2,6", **FEW).text
    assert {"16.67%", "83.33%"} <= set(words(swept).split())  # One face of six, and five.


def test_the_rulebook_starts_rules_that_run(client, post, game):
    assert "Add after" in client.get("/workshop/rulebook", query_string={"ruleset": game}).text
    for change in ("before", "after", "replace"):
        form = opened(client, "/workshop/new", ruleset=game, change=change, step="turn")
        assert "No faults." in post("check", form).text
        post("glance", form)
