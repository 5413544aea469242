"""The parts of an .xlsx archive, as the text of each cell.

openpyxl takes several times as long over a cell, and must read a sheet twice to find a formula
that has no result.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import from_excel


class Xlsx:
    """Damage can raise any exception."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        book = next(path for _, kind, path in self._links("") if kind == "officeDocument")
        links = list(self._links(book))
        paths = {kind: path for _, kind, path in links}
        worksheets = {key: path for key, kind, path in links if kind == "worksheet"}
        self.visible_sheets = {
            sheet.attrib["name"]: worksheets[key]
            for sheet in self._tree(book).iterfind("{*}sheets/{*}sheet")
            for attribute, key in sheet.items()
            if _local(attribute) == "id" and key in worksheets
            if sheet.get("state", "visible") == "visible"
        }
        """The path of each, by its title."""
        self._strings = [_string(it) for it in self._each("si", paths.get("sharedStrings"))]
        self._date_styles = _date_styles(self._tree(paths["styles"])) if "styles" in paths else ()

    def rows(self, path: str) -> Iterator[tuple[int, dict[int, str | None]]]:
        """Each row's number, and its cells by column from 0. None is a formula with no result."""
        number = 0
        for row in self._each("row", path):
            number, column, cells = int(float(row.get("r", number + 1))), -1, {}
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                cells[column] = self._text(cell)
            yield number, cells

    def _text(self, cell: Element) -> str | None:
        value, has_formula = "", False
        for part in cell:
            match _local(part.tag):
                case "is":
                    return _string(part)
                case "v":
                    value = (part.text or "").strip()
                case "f":
                    has_formula = True
        kind = cell.get("t", "n")
        if not value:  # A formula whose result is empty text has no value, but keeps its type.
            return None if has_formula and kind != "str" else ""
        match kind:
            case "s":
                return self._strings[int(value)]
            case "b":
                return "yes" if int(value) else "no"
            case "n" if cell.get("s") in self._date_styles:
                return _date(float(value))  # A typed 3/5 must not play as 45,356.
            case "n" if not value.isdecimal():
                return f"{float(value):.15g}"  # The digits that a spreadsheet itself shows.
        return value

    def _each(self, name: str, path: str | None) -> Iterator[Element]:
        """Only one is held at a time."""
        if path is None:
            return
        with self._archive.open(path) as file:
            for _, element in iterparse(file):
                if _local(element.tag) == name:
                    yield element
                    element.clear()

    def _tree(self, path: str) -> Element:
        return fromstring(self._archive.read(path))

    def _links(self, path: str) -> Iterator[tuple[str, str, str]]:
        """The key, kind and path of each part that this one refers to."""
        folder, name = posixpath.split(path)
        for link in self._tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
            yield link.attrib["Id"], posixpath.basename(link.attrib["Type"]), target.lstrip("/")


@lru_cache(maxsize=256)
def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _string(item: Element) -> str:
    """Its runs of text, without any guide to their pronunciation."""
    runs = (run for run in item if _local(run.tag) != "rPh")
    texts = (it.text or "" for run in runs for it in run.iter() if _local(it.tag) == "t")
    return "".join(texts).replace("_x000D_", "").strip()


def _date_styles(styles: Element) -> set[str]:
    formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        formats[each.attrib["numFmtId"]] = each.get("formatCode", "")
    used = (formats.get(it.get("numFmtId", "")) for it in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, code in enumerate(used) if is_date_format(code)}


def _date(days: float) -> str:
    try:
        return str(from_excel(days))
    except (OverflowError, ValueError):
        return "#VALUE!"
