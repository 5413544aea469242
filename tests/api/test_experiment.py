from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
import yaml

from tablelaw import Draft, Encounter, Experiment, SaveConflictError
from tablelaw.api.swapping import bundled

# The shipped knight has +5 to hit for 1d8 + 3, and the orc chief has armor class 15.
HEAVY = """\
format: 1
house_rule: heavy
for: d20
settings:
  extra: 2  # More damage on a hit
changes:
  - after: attack
    steps:
      - if: hit
        then:
          - add: {target.damage_taken: extra}
"""
RULE = Draft("house-rules/heavy.yaml", HEAVY)
FEW = {"fights": 200, "seed": 1}


def test_a_trial_shows_what_the_rule_changes_on_the_same_dice(workspace):
    trial = Experiment(workspace, RULE, "d20/duel").trial(rolls={"attack": 10, "damage": 4})
    assert [(it.name, it.without, it.with_rule) for it in trial.differences] == [
        ("damage_taken", "7", "9")
    ]


def test_with_no_dice_given_it_finds_some_on_which_the_rule_matters(workspace):
    experiment = Experiment(workspace, RULE, "d20/duel")
    assert all(experiment.trial(seed=seed).with_rule.results["hit"] for seed in range(5))


def test_a_kept_example_passes_and_fails_once_the_rule_changes(workspace):
    experiment = Experiment(workspace, RULE, "d20/duel", values={"extra": 5})
    kept = experiment.with_example(experiment.trial(rolls={"attack": 10, "damage": 4}), "Ouch")
    (example,) = yaml.safe_load(kept.text)["examples"]
    assert list(example["expect_state"].values()) == [{"damage_taken": 12}]
    assert kept.text.startswith(HEAVY)
    assert workspace.check(kept).examples == (("Ouch", True),)
    doubled = replace(kept, text=kept.text.replace(": extra}", ": 2 * extra}"))
    assert workspace.check(doubled).examples == (("Ouch", False),)


def test_every_shipped_rule_can_keep_an_example(workspace):
    for listed in workspace.available("house_rule"):
        rule = workspace.copy_of_shipped(listed.file)
        rule = replace(rule, text=rule.text.partition("\nexamples:")[0])
        experiment = Experiment(workspace, rule, workspace.encounters_for(rule)[0].name)
        kept = experiment.with_example(
            experiment.trial(rolls=None if listed.ruleset == "larp" else {"attack": 8}), "Kept"
        )
        assert workspace.check(kept).examples == (("Kept", True),), kept.text


def test_an_edit_stands_beside_the_text_before_it_even_once_saved(workspace, put):
    edited = workspace.save(replace(RULE, text=HEAVY.replace("extra: 2", "extra: 20")))
    put(
        "encounters/a.yaml",
        workspace.copy_of_shipped("d20/encounters/duel.yaml").text + "house_rules: [heavy]",
    )
    found = Experiment(workspace, edited, "a", before=HEAVY).compare(with_absence=True, **FEW)
    without, before, after = found.variants
    assert [it.house_rules for it in found.variants] == [(), ("heavy",), ("heavy",)]
    assert after.simulation.length.mean < before.simulation.length.mean
    assert without.simulation.wins == Encounter("d20/duel").simulate(**FEW).wins


def test_an_encounter_may_give_a_trait_that_only_the_draft_has(workspace):
    sides = "sides: {a: [{name: Al, rage: 3}], b: [{name: Bo}]}"
    rule = replace(
        RULE, text=HEAVY.replace(": extra}", ": extra * actor.rage}") + "sheet: {rage: 0}"
    )
    experiment = Experiment(workspace, rule, Draft("encounters/a.yaml", f"ruleset: d20\n{sides}"))
    assert [it.name for it in experiment.compare(**FEW).variants] == ["without heavy", "heavy"]


def test_an_encounter_has_its_own_figures_under_its_own_names(workspace):
    sides = "sides: {a: [{name: Al}], b: [{name: Bo}], c: [{name: Cy}]}"
    draft = Draft("encounters/mine.yaml", f"ruleset: d20\n{sides}")
    for against in (None, "d20/duel"):
        own = Experiment(workspace, draft, against).compare(**FEW).variants[-1]
        assert own.name.startswith("mine")
        assert (own.odds.actor, list(own.simulation.wins)) == ("Al", [*"abc"])


def test_moved_settings_can_be_written_into_the_rule(workspace):
    experiment = Experiment(workspace, RULE, "d20/duel", values={"extra": 4})
    assert [(it.name, it.usual) for it in experiment.settings] == [("extra", "2")]
    assert experiment.with_settings().text == HEAVY.replace("extra: 2", "extra: 4")


def test_a_renamed_rule_is_followed_by_the_files_that_name_it(workspace, put):
    sides = "sides: {heavy: [{name: heavy}], b: [{name: B}]}"
    raid = f"ruleset: d20\nhouse_rules: [Heavy]  # Ours\n{sides}"
    put("encounters/raid.yaml", raid)
    workspace.rename(workspace.save(RULE), "Big Hit")
    assert workspace.read("encounters/raid.yaml").text == raid.replace("Heavy", "big-hit")
    assert workspace.encounter("raid").house_rules == ("big-hit",)
    assert [it.name for it in (workspace.folder / "house-rules").iterdir()] == ["big-hit.yaml"]


def test_renaming_never_replaces_another_file(workspace, put):
    other = put("house-rules/Big Hit.yaml", "# Theirs")
    with pytest.raises(SaveConflictError):
        workspace.rename(workspace.save(RULE), "big-hit")
    assert (other.read_text(), workspace.read(RULE.file).text) == ("# Theirs", HEAVY)


def test_a_deleted_file_is_unlisted_but_not_lost(workspace):
    kept = [workspace.delete(workspace.save(RULE).file) for _ in range(2)]
    assert [(workspace.folder / it).read_text() for it in set(kept)] == [HEAVY, HEAVY]
    assert all(it.is_shipped for it in workspace.available())


def test_a_rename_can_change_only_the_case(workspace, put):
    """It tells most on a disk that ignores case, as those of Windows and macOS do."""
    put("house-rules/Heavy.yaml", HEAVY.replace("house_rule: heavy", "house_rule: Heavy"))
    workspace.rename(workspace.read("house-rules/Heavy.yaml"), "heavy")
    files = (workspace.folder / "house-rules").iterdir()
    assert [(it.name, it.read_text()) for it in files] == [("heavy.yaml", HEAVY)]


def test_a_rename_reaches_the_clashes_that_are_meant(workspace, put):
    sides = "sides: {a: [name: A], b: [name: B]}"
    raid = f"ruleset: d20\nmeant: {{heavy: [cleave], cleave: [heavy]}}\n{sides}"
    put("encounters/raid.yaml", raid)
    workspace.rename(workspace.save(RULE), "big")
    assert workspace.read("encounters/raid.yaml").text == raid.replace("heavy", "big")


def test_a_sweep_takes_its_values_as_text_and_count_in_any_spelling(workspace):
    found = Experiment(workspace, RULE, "d20/horde").sweep(
        "Goblin.Count", "1,12", target="Goblin 2", **FEW
    )
    assert [variant.name for variant in found.variants if "heavy" not in variant.name] == [
        "baseline",
        "Goblin.Count=1",
        "Goblin.Count=12",
    ]


def test_a_rule_that_the_encounter_lists_keeps_its_place_among_the_others(workspace):
    def on_a_wound(name, amount):
        change = f"{{before: wound, steps: [set: {{amount: {amount}}}]}}"
        text = f"format: 1\nhouse_rule: {name}\nfor: d20\nchanges: [{change}]"
        workspace.disk.write(f"house-rules/{name}.yaml", text)
        return Draft(f"house-rules/{name}.yaml", text)

    halved = on_a_wound("halved", "round_down(amount / 2)")
    on_a_wound("padded", "amount - 1")
    sides = "sides: {a: [name: Al], b: [name: Bo]}"
    workspace.disk.write(
        "encounters/pit.yaml", f"ruleset: d20\nhouse_rules: [halved, padded]\n{sides}"
    )
    experiment = Experiment(workspace, halved, "pit")
    trial = experiment.trial(rolls={"attack": 15, "damage": 5})
    assert trial.with_rule.state["Bo"]["damage_taken"] == 5 // 2 - 1
    swept = experiment.sweep("Al.hp", [10], **FEW).variants
    assert ("halved", "padded") in [tuple(each.house_rules) for each in swept]


@pytest.mark.parametrize("evening", [("with", "plain"), ("plain", "with")])
def test_a_renamed_draft_stands_for_its_file_in_every_fight_of_an_evening(workspace, evening):
    workspace.save(RULE)
    for name, rules in (("with", "[heavy]"), ("plain", "[]")):
        sides = "{us: [{name: Al}], them: [{name: Orc}]}"
        text = f"ruleset: d20\nhouse_rules: {rules}\nsides: {sides}"
        workspace.save(Draft(f"encounters/{name}.yaml", text))
    renamed = replace(RULE, text=HEAVY.replace("house_rule: heavy", "house_rule: hefty"))
    first, later = evening
    edited = Experiment(workspace, renamed, first, then=[later]).edited.loaded.prepared.encounter
    for fight in (edited, *edited.then):
        assert [rule.name for rule in fight.program.house_rules] == ["hefty"]


@pytest.mark.parametrize("values", [{"Orc.count": 3}, {"Orc.hp_left": 1}, {"Orc.hp": 1}])
def test_values_hold_without_the_rule_too(workspace, values):
    idle = Draft("house-rules/idle.yaml", "format: 1\nhouse_rule: idle\nfor: d20\n")
    compared = Experiment(workspace, idle, "d20/duel", values=values).compare(actor="Knight", **FEW)
    without, beside = (variant.simulation.wins for variant in compared.variants)
    assert without == beside


def test_a_draft_leaves_alone_a_rule_that_is_listed_by_its_path(workspace):
    workspace.disk.write("borrowed/crits.yaml", "format: 1\nhouse_rule: brutal\nfor: d20\n")
    text = "ruleset: d20\nhouse_rules: [../borrowed/crits.yaml]\n"
    text += "sides: {a: [name: A], b: [name: B]}"
    workspace.disk.write("encounters/pit.yaml", text)
    draft = Draft("house-rules/crits.yaml", "format: 1\nhouse_rule: crits\nfor: d20\n")
    experiment = Experiment(workspace, draft, "pit")
    assert experiment.edited.house_rules == ("brutal", "crits")
    assert experiment.without().house_rules == ("brutal",)
    assert workspace.having([draft]).encounter("pit").house_rules == ("brutal",)


def test_a_draft_hides_the_rule_whose_file_it_would_hide(workspace):
    draft = Draft("house-rules/cleave.yaml", "format: 1\nhouse_rule: other\nfor: d20\n")
    workspace.disk.write(
        "encounters/pit.yaml",
        "ruleset: d20\nhouse_rules: [cleave]\nsides: {a: [name: Al], b: [name: Bo]}",
    )
    assert workspace.encounter("pit", house_rules=[draft]).house_rules == ("other",)
    assert workspace.having([draft]).encounter("pit").house_rules == ("other",)


FOCUS = Draft(
    "house-rules/focus.yaml",
    "format: 1\nhouse_rule: focus\nfor: d20\npowers:\n"
    "  focus: {title: Monk's Calm, uses: {per_fight: 1}, steps: [add: {target.damage_taken: 2}]}\n",
)


def test_an_ordinary_character_has_the_power_that_is_tried(workspace):
    trial = Experiment(workspace, FOCUS).trial("focus")
    assert trial.with_rule.state[trial.target]["damage_taken"] == 2


def test_a_power_goes_by_its_title_and_only_its_holder_has_a_card_of_its_uses(workspace):
    sides = "sides: {a: [{name: Al, powers: [Monk's Calm]}], b: [name: Bo]}"
    pit = Draft("encounters/pit.yaml", f"ruleset: d20\n{sides}")
    assert not workspace.encounter(pit, house_rules=[FOCUS]).warnings
    cards = workspace.publish(pit, house_rules=[FOCUS]).folder / "cards.html"
    assert cards.read_text("utf-8").count("uses left") == 1


def test_a_download_has_the_rules_that_its_examples_need(workspace):
    workspace.save(FOCUS)
    example = "examples: [{name: A, house_rules: [focus, cleave], expect: {hit: yes}}]"
    _, data = bundled(workspace, replace(RULE, text=HEAVY + example))
    assert ZipFile(BytesIO(data)).namelist() == ["heavy.yaml", "focus.yaml"]


def test_a_sweep_has_the_power_that_is_tried(workspace):
    text = HEAVY.split("changes")[0] + "powers: {rage: {adds: {attack_bonus: extra}}}"
    swept = Experiment(workspace, replace(RULE, text=text)).sweep("extra", [1, 5], **FEW)
    chances = [each.odds.results["hit"].mean for each in swept.variants]
    assert chances == pytest.approx([0.55, 0.6, 0.8])


def test_each_text_is_tried_with_its_own_powers(workspace):
    text = "format: 1\nhouse_rule: mine\nfor: d20\npowers: {rage: {adds: {attack_bonus: 5}}}\n"
    renamed = Draft("house-rules/mine.yaml", text.replace("rage", "fury"))
    compared = Experiment(workspace, renamed, before=text).compare(**FEW)
    assert [each.odds.results["hit"].mean for each in compared.variants] == pytest.approx([0.8] * 2)
