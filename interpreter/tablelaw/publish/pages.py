"""The pages for one encounter, and writing them to a folder, which keeps its own files."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Any

from tablelaw.disk import write_whole
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.explain.documents.html import html, rendered
from tablelaw.explain.handout.players import players_rules
from tablelaw.faults import Faults, argument_error
from tablelaw.publish.cards import cards
from tablelaw.publish.changes import Edition, changes_since, fingerprint, memo_in, memo_of
from tablelaw.publish.referee import referee_page, script_called

REFEREE = "index.html"
RULES = "rules.html"
CARDS = "cards.html"
CHANGES = "changes.html"

_COMMENTS = {".html": "<!-- {} -->", ".js": "// {}"}
_LARGEST_PAGE = 50_000_000


def hosted_pages(prepared: PreparedEncounter, folder: Path, with_sheets: bool) -> dict[str, str]:
    """`folder` may hold the last edition."""
    edition = Edition.of(prepared.encounter)
    rules = players_rules(prepared)
    memo = memo_of(prepared, rules, edition.version)
    old = _memo_if_ours(folder / RULES)
    changes = changes_since(old, memo) if old else None
    memo["changes"] = changes and astuple(changes)
    made = {
        REFEREE: referee_page(prepared, edition, with_sheets, changes),
        "offline.js": script_called("offline"),
        RULES: rendered(__package__, RULES, edition=edition, rules=html(rules), memo=memo),
    }
    if changes:
        made[CHANGES] = rendered(__package__, CHANGES, edition=edition, changes=changes)
    return made


def page_of_cards(
    prepared: PreparedEncounter, folder: Path, address: str | None
) -> tuple[str, list[str] | None]:
    """With the names on those that differ from the folder's last cards, if it has any."""
    made = cards(prepared, address)
    memo = {"address": address, "cards": {card.name: fingerprint(card) for card in made}}
    old = _memo_if_ours(folder / CARDS).get("cards")
    changed = old and [card.name for card in made if old.get(card.name) != fingerprint(card)]
    edition = Edition.of(prepared.encounter)
    return rendered(__package__, CARDS, edition=edition, cards=made, memo=memo), changed


def address_on_cards(folder: Path) -> str:
    return _memo_if_ours(folder / CARDS).get("address") or ""


def _memo_if_ours(page: Path) -> dict[str, Any]:
    return memo_in(page) if _is_ours(page) else {}


def write_pages(folder: Path, pages: Mapping[str, str]) -> None:
    """All of them, or none if any is in the way."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112 (it never raises)
        raise argument_error("folder", folder, "This is a file. Give the name of a folder.")
    faults = Faults()
    for name in pages:
        if os.path.lexists(folder / name) and not _is_ours(folder / name):
            message = f"'{name}' was not written by tablelaw, or has been edited since."
            advice = "Nothing has changed. Move that file, or publish to another folder."
            faults.add(argument_error("folder", folder, f"{message} {advice}").faults)
    faults.raise_if_any()
    for name, text in pages.items():
        try:
            write_whole(folder / name, text + _last_line(name, text))
        except OSError as failure:
            message = f"'{name}' cannot be written here: {failure.strerror}."
            raise argument_error("folder", folder, message) from None


def _last_line(name: str, text: str) -> str:
    """Its checksum tells a file that is as it was written from one that somebody has edited."""
    checksum = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return _COMMENTS[Path(name).suffix].format(f"Written by tablelaw publish: {checksum}") + "\n"


def _is_ours(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_PAGE:
            return False
        whole = path.read_text(encoding="utf-8")  # This undoes line endings that Git has changed.
    except (OSError, UnicodeError):
        return False
    text = whole[: whole.rfind("\n", 0, -1) + 1]
    return whole == text + _last_line(path.name, text)
