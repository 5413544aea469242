import re
from pathlib import Path

import pytest

from tablelaw.shipped_files import RULESETS

BRUTE_ATTACKS = "resolve scion/duel --actor Brute"
DUEL = (RULESETS / "scion/encounters/duel.yaml").read_text("utf-8")


def events(trace, kind):
    for event in trace:
        if event["kind"] == kind:
            yield event
        yield from events(event.get("steps", []), kind)


def test_resolve_gives_results_state_trace_and_seed(run_json):
    found = run_json(f"{BRUTE_ATTACKS} --roll attack=8 --roll damage=7 --seed 5")
    assert list(found) == ["results", "state", "trace", "seed"]
    assert (found["results"]["damage"], found["results"]["damage_type"]) == (3, "bashing")
    assert found["results"]["hit"] is True
    assert (found["state"]["Ava"]["bashing"], found["state"]["Ava"]["out"]) == (3, False)
    assert found["seed"] == 5


def test_the_explanation_has_formula_values_faces_and_house_rule(run):
    faces = "--faces attack=10,10,10,9,8,1,2,3,4,5"
    text = run(f"{BRUTE_ATTACKS} {faces} --roll damage=7 --with knockback-diceless").stdout
    assert re.search(r"roll attack +8 +10d10 \(pool 10\): 10 10 10 9 8 1 2 3 4 5", text)
    assert re.search(r"knockback +7 +max\(0, force 11 - brace 4 - grit 0\)", text)
    assert "(house rule knockback-diceless)" in text


def test_a_fights_summary_leaves_out_bookkeeping(run):
    assert "next tick" in run(BRUTE_ATTACKS).stdout.split("Afterwards")[1]
    assert "next tick" not in run("fight scion/duel").stdout


def test_as_many_faces_are_rolled_as_the_pool_that_is_shown(run_json):
    for seed in range(5):
        found = run_json(f"{BRUTE_ATTACKS} --seed {seed}")
        attack = next(events(found["trace"], "roll"))
        assert len(attack["faces"]) == found["results"]["pool"] == 10


def test_one_seed_gives_one_log_and_a_drawn_seed_is_printed(run):
    first = run("fight scion/skirmish").stdout
    seed = int(re.search(r"--seed (\d+)", first)[1])
    assert run(f"fight scion/skirmish --seed {seed}").stdout == first
    assert run(f"fight scion/skirmish --seed {seed + 1}").stdout != first


def test_explaining_a_fight_does_not_change_it(run_json):
    brief, detailed = (run_json(f"fight scion/duel --seed 2 {it}") for it in ("", "--explain"))
    assert {"winner", "ending", "length", "state", "trace", "seed"} <= set(brief)
    assert brief | {"trace": []} == detailed | {"trace": []}
    assert not list(events(brief["trace"], "value"))
    assert list(events(detailed["trace"], "value"))


def test_scores_and_faces_are_used_in_the_order_typed(run_json):
    # Ava rolls 6 dice and Brute 4. Ava's 5 against his 1 puts him on tick 4.
    found = run_json("fight scion/duel --roll join_battle=5 --faces join_battle=7,1,1,1")
    assert [roll["value"] for roll in events(found["trace"], "roll")][:2] == [5, 1]
    assert "starts on tick 4" in list(events(found["trace"], "say"))[1]["text"]


def test_choices_pick_a_defense_and_an_action(run_json):
    assert run_json(f"{BRUTE_ATTACKS} --choose defense=Parry")["results"]["dv"] == 5
    found = run_json("fight scion/duel --choose action=guard --choose action=aim")
    assert [it["name"] for it in events(found["trace"], "action")][:3] == ["guard", "aim", "attack"]


def test_set_reaches_options_settings_and_sheets(run_json):
    rolls = "--roll attack=10 --roll damage=0"
    pulled = run_json(f"{BRUTE_ATTACKS} {rolls} --set pulled=true --set pulled_dice=5")
    assert pulled["results"]["raw_damage"] == 5 + 6 + (10 - 6 - 1) - 5 + 2
    assert run_json(f"{BRUTE_ATTACKS} --set Brute.melee=1")["results"]["pool"] == 6


def test_a_roll_that_never_came_up_is_a_warning(run):
    result = run(f"{BRUTE_ATTACKS} --roll attack=0 --roll damage=3")
    assert result.exit_code == 0
    assert result.stderr.startswith("--roll:1:8: warning: This roll never came up.")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--roll attack=21", "--roll:1:8: A roll of 10d10 cannot score 21"),
        ("--roll atack=3", "--roll:1:1: There is no roll called 'atack'. Did you mean 'attack'?"),
        ("--roll attack=many", "--roll:1:8: A score must be a whole number"),
        ("--choose defense=run", "--choose:1:9: The choice 'defense' cannot be 'run'"),
        ("--set puled=yes", "Did you mean 'pulled'?"),
        ("--set pulled=maybe", "--set:1:8: 'pulled' must be yes or no"),
        ("--with knockback-dicless", "Did you mean 'knockback-diceless'?"),
        ("--with cleave", "There is no house rule 'cleave'"),
        ("--without knockback-diceless", "The encounter has no house rule"),
        ("--target Eva", "Did you mean 'Ava'?"),
        ("--action dance", "There is no action called 'dance'"),
    ],
)
def test_a_bad_value_is_a_message_and_status_1(run, flags, message):
    result = run(f"{BRUTE_ATTACKS} {flags} --json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "command", ["resolve", "figth scion/duel", "fight scion/duel --roll 3", "fight x --seed -1"]
)
def test_wrong_usage_is_status_2(run, command):
    assert run(command).exit_code == 2


def test_one_number_edited_in_a_copy_of_a_house_rule_changes_the_result(run_json):
    shipped = (RULESETS / "scion/house-rules/knockback-diceless.yaml").read_text("utf-8")
    Path("mine.yaml").write_text(shipped.replace("max(0, force", "max(9, force"), "utf-8")
    attack = f"{BRUTE_ATTACKS} --roll attack=8 --roll damage=7 --with"
    yards = [
        run_json(f"{attack} {it}")["results"]["knockback"]
        for it in ("knockback-diceless", "mine.yaml")
    ]
    assert yards == [7, 9]


def test_with_swaps_an_alternative_and_says_so(run, run_json):
    rules = "house_rules: [knockback-diceless]\nsettings: {stamina_resists_blades: no}\n"
    Path("duel.yaml").write_text(DUEL + rules, "utf-8")
    attack = "resolve duel.yaml --actor Brute --roll attack=8 --roll damage=7"
    assert "knockback-by-type takes the place of knockback-diceless" in (
        run(f"{attack} --with knockback-by-type").stdout
    )
    assert run_json(f"{attack} --with knockback-by-type")["results"]["knockback"] == 15 // 3
    without = run_json(f"{attack} --without knockback-diceless --roll knockdown=5")
    assert without["results"]["knockback"] == 0


def test_list_has_a_line_for_each_shipped_file(run, run_json):
    listed = {Path(it["path"]) for it in run_json("list")["files"]}
    assert listed == set(RULESETS.rglob("*.yaml"))
    assert re.search(r"^ +larp/ambush ", run("list").stdout, re.MULTILINE)


def test_a_copy_of_a_ruleset_can_use_the_shipped_rules_by_name(run_json):
    Path("copy.yaml").write_bytes((RULESETS / "scion/ruleset.yaml").read_bytes())
    Path("duel.yaml").write_text(DUEL.replace("ruleset: scion", "ruleset: copy.yaml"), "utf-8")
    attack = "resolve duel.yaml --actor Brute --roll attack=8 --with knockback-diceless"
    assert run_json(attack)["results"]["knockback"] == 7


def test_init_and_new_say_in_json_what_they_wrote(run_json):
    Path("README.md").write_text("Mine", "utf-8")
    found = run_json("init .")
    assert found["kept"] == ["README.md"]
    assert "house-rules/lucky-break.yaml" in found["wrote"]
    assert run_json("new encounter brawl") == {"wrote": ["encounters/brawl.yaml"]}


def test_set_reaches_everyone_of_a_count(run_json):
    state = run_json("resolve d20/horde --roll attack=1 --set Goblin.damage_taken=2")["state"]
    assert [it["damage_taken"] for it in state.values()] == [0, 2, 2, 2, 2, 2, 2]


def test_a_figure_is_whole_beside_empty_bars(run):
    assert "…" not in run("simulate larp/ambush --set everyone.defense=99").stdout
