"""The pages for one encounter, and writing them to a folder, which keeps its own files."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from tablelaw.disk import write_whole
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.explain.documents.html import html, rendered
from tablelaw.explain.handout.players import players_rules
from tablelaw.faults import Faults, argument_error
from tablelaw.publish.cards import cards
from tablelaw.publish.edition import Edition
from tablelaw.publish.referee import referee_page, script_called

REFEREE = "index.html"
RULES = "rules.html"
CARDS = "cards.html"

_COMMENTS = {".html": "<!-- {} -->", ".js": "// {}"}
_LARGEST_PAGE = 50_000_000


def pages(
    prepared: PreparedEncounter, address: str | None, with_cards: bool, with_sheets: bool
) -> dict[str, str]:
    edition = Edition.of(prepared.encounter)
    made = {
        REFEREE: referee_page(prepared, edition, with_sheets),
        "offline.js": script_called("offline"),
        RULES: rendered(__package__, RULES, edition=edition, rules=html(players_rules(prepared))),
    }
    if with_cards and prepared.size:
        made[CARDS] = rendered(__package__, CARDS, edition=edition, cards=cards(prepared, address))
    return made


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
