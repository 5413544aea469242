"""The schemas as an editor or a stock validator uses them, with no tablelaw code."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tablelaw.language.reading.document import read_document
from tablelaw.shipped_files import RULESETS, SCHEMAS

MESSAGES = Path(__file__).with_name("messages")
GENERATED = ["ruleset.schema.json", "house-rule.schema.json", "encounter.schema.json"]

SIDES = "ruleset: game\nsides:\n  heroes:\n"
RULE = "format: 1\nhouse_rule: push\nfor: game\n"
SPELLINGS = [
    "\ufeff---\n" + SIDES.replace("\n", "  \r\n") + "    - name: Zoë",
    *(f"{SIDES}    - name: {name}\n" for name in ["No", "007", "1:30", "Null", "2020-01-01"]),
    *(
        f"{SIDES}    - Epic Might: {value}\n"
        for value in ['"3"', "+3", "03", "3.0", "", "ON", "−1"]
    ),
    SIDES + "    name: Alone\n    tool: {weight: 4}\n  guests: roster.csv\n",
    SIDES + "    - &goblin {name: Gob}\n    - {<<: *goblin, name: Hob}\n",
    "format:\nhouse_rules: push\nsettings:\nscene: ~\n" + SIDES,
    RULE.replace("1", '"1"') + "requires: other\nwords: {mood: grim}\nchanges:\n",
    RULE + "changes: {after: strike, steps: {if: yes, then: stop, else: }}\n",
    RULE + "tables: {bonus: {rows: {-1: no, 1: yes}}, other: }\nfight: {clock: {unit: round}}\n",
    RULE + "sheet: {tool: {type: tool, default: {weight: 4}}, luck: , mood: {one_of: grim}}\n",
    RULE + "examples: {actor: Ava, rolls: {a: 1, b: [1, 2]}, faces: {a: [[1], [2]]}}\n",
]
BROKEN = {
    "house_rule": ["misspelt-keys", "misspelt-kind", "no-format", "newer-format", "wrong-steps"],
    "encounter": ["wrong-shapes"],
    "ruleset": ["unfinished-ruleset"],
}
BROKEN_STEPS = ["stpo", "{rol: a}", "{}", "{if: a}", "{say: a, set: }", "{say: [a]}", "[[stop]]"]


def refused_by_stock_validator(kind, paths):
    schema = SCHEMAS / f"{kind.replace('_', '-')}.schema.json"
    command = [sys.executable, "-m", "check_jsonschema", "-o", "json", "--schemafile", schema]
    done = subprocess.run([*command, *paths], capture_output=True, check=False)
    report = json.loads(done.stdout)
    return {Path(each["filename"]) for each in report["errors"] + report.get("parse_errors", [])}


def saved(folder, texts):
    paths = [folder / f"{number}.yaml" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    return paths


@pytest.mark.parametrize("name", GENERATED)
def test_the_committed_schema_is_what_the_generator_writes(tmp_path, name):
    subprocess.run([sys.executable, "-B", SCHEMAS / "generate.py", tmp_path], check=True)
    committed, written = (json.loads((each / name).read_bytes()) for each in (SCHEMAS, tmp_path))
    assert committed == written, "run: python schemas/generate.py"


@pytest.mark.parametrize("name", GENERATED)
def test_every_key_has_a_description(name):
    keys = []

    def note_keys(part):
        keys.extend(part.get("properties", {}).items())
        return part

    json.loads((SCHEMAS / name).read_bytes(), object_hook=note_keys)
    assert keys
    assert [key for key, part in keys if part is not False and not part.get("description")] == []


@pytest.mark.parametrize("kind", BROKEN)
def test_what_tablelaw_accepts_passes_a_stock_validator(tmp_path, kind):
    paths = [*RULESETS.rglob("*.yaml"), *saved(tmp_path, SPELLINGS)]
    of_this_kind = [path for path in paths if read_document(path).kind == kind]
    assert refused_by_stock_validator(kind, of_this_kind) == set()


@pytest.mark.parametrize("kind", BROKEN)
def test_broken_files_fail_a_stock_validator(kind):
    paths = {MESSAGES / f"{name}.yaml" for name in BROKEN[kind]}
    assert refused_by_stock_validator(kind, paths) == paths


def test_each_broken_step_fails_a_stock_validator(tmp_path):
    texts = [f"{RULE}changes: {{after: a, steps: {step}}}\n" for step in BROKEN_STEPS]
    paths = saved(tmp_path, texts)
    assert refused_by_stock_validator("house_rule", paths) == set(paths)
