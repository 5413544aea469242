"""What playing gives back. It stands apart from `results.py`, which is slow to import."""

from tablelaw.run.outcomes import Fight, Resolution
from tablelaw.run.trace import Event

__all__ = ["Event", "Fight", "Resolution"]
