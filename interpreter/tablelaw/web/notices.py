"""How a fault is put to the GM."""

from flask import request, url_for

from tablelaw.api.faults import Source
from tablelaw.api.own_files import kind_by_place
from tablelaw.web import served


def short_name(source: Source) -> str:
    root = served.workspace().folder
    if source.path and source.path.is_relative_to(root):
        return source.path.relative_to(root).as_posix()
    return source.name


def address_for_mending(source: Source) -> str:
    """Empty unless the workshop can open the file, and is not open already."""
    file = short_name(source)
    is_own = source.path == served.workspace().folder / file and kind_by_place(file)
    return url_for("workshop.edit", file=file) if is_own and request.blueprint != "workshop" else ""
