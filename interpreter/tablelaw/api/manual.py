"""The manual that ships with tablelaw, for a front end to show."""

from pathlib import Path

from tablelaw.shipped_files import DOCS


def manual_files() -> dict[str, Path]:
    """Its Markdown pages and their pictures, by the relative paths with which they link."""
    files = (*sorted(DOCS.glob("*.md")), *DOCS.glob("images/*.png"))
    return {path.relative_to(DOCS).as_posix(): path for path in files}
