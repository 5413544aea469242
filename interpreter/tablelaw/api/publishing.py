"""Pages for players: the rules, their cards and the pocket referee."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from tablelaw.faults import argument_error
from tablelaw.run.prepared import PreparedEncounter


@dataclass(frozen=True)
class Published:
    folder: Path
    files: tuple[str, ...]
    version: str
    """The version of the rules that each page shows."""
    remarks: tuple[str, ...]
    """What the GM must know before handing the pages out."""

    def to_json(self) -> dict[str, object]:
        return {
            "folder": str(self.folder),
            "files": list(self.files),
            "version": self.version,
            "remarks": list(self.remarks),
        }


def publish(
    prepared: PreparedEncounter,
    folder: str | PathLike[str],
    url: str | None,
    cards: bool,
    sheets: bool,
) -> Published:
    # Imported here, since nothing else needs these libraries or the compiler's referee.
    from tablelaw.publish.edition import Edition
    from tablelaw.publish.folder import write_pages
    from tablelaw.publish.pages import CARDS, REFEREE, pages
    from tablelaw.publish.typed_sheet import referee_address

    if not os.fspath(folder):
        raise argument_error("folder", "", "Give the name of a folder.")
    if sheets and not prepared.size:
        raise argument_error("sheets", "", "A ruleset has no sheets. Publish an encounter.")
    made = pages(prepared, None if url is None else referee_address(url), cards, sheets)
    write_pages(Path(folder), made)
    remarks = []
    if CARDS in made:
        remarks.append(f"{CARDS} is for printing, not for hosting: it holds everyone's sheet.")
    elif os.path.lexists(Path(folder, CARDS)):
        remarks.append(f"An older {CARDS} is still in the folder. Do not put it online.")
    if CARDS in made and url is None:
        remarks.append("The cards have no QR codes, since no address was given for the pages.")
    if sheets:
        remarks.append(f"{REFEREE} holds everyone's sheet and tactics, for anyone to read.")
    version = Edition.of(prepared.encounter).version
    return Published(Path(folder), tuple(made), version, tuple(remarks))
