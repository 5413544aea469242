"""How a file is saved and laid out, and what is no roster at all."""

import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import tablelaw
from tablelaw.loading.rosters import files as roster_files

PARTY = {"Zoë": {"strength": 3}, "Bo": {"epic_strength": 1}}
CLEAN = "name,strength,epic_strength\nZoë,3,\nBo,,1\n"
IN_COLUMNS = "Name,Zoë,Bo\nStrength,3,\nEStr,,1\n"
OBJECTS = [{"Name": "Zoë", "Strength": 3.0}, {"name": "Bo", "strength": None, "EStr": "1"}]


@pytest.mark.parametrize(
    "content",
    [
        *(
            saved
            for text in (CLEAN, IN_COLUMNS)
            for saved in (
                text,
                text.replace(",", ";"),
                text.replace(",", "\t").encode("utf-16"),
                text.replace("\n", "\r\n").encode(),
                text.encode("utf-8-sig"),
                '"Our party, Tuesdays\n\n,,\n' + text,
                "Character\n" + text,
                [["Our party"], [], *([None, *it.split(",")] for it in text.splitlines())],
            )
        ),
        IN_COLUMNS.replace("Name", ""),
        IN_COLUMNS.replace("Name", "Trait"),
        ",Name,,STRENGTH,Epic Strength,\n,,,,,\n,Zoë,,3,,\n\n,Bo,,,1,",
        '"name" , "strength","epic-strength"\n Zoë , "3" ,""\n"Bo",  , 1\n',
        'name,strength,epic_strength\nZoë,\t"3"\nBo,,\xa0"1"\n',
        "Name,Zoë,Bo\nATTRIBUTES\nStrength,3,\nEPIC ATTRIBUTES\nStrength,,1\n",
        ",Attributes,Epic attributes\nName,Strength,Strength\nZoë,3,\nBo,,1\n",
        "Name,Str,EStr\nZoë,3,\n\nNPC,Epic Strength,Strength\nBo,1,\n",
        "Name,Zoë\nStrength,3\n\nName,Bo\nEStr,1\n",
        "Name,Attributes,\n,Str,EStr\nZoë,3,\nBo,,1\n",
        "Name,Str.,Strength (Epic)\nZoë,3,\nName,Str.,Strength (Epic)\nBo,,1\n",
        [["Name", "Strength", "Epic Strength"], ["Zoë", 3.0], [], [" Bo ", None, 1]],
    ],
)
def test_every_way_of_saving_reads_the_same(take, content):
    taken = take(content, ruleset="scion")
    assert (taken.given, taken.warnings) == (PARTY, [])


@pytest.mark.parametrize("name", ["roster.json", "roster.yaml"])
@pytest.mark.parametrize(
    "data",
    [
        OBJECTS,
        {"count": 2, "results": OBJECTS},
        {"name": "Our band", "data": {"members": OBJECTS}},
        {"Zoë": {"Str": 3}, "Bo": {"EStr": 1}},
        [{"pk": number, "fields": it} for number, it in enumerate(OBJECTS)],
    ],
)
def test_a_list_is_found_however_it_is_wrapped(take, name, data):
    taken = take(json.dumps(data, indent=1).encode("utf-16"), name=name, ruleset="scion")
    assert (taken.given, taken.warnings) == (PARTY, [])


@pytest.mark.parametrize("name", ["Zoë", "Björn", "José", "Éowyn", "Þórr", "Bo’s “Axe”", "Šárka"])
def test_windows_1252_is_read_with_a_warning_and_utf_8_with_none(take, name):
    text = f"name,hp\n{name},7\n"
    old = take(text.encode("cp1252"))
    new = take(text.encode())
    assert old.given == new.given == {name: {"hp": 7}}
    assert ["Windows-1252" in it for it in old.warnings] == [True]
    assert new.warnings == []


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("name,hp\nЗоя,7\n".encode("cp1251"), "roster.csv"),
        ('[{"name": "Зоя", "hp": 7}]'.encode("cp1251"), "roster.json"),
        ("name,hp\nZoë,7\n".encode() + b"Bo\x92,3\n", "roster.csv"),
        ("name,hp\nZoë,7\n".encode("utf-8-sig") + b"Bo\x92,3\n", "roster.csv"),
        (b"name,hp" + b"\n" * 300_000 + b"Zo\xeb,7", "roster.csv"),
    ],
    ids=["cyrillic", "json", "stray byte", "stray byte after a mark", "late accent"],
)
def test_doubtful_letters_get_a_warning_that_names_the_encoding(take, content, name):
    (warning,) = take(content, name=name).warnings
    assert "read as Windows-1252" in warning
    assert "save it again as UTF-8" in warning


def test_a_pick_that_fails_for_the_encoding_comes_with_its_warning(take):
    with pytest.raises(tablelaw.TablelawError, match="Windows-1252"):
        take("name,hp\nЗоя,7\n".encode("cp1251"), {"name": "Зоя"})


def test_an_unclosed_quote_spoils_only_its_own_row(take):
    assert take('name,hp\n"Ava,1\n"Bo",2\n', {"name": "Bo"}).given == {"Bo": {"hp": 2}}


def test_a_cell_may_be_very_long(take):
    assert take(f'name,lore,hp\nBo,"{"x" * 200_000}",2').given == {"Bo": {"hp": 2}}


def test_a_column_of_notes_among_characters_can_be_ignored(take):
    taken = take("Name,Ava,Notes\nHP,4,tough\nAC,12,mail", columns={"Notes": "ignore"})
    assert taken.given == {"Ava": {"hp": 4, "armor_class": 12}}


def test_checking_a_folder_passes_over_a_yaml_roster(take):
    take("- name: Imp\n  sides: 6\n", name="roster.yaml")
    assert [(it.name, it.is_ok) for it in tablelaw.check(".")] == [("fight.yaml", True)]


def test_a_file_may_hold_just_one_character(take):
    assert take('{"name": "Imp", "hp": 4}', name="imp.json").given == {"Imp": {"hp": 4}}


def test_cells_keep_commas_quotes_and_decimal_commas(take):
    taken = take('name;hp\n"Bo; the ""Tall""";3,0\n"Big" Jim;1\n')
    assert taken.given == {'Bo; the "Tall"': {"hp": 3}, '"Big" Jim': {"hp": 1}}


@pytest.mark.parametrize(
    ("content", "name", "place"),
    [
        ('name,hp\n"Two\nlines",1\nBo,  x\n', "roster.csv", (4, 6)),
        ('name,notes,hp\n"Bo, ""Tall""","a,\nb", x\n', "roster.csv", (3, 5)),
        ("name,Ava,Bo\nhp,1,x\n", "roster.csv", (2, 6)),
        ([["name", "hp"], [], ["Bo", "x"]], "roster.xlsx", (3, 2)),
        ('[{"name": "A, [b]"},\n {"name": "Bo", "hp": "x"}]', "roster.json", (2, 23)),
        ("- name: Ava\n- name: Bo\n  hp: x\n", "roster.yaml", (3, 7)),
    ],
)
def test_a_fault_points_at_its_cell(refusal, content, name, place):
    found = refusal(content, name=name).place
    assert (found.source.name, found.line, found.column) == (name, *place)


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("name,strenght\nBo,1\n", 1, "Did you mean 'strength'?"),
        ("name,wist\nBo,1\n", 1, "Did you mean 'wits'?"),
        ("name,Wits,wits\nBo,1,2\n", 1, "in row 1 twice"),
        ("name,Str,Str\nBo,1,2\n", 2, "Rename the one that is not to be read."),
        ("name,wits\nAva,1\nBo,3,0\n", 3, "Row 3 has more cells"),
        ('name,wits\n"Ava,1\nBo,2\n', 2, "in row 2 is never closed"),
        ('name,wits\n"Ava,1\n"Bo",2\n', 2, "in row 2 is never closed"),
        ('name,wits,notes\n"Ava,1,"tall"\n', 2, "in row 2 is never closed"),
        ([["name", "wits"], ["Bo", "=1+1"]], 2, "result is not saved"),
        ("name,wits\nAva,1\n,2\n", 3, "in row 3 has no name"),
        ("wits,melee\n1,2\n", 1, "No column is headed 'name'"),
        ("NPC,PC,wits\nAva,Bo,1\n", 1, "'NPC' and 'PC' could each hold the name"),
        ("name,Legend\nWits,1\nMelee,2\n", 1, "could be rows or columns"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_an_error_with_its_row(refusal, content, line, message):
    fault = refusal(content, ruleset="scion")
    assert (fault.place.line, message in fault.message) == (line, True)


def test_a_formula_with_a_namespace_prefix_and_no_result_is_refused(take, refusal):
    refusal([["name", "hp"], ["Bo", "=1+1"]])
    with zipfile.ZipFile("roster.xlsx") as old, zipfile.ZipFile("prefixed.xlsx", "w") as new:
        for part in old.namelist():
            xml = old.read(part)
            if "worksheets/sheet" in part:
                xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
            new.writestr(part, xml)
    assert "result is not saved" in refusal(Path("prefixed.xlsx")).message


def test_a_workbook_cell_reads_as_the_spreadsheet_shows_it(take, refusal):
    name = CellRichText("Bog ", TextBlock(InlineFont(b=True), "Imp"))
    rows = [["Name", "HP", "Proficient"], [name, 0.1 * 3 * 10, True]]
    assert take(rows, ruleset="larp").given == {"Bog Imp": {"hp": 3, "proficient": True}}
    assert "#DIV/0!" in refusal([["Name", "HP"], ["Imp", "#DIV/0!"]]).message


def test_a_file_is_parsed_once_until_it_changes(take, monkeypatch):
    parsed, parse = [], roster_files.json_tree
    monkeypatch.setattr(roster_files, "json_tree", lambda *it: parsed.append(it) or parse(*it))
    for hp in (41, 41, 42):
        assert take(f'[{{"name": "Imp", "hp": {hp}}}]', name="it.json").given["Imp"] == {"hp": hp}
    assert len(parsed) == 2


def test_a_title_is_no_section_for_headings_that_do_not_need_it(take):
    taken = take("Weapon list,Epic heroes\nSpeed,Name,Strength\n30,Ava,3", ruleset="scion")
    assert taken.given == {"Ava": {"strength": 3}}


def test_a_character_may_be_called_after_a_field(take):
    assert take("Name,Notes\nAva,tall\nLegend,old", ruleset="scion").given == {
        "Ava": {},
        "Legend": {},
    }


def test_a_nameless_character_is_called_a_row_only_in_a_table(refusal):
    fault = refusal('[{"name": "Imp"}, {"hp": 3}]', name="it.json")
    assert fault.message.startswith("The character here has no name.")


def test_a_workbook_may_share_its_text_between_cells(take):
    take([["Name", "HP"], *([f"Beast {it}", it + 1] for it in range(2_000))], {"name": "Beast 0"})
    texts = []

    def shared(cell):
        texts.append(b"<si>" + cell[1] + b"</si>")
        return b't="s"><v>%d</v>' % (len(texts) - 1)

    link = b'<Relationship Id="texts" Type="any/sharedStrings" Target="sharedStrings.xml"/>'
    link += b"</Relationships>"
    with zipfile.ZipFile("roster.xlsx") as old, zipfile.ZipFile("shared.xlsx", "w") as new:
        for part in old.namelist():
            xml = re.sub(rb't="inlineStr"><is>(.*?)</is>', shared, old.read(part))
            is_linking = texts and part.endswith("workbook.xml.rels")
            new.writestr(part, xml.replace(b"</Relationships>", link) if is_linking else xml)
        new.writestr("xl/sharedStrings.xml", b"<sst>" + b"".join(texts) + b"</sst>")
    picks = [{"name": "Beast 7"}, {"name": "Beast 1999"}]
    assert take(Path("shared.xlsx"), *picks).playing("hp") == {
        "Beast 7": (8,),
        "Beast 1999": (2000,),
    }


def test_a_form_says_which_value_has_no_label(take):
    form = "Name:,Ida\nStrength,●●●○○,■□□□□,Stamina,●○○○○\nDexterity,●●●●○,,Wits,3\nMelee,2"
    taken = take(form, ruleset="scion")
    given = {"strength": 3, "dexterity": 4, "stamina": 1, "wits": 3, "melee": 2}
    assert taken.given == {"Ida": given}
    assert taken.warnings == ["This value has no label of its own, so it is ignored."]


def test_a_pick_searches_every_sheet_and_the_whole_file_is_its_first(take):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for title, row in (("Party", ["Ava", 7]), ("Foes", ["Imp", 4])):
        sheet = book.create_sheet(title)
        sheet.append(["Name", "HP"])
        sheet.append(row)
    book.save("book.xlsx")
    taken = take(Path("book.xlsx"), {}, {"name": "Imp"})
    assert taken.given == {"Ava": {"hp": 7}, "Imp": {"hp": 4}}
    assert [it.partition(".")[0] for it in taken.warnings] == [
        "Only 'Party' is read, and not 'Foes'"
    ]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('user,"SECRET\nroot,SECRET\n', "accounts.csv", "no header row"),
        ([["SECRET"]], "accounts.xlsx", "no header row"),
        ("name\nSECRET\n", "notes.txt", "must be a .csv, .tsv, .xlsx, .xls, .ods, .json"),
        ("SECRET", "damaged.xlsx", "cannot be read as a workbook"),
        ('{"name": "SECRET", "key": "SECRET"}', "keys.json", "no list of characters"),
        ('[{"SECRET": 1,}]', "keys.json", "stops being JSON at line 1"),
        ("[" * 100_000, "deep.json", "nested too deeply"),
        ("SECRET: [", "keys.yaml", "cannot be read as YAML"),
        (None, "missing.csv", "no file"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_no_roster_is_never_quoted(refusal, content, name, message):
    fault = refusal(content, name=name)
    assert (fault.place.source.name, message in fault.message) == ("fight.yaml", True)
    assert "SECRET" not in str(fault)


def rows(number):
    return "Name,HP,Lore\n" + "".join(f"Beast {it},{it},{'x' * 100}\n" for it in range(number))


def test_one_is_picked_from_as_many_rows_as_the_limit(take):
    assert take(rows(20_000), {"name": "Beast 19999"}).given == {"Beast 19999": {"hp": 19_999}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("roster.csv", lambda: rows(20_001)),
        ("roster.json", lambda: json.dumps([{"name": "Beast 1"}] * 20_001)),
        ("roster.yaml", lambda: "- name: Beast 1\n" * 20_001),
    ],
)
def test_one_row_more_is_refused(refusal, name, content):
    assert "20,000" in refusal(content(), {"name": "Beast 1"}, name=name).message


@pytest.mark.parametrize(
    "content",
    [
        ",Attributes,Armor,\nName,Strength,Bashing,Lethal\nAva,3,4,2\n",
        ",,Armor,\nName,Strength,Bashing,Lethal\nAva,3,4,2\n",
        "Name,Ava\nStrength,3\nArmor\nBashing,4\nLethal,2\n",
    ],
)
def test_what_stands_under_armor_is_no_wound(take, content):
    taken = take(content, ruleset="scion")
    given = {"strength": 3, "armor_bashing": 4, "armor_lethal": 2}
    assert (taken.given, taken.warnings) == ({"Ava": given}, [])
    ignoring = take(content, ruleset="scion", columns={"Lethal Armor": "ignore"})
    assert ignoring.given == {"Ava": {"strength": 3, "armor_bashing": 4}}


def test_what_stands_under_soak_is_no_wound(take):
    taken = take(",Attributes,Soak,\nName,Strength,Bashing,Lethal\nAva,3,9,8", ruleset="scion")
    assert taken.given == {"Ava": {"strength": 3}}
    assert "Lethal Soak" in " ".join(taken.warnings)


@pytest.mark.parametrize("title", ["Wounds", "Wounds (after armor)", "Armor & Wounds"])
def test_wounds_can_have_a_title(take, title):
    taken = take(f",{title},\nName,Bashing,Lethal\nAva,1,2", ruleset="scion")
    assert (taken.given, taken.warnings) == ({"Ava": {"bashing": 1, "lethal": 2}}, [])


def test_a_count_under_a_title_may_be_of_those_things(take):
    (warning,) = take(",,Attacks,\nName,HP,Count,To Hit\nTroll,84,3,7").warnings
    assert "If it belongs to 'Attacks'" in warning
    assert take(",Goblin ambush\nName,Count,HP\nGoblin,4,7").warnings == []


def test_a_row_that_may_be_half_of_the_header_is_said_to_be(refusal):
    assert "part of the header" in refusal("Name,HP,,AC\n,Current,Max\nAva,4,10,12").message
    assert "part of the header" not in refusal("Name,HP\nAva,4\n,10").message


@pytest.mark.parametrize(
    "content",
    [
        "Name,Ava,Bo\nStrength,4,3\nKnacks,Body Armor,\n,Self-Healing,\nWits,3,3",
        "Name,Ava,,Legend,3\nStrength,4,,Wits,3\nKnacks,Body Armor\n,Self-Healing",
    ],
    ids=["columns", "form"],
)
def test_a_list_that_goes_on_in_the_next_row_is_not_lost_unseen(take, content):
    (warning,) = take(content, ruleset="scion", house_rules=["knacks"]).warnings
    assert warning.startswith("This cell's row has no title, so it is ignored.")


@pytest.mark.parametrize("footer", ["Total", "Subtotal 2", "Party total"])
def test_a_total_is_warned_of_wherever_it_stands(take, footer):
    (warning,) = take(f"Name,HP\nAva,4\n{footer},4\nBo,5").warnings
    assert warning.startswith(f"'{footer}' is read as a character.")


@pytest.mark.parametrize("row", ["Ava,#REF!", "Ava,#N/A", "Ava,#DIV/0!", "#NAME?,12"])
def test_an_error_in_a_spreadsheet_is_never_played(refusal, row):
    assert refusal(f"Name,AC\n{row}").message.startswith("The spreadsheet shows the error #")


def test_an_error_among_other_text_is_no_number(take):
    assert take("Name,HP,Attack,Mount\nAva,4,Axe,Horse\nBo,5,#N/A,#N/A").given["Bo"] == {"hp": 5}


def test_wounds_can_follow_the_armor_in_its_section(take):
    taken = take(",Armor,\nName,Armor Lethal,Lethal\nAva,3,1", ruleset="scion")
    assert (taken.given, taken.warnings) == ({"Ava": {"armor_lethal": 3, "lethal": 1}}, [])


def test_armor_that_the_rules_lack_is_no_wound_either(take):
    taken = take(",Armor,\nName,Lethal,Aggravated\nAva,3,1", ruleset="scion")
    assert taken.given == {"Ava": {"armor_lethal": 3}}
    assert "'Aggravated Armor' is not a field" in taken.warnings[0]


def test_null_in_yaml_is_as_it_is_in_json(take):
    assert take("- {name: Imp, hp: 4}\n- null\n", name="it.yaml").given == {"Imp": {"hp": 4}}
