"""How a fault is put to the GM."""

from collections.abc import Sequence
from dataclasses import replace

from flask import request, url_for

from tablelaw.api.faults import Fault, Source
from tablelaw.api.own_files import kind_by_place
from tablelaw.program import steps
from tablelaw.program.model import Program, every_step
from tablelaw.session.entries import TYPED
from tablelaw.web import served


def with_plain_refusals(faults: Sequence[Fault], program: Program) -> list[Fault]:
    """A `refuse` step is the rules at work. Quoting its line would make it look like a slip."""
    if not faults:
        return []
    refusals = {step.place for step in every_step(program) if isinstance(step, steps.Refuse)}
    return [replace(it, place=TYPED) if it.place in refusals else it for it in faults]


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
