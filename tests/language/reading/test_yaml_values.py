import pytest

from tablelaw import limits
from tablelaw.faults import Faults, Source, TablelawError
from tablelaw.language.reading.document import parse_document
from tablelaw.language.reading.files import normalise
from tablelaw.language.reading.nodes import Mapping, Sequence
from tablelaw.language.reading.yaml_parser import build_nodes


def parse(text):
    faults = Faults()
    with faults.collecting():
        node = build_nodes(Source("value.yaml", normalise(text)), faults)
    faults.raise_if_any()
    return node


def plain(node):
    if isinstance(node, Mapping):
        return {key.text: plain(value) for key, value in node.entries}
    return [plain(item) for item in node.items] if isinstance(node, Sequence) else node.text


@pytest.mark.parametrize("text", ["No", "On", "007", "010", "1:30", "Null", "Sword [magic]", "3.0"])
def test_a_scalar_stays_the_text_that_was_typed(text):
    assert plain(parse(f"name: {text}")) == {"name": text}


def test_nothing_and_a_bare_tilde_are_empty():
    assert plain(parse("a:\nb: ~\nc: '~'")) == {"a": "", "b": "", "c": "~"}


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later():
    text = "a: &a {Might: 1, luck: 1}\nb: &b {luck: 2, pace: 2}\nc: {might: 3, <<: [*a, *b]}"
    assert plain(parse(text))["c"] == {"might": "3", "luck": "1", "pace": "2"}


def test_a_number_and_its_negative_are_different_keys():
    assert plain(parse("{-1: a, 1: b}")) == {"-1": "a", "1": "b"}


def test_a_repeated_key_shows_both_places():
    with pytest.raises(TablelawError) as raised:
        parse("Might: 1\nluck: 2\nmight: 3")
    (fault,) = raised.value.faults
    assert (fault.place.line, fault.related[0].place.line) == (3, 1)


def test_a_formula_may_go_on_with_a_minus():
    assert plain(parse("x: a\n  - b")) == {"x": "a - b"}


@pytest.mark.parametrize(
    "text",
    [
        "x: a + Z",
        "x: &mark a + Z",
        "x: &mark  # remark\n  a + Z",
        "x: a +\n   b +\n\n   Z",
        "x: 'it''s + Z'",
        'x: "a +\n  Z"',
        'x: "a \\u2212 \\"b\\" \\n\\\n  + Z"',
        "x: >  # a remark\n  a +\n  Z\n",
        "x: &mark |-\n  a +\n    Z\n",
        "{é: ë, x: a + Z}",
    ],
)
def test_a_character_of_a_value_is_found_where_it_was_written(text):
    scalar = parse(text).get("x")
    place = scalar.place_at(scalar.text.index("Z"))
    before = text[: text.index("Z")].split("\n")
    assert (place.line, place.column) == (len(before), len(before[-1]) + 1)


def test_a_value_starts_after_its_anchor():
    assert parse("x: &mark 'a'").get("x").place.column == 10


def test_steps_nest_to_the_limit():
    # The root, `changes`, the change and the innermost step are a level each.
    depth = limits.FILE_LEVELS - 4
    steps = "{repeat: " * depth + "{say: deep}" + "}" * depth
    text = f"format: 1\nhouse_rule: a\nfor: b\nchanges: [{{after: c, steps: {steps}}}]"
    assert parse_document(Source("deep.yaml", text)).kind == "house_rule"


def doubling(first, times):
    copies = (f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(times))
    return "\n".join([f"a0: &a0 {first}", *copies])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 101 + "]" * 101, "100 levels"),
        ("[" * 1_000_000, "100 levels"),
        (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "100 levels"),
        (doubling("x", 40), "200,000 values"),
        (doubling("x" * 1_000_000, 10), "200,000 values"),
        ("a: &a [*a]", "nothing above"),
        ("a: \x1b[2J", "control character"),
    ],
    ids=lambda value: value[:12],
)
def test_what_could_do_harm_is_refused(text, message):
    with pytest.raises(TablelawError, match=message):
        parse(text)


def test_a_text_past_the_size_limit_is_refused():
    with pytest.raises(TablelawError, match="2 MB"):
        parse_document(Source("value.yaml", "ruleset: " + "x" * 2_000_001))
