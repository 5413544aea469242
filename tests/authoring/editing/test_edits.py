"""Each edit is held to the exact text that a careful person would have left."""

import pytest

from tablelaw import TablelawError
from tablelaw.authoring.yaml_edits import with_item, with_key_renamed, with_value, without

BLOCK = """\
# Top
sides:
  a:   # Ours
    - name: Zoë 🎲   # The cleric
      hp:   9  # Hurt
    # The other
    - name: Bo
end: here
"""


@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        (with_value, [("sides", "a", 0, "hp"), "12"], "9  #", "12  #"),
        (with_value, [("sides", "A", 0, "name"), "a: b"], "Zoë 🎲", "'a: b'"),
        (with_value, [("sides", "a", 0, "ac"), "3"], "Hurt\n", "Hurt\n      ac: 3\n"),
        (with_value, [("scene", "dark"), "yes"], "here\n", "here\n\nscene:\n  dark: yes\n"),
        (
            with_value,
            [("sides", "a", 0, "hp"), {"x": "1"}],
            "   9  # Hurt",
            "  # Hurt\n        x: 1",
        ),
        (with_item, [("sides", "a"), {"name": "Cy"}], "Bo\n", "Bo\n    - name: Cy\n"),
        (without, [("sides", "a", 0, "hp")], "hp:   9  # Hurt", "# Hurt"),
        (without, [("sides", "a", 1)], "    - name: Bo\n", ""),
        (with_key_renamed, [("sides", "a"), "the party"], "  a:", "  the party:"),
    ],
)
def test_only_what_was_asked_for_changes(edit, arguments, old, new):
    assert edit(BLOCK, *arguments) == BLOCK.replace(old, new)


@pytest.mark.parametrize(
    ("text", "edit", "arguments", "result"),
    [
        ("a: {b: 1} # c", with_value, [("a", "d"), "x, y"], "a: {b: 1, d: 'x, y'} # c"),
        ("a: {b: 1, c: 2}", without, [("a", "b")], "a: {c: 2}"),
        (
            "a:\n  - n: 1 # c\n    # d\n    m: 2",
            without,
            [("a", 0, "n")],
            "a:\n  - # c\n    # d\n    m: 2",
        ),
        ("a: 1\nb: 'Orc #2' # c\n", without, [("b",)], "a: 1\n# c\n"),
        ("a: # c\n  n: 1 # d\n  m: 2 # e", with_value, [("a",), "b"], "a: b # e\n# c\n# d"),
        ("a: [b, c]", without, [("a", 1)], "a: [b]"),
        ("a: [] # c", with_item, [("a",), "b"], "a: [b] # c"),
        ("a: [{n: 1}]", with_item, [("a",), {"n": "2"}], "a: [{n: 1}, {n: 2}]"),
        ("a:\n- b\nc: 1", with_item, [("a",), "d"], "a:\n- b\n- d\nc: 1"),
        ("a: # c\nb: 1", with_item, [("a",), {"n": "1"}], "a: # c\n  - n: 1\nb: 1"),
        ("a: x.csv # c", with_item, [("a",), {"n": "1"}], "a:\n  - x.csv # c\n  - n: 1"),
        ("a:\n  n: 1\n  m: 2", with_item, [("a",), {"n": "3"}], "a:\n  - n: 1\n    m: 2\n  - n: 3"),
        ("a:\n  - n: 1\n    m: 2", without, [("a", 0, "n")], "a:\n  - m: 2"),
        ("a:\n  - x.csv", with_value, [("a", 0), {"from": "x.csv"}], "a:\n  - from: x.csv"),
        ("a: >\n  b\n  c\n\nd: 1", with_value, [("a",), "e"], "a: e\n\nd: 1"),
        (
            "a: &x {n: 1}\nb: {<<: *x}",
            with_value,
            [("b", "n"), "2"],
            "a: &x {n: 1}\nb: {<<: *x, n: 2}",
        ),
        ('{"a": {"b": 1}}', with_value, [("a", "b"), "2"], '{"a": {"b": 2}}'),
    ],
)
def test_other_layouts_are_kept_too(text, edit, arguments, result):
    assert edit(text, *arguments) == result


@pytest.mark.parametrize(
    ("text", "edit", "arguments"),
    [
        ("a: &x {n: 1}\nb: *x", with_value, [("b", "n"), "2"]),
        ("a: &x 1\nb: *x", with_value, [("a",), "2"]),
        ("a: &x {n: 1}\nb: *x", without, [("a",)]),
        ("a: [", with_value, [("a",), "2"]),
    ],
)
def test_an_edit_that_would_change_something_else_is_refused(text, edit, arguments):
    with pytest.raises(TablelawError, match="Change it in the text"):
        edit(text, *arguments)
