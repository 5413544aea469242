"""Fills in the templates beside this file, and saves files without ever replacing one."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tablelaw.disk.writing import write_whole
from tablelaw.faults import Place, Source, error

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)


def filled_in(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def save_if_new(path: Path, text: str) -> bool:
    """False if something is already there."""
    try:
        return write_whole(path, text, only_if_new=True)
    except OSError as failure:
        message = f"This cannot be written: {failure.strerror}."
        raise error(Place(Source(str(path))), message) from None
