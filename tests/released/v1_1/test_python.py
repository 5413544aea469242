"""Every name, argument and attribute that this release added to its page for the Python API."""

import json
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import tablelaw
from released.v1.driving import printed
from released.v1.matching import assert_holds
from tablelaw import Draft, Encounter, Experiment, Rules, Workspace

pytestmark = pytest.mark.usefixtures("campaign")

NAMES = """
ActionQuestion Advice AdvisedOption Balance Chances CharacterFigures CharacterSheet CheckedFile
ChoiceQuestion Comparison Draft Encounter Estimate Event Experiment Fault Fight Finding IdleStep
Listed Matchup Matchups Measure NoSuchFightError NotableFight Odds OutOfDateError PooledOdds
Published Question RankedCharacter Resolution RollQuestion Rules SaveConflictError Session Share
Simulation Spread Survey TablelawError TriedValue TurnQuestion Variant Workspace available check
compare_across side_by_side
"""
FEW = "--fights 200 --seed 1 --jobs 1"


def effort():
    shared = {"fights": 200, "seed": 1, "jobs": 1}
    return {**shared, "progress": lambda done, wanted: None, "stop": threading.Event()}


def assert_is(found, kind, members):
    assert isinstance(found, kind)
    assert [name for name in members.split() if not hasattr(found, name)] == []


def assert_prints(result, line):
    assert all(isinstance(warning, tablelaw.Fault) for warning in result.warnings)
    assert json.loads(json.dumps(result.to_json())) == printed(line)


@pytest.fixture
def workspace():
    return Workspace(".")


def test_every_name_is_exported():
    assert set(NAMES.split()) <= set(tablelaw.__all__)
    assert all(getattr(tablelaw, name) for name in NAMES.split())


def test_an_encounter_describes_itself():
    ford = Encounter("ford", tactics={"Wren": "spread_out"}, to_compare=["cleave"])
    assert list(ford.sides["party"]) == ["Wren", "Zoë"]
    assert list(ford.actions) == ["attack", "heal"]
    assert ford.summary == "The party meets an ogre and his goblins."
    assert list(ford.tactics["Wren"]) == ["spread_out"]
    assert "weakest_target" in ford.named_tactics
    assert {"ford.yaml", "party.csv", "bestiary.json"} <= {path.name for path in ford.files}


def test_odds_given_a_hit_and_over_a_side():
    odds = Encounter("d20/horde").odds("attack", actor="foes", given="hit", seed=1)
    assert isinstance(odds, tablelaw.PooledOdds)
    assert isinstance(odds, tablelaw.Odds)
    assert odds.results["hit"].mean == pytest.approx(1)


def test_a_simulation_and_its_notable_fights():
    duel = Encounter("d20/duel")
    found = duel.simulate(**effort())
    assert found.exact is False
    assert_is(found.characters["Orc"], tablelaw.CharacterFigures, "health_left tallies fates")
    longest = found.notable["longest"]
    assert_is(longest, tablelaw.NotableFight, "number ending winner length")
    assert duel.fight(seed=1, replay=longest.number).length == longest.length


def test_findings():
    stuck = Encounter("scion/duel", values={"everyone.epic_dexterity": 6, "last_tick": 20})
    assert_is(stuck.simulate(20, seed=1).findings[0], tablelaw.Finding, "kind text")


def test_compare_with_a_condition():
    move = {"action": "attack", "actor": "Orc", "target": "Knight"}
    found = Encounter("d20/duel").compare("grit", given="hit", **move, **effort())
    damage = [variant.odds.results["damage"].mean for variant in found.variants]
    assert damage[0] - damage[1] == pytest.approx(2)
    assert all(isinstance(finding, tablelaw.Finding) for finding in found.findings)


def test_balance():
    found = Encounter("d20/horde").balance("Goblin.count", "1..20", "heroes=50%", **effort())
    assert_is(found, tablelaw.Balance, "answer")
    assert_is(found.best, tablelaw.TriedValue, "figure margin fights")
    assert (found.best.value, found.reached, found.best in found.tried) == (6, True, True)
    assert_prints(found, f"balance d20/horde --vary Goblin.count=1..20 --goal heroes=50% {FEW}")


def test_matchups():
    found = Encounter("d20/duel", values={"Orc.hp": 90}).matchups(**effort())
    assert_is(found, tablelaw.Matchups, "answer")
    assert_is(found.ranking[0], tablelaw.RankedCharacter, "name share margin beats opponents")
    pair = next(pair for pair in found.pairs if (pair.first, pair.second) == ("Knight", "Orc"))
    assert isinstance(pair, tablelaw.Matchup)
    assert pair.first_wins.share < 0.2
    assert_prints(found, f"matchups d20/duel --set Orc.hp=90 {FEW}")


def test_advise():
    found = Encounter("d20/duel").advise(actor="Orc", **effort())
    assert_is(found, tablelaw.Advice, "answer")
    best = found.options[0]
    assert_is(best, tablelaw.AdvisedOption, "options")
    assert (best.action, best.target, type(best.wins)) == ("attack", "Knight", tablelaw.Share)
    assert_prints(found, f"advise d20/duel --actor Orc {FEW}")


def test_side_by_side_and_across():
    duel = Encounter("d20/duel")
    armored = Encounter("d20/duel", values={"Orc.AC": 20})
    move = {"action": "attack", "actor": "Knight", "target": "Orc"}
    found = tablelaw.side_by_side({"before": duel, "after": armored}, **move, **effort())
    hits = {variant.name: variant.odds.results["hit"].mean for variant in found.variants}
    assert hits == pytest.approx({"before": 0.55, "after": 0.3})
    encounters = {"duel": duel, "horde": Encounter("d20/horde")}
    survey = tablelaw.compare_across(encounters, "grit", **effort())
    assert_is(survey, tablelaw.Survey, "answer warnings to_json")
    assert len(survey.comparisons) == 2


def test_rules_for_reading():
    rules = Rules("ford", house_rules=["grit"], without=["morale"], values={"hp_per_grit": 7})
    assert len(rules.handout(only_changes=True)) < len(rules.handout())
    assert "1 for every 7 HP." in rules.for_players()
    wren = rules.sheets[0]
    assert isinstance(wren, tablelaw.CharacterSheet)
    assert (wren.name, wren.side, wren.values["hp"]) == ("Wren", "party", 27)
    assert "hp" not in wren.defaults
    published = rules.publish("site", url="https://example.org/", cards=False, sheets=True)
    assert_is(published, tablelaw.Published, "version remarks")
    assert all(Path(published.folder, name).is_file() for name in published.files)


def test_the_rulebook_leads_to_a_rule():
    rules = Rules("d20")
    book = rules.rulebook()
    assert book.routines
    declarations = [entry for chapter in book.chapters.values() for entry in chapter]
    routes = [tuple(part.route) for entry in declarations for part in entry.parts]
    assert ("settings", "last_round") in routes
    short = rules.rule_changing(name="Short", values={("settings", "last_round"): "1"})
    assert Encounter("d20/horde", house_rules=[short]).fight(seed=1).length == 1


@pytest.mark.parametrize("change", ["before", "after", "replace", "remove"])
def test_a_rule_at_a_step(workspace, change):
    draft = Rules("d20").rule_at_step(name="Mine", change=change, step="take_damage")
    assert f"{change}: take_damage" in draft.text
    assert workspace.check(draft).is_ok


def test_a_workspace_lists_and_opens(workspace):
    grit = next(
        listed for listed in workspace.available(kind="house_rule") if listed.name == "grit"
    )
    assert (grit.file, grit.is_shipped) == ("house-rules/grit.yaml", False)
    scaled = next(listed for listed in tablelaw.available() if listed.name == "knockback-scaled")
    assert (scaled.is_shipped, scaled.alternative) == (True, "knockback")
    assert "house_rule: knockback-scaled" in workspace.copy_of_shipped(scaled.file).text
    in_file = {rule.name: is_in for rule, is_in in workspace.house_rules_for("ford").items()}
    assert_holds(in_file, {"morale": True, "cleave": False})
    draft = workspace.read(grit.file)
    assert_is(draft, Draft, "file text seen")
    assert workspace.describe(draft).ruleset == "d20"
    assert {"ford", "d20/duel"} <= {listed.name for listed in workspace.encounters_for(draft)}
    changes = {"house_rules": [draft], "without": ["morale"], "values": {"hp_per_grit": 7}}
    assert "grit" in workspace.encounter("ford", tactics={}, to_compare=[], **changes).house_rules
    assert "1 for every 7 HP." in workspace.rules("ford", **changes).for_players()
    assert isinstance(workspace.check(grit.file), tablelaw.CheckedFile)


def test_a_workspace_reads_nothing_outside_its_folder():
    with pytest.raises(tablelaw.TablelawError):
        Workspace("rosters").encounter("../encounters/grove.yaml")


def test_a_workspace_saves_only_over_what_it_has_seen(workspace):
    first = workspace.save(workspace.starter("house_rule", "Second Wind", ruleset="d20"))
    assert first.file == "house-rules/second-wind.yaml"
    second = workspace.save(replace(first, text=f"{first.text}# Second\n"))
    with pytest.raises(tablelaw.SaveConflictError) as raised:
        workspace.save(replace(first, text=f"{first.text}# Third\n"))
    assert (raised.value.theirs.text, raised.value.was_changed) == (second.text, True)
    workspace.save(replace(raised.value.theirs, text=first.text))
    assert Path(first.file).read_text("utf-8") == first.text


def test_a_workspace_names_renames_and_deletes(workspace):
    morale = workspace.read("house-rules/morale.yaml")
    assert workspace.free_name("house_rule", like="morale") != "morale"
    assert "house_rule: nerve" in workspace.named(morale, "Nerve").text
    workspace.rename(morale, "Nerve")
    assert "nerve" in workspace.encounter("ford").house_rules
    assert Path(workspace.delete("house-rules/grit.yaml")).is_file()
    assert not Path("house-rules/grit.yaml").exists()


def test_a_workspace_helps_to_edit(workspace):
    text = "format: 1\nhouse_rule: mine\nfor: d20\nchanges:\n  - after: damage_r"
    offered = workspace.completions(Draft("house-rules/mine.yaml", text), offset=len(text))
    step = next(completion for completion in offered if completion.name == "damage_roll")
    assert (text[: step.start] + step.text + text[step.end :]).endswith("after: damage_roll")
    assert_is(step, object, "kind help")
    grove = workspace.read("encounters/grove.yaml")
    assert "../rosters/party.csv" in workspace.rosters(grove)
    editor = workspace.editor(grove)
    assert list(editor.grid().sides) == ["grove", "loggers"]
    edited = replace(grove, text=editor.with_cell(side="loggers", position=0, row="hp", value="31"))
    assert Rules(edited).sheets[-1].values["hp"] == 31


def test_a_workspace_publishes(workspace):
    workspace.publish("d20/duel", house_rules=["grit"], url="https://example.org/")
    assert "1 for every 10 HP." in Path("published/rules.html").read_text("utf-8")


def test_an_experiment_tries_a_rule(workspace):
    grit = workspace.read("house-rules/grit.yaml")
    experiment = Experiment(workspace, grit, "d20/duel", values={"hp_per_grit": 5})
    assert list(experiment.edited.house_rules) == ["grit"]
    assert list(experiment.without().house_rules) == []
    rolls = {"attack": 15, "damage": 6}
    trial = experiment.trial(
        "attack", actor="Knight", target="Orc", rolls=rolls, choices={}, seed=1
    )
    assert (trial.without.results["damage"], trial.with_rule.results["damage"]) == (9, 5)
    differences = {found.name: (found.without, found.with_rule) for found in trial.differences}
    assert differences["damage"] == ("9", "5")
    kept = experiment.with_example(trial, name="Four less")
    assert list(workspace.check(kept).examples) == [("Four less", True)]
    assert "hp_per_grit: 5" in experiment.with_settings().text


def test_an_experiment_weighs_an_edit(workspace):
    grit = workspace.read("house-rules/grit.yaml")
    edited = replace(grit, text=grit.text.replace("hp_per_grit: 10", "hp_per_grit: 20"))
    experiment = Experiment(workspace, edited, encounter="d20/duel", before=grit.text)

    def damage_in(comparison):
        return [variant.odds.results["damage"].mean for variant in comparison.variants]

    before, after = damage_in(experiment.compare("attack", "Knight", "Orc", **effort()))
    assert after - before == pytest.approx(0.55)
    swept = damage_in(experiment.sweep("hp_per_grit", [10, 20], **effort()))
    assert swept[-2:] == pytest.approx([before, after])
