from pathlib import Path

import openpyxl
import pytest
import yaml

import tablelaw
from taken_characters import Taken


@pytest.fixture
def take(tmp_path, monkeypatch):
    """Saves text, bytes or a workbook's rows, and puts characters from it on one side.

    Each further argument is the rest of one `from` line; with none, the whole file is taken.
    """
    monkeypatch.chdir(tmp_path)

    def take(content, *lines, name="roster.csv", ruleset="d20", **encounter):
        if isinstance(content, Path):
            name = str(content)
        elif isinstance(content, list):
            name, book = "roster.xlsx", openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(name)
        elif content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        foe = {"name": "Foe"} | ({"hp": 5} if ruleset == "larp" else {})
        sides = {"ours": [{"from": name, **line} for line in lines or [{}]], "theirs": [foe]}
        written = {"ruleset": ruleset, "sides": sides, **encounter}
        Path("fight.yaml").write_text(yaml.safe_dump(written), "utf-8")
        return Taken(tablelaw.Rules("fight.yaml"))

    return take


@pytest.fixture
def refusal(take):
    def refusal(*arguments, **keys):
        with pytest.raises(tablelaw.TablelawError) as raised:
            take(*arguments, **keys)
        (fault,) = [it for it in raised.value.faults if it.severity == "error"]
        return fault

    return refusal
