"""Several fights in a row: by hand in the game of one blow, and run by run in the shipped games."""

import json
import threading
from collections import Counter

import pytest
from click.testing import CliRunner

import tablelaw
from studies.duel_game import RULES, write_blows
from tablelaw.api.text import log
from tablelaw.cli import main
from tablelaw.engine.wasm import player

TO_THE_END = RULES.replace("rounds: 1", "rounds: 200")
BANDAGES = """
format: 1
house_rule: bandages
for: blows
summary: Whoever has fought gets 1 hp back.
changes:
  - after: between_fights
    steps: [add: {actor.hp: 1}, say: "{actor} is bandaged."]
"""


def chance_of_two_duels(healing):
    """Ann has 2 hp, and hits half the time. She goes first, against foes of 1 hp who do the same.

    She wins before losing another hp with chance (1/2) / (3/4) = 2/3, so with 1 hp she wins 2/3,
    with 2 hp 8/9, and with 3 hp 26/27. She leaves the first duel with 2 hp 2/3 of the time, and
    with 1 hp 2/9.
    """
    wins_with = {1: 2 / 3, 2: 8 / 9, 3: 26 / 27}
    return 2 / 3 * wins_with[2 + healing] + 2 / 9 * wins_with[1 + healing]


@pytest.fixture
def two_duels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_blows(tmp_path, {"Ann": {"hp": 2}}, {"Bo": {}}, "gate", TO_THE_END)
    write_blows(tmp_path, {"Stand-in": {"hp": 50}}, {"Cy": {}}, "hall", TO_THE_END)
    (tmp_path / "bandages.yaml").write_text(BANDAGES)


def test_the_log_says_where_the_evening_stops_and_which_fight_a_warning_is_about():
    ask = "fight d20/duel d20/duel --seed 1 --set Knight.hp=1 --roll attack=20 --roll attack=20"
    printed = CliRunner().invoke(main, [*ask.split(), "--set", "Orc.initiative_bonus=99"]).output
    assert "This roll never came up. That is in fight 1." in printed
    assert "The party did not win, so it does not go on to fight 2." in printed


def test_wounds_go_on_into_the_next_fight(two_duels, run_json):
    found = run_json("simulate gate.yaml hall.yaml --seed 1 --fights 40000")
    won = chance_of_two_duels(healing=0)
    assert found["all_won"]["share"] == pytest.approx(won, abs=0.01)
    assert found["all_won"]["low"] < found["all_won"]["share"] < found["all_won"]["high"]
    assert found["anyone_out"]["share"] == pytest.approx(1 - won, abs=0.01)
    gate, hall = found["encounters"]
    assert (gate["reached"], hall["reached"]) == (1, pytest.approx(8 / 9, abs=0.01))
    assert hall["fights"] == round(40_000 * hall["reached"])
    assert hall["wins"]["red"]["share"] == pytest.approx(won / (8 / 9), abs=0.01)
    assert list(hall["out"]) == ["Ann", "Cy"]
    assert found["length"]["mean"] == pytest.approx(
        gate["length"]["mean"] + hall["reached"] * hall["length"]["mean"]
    )


def test_a_rule_says_what_happens_between_fights_and_compare_weighs_it(two_duels, run_json):
    found = run_json("compare gate.yaml bandages.yaml --then hall.yaml --seed 1 --fights 40000")
    plain, bandaged = (variant["simulation"] for variant in found["variants"])
    assert [run["all_won"]["share"] for run in (plain, bandaged)] == pytest.approx(
        [chance_of_two_duels(0), chance_of_two_duels(1)], abs=0.01
    )
    assert plain["encounters"][0]["wins"] == bandaged["encounters"][0]["wins"]
    assert bandaged["never_ran"] == []


def test_the_table_takes_the_same_steps_between_fights(two_duels):
    def opened(name):
        return tablelaw.Encounter(name, house_rules=["bandages.yaml"], values={"blue.skill": 0})

    gate = tablelaw.Session(opened("gate.yaml"), seed=1, left_to_rules=["red", "blue"])
    hall = tablelaw.Session(opened("hall.yaml"), seed=1, party=gate.party())
    assert [(fight.state["Ann"]["hp"]) for fight in (gate, hall)] == [2, 3]
    assert hall.state["Cy"]["hp"] <= 1
    rested = tablelaw.Session(opened("hall.yaml"), seed=1, party=gate.party(rested=["Ann"]))
    assert rested.state["Ann"]["hp"] == 2


def test_a_rule_can_replace_what_happens_between_fights(two_duels):
    replacing = BANDAGES.replace("after:", "replace:").replace("steps:", "with:")
    how = {"house_rules": [tablelaw.Draft("bandages.yaml", replacing)], "values": {"blue.skill": 0}}
    gate = tablelaw.Session(tablelaw.Encounter("gate.yaml", **how), left_to_rules=["red", "blue"])
    hall = tablelaw.Session(tablelaw.Encounter("hall.yaml", **how), party=gate.party())
    assert hall.state["Ann"]["hp"] == 3


def test_balance_finds_a_value_for_the_whole_evening(two_duels, run_json):
    # With 1 hp she wins both 4/9 of the time, with 2 hp 74%, and with 3 hp 89%.
    for goal in ("all_won=75%", "red=75%", "anyone_out=25%"):
        command = f"balance gate.yaml --then hall.yaml --vary Ann.hp=1..6 --goal {goal} --seed 1"
        assert run_json(f"{command} --fights 2000")["best"]["value"] == 2


def test_a_value_goes_to_whichever_encounter_has_it(two_duels, run, run_json):
    found = run_json("simulate gate.yaml hall.yaml --set Cy.skill=0 --seed 1 --fights 500")
    assert found["encounters"][1]["wins"]["red"]["share"] == 1
    result = run("simulate gate.yaml hall.yaml --set Zed.skill=0")
    assert result.exit_code == 1
    assert "Zed" in result.stderr


def test_a_file_that_lists_the_party_gives_their_sheets_and_their_company(two_duels, tmp_path):
    red = {"Guide": {"skill": 0}, "Ann": {"skill": 10, "hp": 9}}
    write_blows(tmp_path, red, {"Cy": {}}, "hall", TO_THE_END)
    evening = tablelaw.Encounter("gate.yaml", then=["hall.yaml"])
    found = evening.simulate(2000, seed=1)
    hall = found.encounters[1].simulation
    assert (list(hall.out), hall.party, hall.length.mean) == (["Ann", "Guide", "Cy"], ("Ann",), 1)
    assert [hp for hp, _ in hall.characters["Ann"].health_left.distribution] == [1, 2]


def test_anyone_out_is_a_figure_of_a_single_fight(tmp_path):
    # Each foe strikes once at the first who stands, and fells them half the time.
    red = {"Ann": {"skill": 0}, "Bo": {"skill": 0}}
    encounter = tablelaw.Encounter(write_blows(tmp_path, red, {"Cy": {}, "Di": {}}))
    assert encounter.simulate(20_000, seed=1).anyone_out.share == pytest.approx(0.75, abs=0.01)
    assert encounter.balance("blue.skill", "0..10", "anyone_out=75%", seed=1).best.value == 5


def test_a_fight_that_is_never_reached_has_no_figures(two_duels, run, run_json):
    command = "simulate gate.yaml hall.yaml --set Ann.skill=0 --seed 1 --fights 50"
    hall = run_json(command)["encounters"][1]
    assert (hall["reached"], hall["fights"]) == (0, 0)
    assert "stopped most often in fight 1, gate.yaml" in " ".join(run(command).stdout.split())


@pytest.mark.parametrize(
    ("encounters", "message"),
    [
        ("scion/duel d20/duel", "d20/duel is played under 'd20'"),
        ("scion/band scion/duel", "goes on into scion/duel, which has other rules"),
    ],
)
def test_the_party_cannot_go_where_the_rules_do_not_know_it(run, encounters, message):
    result = run(f"simulate {encounters}")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_stop_keeps_the_runs_that_are_finished(two_duels):
    stop = threading.Event()
    evening = tablelaw.Encounter("gate.yaml", then=["hall.yaml"])
    found = evening.simulate(10**9, seed=1, stop=stop, progress=lambda *_: stop.set())
    assert found.cut_short == "stopped"
    assert found.encounters[0].simulation.fights == found.fights > 0


MOODS = """
format: 1
ruleset: moods
words: {mood: [calm, cross, wild]}
catalogues: {tool: {fields: {bite: 1}, entries: {stick: {bite: 1}, axe: {bite: 3}}}}
sheet: {spare: {type: tool}}
state:
  hp: {default: 12, max: 12}
  grit: 0
  mood: {type: mood}
  held: {type: tool}
  nerve: {default: hp, resets: fight}
fight_state: {round: 0}
formulas: {out: hp <= 0}
actions:
  strike:
    steps:
      - {roll: blow, sides: 4}
      - subtract:
          target.hp: >
            actor.held.bite + round_down(actor.grit / 3) + (if actor.mood == wild then 1 else 0)
            + (if actor.nerve < 9 then 1 else 0)
      - add: {actor.grit: 1, actor.hp: "if rolled(blow) == 4 then 5 else 0"}
      - {if: rolled(blow) == 1, then: [set: {actor.mood: wild, actor.held: actor.spare}]}
fight:
  clock: {unit: round, now: round}
  health: {left: hp, full: 12}
  turn:
    - add: {round: 1}
    - for_each: actor
      in: everyone
      steps:
        - {act: actor, action: strike, target: first(foe in actor.enemies)}
        - if: all(foe.out for foe in actor.enemies)
          then: [{end: victory, winner: actor.side}]
"""


def assert_agrees_with_the_interpreter(evening, runs):
    found = evening.simulate(runs, seed=3)
    replays = [evening.fight(seed=3, replay=run) for run in range(1, runs + 1)]
    for place, fight in enumerate(found.encounters):
        played = [each[place] for one in replays if len(each := (one, *one.then)) > place]
        run = fight.simulation
        assert run.fights == len(played) > 0
        lengths = {length: round(share * run.fights) for length, share in run.length.distribution}
        assert lengths == Counter(one.length for one in played)
        for name, out in run.out.items():
            assert round(out.share * run.fights) == sum(one.state[name]["out"] for one in played)
        assert round(fight.won.share * run.fights) == sum(
            one.winner == fight.side for one in played
        )
        longest = replays[run.notable["longest"].number - 1]
        assert (longest, *longest.then)[place].length == max(lengths)


@pytest.mark.parametrize("is_compiled", [True, False])
def test_every_kind_of_state_is_carried_as_the_interpreter_carries_it(
    tmp_path, monkeypatch, is_compiled
):
    if not is_compiled:
        monkeypatch.setattr(player, "compiled", lambda *_: None)
    first = write_blows(tmp_path, {"Ann": {"spare": {"bite": 2}}}, {"Bo": {"hp": 4}}, "a", MOODS)
    foe = {"Cy": {"hp": 9, "spare": {"bite": 5}}}
    later = write_blows(tmp_path, {"Nobody Much": {"spare": {"bite": 7}}}, foe, "b", MOODS)
    assert_agrees_with_the_interpreter(tablelaw.Encounter(first, then=[later, later]), 60)


@pytest.mark.parametrize(
    ("encounters", "how"),
    [
        (["scion/duel", "scion/bridge", "scion/duel"], {"values": {"Ava.epic_dexterity": 2}}),
        (["scion/skirmish", "scion/skirmish"], {"values": {"heroes.epic_dexterity": 2}}),
        (["d20/duel", "d20/horde"], {"house_rules": ["cleave"], "values": {"Knight.hp": 70}}),
    ],
)
def test_shipped_evenings_agree_with_the_interpreter(encounters, how):
    assert_agrees_with_the_interpreter(
        tablelaw.Encounter(encounters[0], then=encounters[1:], **how), 8
    )


def test_an_evening_with_no_dice_is_its_fights_played_one_after_another():
    harmless = {"vampires.hp": 9, "hunters.hp": 12}
    first = tablelaw.Encounter("larp/ambush", values=harmless).fight(seed=1)
    wounds = {
        f"{name}.damage_taken": first.state[name]["damage_taken"]
        for name in ("Ines", "Joss", "Kell")
    }
    second = tablelaw.Encounter("larp/ambush", values=harmless | wounds).fight(seed=1)
    found = tablelaw.Encounter("larp/ambush", then=["larp/ambush"], values=harmless).simulate()
    assert (first.winner, min(wounds.values()) > 0) == ("hunters", True)
    assert (found.exact, found.length.mean) == (True, first.length + second.length)
    assert {name: out.share for name, out in found.encounters[1].simulation.out.items()} == {
        name: fields["out"] for name, fields in second.state.items()
    }


def write_d20_rule(folder, name, lines):
    (folder / f"{name}.yaml").write_text(f"format: 1\nhouse_rule: {name}\nfor: d20\n{lines}")


def first_blow_of_al(fight):
    lines = (line.head.strip() for line in log(fight.trace))
    return next(line for line in lines if line.startswith(("Al hits", "Al misses")))


def test_the_party_keeps_its_tactics(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    foes = "foes: [{name: Ogre, hp: 30}, {name: Rat, hp: 1}]"
    hero = "{name: Al, hp: 900, attack_bonus: 30}"
    weakest = "with_lowest(foe.hp for foe in actor.enemies where not foe.out)"
    own = f"tactics: {{heroes: {{target: {weakest}}}}}"
    (tmp_path / "a.yaml").write_text(f"ruleset: d20\n{own}\nsides: {{heroes: [{hero}], {foes}}}")
    (tmp_path / "b.yaml").write_text(f"ruleset: d20\nsides: {{band: [{{name: X}}], {foes}}}")
    (second,) = tablelaw.Encounter("a.yaml", then=["b.yaml"]).fight(seed=1).then
    assert "Rat" in first_blow_of_al(second)

    first = tablelaw.Session(tablelaw.Encounter("a.yaml"), seed=1, left_to_rules=["heroes", "foes"])
    table = tablelaw.Session(
        tablelaw.Encounter("b.yaml"), seed=1, party=first.party(), left_to_rules=["foes"]
    )
    assert table.odds().target == "Rat"
    told = tablelaw.Encounter("b.yaml", tactics={"band": "first_target"})
    table = tablelaw.Session(told, seed=1, party=first.party(), left_to_rules=["foes"])
    assert table.odds().target == "Ogre"


@pytest.mark.parametrize(
    ("at_home", "listed", "for_them", "beside", "target"),
    [
        ("heroes", "Stand-in", "band: first_target", {}, "Rat"),
        ("heroes", "Stand-in", "", {"band": "first_target"}, "Ogre"),
        ("heroes", "Stand-in", "", {"everyone": "first_target"}, "Rat"),
        ("Al", "Bo", "", {}, "Rat"),
        ("heroes", "Bo", "", {}, "Ogre"),
    ],
)
def test_the_table_and_an_evening_bring_the_same_tactics(
    tmp_path, monkeypatch, at_home, listed, for_them, beside, target
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.yaml").write_text(
        f"ruleset: d20\ntactics: {{{at_home}: weakest_target}}\nsides:\n"
        "  heroes: [{name: Al, initiative_bonus: 90}, {name: Bo}]\n"
        "  foes: [{name: X, damage_taken: 99}]\n"
    )
    (tmp_path / "b.yaml").write_text(
        f"ruleset: d20\ntactics: {{{for_them}}}\nsides:\n  band: [name: {listed}]\n"
        "  foes: [{name: Ogre, hp: 30}, {name: Rat, hp: 1}]\n"
    )
    (second,) = tablelaw.Encounter("a.yaml", then=["b.yaml"], tactics=beside).fight(seed=1).then
    assert target in first_blow_of_al(second)

    party = tablelaw.Session(tablelaw.Encounter("a.yaml")).party()
    table = tablelaw.Session(tablelaw.Encounter("b.yaml", tactics=beside), party=party)
    assert (table.acting, table.odds().target) == ("Al", target)


def test_a_tactic_for_everyone_reaches_a_party_that_replaces_stand_ins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sides = "sides: {heroes: [{name: %s, initiative_bonus: 90}], foes: [%s]}"
    (tmp_path / "a.yaml").write_text(
        "ruleset: d20\n" + sides % ("Al", "{name: X, damage_taken: 99}")
    )
    (tmp_path / "b.yaml").write_text(
        "ruleset: d20\ntactics: {heroes: weakest_target}\n"
        + sides % ("Stand-in", "{name: Ogre, hp: 30}, {name: Rat, hp: 1}")
    )
    evening = tablelaw.Encounter("a.yaml", then=["b.yaml"], tactics={"everyone": "first_target"})
    assert "Ogre" in first_blow_of_al(evening.fight(seed=1).then[0])


def test_only_a_later_fights_new_rule_reads_a_column_that_was_left_unread(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(
        "Name,Attack Bonus,Attacks,Level,Level.1\nAl,30,sword and bow,3,4\n"
    )
    bonus = "attack_bonus_against(foe): attack_bonus_against(foe) + level"
    write_d20_rule(tmp_path, "levels", f"sheet: {{level: 0}}\nformulas:\n  {bonus}\n")
    (tmp_path / "a.yaml").write_text(
        "ruleset: d20\ncolumns: {Attack Bonus: ignore}\n"
        "sides: {heroes: r.csv, foes: [{name: X, damage_taken: 99}]}"
    )
    (tmp_path / "b.yaml").write_text(
        "ruleset: d20\nhouse_rules: [levels.yaml]\n"
        "sides: {heroes: [name: Y], foes: [{name: Orc, initiative_bonus: -90}]}"
    )
    party = tablelaw.Session(tablelaw.Encounter("a.yaml")).party(characters=["Al", "al"])
    table = tablelaw.Session(tablelaw.Encounter("b.yaml"), party=party)
    assert table.odds().results["attack_total"].mean == pytest.approx(10.5 + 3)
    assert "Attack Bonus" in table.survivors()


def test_a_printed_number_comes_back_after_a_fight_without_its_rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bonus = "attack_bonus_against(foe): attack_bonus_against(foe) + might"
    write_d20_rule(tmp_path, "might", f"formulas:\n  might: hp + 1\n  {bonus}\n")
    foes = "foes: [{name: Orc, initiative_bonus: -90}]"
    for file, rules, hero in [
        ("a", "might.yaml", "Al, might: 30"),
        ("b", "", "Y"),
        ("c", "might.yaml", "Y"),
    ]:
        (tmp_path / f"{file}.yaml").write_text(
            f"ruleset: d20\nhouse_rules: [{rules}]\nsides: {{heroes: [{{name: {hero}}}], {foes}}}"
        )
    table = tablelaw.Session(tablelaw.Encounter("a.yaml"))
    for file in ("b.yaml", "c.yaml"):
        table = tablelaw.Session(tablelaw.Encounter(file), party=table.party())
    assert table.odds().results["attack_total"].mean == pytest.approx(10.5 + 30)


def test_latecomers_go_on_as_the_group_that_they_came_in():
    first = tablelaw.Session(tablelaw.Encounter("d20/horde"), seed=1)
    side = next(iter(first.sides))
    first.join("Guard", side, count=2)
    saved = json.loads(
        tablelaw.Session(tablelaw.Encounter("d20/duel"), party=first.party()).to_text()
    )
    names = [sheet["name"] for sheets in saved["sides"].values() for sheet in sheets]
    groups = dict(zip(names, saved["groups"], strict=True))
    assert groups["Guard 1"] == groups["Guard 2"] != groups[names[0]]


def test_a_foe_still_names_one_of_the_party_at_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    aim = "would_attack(foe): hates == nobody or foe == hates"
    write_d20_rule(tmp_path, "hate", f"sheet: {{hates: {{type: character}}}}\nformulas:\n  {aim}\n")
    heroes = "heroes: [name: Al, name: Bo]"
    (tmp_path / "a.yaml").write_text(
        f"ruleset: d20\nsides: {{{heroes}, foes: [{{name: X, damage_taken: 99}}]}}"
    )
    foes = "foes: [{name: Ogre, hates: Bo, initiative_bonus: 90}]"
    (tmp_path / "b.yaml").write_text(
        f"ruleset: d20\nhouse_rules: [hate.yaml]\nsides: {{{heroes}, {foes}}}"
    )
    party = tablelaw.Session(tablelaw.Encounter("a.yaml")).party()
    table = tablelaw.Session(tablelaw.Encounter("b.yaml"), party=party)
    assert (table.acting, table.odds().target) == ("Ogre", "Bo")


def test_at_the_table_each_of_a_party_keeps_their_own_mix_of_tactics(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    attack = "actions: [action: attack]"
    everyone = f"everyone: {{target: actor.usual_target, {attack}}}"
    tactics = f"tactics: {{{everyone}, band: weakest_target, Ann: {{{attack}}}}}"
    band = "band: [{name: Ann, initiative_bonus: 90}, {name: Bob, initiative_bonus: 50}]"
    foes = "foes: [{name: Ogre, hp: 30}, {name: Rat, hp: 1}]"
    first = f"ruleset: d20\n{tactics}\nsides: {{{band}, foes: [{{name: X, damage_taken: 99}}]}}"
    (tmp_path / "a.yaml").write_text(first)
    (tmp_path / "b.yaml").write_text(f"ruleset: d20\nsides: {{band: [name: Y], {foes}}}")
    party = tablelaw.Session(tablelaw.Encounter("a.yaml")).party()
    table = tablelaw.Session(tablelaw.Encounter("b.yaml"), party=party)
    for name in ("Ann", "Bob"):
        assert (table.acting, table.odds().target) == (name, "Rat")
        table.pass_turn()


CURSES = """
format: 1
house_rule: curses
for: scion
settings: {is_lifted: no}
conditions:
  cursed: {lasts: until_lifted, adds: {dodge_dv: -1}}
  winded: {lasts: fight}
changes:
  - after: roll_join_battle
    when: actor.legend == 3 and not actor.cursed
    steps: [{give: [cursed, winded], to: actor}]
  - after: between_fights
    steps:
      - set: {actor.bashing: 0, actor.lethal: 0}
      - {if: is_lifted, then: [{lift: cursed, from: actor}]}
"""


@pytest.mark.parametrize("is_lifted", [False, True])
def test_lasting_conditions_go_on_and_deferred_healing_counts_from_the_start(tmp_path, is_lifted):
    (tmp_path / "curses.yaml").write_text(CURSES)
    sides = "{rats: [{name: Rat}], crows: [{name: Crow}], heroes: [{name: Anyone}]}"
    (tmp_path / "cellar.yaml").write_text(f"ruleset: scion\nsides: {sides}")
    evening = tablelaw.Encounter(
        "scion/duel",
        then=[tmp_path / "cellar.yaml"],
        house_rules=[tmp_path / "curses.yaml"],
        values={"is_lifted": is_lifted, "Ava.melee": 12},
    )
    assert_agrees_with_the_interpreter(evening, 12)
    runs = (evening.fight(seed=3, replay=run) for run in range(1, 13))
    first = next(run for run in runs if run.then and run.state["Ava"]["bashing"])
    ava = first.then[0].state["Ava"]
    # Only someone who is not cursed is cursed afresh, and winded with it.
    assert (ava["cursed"], ava["winded"], ava["bashing"]) == (True, is_lifted, 0)
    assert first.then[0].winner == "heroes"


def test_a_trait_that_resets_is_the_characters_own_again_in_the_next_fight(tmp_path, monkeypatch):
    """Ann fells the rat and drops to +0. Only with her +30 back does she always fell the ogre."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house-rules").mkdir()
    rule = "format: 1\nhouse_rule: spent\nfor: d20\nsettings: {fumble_up_to: 0, last_round: 1}\n"
    rule += "state: {damage_bonus: {resets: fight}}\n"
    rule += "changes: [{after: take_damage, steps: [set: {actor.damage_bonus: 0}]}]"
    (tmp_path / "house-rules/spent.yaml").write_text(rule)
    ann = "{name: Ann, initiative_bonus: 90, attack_bonus: 20, damage_bonus: 30}"
    top = "ruleset: d20\nhouse_rules: [spent]\nsides:"
    (tmp_path / "a.yaml").write_text(f"{top} {{band: [{ann}], foes: [name: Rat]}}")
    (tmp_path / "b.yaml").write_text(f"{top} {{band: [name: Y], foes: [{{name: Ogre, hp: 30}}]}}")
    evening = tablelaw.Encounter("a.yaml", then=["b.yaml"]).simulate(50, seed=1)
    assert evening.to_json()["all_won"]["share"] == 1
    first = tablelaw.Session(tablelaw.Encounter("a.yaml"))
    first.play_out()
    second = tablelaw.Session(tablelaw.Encounter("b.yaml"), party=first.party())
    assert (first.state["Ann"]["damage_bonus"], second.state["Ann"]["damage_bonus"]) == (0, 30)
