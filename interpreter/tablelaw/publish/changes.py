"""Which edition of the rules this is, and what has changed since the last one."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.explain.documents.blocks import (
    Block,
    Bullet,
    Bullets,
    Heading,
    Sentence,
    Table,
    capitalised,
)
from tablelaw.explain.handout.terms import Terms, unhyphenated
from tablelaw.language.program.encounter import CheckedEncounter


@dataclass(frozen=True)
class Edition:
    ruleset: str
    house_rules: tuple[str, ...]
    version: str
    """It changes with the text of any of the rules, and with any setting."""

    @staticmethod
    def of(encounter: CheckedEncounter) -> "Edition":
        program = encounter.program
        documents = (program.ruleset, *(rule.document for rule in program.house_rules))
        texts = [document.source.text.splitlines() for document in documents]
        settings = [str(encounter.facts[field]) for field in program.fields_in("settings")]
        return Edition(
            unhyphenated(program.name),
            tuple(unhyphenated(rule.name) for rule in program.house_rules),
            hashlib.sha256(json.dumps([texts, settings]).encode()).hexdigest()[:6],
        )


_MEMO = re.compile(r'<script type="application/json" id="memo">(.*?)</script>', re.DOTALL)
_VERSION = re.compile(r"Rules version (\w+)")


class Change(NamedTuple):
    where: str
    before: str
    after: str

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.where}\n  Was: {self.before}\n  Now: {self.after}"
        return f"{self.where}\n  {'New: ' + self.after if self.after else 'Gone: ' + self.before}"


@dataclass(frozen=True)
class Changes:
    since: str
    """The version of the last edition that differed."""
    found: tuple[Change, ...]
    is_known: bool = True
    """Pages from before tablelaw kept a memo cannot be compared."""

    @property
    def text(self) -> str:
        if not self.is_known:
            return "The rules have changed. The last pages are too old to say how."
        return "\n\n".join(map(str, self.found)) or "Nothing that players see has changed."


def memo_of(prepared: PreparedEncounter, rules: Iterable[Block], version: str) -> dict[str, Any]:
    terms = Terms(prepared)
    program = prepared.program
    facts = prepared.encounter.facts
    settings = (field for field in program.fields_in("settings") if not field.names_someone)
    files = {program.name: program.ruleset} | {
        rule.name: rule.document for rule in program.house_rules
    }
    return {
        "version": version,
        "lines": list(_lines(rules)),
        "settings": {
            terms.label(field): terms.value(facts[field], field.type) for field in settings
        },
        "files": {name: fingerprint(file.source.text.split()) for name, file in files.items()},
    }


def fingerprint(data: object) -> str:
    return hashlib.sha256(repr(data).encode()).hexdigest()[:12]


def memo_in(page: Path) -> dict[str, Any]:
    """Empty if there is no such page. One from an older tablelaw gives only its version."""
    with suppress(OSError, ValueError):
        text = page.read_text(encoding="utf-8")
        if found := _MEMO.search(text):
            return dict(json.loads(found[1]))
        if found := _VERSION.search(text):
            return {"version": found[1]}
    return {}


def changes_since(old: dict[str, Any], new: dict[str, Any]) -> Changes:
    if "lines" not in old:
        return Changes(old["version"], (), is_known=old["version"] == new["version"])
    if old["version"] == new["version"] and old.get("changes"):  # They are still the news.
        since, found, is_known = old["changes"]
        return Changes(since, tuple(Change(*change) for change in found), is_known)
    numbers = (
        Change(capitalised(name), was, new["settings"][name])
        for name, was in old["settings"].items()
        if new["settings"].get(name, was) != was
    )
    found = [*numbers, *_with_moves(list(_changed_lines(old["lines"], new["lines"])))]
    edited = [name for name, was in old["files"].items() if new["files"].get(name, was) != was]
    told = " ".join(map(str, found))
    remark = "Its file was edited." if found else "Its file was edited, but reads as before."
    found += (
        Change(capitalised(unhyphenated(name)), "", remark)
        for name in edited
        if not found or (unhyphenated(name) not in told and name != next(iter(new["files"])))
    )
    return Changes(old["version"], tuple(found))


def _changed_lines(old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> Iterator[Change]:
    before, after = ([(where, text) for where, text in lines] for lines in (old, new))
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        gone, come = before[a:b], after[c:d]
        for where in dict.fromkeys(where for where, _ in (*gone, *come)) if kind != "equal" else ():
            was, now = (" ".join(text for at, text in side if at == where) for side in (gone, come))
            yield Change(where, was, now)


def _with_moves(changes: Sequence[Change]) -> Iterator[Change]:
    """What is gone from one place and new in another has only moved."""
    for where, before, after in changes:
        has_moved = not (before and after) and (where, after, before) in changes
        if not has_moved:
            yield Change(where, before, after)
        elif after:
            yield Change(where, "", f"This has moved. {after}")


def _lines(blocks: Iterable[Block]) -> Iterator[tuple[str, str]]:
    """Each sentence, list item and row, with the heading that it stands under."""
    where = ""
    for block in blocks:
        if isinstance(block, Heading):
            where = str(block.sentence)
        elif isinstance(block, Bullets):
            yield from _items(where, block.lines)
        elif isinstance(block, Table):
            for row in block.rows:
                cells = zip(block.header, row, strict=False)
                yield where, ", ".join(f"{heading} {cell}" for heading, cell in cells) + "."
        elif isinstance(block, Sentence):
            yield where, str(block)


def _items(where: str, lines: Iterable[Bullet]) -> Iterator[tuple[str, str]]:
    """A line under one with a title is told of under that title."""
    for line in lines:
        yield where, str(line.sentence)
        title = next((span.text for span in line.sentence.spans if span.is_bold), "")
        yield from _items(f"{where}: {title.rstrip('.')}" if title else where, line.lines)
