"""An example that passes alone and fails beside another rule."""

import pytest

import tablelaw

GRACE = """
format: 1
house_rule: grace
for: scion
changes:
  - after: knockback
    steps: [{set: {knocked_down: no}}]
examples:
  - name: Nobody falls
    actor: {melee: 5, strength: 5, weapon: labrys}
    rolls: {attack: 9, damage: 6, knockdown: 0}
    expect: {knocked_down: no}
"""
FALLS = """
format: 1
house_rule: hard-falls
for: scion
changes:
  - after: knockback
    steps: [{set: {knocked_down: yes}}]
"""


@pytest.fixture
def warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house-rules").mkdir()

    def of(rules, falls="", encounter="", beside=()):
        (tmp_path / "house-rules/grace.yaml").write_text(GRACE)
        (tmp_path / "house-rules/hard-falls.yaml").write_text(FALLS + falls)
        sides = "sides: {a: [name: Al], b: [name: Bo]}"
        text = f"ruleset: scion\nhouse_rules: [{rules}]\n{sides}\n{encounter}"
        (tmp_path / "night.yaml").write_text(text)
        checked = tablelaw.check(".", house_rules=beside)
        assert all(file.is_ok for file in checked)
        return [fault.message for file in checked for fault in file.faults]

    return of


def test_it_names_the_rule_that_changed_it(warnings):
    (warning,) = warnings("no-hardness, grace, hard-falls, extra-health")
    assert warning.startswith("'hard-falls' changes what 'grace' does. The example 'Nobody falls'")


def test_in_the_other_order_nothing_is_broken(warnings):
    assert warnings("hard-falls, grace") == []


@pytest.mark.parametrize(
    "mark", [{"falls": "overrides: [grace]"}, {"encounter": "meant: {hard-falls: [grace]}"}]
)
def test_it_can_be_marked_as_meant(warnings, mark):
    assert warnings("grace, hard-falls", **mark) == []


def test_with_other_rules_that_no_encounter_lists(warnings):
    (warning,) = warnings("grace", beside=["hard-falls", "cleave"])
    assert warning.startswith("'hard-falls' changes what 'grace' does.")
