import json
import sys
from pathlib import Path

import pytest

SIDES = "sides: {a: {name: Ann}, b: {name: Bob}}\n"
SOUND = f"ruleset: scion\n{SIDES}"
BROKEN_RULE = "format: 1\nhouse_rule: odd\nfor: scion\nformulas: {wounds: wounsd}\n"
WARNED = "ruleset: scion\nsides:\n  a:\n    - name: Ann #2\n  b: {name: Bob}\n"


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("texts", "summary"),
    [
        ([SOUND], "1 file and 0 examples: no faults."),
        ([SOUND, WARNED], "2 files and 0 examples: no faults, 1 warning."),
        ([BROKEN_RULE], "1 file and 0 examples: 1 fault."),
        ([BROKEN_RULE] * 2 + [WARNED] * 2, "4 files and 0 examples: 2 faults, 2 warnings."),
    ],
)
def test_the_summary_counts(run, texts, summary):
    save({f"{number}.yaml": text for number, text in enumerate(texts)})
    assert run("check .").stdout == f"Checked {summary}\n"


def test_a_fault_in_a_rule_is_shown_once_however_many_encounters_use_it(run):
    using = f"{SOUND}house_rules: odd\n"
    save({"house-rules/odd.yaml": BROKEN_RULE, "encounters/a.yaml": using, "b.yaml": using})
    result = run("check .")
    assert result.stderr.count("wounsd'") == 1
    assert result.stderr.startswith(f"{Path('house-rules/odd.yaml')}:4:20: ")


def test_other_yaml_is_passed_over_in_a_folder_but_not_when_named(run):
    save({"fight.yaml": SOUND, "compose.yaml": "services: {}\n"})
    assert run("check .").exit_code == 0
    assert "not a tablelaw file" in run("check compose.yaml").stderr


def test_the_ending_that_notepad_adds_is_pointed_out(run):
    save({"fight.yaml.txt": SOUND})
    assert "Rename this one to 'fight.yaml'" in run("check .").stderr


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("house_rules: no-hardness, counterattack", "[no-hardness, counterattack]"),
        ("house_rules: pooled-hp", "is for the ruleset 'larp'"),
        ("house_rules: zzz", "the names of their .yaml files"),
        ("settings: {zzz: 1}", "list that rule under 'house_rules'"),
    ],
)
def test_a_house_rule_that_is_not_in_force_is_explained(run, line, advice):
    save({"fight.yaml": SOUND + line})
    assert advice in run("check fight.yaml").stderr


def test_a_path_that_cannot_exist_is_a_message(run):
    message = "There is no file" if sys.platform == "win32" else "cannot be opened"
    assert message in run(f"check {'a' * 300}").stderr


def test_json_is_one_object(run):
    run("new ruleset mine")
    save({"odd.yaml": BROKEN_RULE})
    result = run("check . --json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert [(it["ok"], len(it["examples"])) for it in report["files"]] == [(False, 0), (True, 2)]
    (fault,) = report["faults"]
    assert (fault["path"], fault["line"], fault["column"]) == ("odd.yaml", 4, 20)


def test_an_annotation_is_one_escaped_line(run, tmp_path):
    save({"a,b:c%.yaml": BROKEN_RULE.replace("wounsd", "50%"), "warned.yaml": WARNED})
    result = run(["check", "--format", "github", str(tmp_path)])
    error, warning, _ = result.output.splitlines()
    assert error.startswith("::error file=a%2Cb%3Ac%25.yaml,line=4,col=22::")
    assert "%0A  formulas: {wounds: 50%25}%0A" in error
    assert warning.startswith("::warning file=warned.yaml,line=4,col=17::")
