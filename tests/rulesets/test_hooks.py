"""The shipped rulesets under rules that use the language's hooks."""

import json
from pathlib import Path

import pytest

import tablelaw


@pytest.fixture
def under(tmp_path, encounter_of):
    def build(ruleset, sides, **declared):
        rule = tmp_path / "rule.yaml"
        rule.write_text(json.dumps({"format": 1, "house_rule": "it", "for": ruleset, **declared}))
        return encounter_of(ruleset, sides, [rule])

    return build


def pair(actor, target):
    return {"a": [{"name": "Ann", **actor}], "b": [{"name": "Bob", **target}]}


def test_a_scion_dv_and_soak_can_depend_on_the_attacker(under):
    formulas = {
        "dv_modifier_against(foe)": "dv_modifier_against(foe) - foe.legend",
        "soak_against(foe, kind)": "if foe.legend > legend then 0 else soak_against(foe, kind)",
    }
    results = (
        under("scion", pair({"legend": 1}, {}), formulas=formulas)
        .resolve(rolls={"attack": 2, "damage": 2})
        .results
    )
    assert (results["dv"], results["damage"]) == (1, 2)


def test_a_d20_armor_class_can_depend_on_the_attacker(under):
    formulas = {"armor_class_against(foe)": "armor_class + (if foe.hp > hp then 4 else 0)"}
    encounter = under("d20", pair({"hp": 50}, {}), formulas=formulas)
    assert encounter.odds().results["hit"].mean == pytest.approx(7 / 20)
    assert encounter.odds(actor="Bob").results["hit"].mean == pytest.approx(11 / 20)


def test_a_larp_defense_can_depend_on_the_attacker(under):
    formulas = {"defense_against(foe)": "if foe.potence > 0 then 0 else defense"}
    sides = pair({"hp": 5, "potence": 2}, {"hp": 5, "defense": 2})
    assert under("larp", sides, formulas=formulas).resolve().results["share"] == 3


def test_a_main_action_is_what_fighters_do(under):
    fight = under("scion", pair({}, {}), main_action="guard").fight(seed=1)
    assert (fight.ending, fight.state["Bob"]["bashing"]) == ("stalemate", 0)


def test_someone_who_leaves_on_their_own_turn_does_not_act(under, log_of):
    flee = {"before": "choose_action", "when": "actor.wits < 2", "steps": [{"leave": "actor"}]}
    encounter = under("scion", pair({"wits": 1}, {}), changes=[flee])
    fight = encounter.fight(rolls={"join_battle": [2, 0]})
    assert (fight.winner, fight.length, fight.state["Ann"]["has_left"]) == ("b", 0, True)
    assert not any("Ann hits" in line or "Ann misses" in line for line in log_of(fight))


def test_a_turncoat_wins_with_their_new_side(under):
    turn = {"after": "take_damage", "steps": [{"set": {"target.side": "actor.side"}}]}
    fight = under("d20", pair({}, {"hp": 99}), changes=[turn]).fight(
        rolls={"initiative": [20, 1], "attack": 15}
    )
    assert (fight.winner, fight.length, fight.state["Bob"]["out"]) == ("a", 1, False)


def test_rules_can_ask_who_came_from_one_count(under):
    sides = {
        "a": [{"name": "Wolf", "count": 3}, {"name": "Cub", "count": 2}, {"name": "Wolf 9"}],
        "b": [{"name": "Bob"}],
    }
    pack = {"attack_bonus_against(foe)": "count(mate in self.allies where mate.group == group)"}
    encounter = under("d20", sides, formulas=pack)
    totals = [
        encounter.resolve(actor=name, rolls={"attack": 5}).results["attack_total"]
        for name in ("Wolf 2", "Cub 1", "Wolf 9")
    ]
    assert totals == [7, 6, 5]


@pytest.mark.parametrize("knacks", [["Cat's Grace", "iron-skin"], "iron skin; CATS GRACE"])
def test_a_list_of_words_reads_as_people_write_it(under, knacks):
    declared = {
        "sheet": {"knacks": {"list_of": ["cats_grace", "iron_skin"]}},
        "formulas": {"dv_modifier": "if has(knacks, cats_grace) then 3 else 0"},
    }
    encounter = under("scion", pair({}, {"knacks": knacks}), **declared)
    assert encounter.resolve().results["dv"] == 5
    assert encounter.resolve(actor="Bob").results["dv"] == 2
    with pytest.raises(tablelaw.TablelawError, match="Did you mean 'cats_grace'"):
        under("scion", pair({}, {"knacks": "cats grase"}), **declared)
    (warning,) = under("scion", pair({}, {"knacks": "Holy Bound"}), **declared).warnings
    assert "No rule in force knows 'Holy Bound'" in warning.message


def test_a_larp_side_that_is_wholly_won_over_has_lost(under):
    turn = {"after": "take_share", "steps": [{"set": {"target.side": "actor.side"}}]}
    sides = pair({"hp": 9}, {"hp": 9, "celerity": 1})
    fight = under("larp", sides, changes=[turn]).fight()
    assert (fight.winner, fight.length) == ("b", 1)


def test_has_left_is_no_where_nobody_can_leave(under):
    formulas = {"armor_class_against(foe)": "if foe.has_left then 1 else 21"}
    encounter = under("d20", pair({}, {}), formulas=formulas)
    assert encounter.odds().results["hit"].mean == pytest.approx(1 / 20)


def test_nobody_starts_beyond_the_ground():
    values = {"ground": "walled", "starting_gap": 25}
    with pytest.raises(tablelaw.TablelawError, match="Brute starts at 25, but the ground ends"):
        tablelaw.Encounter("scion/duel", house_rules=["distance"], values=values)


@pytest.mark.parametrize("rule", ["cleave", "counterattack", "rolled-defense"])
def test_a_shipped_rule_still_plays_on_a_copy_of_the_released_ruleset(tmp_path, rule):
    name = "d20" if rule == "cleave" else "scion"
    (old,) = Path(__file__).parents[1].glob(f"released/v1/**/{name}/ruleset.yaml")
    (tmp_path / "copy.yaml").write_bytes(old.read_bytes())
    encounter = {"ruleset": "copy.yaml", "house_rules": [rule], "sides": pair({}, {})}
    (tmp_path / "fight.yaml").write_text(json.dumps(encounter))
    loaded = tablelaw.Encounter(tmp_path / "fight.yaml")
    assert (loaded.house_rules, loaded.warnings) == ((rule,), ())


def test_too_many_redos_on_one_roll_are_named_as_the_cause(under):
    hooks = [
        {"after_roll": "d20", "when": f"score == {face}", "steps": [{"redo": "this_roll"}]}
        for face in range(1, 13)
    ]
    with pytest.raises(tablelaw.TablelawError) as refusal:
        under("d20", pair({}, {}), changes=hooks)
    (fault,) = refusal.value.faults
    assert "Use one 'redo' for several rules" in fault.message
