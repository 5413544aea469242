"""A document for a terminal, laid out by Rich. Users' text is never taken for markup."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from rich.console import Console
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from tablelaw.explain.documents.blocks import (
    SHADES,
    Block,
    Bullet,
    Bullets,
    Cell,
    Charts,
    Figure,
    Heading,
    Lead,
    Notes,
    Sentence,
    Table,
)
from tablelaw.faults import printable

_WIDEST_PAGE = 100
_NEVER_CUT = 10_000
_INDENT = 2
_GAP = 2
_FULL_BAR = 30
_WITHOUT_BLOCKS = str.maketrans(f"{SHADES}▌", ".:+*# ")

_Column = tuple[Text, list[Text], bool]
"""Its heading, its cells, and whether they stand to the right."""


def terminal_text(blocks: Iterable[Block]) -> str:
    """With colour codes, which the caller drops where they would not show."""
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST_PAGE
    page = _Page(max(40, min(columns, _WIDEST_PAGE)))
    parts = ("\n".join(page.lines(block)) for block in blocks if block)
    text = "\n\n".join(filter(None, parts))
    has_blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    return text if has_blocks else text.translate(_WITHOUT_BLOCKS)


class _Page:
    def __init__(self, width: int) -> None:
        self._width = width
        self._console = Console(force_terminal=True, color_system="standard", width=_NEVER_CUT)

    def lines(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield from self._wrapped(_text(block.sentence, "bold underline"))
            case Lead():
                yield from self._wrapped(_text(block.text, "bold"))
            case Sentence():
                yield from self._wrapped(_text(block))
            case Notes():
                yield from (line for note in block.texts for line in self._wrapped(_text(note)))
            case Bullets():
                yield from self._bullets(block.lines, _INDENT)
            case Table():
                yield from self._table(block)
            case Charts():
                if block.as_text:
                    yield "\n\n".join("\n".join(self._table(table)) for table in block.as_text)
            case _:
                assert_never(block)

    def _wrapped(self, text: Text, indent: int = 0) -> Iterator[str]:
        for line in text.wrap(self._console, self._width - indent, overflow="fold"):
            line.rstrip()
            yield " " * indent + self._printed(line)

    def _bullets(self, bullets: Iterable[Bullet], indent: int) -> Iterator[str]:
        for bullet in bullets:
            first, *others = self._wrapped(_text(bullet.sentence), indent + 2)
            yield from (f"{' ' * indent}- {first.lstrip()}", *others)
            yield from self._bullets(bullet.lines, indent + 2)

    def _table(self, table: Table) -> Iterator[str]:
        if table.title:
            yield from self._wrapped(_text(table.title, "bold"))
        for index, columns in enumerate(self._fitted(table) if table.rows else ()):
            grid = RichTable(box=None, padding=(0, _GAP, 0, 0), pad_edge=False, header_style="")
            grid.show_header = any(table.header)
            for heading, _, to_right in columns:
                grid.add_column(heading, justify="right" if to_right else "left")
            for row in zip(*(cells for _, cells, _ in columns), strict=True):
                grid.add_row(*row)
            if index:
                yield ""
            lines = self._printed(Padding(grid, (0, 0, 0, _INDENT), expand=False)).splitlines()
            yield from map(str.rstrip, lines)
        for note in table.notes:
            yield from self._wrapped(_text(note), _INDENT)

    def _fitted(self, table: Table) -> Iterator[list[_Column]]:
        """Figures that do not fit across the page go underneath, with the names again."""
        header = table.header or [Sentence()] * len(table.rows[0])
        names, *others = (
            [_column(heading, cells)] for heading, *cells in zip(header, *table.rows, strict=True)
        )
        if table.bars:
            after, longest = (0, _FULL_BAR // 2) if len(others) > 2 else (-1, _FULL_BAR)
            others[after].append((Text(), [_bar(share, longest) for share in table.bars], False))
        shown = names
        for more in others:
            is_full = _INDENT + _width(shown + more) > self._width
            if is_full and shown is not names and table.has_figures:
                yield shown
                shown = names
            shown = shown + more
        yield shown

    def _printed(self, shown: Text | Padding) -> str:
        with self._console.capture() as captured:
            self._console.print(shown, end="")
        return captured.get()


def _column(heading: Sentence, cells: Sequence[Cell]) -> _Column:
    figures = [cell for cell in cells if isinstance(cell, Figure)]
    if not figures:
        return _text(heading, "dim"), [_text(cell) for cell in cells], False
    width = max(len(cell.figure) for cell in figures)
    texts = [
        _text(f"{cell.figure:>{width}} {cell.marked}".rstrip(), _style(cell)) for cell in figures
    ]
    return _text(heading, "dim"), texts, not any(cell.difference for cell in figures)


def _style(figure: Figure) -> str:
    return "bold" if figure.exceeds_noise else ""


def _width(columns: Iterable[_Column]) -> int:
    return (
        sum(max(text.cell_len for text in (head, *cells)) + _GAP for head, cells, _ in columns)
        - _GAP
    )


def _bar(share: float, longest: int) -> Text:
    blocks, half = divmod(round(2 * share * longest), 2)
    bar = "█" * blocks + "▌" * half
    return _text(bar, "cyan") if bar else Text(" ")  # Rich cuts the figures beside an empty column.


def _text(words: Cell | str, style: str = "") -> Text:
    """The style covers only the words, so that padding can be trimmed."""
    if not isinstance(words, Sentence):
        return Text.assemble((printable(str(words)), style))
    styles = {"house_rule": "magenta"}
    return Text.assemble(
        *((printable(span.text), styles.get(span.style, style)) for span in words.spans)
    )
