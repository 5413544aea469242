"""A page as headings, lists and tables of styled text, from which Markdown and HTML are written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from string import Formatter
from typing import Literal, TypeAlias

from tablelaw.faults import Place
from tablelaw.names import listed

Style: TypeAlias = Literal["plain", "code", "quoted", "house_rule"]


@dataclass(frozen=True)
class Span:
    text: str
    style: Style = "plain"
    is_bold: bool = False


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
class Grid:
    header: tuple[Sentence, ...]
    rows: tuple[tuple[Sentence, ...], ...]

    def __bool__(self) -> bool:
        return bool(self.rows)


Block: TypeAlias = Heading | Sentence | Bullets | Grid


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
    waiting, pieces = iter(parts), list[Wording]()
    for literal, slot, _, _ in Formatter().parse(form):
        pieces += [literal, "" if slot is None else next(waiting)]
    return joined(pieces, "")


def capitalised(text: str) -> str:
    start = len(text) - len(text.lstrip("(“"))
    return text[: start + 1].upper() + text[start + 1 :]


def house_ruled(names: Sequence[str]) -> Sentence:
    return bold(styled(f"House rule: {listed(names)}." if names else "", "house_rule"))


def listing(sentences: Iterable[Sentence]) -> Bullets:
    return Bullets(tuple(Bullet(each) for each in sentences if each))


def grid(header: Iterable[Wording], rows: Iterable[Iterable[Wording]]) -> Grid:
    def cells(row: Iterable[Wording]) -> tuple[Sentence, ...]:
        return tuple(joined([cell]) for cell in row)

    return Grid(cells(header), tuple(map(cells, rows)))


def section(level: int, title: Wording, blocks: Iterable[Block]) -> Iterator[Block]:
    """Nothing at all, if there is nothing to put under the heading."""
    if kept := [block for block in blocks if block]:
        yield from (Heading(level, joined([title])), *kept)
