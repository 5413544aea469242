import zipfile

import openpyxl
import pytest

from tablelaw.faults import Faults, TablelawError
from tablelaw.read.roster import read_roster

FIELDS = ["name", "count", "strength", "epic_strength", "wits"]
PARTY = [{"name": "Zoë", "strength": "3"}, {"name": "Bo", "epic_strength": "1"}]
CLEAN = "name,strength,epic_strength\nZoë,3,\nBo,,1\n"


@pytest.fixture
def read(tmp_path, citation):
    """Saves text, bytes or a workbook's rows; gives the characters and the faults."""

    def read(content, name="roster.csv"):
        path = tmp_path / name
        if isinstance(content, list):
            path = path.with_suffix(".xlsx")
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        faults = Faults()
        return read_roster(path, citation, FIELDS, faults), list(faults)

    return read


def plain(characters):
    return [{key.text: value.text for key, value in each.entries} for each in characters]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        '"Our party, Tuesdays\n\n,,\n' + CLEAN,
        ",Name,,STRENGTH,Epic Strength,\n,,,,,\n,Zoë,,3,,\n\n,Bo,,,1,",
        '"name" , "strength","epic-strength"\n Zoë , "3" ,""\n"Bo",  , 1\n',
        [
            ["Our party"],
            [],
            [None, "Name", "Strength", "Epic Strength"],
            [None, "Zoë", 3.0],
            [],
            [None, " Bo ", None, 1],
        ],
    ],
)
def test_every_way_of_saving_reads_the_same(read, content):
    characters, faults = read(content)
    assert (plain(characters), faults) == (PARTY, [])


def test_cells_keep_commas_quotes_and_decimal_commas(read):
    characters, _ = read('name;wits\n"Bo; the ""Tall""";3,0\n"Big" Jim;1\n')
    assert plain(characters) == [
        {"name": 'Bo; the "Tall"', "wits": "3,0"},
        {"name": '"Big" Jim', "wits": "1"},
    ]


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ('name,wits\n"Two\nlines",1\nBo,  7\n', (4, 6)),
        ([["name", "wits"], [], ["Bo", 7]], (3, 2)),
    ],
)
def test_a_cell_knows_its_place(read, content, place):
    cell = read(content)[0][-1].get("wits")
    assert (cell.place.line, cell.place.column) == place


def test_an_unknown_column_is_named_and_left_out(read):
    characters, faults = read("name,Notes,Player\nBo,tall,Sam\n")
    assert plain(characters) == [{"name": "Bo"}]
    assert [(each.severity, each.message.split("'")[1]) for each in faults] == [
        ("warning", "Notes"),
        ("warning", "Player"),
    ]


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("name,strenght\nBo,1\n", 1, "Did you mean 'strength'?"),
        ("name,wist\nBo,1\n", 1, "Did you mean 'wits'?"),
        ("name,Wits,wits\nBo,1,2\n", 1, "in row 1 twice"),
        ("name,wits\nAva,1\nBo,3,0\n", 3, "Row 3 has more cells"),
        ('name,wits\n"Ava,1\nBo,2\n', 2, "in row 2 is never closed"),
        ('name,wits\n"Ava,1\n"Bo",2\n', 2, "in row 2 is never closed"),
        ("name\n" + "Bo\n" * 501, 502, "at most 500"),
        ([["name", "wits"], ["Bo", "=1+1"]], 2, "result is not saved"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_an_error_with_its_row(read, content, line, message):
    _, (fault,) = read(content)
    assert (fault.severity, fault.place.line) == ("error", line)
    assert message in fault.message


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('user,"SECRET\nroot,SECRET\n', "accounts.csv", "no header row"),
        ([["SECRET"]], "accounts.xlsx", "no header row"),
        ("name\nSECRET\n", "notes.txt", r"\.csv, \.tsv or \.xlsx"),
        ("SECRET", "damaged.xlsx", "cannot be read as a workbook"),
        (None, "missing.csv", "no file"),
    ],
)
def test_what_is_no_roster_is_never_quoted(read, citation, content, name, message):
    with pytest.raises(TablelawError, match=message) as raised:
        read(content, name)
    assert raised.value.faults[0].place == citation
    assert "SECRET" not in str(raised.value).replace(name, "")


def test_a_workbook_may_not_unpack_past_the_limit(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 20_000_001)
    with pytest.raises(TablelawError, match="20 MB"):
        read(None, "big.xlsx")
