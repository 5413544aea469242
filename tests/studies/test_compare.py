"""Which variants a comparison makes, and what it says about them."""

import pytest

from engine.simulation.coin_game import write_coin_game, write_rule

# From an independent plain-Python model of the rules: mean yards, the chance of a knockdown,
# and over 200,000 fights the heroes' share, the foes' share and the mean length.
KNOCKBACK = {
    "baseline": (0.029738, 0.006517, 0.323, 0.675, 29.8),
    "knockback-diceless": (1.629701, 0.232814, 0.217, 0.782, 30.5),
    "knockback-scaled": (0.945882, 0.206624, 0.237, 0.762, 30.6),
    "knockback-by-type": (1.062331, 0.232814, 0.225, 0.774, 30.7),
}


def rules_of(comparison):
    return {it["name"]: it["house_rules"] for it in comparison["variants"]}


def differences(variant):
    return {(it["section"], it["name"]): it for it in variant["differences"]}


def test_the_knockback_rules_side_by_side(run_json):
    rules = " ".join(list(KNOCKBACK)[1:])
    found = run_json(f"compare scion/duel {rules} --actor Brute --fights 160000 --seed 1")
    assert list(rules_of(found)) == list(KNOCKBACK)
    for variant in found["variants"]:
        yards, down, heroes, foes, length = KNOCKBACK[variant["name"]]
        means = {name: it.get("mean") for name, it in variant["odds"]["results"].items()}
        wanted = {"hit": 0.232814, "damage": 0.611062, "knockback": yards, "knocked_down": down}
        assert {name: means[name] for name in wanted} == pytest.approx(wanted, abs=5e-7)
        shares = [it["share"] for it in variant["simulation"]["wins"].values()]
        assert shares == pytest.approx([heroes, foes], abs=0.005)
        assert variant["simulation"]["length"]["mean"] == pytest.approx(length, abs=0.3)


def test_a_plus_stacks_rules_and_an_alternative_displaces_its_rival(run, run_json):
    command = "compare scion/duel knockback-scaled+no-hardness --with knockback-diceless --fights 9"
    assert rules_of(run_json(command)) == {
        "baseline": ["knockback-diceless"],
        "knockback-scaled+no-hardness": ["knockback-scaled", "no-hardness"],
    }
    assert "knockback-scaled takes the place of knockback-diceless." in run(command).stdout


def test_a_file_may_have_a_plus_in_its_name(tmp_path, run_json):
    write_coin_game(tmp_path)
    write_rule(tmp_path, "mighty", "sheet: {might: 1}").rename(tmp_path / "might+1.yaml")
    assert rules_of(run_json("compare fight.yaml might+1.yaml"))["might+1.yaml"] == ["mighty"]


@pytest.mark.parametrize("values", ["0..2", "0,1,2", "0,1..2"])
def test_a_sweep_shows_real_differences_and_no_others(tmp_path, run_json, values):
    write_coin_game(tmp_path)
    found = run_json(f"compare fight.yaml --vary Ann.might={values} --seed 1")
    assert list(rules_of(found)) == ["baseline", "Ann.might=0", "Ann.might=1", "Ann.might=2"]
    same, _, stronger = map(differences, found["variants"][1:])
    assert not any(it["difference"] or it["exceeds_noise"] for it in same.values())
    assert stronger["wins", "red"]["difference"] == pytest.approx(63 / 64 - 7 / 16, abs=0.01)
    assert stronger["wins", "red"]["exceeds_noise"]


def test_a_roll_that_nothing_reads_leaves_the_other_dice_alone(tmp_path, run_json):
    write_coin_game(tmp_path)
    write_rule(tmp_path, "idle", "changes: [{after: outcome, steps: [{roll: spare, sides: 6}]}]")
    found = differences(run_json("compare fight.yaml idle.yaml --seed 1")["variants"][1])
    assert not any(it["difference"] or it["exceeds_noise"] for it in found.values())


def test_what_only_one_variant_has_is_given_only_to_that_one(run_json):
    command = "compare scion/duel rolled-defense --fights 9 --roll defense=2"
    found = run_json(f"{command} --set dv_modifiers_count=yes --set Brute.cover=3")
    assert [it["odds"]["results"]["dv"]["mean"] for it in found["variants"]] == [5 + 3, 2 + 3]
    swept = run_json(f"{command} --vary dv_modifiers_count=yes")
    assert list(rules_of(swept)) == ["baseline", "rolled-defense, dv_modifiers_count=yes"]


def test_an_action_past_exact_odds_is_sampled_and_says_so(tmp_path, run, run_json):
    rolls = "{repeat: [{roll: it, sides: 1000}, set: {x: 1000 * x + rolled(it)}], times: 4}"
    write_coin_game(tmp_path, f"[{rolls}, set: {{x: rolled(it)}}]")
    command = "compare fight.yaml --fights 9 --seed 1"
    odds = run_json(command)["variants"][0]["odds"]
    assert (odds["exact"], odds["samples"]) == (False, 40_000)
    assert odds["results"]["x"]["mean"] == pytest.approx(500.5, abs=6)
    assert "were sampled for baseline" in run(command).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("no-hardness+harsh-botch", "RULE:1:13: There is no house rule 'harsh-botch'. Did you"),
        ("--vary Brute.strenth=1..2", "--vary:1:7: "),
        ("--vary Brute.strength=1,x", "--vary:1:16: "),
        ("--vary Brute.strength=1..999999999", "limit of 2,000"),
        ("--vary Brute.strength=1..50 --vary Ava.strength=1..50", "2,500 variants"),
        ("no-hardness --set nonsense=1", "--set:1:1: "),
        ("no-hardness --roll nonsense=1", "--roll:1:1: "),
        ("--report nowhere/page.html", "There is no folder 'nowhere'"),
        ("--csv .", "This is a folder."),
        ("--report my-rule.yaml", "would overwrite rules"),
        (f"--csv {'x' * 300}", "cannot be written"),
    ],
)
def test_a_mistake_gets_a_message(run, arguments, message):
    result = run(f"compare scion/duel --fights 9 {arguments}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_the_file_may_give_traits_that_only_a_variant_has(run_json, tmp_path):
    sides = "{a: [{name: Al}], b: [{name: Cat, cats_grace: yes}]}"
    (tmp_path / "cat.yaml").write_text(f"ruleset: scion\nsides: {sides}\n", "utf-8")
    found = run_json(f"compare {tmp_path}/cat.yaml no-hardness knockback-after-roll --fights 10")
    down = [it["odds"]["results"]["knocked_down"]["mean"] for it in found["variants"]]
    assert down[0] == down[1] > 0 == down[2]
