"""What is wrong with a user's file or value, and exactly where."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_EXCERPT = 160
_LONGEST_MESSAGE = 1_000
_MOST_FAULTS = 100


def printable(text: str) -> str:
    """One line of the same length that cannot steer a terminal."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\t", " ").replace("\n", " "))


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or the value of an argument. `text` is empty when it must not be quoted."""

    name: str
    text: str = ""
    path: Path | None = None
    is_argument: bool = False
    is_draft: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns count from 1."""

    source: Source
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{printable(self.source.name)}:{self.line}:{self.column}"

    def excerpt(self) -> list[str]:
        """The line, and under it a caret."""
        lines = self.source.lines
        if self.line > len(lines) or not lines[self.line - 1].strip():
            return []
        start = max(0, self.column - _WIDEST_EXCERPT + 20)
        shown = printable(lines[self.line - 1][start : start + _WIDEST_EXCERPT])
        return [f"  {shown.rstrip()}", "  " + " " * (self.column - 1 - start) + "^"]


NOWHERE = Place(Source("tablelaw", is_argument=True))
"""The place of a fault that lies in no file, and in no one argument."""


@dataclass(frozen=True)
class Fault:
    place: Place
    message: str
    severity: Literal["error", "warning", "note"] = "error"
    related: tuple["Fault", ...] = ()
    """Notes at other places, such as the other half of a clash."""
    details: tuple[str, ...] = ()
    """Lines to show last, such as the explanation of a failed example."""
    meant: str = ""
    """For a slip of spelling that leaves no doubt, the right spelling."""
    remedy: tuple[str, str] | None = None
    """An argument and a value that would put it right, for a front end to offer in its own way."""

    def __str__(self) -> str:
        label = "" if self.severity == "error" else f"{self.severity}: "
        message = printable(self.message[:_LONGEST_MESSAGE])
        lines = [f"{self.place}: {label}{message}", *self.place.excerpt()]
        lines += map(str, self.related)
        lines += (f"  {printable(line)}" for line in self.details)
        return "\n".join(lines)

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.place.source.name,
            "line": self.place.line,
            "column": self.place.column,
            "severity": self.severity,
            "message": self.message,
            "related": [fault.to_json() for fault in self.related],
            "details": list(self.details),
        }


class TablelawError(Exception):
    """One or more faults in the user's files or values."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def error(place: Place, message: str, *related: Fault) -> TablelawError:
    return TablelawError(Fault(place, message, related=related))


def argument_error(called: str, value: object, message: str) -> TablelawError:
    return error(Place(Source(called, str(value), is_argument=True)), message)


def note(place: Place, message: str) -> Fault:
    return Fault(place, message, "note")


def each_once(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    """Several readings of one file find the same faults in it."""
    return tuple({str(fault): fault for fault in faults}.values())


def in_reading_order(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    """File by file, and from the top of each."""
    return tuple(sorted(faults, key=lambda fault: (fault.place.source.name, fault.place.line)))


class Faults:
    """Gathers faults, so that one run can report them all."""

    def __init__(self, found: Iterable[Fault] = ()) -> None:
        self._found: dict[tuple[str, str], Fault] = {}
        self.add(found)

    def __iter__(self) -> Iterator[Fault]:
        return iter(self._found.values())

    def add(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            self._found.setdefault((str(fault.place), fault.message), fault)

    def warn(self, place: Place, message: str) -> None:
        self.add([Fault(place, message, "warning")])

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Notes a fault raised in the block, and carries on after the block."""
        try:
            yield
        except TablelawError as raised:
            self.add(raised.faults)
            if len(self._found) > _MOST_FAULTS:
                raise TablelawError(*self) from None

    def raise_if_any(self) -> None:
        """Warnings alone raise nothing, but travel with any error."""
        if any(fault.severity == "error" for fault in self):
            raise TablelawError(*self)
