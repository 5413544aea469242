import os

import pytest
from hypothesis import given, settings, strategies as st

from tablelaw.faults import Source, TablelawError
from tablelaw.language.reading.document import NotTablelawError, parse_document, read_document
from tablelaw.loading.cache import document_at

ENCOUNTER = "ruleset: game\nsides:\n  heroes:\n    - name: Zoë\n\n      might: 3\n"
HOUSE_RULE = """format: 1
house_rule: push
for: game
sheet: {luck: &small {default: 1, min: 0}, pace: {<<: *small}}
changes:
  - after: strike
    steps:
      - if: >
          hit and not target.out
        then: [stop, {say: "{target} reels."}]
"""
OTHER_FILES = {
    "workflow": b"on: push\njobs:\n  SECRET: {sides: 2}\n",
    "linter": b"rules: {SECRET: off}\nsettings: {}\n",
    "malformed": b"password: [SECRET\n  b: : c\n",
    "repeated key": b"SECRET: 1\nSECRET: 2\n",
    "tag": b"key: !SECRET x\n",
    "list": b"- SECRET\n",
    "binary": b"\x89PNG\0\0SECRET",
    "empty": b"",
    "huge": b"SECRET: " + b"x" * 3_000_000,
}


@pytest.mark.parametrize(
    "data",
    [
        ENCOUNTER.replace("\n", "\r\n").encode(),
        ENCOUNTER.encode("utf-8-sig"),
        ENCOUNTER.encode("utf-16"),
        ("\ufeff" + ENCOUNTER).encode("utf-16-be"),
        ENCOUNTER.rstrip().encode(),
        f"---\n{ENCOUNTER}---\n".encode(),
        ENCOUNTER.replace("\n", " \t\n").encode(),
    ],
    ids=["crlf", "bom", "utf-16", "big-endian", "no newline", "dashes", "trailing tabs"],
)
def test_every_way_of_saving_reads_the_same(tmp_path, data):
    path = tmp_path / "fight.yml"
    path.write_bytes(data)
    document = read_document(path)
    (character,) = document.root.mapping("sides").items("heroes")
    assert (character.text("name"), character.text("might")) == ("Zoë", "3")
    assert (document.source.name, document.warnings) == (str(path), ())


def test_a_file_that_is_not_unicode_is_read_with_a_warning_at_its_first_accent(tmp_path):
    path = tmp_path / "fight.yml"
    path.write_bytes(ENCOUNTER.encode("cp1252"))
    document = read_document(path)
    (warning,) = document.warnings
    assert document.source.text == ENCOUNTER
    assert (warning.place.line, warning.place.column) == (4, 15)
    assert "Windows-1252" in warning.message


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (ENCOUNTER, "encounter"),
        (HOUSE_RULE.replace("\n", "\r\n"), "house_rule"),
        (
            "{format: 1, ruleset: a, actions: , fight: {turn: , clock: {unit: b, now: c}}}",
            "ruleset",
        ),
    ],
)
def test_the_keys_say_which_kind_it_is(text, kind):
    assert parse_document(Source("typed", text)).kind == kind


@pytest.mark.parametrize("name", OTHER_FILES)
def test_another_kind_of_file_is_never_quoted(tmp_path, citation, name):
    path = tmp_path / "other.yaml"
    path.write_bytes(OTHER_FILES[name])
    with pytest.raises(NotTablelawError) as named:
        read_document(path)
    with pytest.raises(TablelawError) as cited:
        document_at(path, citation)
    assert "SECRET" not in f"{named.value}{cited.value}"
    assert [fault.place for fault in cited.value.faults] == [citation]
    assert not isinstance(cited.value, NotTablelawError)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.yaml", "no file"),
        ("nul\0.yaml", "no file"),
        ("folder.yaml", "is a folder"),
        ("fight.txt", r"\.yaml or \.yml"),
    ],
)
def test_a_path_that_cannot_be_read_is_blamed_on_its_citation(tmp_path, citation, name, message):
    (tmp_path / "folder.yaml").mkdir()
    (tmp_path / "fight.txt").write_text(ENCOUNTER, encoding="utf-8")
    with pytest.raises(TablelawError, match=message) as raised:
        document_at(tmp_path / name, citation)
    assert raised.value.faults[0].place == citation


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(tmp_path, citation):
    os.mkfifo(tmp_path / "pipe.yaml")
    with pytest.raises(TablelawError, match="not an ordinary file"):
        document_at(tmp_path / "pipe.yaml", citation)


PIECES = st.sampled_from([*"\n\t :-,#&*!?>|[]{}'\"\\%~\xa0\u2028\ufeff\0é", "", "<<: ", "---\n"])
EDITS = st.lists(st.tuples(st.integers(0, len(HOUSE_RULE)), st.integers(0, 8), PIECES), max_size=4)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(EDITS)
def test_a_damaged_file_gives_a_document_or_a_located_message(edits):
    text = HOUSE_RULE
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    try:
        assert parse_document(Source("damaged", text)).kind == "house_rule"
    except TablelawError as raised:
        assert str(raised).startswith("damaged:")
        assert all(each.place.line <= len(each.place.source.lines) for each in raised.faults)
