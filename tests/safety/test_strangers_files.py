"""What a file from a stranger cannot do: run code, show other files, or steer the terminal."""

import re
from pathlib import Path

import pytest

from safety.small_rules import ENCOUNTER, ruleset

SECRETS = {
    "secret.txt": "name,hp\nHUSH,HUSH\n",
    "secret.yaml": "password: HUSH\nHUSH: [\n",
    "secret.csv": "HUSH,HUSH\nHUSH,1\n",
    "secret.xlsx": "HUSH",
    ".env": "HUSH=1\n",
}
RULE = "format: 1\nhouse_rule: nosy\n"
CITING = {
    "ruleset": ENCOUNTER.replace("rules.yaml", "PATH"),
    "house rule": ENCOUNTER + "house_rules: [PATH]\n",
    "roster": ENCOUNTER + "  c: PATH\n",
    "for": RULE + "for: PATH\n",
    "requires": RULE + "for: rules.yaml\nrequires: PATH\n",
    "example's rule": RULE + "for: rules.yaml\nexamples: [{name: a, house_rules: PATH}]\n",
    "example's roster": RULE + "for: rules.yaml\nexamples: [{name: a, sides: {a: PATH}}]\n",
}
# Retitle the window, clear the screen, the same in one byte, and write from right to left.
STEERING = r"\e]0;x\a\e[2J\x9b2J\u202e\r\b"
OUR_COLOURS = re.compile(r"\x1b\[\d+m")
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.mark.parametrize("citing", CITING)
def test_a_path_never_shows_another_kind_of_file(run, tmp_path, citing):
    links = {"link.yaml": ".env", "link.csv": "secret.txt", "loop.yaml": "loop.yaml"}
    for link, to in links.items():
        (tmp_path / link).symlink_to(to)
    for path in [*SECRETS, *links, ".", "é" * 200, r'"a\0b.csv"']:
        files = {
            **SECRETS,
            "rules.yaml": ruleset(),
            "it.yaml": CITING[citing].replace("PATH", path),
        }
        result = run("check it.yaml", files)
        assert result.exit_code == 1
        assert result.stderr.startswith("it.yaml:")
        assert "HUSH" not in result.output


@pytest.mark.parametrize("citing", CITING)
def test_a_network_share_is_not_opened(run, citing):
    text = CITING[citing].replace("PATH", r"\\nowhere.invalid\share\file.yaml")
    result = run("check it.yaml", {"rules.yaml": ruleset(), "it.yaml": text})
    assert "This leads to another computer" in result.stderr


@pytest.mark.parametrize(
    "steps",
    [
        "!!python/object/apply:os.mkdir [made]",
        """[{set: {harm: "__import__('os').mkdir('made')"}}]""",
        "[{say: '{actor.__class__}'}]",
        "[{say: '{{ 7 * 7 }}'}]",
    ],
)
def test_code_is_not_run(run, steps):
    result = run("resolve fight.yaml", {"rules.yaml": ruleset(steps)})
    assert (result.exit_code, result.stdout) == (1, "")
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "command",
    [
        *(f"{it} fight.yaml" for it in ("resolve", "fight", "fight --explain", "odds", "show")),
        *("resolve fight.yaml --json", "simulate fight.yaml --fights 5", "list"),
        *("compare fight.yaml rule.yaml --fights 5", "show fight.yaml --diff"),
        *("check .", "check . --json", "check . --format github"),
        "resolve fight.yaml --actor nobody-at-all",
    ],
)
def test_control_characters_never_reach_the_terminal(run, tmp_path, command):
    text = f'"a{STEERING}z"'
    steps = f"[{{step: inner, title: {text}, about: {text}, steps: [{{say: {text}}}]}}]"
    rules = ruleset(steps, f"summary: {text}").replace("unit: round", f"unit: {text}")
    rule = (
        f"format: 1\nhouse_rule: {text}\nfor: rules.yaml\nsummary: {text}\n"
        f"changes: [{{after: inner, steps: [{{choose: it, ask: {text}, default: 1}}]}}]\n"
        f"examples: [{{name: {text}, actor: {{name: {text}}}, expect: {{harm: 1}}}}]\n"
    )
    (tmp_path / "rulesets").mkdir()
    files = {
        "rules.yaml": rules,
        "rulesets/\x1b[2J.yaml": rules,
        "rule.yaml": rule,
        "fight.yaml": ENCOUNTER.replace("Ann", text).replace("b:", f"{text}:")
        + "  c: roster.csv\nhouse_rules: rule.yaml\n",
        "roster.csv": "name,\x1b[2Jnotes\nC\x1b[2Jy,1\n",
        "\x1b[2J.yaml": "ruleset: \x1b[2J\n",
    }
    output = run(command, files).output
    assert "2J" in output
    assert not CONTROL.search(OUR_COLOURS.sub("", output))
