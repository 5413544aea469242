"""The parts of an .xlsx archive, as the text of each cell.

openpyxl takes several times as long over a cell, and must read a sheet twice to find a formula
that has no result.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import from_excel

_BYTES_AT_A_TIME = 16_384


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
            if attribute.endswith("}id") and key in worksheets
            if sheet.get("state", "visible") == "visible"
        }
        """The path of each, by its title."""
        shared = self._children(paths["sharedStrings"], ".") if "sharedStrings" in paths else ()
        self._strings = [_string(it, _namespace(it)) for it in shared]
        self._date_styles = _date_styles(self._tree(paths["styles"])) if "styles" in paths else ()

    def rows(self, path: str) -> Iterator[tuple[int, dict[int, str | None]]]:
        """Each row's number, and its cells by column from 0. None is a formula with no result."""
        number = 0
        for row in self._children(path, "{*}sheetData"):
            number, column, cells = int(float(row.get("r", number + 1))), -1, {}
            namespace = _namespace(row)
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                cells[column] = self._text(cell, namespace)
            yield number, cells

    def _text(self, cell: Element, namespace: str) -> str | None:
        kind = cell.get("t", "n")
        if kind == "inlineStr" and (item := cell.find(namespace + "is")) is not None:
            return _string(item, namespace)
        if not (value := cell.findtext(namespace + "v", "").strip()):
            # A formula whose result is empty text has no value, but keeps its type.
            return None if kind != "str" and cell.find(namespace + "f") is not None else ""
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

    def _children(self, path: str, of: str) -> Iterator[Element]:
        """Only a few are held at a time. `iterparse` would stop at every element inside them."""
        builder = TreeBuilder()
        document, parser = builder.start("document", {}), XMLParser(target=builder)
        parent = None
        with self._archive.open(path) as file:
            for chunk in iter(partial(file.read, _BYTES_AT_A_TIME), b""):
                parser.feed(chunk)
                if parent is None:
                    parent = document.find(f"*/{of}")
                if parent is not None:
                    yield from parent[:-1]  # The last may not be whole yet.
                    del parent[:-1]
        parser.close()
        yield from document.iterfind(f"*/{of}/*")

    def _tree(self, path: str) -> Element:
        return fromstring(self._archive.read(path))

    def _links(self, path: str) -> Iterator[tuple[str, str, str]]:
        """The key, kind and path of each part that this one refers to."""
        folder, name = posixpath.split(path)
        for link in self._tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
            yield link.attrib["Id"], posixpath.basename(link.attrib["Type"]), target.lstrip("/")


def _namespace(element: Element) -> str:
    return element.tag[: element.tag.find("}") + 1]


def _string(item: Element, namespace: str) -> str:
    """Text in several styles comes in runs."""
    text = item.findtext(namespace + "t", "")
    for run in item.findall(namespace + "r"):
        text += run.findtext(namespace + "t", "")
    return text.replace("_x000D_", "").strip()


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
