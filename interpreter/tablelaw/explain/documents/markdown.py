"""A page as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import assert_never

from tablelaw.explain.documents.blocks import (
    Block,
    Bullet,
    Bullets,
    Cell,
    Charts,
    Heading,
    Lead,
    Notes,
    Sentence,
    Span,
    Table,
)
from tablelaw.faults import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&]")
_WHITE_SPACE = re.compile(r"\s+")


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_block(block)) for block in blocks if block) + "\n"


def text(words: str) -> str:
    return _escaped(words).strip()


def _escaped(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(_WHITE_SPACE.sub(" ", words)))


def _block(block: Block) -> Iterable[str]:
    match block:
        case Heading(level=level, sentence=title):
            return [f"{'#' * level} {_sentence(title)}"]
        case Sentence():
            return [_sentence(block)]
        case Bullets(lines=lines):
            return _lines(lines)
        case Lead():
            return [f"**{text(block.text)}**"]
        case Notes():
            return map(text, block.texts)
        case Table():
            return _table(block)
        case Charts():
            return (line for table in block.as_text for line in (*_table(table), ""))
        case _:
            assert_never(block)


def _table(table: Table) -> Iterator[str]:
    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    if table.title:
        yield from (f"**{text(table.title)}**", "")
    if table.rows:
        columns = len(table.rows[0])
        yield row([*map(_sentence, table.header)] or [""] * columns)
        yield row(["---"] * columns)
        yield from (row(map(_cell, cells)) for cells in table.rows)
    for note in table.notes:
        yield from ("", text(note))


def _cell(cell: Cell) -> str:
    return _sentence(cell) if isinstance(cell, Sentence) else text(f"{cell.figure} {cell.marked}")


def _lines(lines: Iterable[Bullet], indent: str = "") -> Iterator[str]:
    for line in lines:
        yield f"{indent}- {_sentence(line.sentence)}"
        yield from _lines(line.lines, f"{indent}  ")


def _sentence(sentence: Sentence) -> str:
    runs = groupby(sentence.spans, lambda span: span.is_bold)
    written = (("".join(map(_span, run)), is_bold) for is_bold, run in runs)
    return "".join(f"**{run.strip()}**" if is_bold else run for run, is_bold in written).strip()


def _span(span: Span) -> str:
    match span.style:
        case "plain" | "house_rule":
            return _escaped(span.text)
        case "code":
            # Nothing can be escaped inside code, so what would end it or its cell is swapped.
            return f"`{printable(span.text).replace('`', chr(39)).replace('|', '/')}`"
        case "quoted":
            return f"*{text(span.text)}*"
        case _:
            assert_never(span.style)
