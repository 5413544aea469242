"""Every name, argument and attribute on the release's page for the Python API."""

import json
import threading
from pathlib import Path

import pytest

import tablelaw
from released.v1.driving import printed, recorded
from released.v1.matching import assert_holds, assert_same_odds, assert_same_play

pytestmark = pytest.mark.usefixtures("campaign")

PLAYS = recorded("plays")


@pytest.fixture
def duel():
    return tablelaw.Encounter("scion/duel", house_rules=["knockback-diceless"])


def as_printed(result):
    assert all(isinstance(it, tablelaw.Fault) for it in result.warnings)
    return json.loads(json.dumps(result.to_json()))


def events(trace):
    for event in trace:
        yield event
        yield from events(event.steps)


def test_an_encounter_takes_names_paths_and_values():
    raid = tablelaw.Encounter(
        Path("encounters/raid.yaml"),
        house_rules=["knockback-by-type", Path("house-rules/lucky-break.yaml")],
        without=["stunning-blows"],
        values={"Dara.melee": 5, "Thrall.melee": "1", "pulled": True},
    )
    assert list(raid.house_rules) == ["knockback-by-type", "lucky-break"]
    assert any("knockback-scaled" in remark for remark in raid.remarks)
    assert {"next_tick", "join_result"} <= set(raid.hidden_state)
    assert "lethal" not in raid.hidden_state
    assert_holds(raid.resolve(seed=1).results, {"pool": 10, "damage_type": "bashing"})
    assert raid.resolve(actor="Thrall 3", seed=1).results["pool"] == 5


def test_an_encounter_has_warnings():
    Path("encounters/guards.csv").write_text("Name,Notes\nDara,Owes us money\n")
    warning = tablelaw.Encounter(encounter="raid").warnings[0]
    assert isinstance(warning, tablelaw.Fault)
    assert (warning.severity, "Notes" in warning.message) == ("warning", True)


def test_resolve(duel):
    blow = duel.resolve(actor="Brute", rolls={"attack": 8, "damage": 7}, seed=1)
    assert isinstance(blow, tablelaw.Resolution)
    assert (blow.results["damage"], blow.results["knockback"], blow.seed) == (3, 7, 1)
    assert_holds(blow.state["Ava"], {"prone": True, "bashing": 3, "out": False})
    flags = "--actor Brute --roll attack=8 --roll damage=7 --with knockback-diceless --seed 1"
    assert as_printed(blow) == printed(f"resolve scion/duel {flags}")
    assert_same_play(as_printed(blow), PLAYS[f"resolve scion/duel {flags}"])


def test_running_an_encounter_never_changes_it(duel):
    before = duel.resolve().to_json()
    duel.fight()
    assert duel.resolve(seed=before["seed"]).to_json() == before
    assert duel.resolve(action="guard").results["speed"] == 3


def test_faces_choices_and_events(duel):
    faces = [10, 10, 9, 8, 7, 7, 3, 1]
    blow = duel.resolve(
        "attack", target="Brute", rolls={"attack": [faces]}, choices={"defense": "dodge"}, seed=1
    )
    found = {(event.kind, event.name): event for event in events(blow.trace)}
    assert all(isinstance(it, tablelaw.Event) and isinstance(it.text, str) for it in found.values())
    roll, action = found["roll", "attack"], found["action", "attack"]
    assert (roll.value, roll.dice, list(roll.faces), roll.actor) == (8, 8, faces, "Ava")
    assert (action.actor, action.target) == ("Ava", "Brute")
    assert found["choice", "defense"].value == "dodge"
    assert any("knockback-diceless" in event.house_rules for event in events(blow.trace))


def test_an_answer_that_never_comes_up_is_a_warning(duel):
    (warning,) = duel.resolve(rolls={"poison": 1}, seed=1).warnings
    assert warning.severity == "warning"


def test_fight():
    duel = tablelaw.Encounter("scion/duel")
    fight = duel.fight(rolls={"join_battle": [5, 1]}, choices={"action": ["aim"]}, seed=1)
    flags = "--roll join_battle=5 --roll join_battle=1 --choose action=aim --seed 1"
    expected = PLAYS[f"fight scion/duel {flags}"]
    assert isinstance(fight, tablelaw.Fight)
    assert_same_play(as_printed(fight), expected)
    for name in ("winner", "ending", "length", "unit", "state", "seed"):
        assert_holds(getattr(fight, name), expected[name], name)
    assert "value" not in {event.kind for event in events(fight.trace)}
    assert "value" in {event.kind for event in events(duel.fight(seed=1, detailed=True).trace)}


def test_scores_and_faces_mix_in_one_list(duel):
    fight = duel.fight(rolls={"join_battle": [5, [10, 7, 1, 2]]}, seed=1)
    assert [it.value for it in events(fight.trace) if it.kind == "roll"][:2] == [5, 3]


def test_odds(duel):
    odds = duel.odds(actor="Brute")
    assert isinstance(odds, tablelaw.Odds)
    assert (odds.action, odds.actor, odds.target, odds.samples) == ("attack", "Brute", "Ava", None)
    hit = odds.results["hit"]
    assert isinstance(hit, tablelaw.Chances)
    assert round(hit.mean, 6) == 0.232814
    assert dict(hit.distribution) == pytest.approx({False: 0.767186, True: 0.232814}, abs=1e-6)


def test_odds_with_answers_given():
    odds = tablelaw.Encounter("scion/duel", values={"Ava.stamina": 1}).odds(
        "attack", actor="Brute", target="Ava", rolls={"attack": 8}, choices={"defense": "dodge"}
    )
    flags = "--actor Brute --roll attack=8 --choose defense=dodge --set Ava.stamina=1"
    assert_same_odds(as_printed(odds), recorded("odds")[f"odds scion/duel {flags}"])


def test_simulate():
    duel, told = tablelaw.Encounter("scion/duel", house_rules=["counterattack"]), []
    found = duel.simulate(
        500,
        rolls={"join_battle": 3},
        choices={"defense": "dodge"},
        seed=1,
        jobs=1,
        progress=lambda done, wanted: told.append((done, wanted)),
        stop=threading.Event(),
    )
    assert isinstance(found, tablelaw.Simulation)
    assert (found.fights, found.seed, found.unit, found.cut_short) == (500, 1, "tick", None)
    assert told[-1] == (500, 500)
    for it in (found.wins["heroes"], found.draws, found.stalemates, found.out["Ava"]):
        assert isinstance(it, tablelaw.Share)
        assert 0 <= it.low <= it.share <= it.high <= 1
    for it in (found.length, found.tallies["hits"]):
        assert isinstance(it, tablelaw.Spread)
        assert it.mean == pytest.approx(sum(value * share for value, share in it.distribution))
        assert 0 < it.margin < it.mean
        assert it.percentile(10) < it.percentile(percent=90) <= max(dict(it.distribution))
    idle = found.never_ran[0]
    assert isinstance(idle, tablelaw.IdleStep)
    assert (idle.house_rule, type(idle.step), type(idle.line)) == ("counterattack", str, int)
    flags = "--roll join_battle=3 --choose defense=dodge --fights 500 --seed 1 --jobs 1"
    assert as_printed(found) == printed(f"simulate scion/duel --with counterattack {flags}")


def test_stopping_makes_do_with_the_fights_that_are_finished():
    stop = threading.Event()
    found = tablelaw.Encounter("d20/duel").simulate(
        fights=50_000_000, seed=1, progress=lambda done, _: done and stop.set(), stop=stop
    )
    assert found.cut_short == "stopped"
    assert 0 < found.fights < 50_000_000


def test_compare():
    duel = tablelaw.Encounter("scion/duel")
    found = duel.compare("knockback-diceless", actor="Brute", fights=300, seed=1)
    assert isinstance(found, tablelaw.Comparison)
    baseline, diceless = found.variants
    assert isinstance(diceless, tablelaw.Variant)
    assert (baseline.name, diceless.name) == ("baseline", "knockback-diceless")
    assert list(diceless.house_rules) == ["knockback-diceless"]
    assert (diceless.odds.actor, diceless.simulation.fights) == ("Brute", 300)

    measures = {(it.section, it.name): it for it in found.measures}
    yards, wins = measures["action", "knockback"], measures["wins", "heroes"]
    assert isinstance(yards, tablelaw.Measure)
    assert (yards.is_chance, wins.is_chance) == (False, True)
    assert diceless.figures[yards].value == pytest.approx(1.63, abs=0.005)
    assert diceless.figures[wins].value == diceless.simulation.wins["heroes"].share
    assert diceless.figures[wins].margin > 0
    difference = found.difference(diceless, yards)
    assert isinstance(difference, tablelaw.Estimate)
    assert difference.value == pytest.approx(1.60, abs=0.005)
    assert (difference.margin, difference.exceeds_noise) == (0, True)
    assert found.difference(variant=baseline, measure=yards) is None

    line = "compare scion/duel knockback-diceless --actor Brute --fights 300 --seed 1 --jobs 1"
    assert as_printed(found) == printed(line)


def test_every_keyword_of_compare(duel):
    told = []
    found = duel.compare(
        "knockback-scaled",
        vary={"Brute.strength": [1, 2]},
        values={"Brute.melee": 3, "last_tick": 5},
        action="attack",
        actor="Brute",
        target="Ava",
        rolls={"join_battle": [1, 1]},
        choices={"defense": "dodge"},
        fights=20,
        seed=1,
        jobs=1,
        progress=lambda done, wanted: told.append(done / wanted),
        stop=threading.Event(),
    )
    assert len(found.variants) == 5
    assert all(it.odds.results["pool"].mean == pytest.approx(8) for it in found.variants)
    assert any("knockback-diceless" in remark for remark in found.remarks)
    assert told[-1] == 1


def test_traits_of_a_rule_that_is_only_compared():
    encounter = tablelaw.Encounter("retaliation.yaml", to_compare=["counterattack"])
    found = encounter.compare("counterattack", values={"last_tick": 5}, fights=20, seed=1)
    assert [list(it.house_rules) for it in found.variants] == [[], ["counterattack"]]


def test_available():
    (raid,) = (it for it in tablelaw.available() if it.name == "raid")
    assert isinstance(raid, tablelaw.Listed)
    assert (raid.kind, raid.ruleset) == ("encounter", "scion")
    assert raid.summary == "Two guards from a roster against three thralls."
    assert raid.path.samefile("encounters/raid.yaml")


def test_check_returns_faults():
    sound, faulty = tablelaw.check(Path("house-rules/stunning-blows.yaml"), "retaliation.yaml")
    assert isinstance(sound, tablelaw.CheckedFile)
    assert (sound.is_ok, list(sound.faults)) == (True, [])
    assert [tuple(it) for it in sound.examples] == [("Three damage stuns", True)]
    assert (faulty.name, faulty.is_ok) == ("retaliation.yaml", False)
    fault = faulty.faults[0]
    assert (fault.severity, "retaliation" in fault.message) == ("error", True)
    place = fault.place
    assert (place.source.name, place.line, place.column) == ("retaliation.yaml", 5, 60)
    assert str(fault).startswith(f"retaliation.yaml:5:60: {fault.message}")


def test_an_error_holds_every_fault(duel):
    with pytest.raises(tablelaw.TablelawError) as raised:
        tablelaw.Encounter("retaliation.yaml")
    assert [fault.place.column for fault in raised.value.faults] == [60, 78]
    with pytest.raises(tablelaw.TablelawError) as raised:
        duel.resolve(rolls={"attack": 99})
    assert "99" in raised.value.faults[0].message
