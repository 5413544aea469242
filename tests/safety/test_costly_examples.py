"""A few lines cannot keep `check` busy, though a real battle may take as long as it needs."""

import pytest

import tablelaw
from tablelaw.authoring import examples

HEAD = "format: 1\nhouse_rule: costly\nfor: d20\nsummary: Costly.\n"
AFTER_ATTACK = """
dice: {{own: {die}}}
changes:
  - after: attack
    steps:
      - let: {{n: 0}}
      - {{repeat: [add: {{n: 1}}, {{roll: it, die: own, {roll}}}], times: {times}}}
examples: [{{name: one attack, rolls: {{attack: 19}}, expect: {{hit: yes}}}}]
"""
BATTLE = """
formulas: {{out: {out}}}
examples:
  - name: a battle
    fight: yes
    sides: {{a: {{name: A, count: 30}}, b: {{name: B, count: 30}}}}
    expect: {{ending: {ending}}}
"""


def faults_in(folder, text):
    (folder / "costly.yaml").write_text(HEAD + text)
    return tablelaw.check(folder / "costly.yaml")[0].faults


@pytest.mark.parametrize(
    ("die", "roll", "times"),
    [
        ("{sides: 100, explode: face > 2}", "dice: 1000", 700),
        ("{sides: 1000, inputs: {bonus: 0}, score: face + bonus}", "with: {bonus: n}", 7000),
    ],
)
def test_throws_and_new_kinds_of_die_count_as_steps(tmp_path, die, roll, times):
    faults = faults_in(tmp_path, AFTER_ATTACK.format(die=die, roll=roll, times=times))
    (fault,) = (each for each in faults if each.severity == "error")
    assert "runs on far past" in fault.message or "still going" in fault.message


def test_only_a_battle_that_never_ends_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "_STEPS_WITH_NOBODY_FALLING", 2_000)
    assert faults_in(tmp_path, BATTLE.format(out="out", ending="victory")) == ()
    assert faults_in(tmp_path, BATTLE.format(out="no", ending="stalemate")) == ()
    (fault,) = faults_in(tmp_path, BATTLE.format(out="no", ending="victory"))
    assert "expects the ending to be victory, but it is stalemate" in fault.message
    endless = BATTLE.format(out="no", ending="victory") + "changes: [remove: time_limit]\n"
    (fault,) = faults_in(tmp_path, endless)
    assert "with nobody going out" in fault.message and fault.place.line == 8


def test_a_long_example_throws_the_same_dice_as_a_short_one(tmp_path, monkeypatch):
    example = """
settings: {last_round: 40}
examples:
  - name: a slog
    fight: yes
    sides: {a: {name: A, hp: 999}, b: {name: B, hp: 999}}
    rolls: {attack: 20, initiative: [3, 2, 1]}
    expect_state: {A: {damage_taken: 1000}, B: {damage_taken: 1000}}
"""
    interpreted = faults_in(tmp_path, example)
    monkeypatch.setattr(examples, "_STEPS_WITH_NOBODY_FALLING", 100)
    compiled = faults_in(tmp_path, example)
    assert [it.message for it in compiled] == [it.message for it in interpreted]
    assert "(This fight is too long to show.)" in str(compiled)


def test_a_long_example_explains_only_its_start(tmp_path):
    (fault,) = faults_in(tmp_path, BATTLE.format(out="out", ending="draw"))
    assert fault.details[-1].strip() == "(The rest is too long to show.)"
