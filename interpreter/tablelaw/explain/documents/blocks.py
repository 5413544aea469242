"""A page as headings, lists and tables of styled text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import Formatter
from typing import Literal, NamedTuple, TypeAlias

from tablelaw.faults import Place
from tablelaw.names import listed

SHADES = "·░▒▓█"

Style: TypeAlias = Literal["plain", "code", "quoted", "house_rule"]


@dataclass(frozen=True)
class Span:
    text: str
    style: Style = "plain"
    is_bold: bool = False
    house_rules: tuple[str, ...] = ()
    """Those that it is the mark of."""


@dataclass(frozen=True)
class Sentence:
    spans: tuple[Span, ...] = ()

    def __bool__(self) -> bool:
        return any(span.text for span in self.spans)

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)


Wording: TypeAlias = Sentence | str


@dataclass(frozen=True)
class Bullet:
    """An item of a list, with the items under it."""

    sentence: Sentence
    lines: tuple["Bullet", ...] = ()
    step: str = ""
    """The name that a house rule can hook onto, if this line is a named step."""
    house_rule: str = ""
    """The house rule that put this line here, with all those under it."""
    place: Place | None = None


@dataclass(frozen=True)
class Heading:
    level: int
    sentence: Sentence


@dataclass(frozen=True)
class Bullets:
    lines: tuple[Bullet, ...]

    def __bool__(self) -> bool:
        return bool(self.lines)


@dataclass(frozen=True)
class Lead:
    """The answer, which a reader sees first."""

    text: str


@dataclass(frozen=True)
class Notes:
    texts: Sequence[str]

    def __bool__(self) -> bool:
        return bool(self.texts)


@dataclass(frozen=True)
class Figure:
    figure: str
    difference: str = ""
    exceeds_noise: bool = False

    @property
    def marked(self) -> str:
        """The difference, for where there is only text."""
        star = "*" if self.exceeds_noise else ""
        return self.difference and f"({self.difference}){star}"


Cell: TypeAlias = Sentence | Figure


@dataclass(frozen=True)
class Table:
    header: Sequence[Sentence] = ()
    rows: Sequence[Sequence[Cell]] = ()
    title: str = ""
    notes: Sequence[str] = ()
    bars: Sequence[float] = ()
    """For a terminal, a length from 0 to 1 to draw in each row. It shows the first figure."""

    def __bool__(self) -> bool:
        return bool(self.rows or self.title)

    @cached_property
    def has_figures(self) -> bool:
        return any(isinstance(cell, Figure) for row in self.rows for cell in row)

    @property
    def has_differences(self) -> bool:
        return any(
            isinstance(cell, Figure) and cell.difference for row in self.rows for cell in row
        )


class Chart(NamedTuple):
    title: str
    svg: str
    is_wide: bool = False


@dataclass(frozen=True)
class Charts:
    draw: Callable[[], Sequence[Chart]]
    """Only a page calls it."""
    figures: Sequence[Table] = ()
    """For a page to fold away under the charts."""
    as_text: Sequence[Table] = ()
    """In their place, where there can be no pictures."""


Block: TypeAlias = Heading | Lead | Sentence | Notes | Bullets | Table | Charts


def styled(text: str, style: Style = "plain") -> Sentence:
    return Sentence((Span(text, style),) if text else ())


def code(text: str) -> Sentence:
    return styled(text, "code")


def bold(wording: Wording) -> Sentence:
    return Sentence(tuple(replace(span, is_bold=True) for span in joined([wording]).spans))


def joined(parts: Iterable[Wording], between: str = " ") -> Sentence:
    """Empty parts are left out."""
    spans: list[Span] = []
    for part in filter(None, parts):
        spans += [Span(between)] if spans and between else []
        spans += part.spans if isinstance(part, Sentence) else [Span(part)]
    return Sentence(tuple(spans))


def filled(form: str, *parts: Wording) -> Sentence:
    """Like `str.format`, keeping the style of each part."""
    waiting = iter(parts)
    pieces = list[Wording]()
    for literal, slot, _, _ in Formatter().parse(form):
        pieces += [literal, "" if slot is None else next(waiting)]
    return joined(pieces, "")


def capitalised(text: str) -> str:
    start = len(text) - len(text.lstrip("(“"))
    return text[: start + 1].upper() + text[start + 1 :]


def house_ruled(names: Sequence[str]) -> Sentence:
    mark = Span(f"House rule: {listed(names)}.", "house_rule", True, tuple(names))
    return Sentence((mark,) if names else ())


def listing(sentences: Iterable[Sentence]) -> Bullets:
    return Bullets(tuple(Bullet(each) for each in sentences if each))


def text_table(
    header: Iterable[Wording], rows: Iterable[Iterable[Wording]], title: str = ""
) -> Table:
    def cells(row: Iterable[Wording]) -> list[Sentence]:
        return [joined([cell]) for cell in row]

    return Table(cells(header), list(map(cells, rows)), title)


def figure_table(
    title: str,
    headings: Sequence[str],
    rows: Iterable[tuple[str, Sequence[Figure | str]]],
    notes: Sequence[str] = (),
    corner: str = "",
    bars: Sequence[float] = (),
) -> Table:
    """Each row is a name and its figures. `corner` is the heading of the names."""
    header = [styled(heading) for heading in (corner, *headings)] if headings else []
    cells: list[list[Cell]] = [
        [styled(name), *(Figure(cell) if isinstance(cell, str) else cell for cell in figures)]
        for name, figures in rows
    ]
    return Table(header, cells, title, notes, bars)


def section(level: int, title: Wording, blocks: Iterable[Block]) -> Iterator[Block]:
    """Nothing at all, if there is nothing to put under the heading."""
    if kept := [block for block in blocks if block]:
        yield from (Heading(level, joined([title])), *kept)
