"""However a sound file is damaged, each command gives a result or a message with a place."""

import copy
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings, strategies as st

import tablelaw
from safety.small_rules import ENCOUNTER, ruleset

SOUND = {
    "rules.yaml": Path(__file__).with_name("every_step.yaml").read_text(encoding="utf-8"),
    "rule.yaml": """\
format: 1
house_rule: nimble
for: rules.yaml
settings: {last_round: 2, edge: 1}
formulas: {power: power + edge}
catalogues: {tool: {entries: {club: {weight: 1}}}}
changes:
  - {replace: aim, with: [{set: {hit: actor.power > target.pace}}]}
  - {after: wound, steps: [{do: rest, actor: target}]}
examples: [{name: A hit, expect: {hit: yes}}]
""",
    "fight.yaml": """\
ruleset: rules.yaml
house_rules: []
scene: {dark: no}
sides:
  a: [{name: Ann, might: 4, tool: {weight: 2}, grudge: Bob 1}]
  b: [{name: Bob, count: 2, mood: wild}]
""",
}
WORDS = sorted(set(re.findall(r"[a-z_]+", "".join(SOUND.values()))))
ODD_VALUES = [
    *("", "0", "-1", "0.5", "1001", "1000000000000000", "1/0", "yes", "nobody", "side(3)", "\x1b"),
    *([], {}, ["a"], [["1"]], {"a": "b"}),
]
PIECES = [
    *("0", "2", "0.5", "1000000000000000", "yes", "nobody", "harm", "actor", "target", "actor.hp"),
    *("side(1)", "side(9)", "count(x in everyone)", "first(x in actor.allies)"),
]
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "<", "==", "and", "or")),
    *("(if {} > 1 then 1 else {})", "min({}, {})", "round({} / {})", "{}.hp + {}", "{}.({})"),
    *("sum({} for x in everyone where x.hp > {})", "with_highest({} for x in {})", "pending({})"),
]
FORMULAS = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=5,
)
SEEDED = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def faults_from_every_command(folder, files, house_rules=()):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    try:
        encounter = tablelaw.Encounter(folder / "fight.yaml", house_rules=house_rules)
    except tablelaw.TablelawError as raised:
        assert raised.faults
        return list(raised.faults)
    faults = [
        it for file in tablelaw.check(*house_rules, folder / "rules.yaml") for it in file.faults
    ]
    for play in (
        lambda: encounter.resolve(seed=1),
        lambda: encounter.fight(seed=1),
        encounter.odds,
    ):
        try:
            assert play().to_json()
        except tablelaw.TablelawError as raised:
            assert raised.faults
            faults += raised.faults
    return faults


def assert_located(faults):
    for fault in faults:
        assert re.match(r".+\.yaml:\d+:\d+: \S", str(fault))


def slots_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots_in(value[key])


def damage(tree, draw):
    slots = list(slots_in(tree))
    (holder, key), (other, other_key) = (slots[draw(st.integers(0, len(slots) - 1))] for _ in "ab")
    match draw(st.sampled_from(["remove", "odd", "copy", "word", "rename"])):
        case "remove":
            del holder[key]
        case "odd":
            holder[key] = copy.deepcopy(draw(st.sampled_from(ODD_VALUES)))
        case "word" if isinstance(holder[key], str):
            holder[key] = re.sub(r"\w+", draw(st.sampled_from(WORDS)), holder[key], count=1)
        case "rename" if isinstance(holder, dict):
            holder[draw(st.sampled_from(WORDS))] = holder.pop(key)
        case _:
            holder[key] = copy.deepcopy(other[other_key])


def test_the_files_are_sound_to_begin_with(folder):
    assert faults_from_every_command(folder, SOUND, [folder / "rule.yaml"]) == []


@pytest.mark.parametrize("name", SOUND)
@settings(SEEDED, max_examples=50)
@given(data=st.data())
def test_a_damaged_file(folder, name, data):
    tree = yaml.load(SOUND[name], yaml.BaseLoader)
    damage(tree, data.draw)
    files = SOUND | {name: yaml.safe_dump(tree, sort_keys=False)}
    assert_located(
        faults_from_every_command(folder, files, [folder / "rule.yaml"] * (name == "rule.yaml"))
    )


@settings(SEEDED, max_examples=200)
@given(FORMULAS, st.integers(0, 60), st.sampled_from(["", "", "", *"().,-*= \"'é"]))
def test_a_damaged_formula(folder, formula, at, stray):
    typed = (formula[:at] + stray + formula[at:]).replace("'", "''")
    rules = ruleset(f"[{{let: {{it: '{typed}'}}}}, {{say: '{{it}}'}}]")
    assert_located(
        faults_from_every_command(folder, {"rules.yaml": rules, "fight.yaml": ENCOUNTER})
    )
