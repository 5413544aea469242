"""Runs what the manual shows, each page in an empty folder.

- The `tablelaw` and `cd` lines of an `sh` block are run, and a `text` block after it is output.
- A `yaml` block that starts `# from PATH` is an excerpt, and one that starts `# PATH` is saved.
- Any other `yaml` block is a whole file that must pass `check`, or a piece of the rules that must
  have the right shape. A `python` block is run.
"""

import os
import re
import shlex
import textwrap
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import tablelaw
from tablelaw.cli import main
from tablelaw.faults import Source
from tablelaw.language.reading.document import parse_document

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SMALLEST_RULESET = {
    "format": 1,
    "ruleset": "piece",
    "actions": {"wait": {"steps": ["stop"]}},
    "fight": {"clock": {"unit": "round", "now": 1}, "turn": ["stop"]},
}
SMALLEST_HOUSE_RULE = {"format": 1, "house_rule": "piece", "for": "piece"}


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_what_a_page_shows_is_so(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    output = None
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "text" and output is not None:
            assert_shown_in_order(text, output)
        output = None
        if language == "sh":
            output = run_commands(text)
        elif language == "python":
            exec(text, {})
            output = capsys.readouterr().out
        elif language == "yaml":
            try_yaml(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^\.venv/.*-m pytest$", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text("utf-8")


def run_commands(block):
    output = ""
    for line in re.split(r"\n|&&", block.replace("\\\n", " ")):
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program == "cd":
            os.chdir(arguments[0])
        elif program.endswith("tablelaw") and arguments[0] != "serve":
            arguments = arguments[: arguments.index(">")] if ">" in arguments else arguments
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code == ("# fails" in line), result.output
            output += result.output
    return output


def assert_shown_in_order(shown, output):
    printed = (line.strip() for line in output.splitlines())
    for line in map(str.strip, shown.splitlines()):
        assert line in ("", "...") or line in printed, f"{line!r} is not next in:\n{output}"


def try_yaml(text):
    first, _, rest = text.partition("\n")
    if excerpt := re.fullmatch(r"# from (\S+)", first):
        whole = (ROOT / excerpt[1]).read_text("utf-8")
        indents = (textwrap.indent(rest, " " * width) for width in range(0, 20, 2))
        assert any(piece in whole for piece in indents), rest
    elif saved := re.fullmatch(r"# (\S+\.ya?ml)", first):
        Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
        Path(saved[1]).write_text(text, "utf-8")
    elif re.search("^(ruleset|house_rule):", text, re.MULTILINE):
        Path("shown.yaml").write_text(text, "utf-8")
        assert tablelaw.check("shown.yaml")[0].faults == ()
        Path("shown.yaml").unlink()
    else:
        piece = yaml.load(text, yaml.BaseLoader)
        piece = {"actions": {"shown": {"steps": piece}}} if isinstance(piece, list) else piece
        around = (
            SMALLEST_HOUSE_RULE
            if "changes" in piece or "main_action" in piece
            else SMALLEST_RULESET
        )
        parse_document(Source("piece", yaml.safe_dump(around | piece)))
