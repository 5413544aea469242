"""The workflow and the hook that `init` writes, and what `check` prints for them."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tablelaw.authoring import campaign

WORKFLOW = Path(".github/workflows/check.yml")
RULE = Path("house-rules/lucky-break.yaml")
OFFERED_HOOKS = Path(__file__).parents[3] / ".pre-commit-hooks.yaml"
REPOSITORY = "git.example/club/tablelaw"


def loaded(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def in_a_shell(command, **variables):
    if sys.platform == "win32":
        pytest.skip("The workflow's steps are for Linux.")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path} | variables
    return subprocess.run(["bash", "-ec", command], env=environment, capture_output=True, text=True)


def break_the_rule():
    """Gives the line and column of the slip."""
    lines = RULE.read_text(encoding="utf-8").replace(">= lucky_break_needs", ">= nees").split("\n")
    RULE.write_text("\n".join(lines), encoding="utf-8")
    return next((n, line.index("nees") + 1) for n, line in enumerate(lines, 1) if "nees" in line)


def installed_from(monkeypatch, record):
    distribution = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
    monkeypatch.setattr(metadata, "distribution", lambda _: distribution)


def test_the_workflow_passes_actionlint(run):
    actionlint = shutil.which("actionlint")
    if actionlint is None and not os.environ.get("TABLELAW_NEEDS_ACTIONLINT"):
        pytest.skip("actionlint is not on PATH")
    assert actionlint, "actionlint is not on PATH"
    run(f"init . --source https://{REPOSITORY}")
    linted = subprocess.run(
        [actionlint, *WORKFLOW.parent.iterdir()], capture_output=True, text=True
    )
    assert (linted.returncode, linted.stdout) == (0, "")


def test_the_check_step_passes_and_then_fails_at_the_broken_line(run):
    run("init .")
    step = loaded(WORKFLOW)["jobs"]["check"]["steps"][-1]["run"]
    assert in_a_shell(step).returncode == 0
    line, column = break_the_rule()
    failed = in_a_shell(step)
    assert failed.returncode == 1
    assert failed.stdout.startswith(f"::error file={RULE.as_posix()},line={line},col={column}::")


@pytest.mark.parametrize("offered", [False, True], ids=["written by init", "offered"])
def test_the_hook_passes_and_then_fails(run, offered):
    run("init .")
    hooks = (
        loaded(OFFERED_HOOKS)
        if offered
        else loaded(Path(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    )
    assert hooks[0]["always_run"], "A commit that only deletes a rule must be checked too."
    program, *arguments = [*hooks[0]["entry"].split(), *hooks[0].get("args", [])]
    assert (program, run(arguments).exit_code) == ("tablelaw", 0)
    break_the_rule()
    assert run(arguments).exit_code == 1


@pytest.mark.parametrize(
    ("told", "written"),
    [
        (f"https://{REPOSITORY}", f"git+https://{REPOSITORY}"),
        (f"git+https://{REPOSITORY}@v1", f"git+https://{REPOSITORY}@v1"),
        ("git@git.example:club/tablelaw", f"git+ssh://git@{REPOSITORY}"),
        (f"git+https://me:HUSH@{REPOSITORY}", f"git+https://{REPOSITORY}"),
        (f"git+https://me:a@b#HUSH@{REPOSITORY}", f"git+https://{REPOSITORY}"),
        (f"tablelaw @ git+https://HUSH@{REPOSITORY}", f"tablelaw @ git+https://{REPOSITORY}"),
        (f"https://{REPOSITORY}.whl?key=HUSH#sha256=1", f"https://{REPOSITORY}.whl#sha256=1"),
    ],
)
def test_a_told_source_is_written_without_credentials(run, told, written):
    output = run(["init", ".", "--source", told]).output
    assert loaded(WORKFLOW)["env"] == {"TABLELAW_SOURCE": written}
    assert "HUSH" not in output
    assert ("left out" in output) == ("HUSH" in told)
    assert ("needs an SSH key" in output) == ("ssh" in written)


def test_a_source_cannot_be_a_workflow_expression(run):
    assert run(["init", ".", "--source", "${{ secrets.KEY }}"]).exit_code == 1
    assert not WORKFLOW.exists()


def test_an_install_from_git_is_recorded_with_its_commit(run, monkeypatch):
    record = {"url": f"https://HUSH@{REPOSITORY}", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    installed_from(monkeypatch, record)
    assert "local path" not in run("init .").stdout
    assert loaded(WORKFLOW)["env"] == {"TABLELAW_SOURCE": f"git+https://{REPOSITORY}@abc"}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_a_folder_is_called_local_unless_it_is_a_clone(run, monkeypatch, tmp_path):
    installed_from(monkeypatch, {"url": tmp_path.as_uri(), "dir_info": {}})
    assert "only a local path" in run("init a").stdout
    Path(".git").mkdir()
    Path(".git/config").write_text(f'[remote "origin"]\nurl = https://{REPOSITORY}\n')
    assert f"from git+https://{REPOSITORY}\n" in run("init b").stdout


def test_a_clone_over_ssh_gets_a_warning(run, monkeypatch, tmp_path):
    installed_from(monkeypatch, {"url": tmp_path.as_uri(), "dir_info": {}})
    monkeypatch.setattr(campaign, "_cloned_from", lambda _: "git@git.example:club/tablelaw\n")
    assert "needs an SSH key" in run("init .").stdout


def test_with_no_known_source_the_install_step_says_what_to_fill_in(run, monkeypatch):
    installed_from(monkeypatch, None)
    assert "does not know where" in run("init .").stdout
    workflow = loaded(WORKFLOW)
    failed = in_a_shell(workflow["jobs"]["check"]["steps"][-2]["run"], **workflow["env"])
    assert "TABLELAW_SOURCE: must be filled in" in failed.stderr


def test_the_pages_workflow_publishes_no_cards_and_only_when_asked(run, tmp_path):
    run("init . --for larp")
    workflow = loaded(WORKFLOW.with_name("pages.yml"))
    assert list(workflow[True]) == ["workflow_dispatch"]  # YAML reads the key `on` as true.
    *_, write, upload = workflow["jobs"]["build"]["steps"]
    assert in_a_shell(write["run"], RUNNER_TEMP=str(tmp_path), **workflow["env"]).returncode == 0
    uploaded = Path(upload["with"]["path"].replace("${{ runner.temp }}", str(tmp_path)))
    assert (uploaded / "rules.html").exists()
    assert not (uploaded / "cards.html").exists()
