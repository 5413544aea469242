"""Each file in files/ marks its faults with `# error: text` on the line that is at fault.

Where a comment would change the mistake, `# error below: text` stands on the line above.
`# error at 'word': text` also says what the caret must point to.
"""

import re
from pathlib import Path

import pytest

import tablelaw

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("files/*.yaml"))
MARK = re.compile(r"# (error|warning)( below)?(?: at '(.*?)')?: (.*)")
JARGON = re.compile(
    r"(?i)\b(scalar|mapping|token|node|schema|propert|null|array|object|boolean|integer|string)"
)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_marked_line_and_no_other_gets_its_message(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    marks = [(number, mark) for number, line in enumerate(lines, 1) if (mark := MARK.search(line))]
    (checked,) = tablelaw.check(path)

    assert marks
    assert [(it.place.source.name, it.place.line, it.severity) for it in checked.faults] == [
        (str(path), number + bool(mark[2]), mark[1]) for number, mark in marks
    ], "\n".join(map(str, checked.faults))
    for fault, (_, mark) in zip(checked.faults, marks, strict=True):
        assert mark[4] in fault.message
        assert lines[fault.place.line - 1].startswith(mark[3] or "", fault.place.column - 1)
        assert not JARGON.search(fault.message)


def test_a_break_in_the_ruleset_shows_the_rulesets_line_too():
    (checked,) = tablelaw.check(HERE / "files/breaks-the-ruleset.yaml")
    shown = str(checked.faults[0]).splitlines()
    assert shown[3].endswith("note: Here.")
    assert "game.yaml:" in shown[3]
    assert "harm: actor.power" in shown[4]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("also-no-aim", "both change the step 'aim'"),
        ("higher-bonus", "both change 'settings: bonus: default'"),
        ("inside-aim", "the step 'throw' is inside 'aim'"),
        ("rival", "are alternatives for 'aiming'"),
    ],
)
def test_a_clash_shows_both_house_rules(tmp_path, other, message):
    rules = [str(HERE / f"house-rules/{name}.yaml") for name in ("sure-aim", other)]
    encounter = tmp_path / "fight.yaml"
    encounter.write_text(
        f"ruleset: {HERE / 'rulesets/game.yaml'}\nhouse_rules: {rules}\n"
        "sides: {a: {name: Ann}, b: {name: Bob}}"
    )
    (fault,) = tablelaw.check(encounter)[0].faults
    assert message in fault.message
    assert "overrides: " in fault.message
    assert {it.place.source.name for it in (fault, *fault.related)} == set(rules)
