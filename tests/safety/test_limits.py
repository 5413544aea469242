"""Just past each limit is a refusal that says so. Just inside, the rules run."""

import io
import zipfile

import pytest

from safety.small_rules import ENCOUNTER, lines, ruleset


def setting_harm(formula, **more):
    return {"rules.yaml": ruleset(f'[{{set: {{harm: "{formula}"}}}}]', **more)}


def rolling(keys):
    return {"rules.yaml": ruleset(f"[{{roll: it, {keys}}}, {{set: {{harm: rolled(it)}}}}]")}


def with_side(side, **files):
    return {"rules.yaml": ruleset(), "fight.yaml": ENCOUNTER.replace("{name: Bob}", side), **files}


def chain_of_formulas(length):
    chain = "  f0: hp\n" + lines("  f@: f# + 1", length)
    return setting_harm(f"actor.f{length}", formulas=chain)


def workbook_of(size):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * size)
    return packed.getvalue()


ALIASES = "scene:\n  a0: &a0 [1, 1]\n" + lines("  a@: &a@ [*a#, *a#]", 40)
DOUBLING_FORMULAS = "  f0: hp\n" + lines("  f@: f# + f#", 40)
DOUBLING_RESULTS = "procedures:\n  p40: {results: {r: 0}}\n" + lines(
    "  p#: {steps: [{do: p@, as: a, report: yes}, {do: p@, as: b, report: yes}]}", 40
)
WIDE_CATALOGUE = (
    f"catalogues:\n  tool:\n    fields:\n{lines('      c#: 0', 500)}"
    f"    entries:\n{lines('      e#: {}', 500)}"
)
DEEP_CALLS = "procedures:\n  p500: {}\n" + lines("  p#: {steps: [{do: p@, as: a}]}", 500)
CHAINED_DEFAULTS = "sheet:\n  s0: 1\n" + lines("  s@: s# + 1", 400)
MANY_WORDS = f"sheet:\n  pick:\n    one_of:\n{lines('      - w#', 101)}"

PAST = {
    "file size": (lambda: {"rules.yaml": ruleset() + "#" * 2_000_000}, "limit of 2 MB"),
    "roster size": (lambda: with_side("r.csv", **{"r.csv": "name\n" * 400_001}), "limit of 2 MB"),
    "workbook size": (lambda: with_side("r.xlsx", **{"r.xlsx": workbook_of(20_000_001)}), "20 MB"),
    "levels": (lambda: {"rules.yaml": ruleset("[" * 50_000)}, "100 levels"),
    "values": (lambda: {"rules.yaml": ruleset(f"[{'1,' * 200_000}]")}, "200,000 values"),
    "aliases": (lambda: {"rules.yaml": ruleset(more=ALIASES)}, "200,000 values"),
    "formula length": (lambda: setting_harm("1+" * 2_000 + "1"), "4,000 characters"),
    "brackets": (lambda: setting_harm("(" * 51 + "1" + ")" * 51), "50 levels"),
    "signs": (lambda: setting_harm("-" * 3_000 + "1"), "50 levels"),
    "formula parts": (lambda: setting_harm("actor.f40", formulas=DOUBLING_FORMULAS), "too large"),
    "formula chain": (lambda: chain_of_formulas(200), "too deep"),
    "default chain": (lambda: setting_harm("actor.s400", more=CHAINED_DEFAULTS), "too deep"),
    "text": (lambda: {"rules.yaml": ruleset(f"[{{say: {'a' * 1_001}}}]")}, "1,000 characters"),
    "written number": (lambda: setting_harm(10**15 + 1), "1,000,000,000,000,000"),
    "typed number": (lambda: with_side(f"{{name: B, hp: -{10**15 + 1}}}"), "1,000,000,000,000,000"),
    "product": (lambda: setting_harm("actor.hp" + " * 99999" * 9), "1,000,000,000,000,000"),
    "written pool": (lambda: rolling("dice: 1001, sides: 6"), "limit of 1,000"),
    "worked-out pool": (lambda: rolling("dice: actor.hp * 201, sides: 6"), "limit of 1,000"),
    "written sides": (lambda: rolling("sides: 1001"), "1 to 1,000 sides"),
    "worked-out sides": (lambda: rolling("sides: actor.hp * 201"), "1 to 1,000 sides"),
    "count": (lambda: with_side("{name: B, count: 500}"), "limit of 500"),
    "huge count": (lambda: with_side(f"{{name: B, count: {10**15}}}"), "limit of 500"),
    "roster rows": (lambda: with_side("r.csv", **{"r.csv": "name\n" + lines("c#", 9_000)}), "500"),
    "name": (lambda: with_side(f"{{name: {'B' * 101}}}"), "limit of 100"),
    "house rules": (lambda: with_side(f"{{name: B}}\nhouse_rules: [{'a, ' * 101}]"), "of 100"),
    "results": (lambda: {"rules.yaml": ruleset(more=DOUBLING_RESULTS)}, "limit of 20,000"),
    "catalogue": (lambda: {"rules.yaml": ruleset(more=WIDE_CATALOGUE)}, "limit of 200,000"),
    "calls": (lambda: {"rules.yaml": ruleset(more=DEEP_CALLS)}, "too deep"),
    "named field": (lambda: setting_harm("actor.(actor.pick)", more=MANY_WORDS), "at most 100"),
}
INSIDE = {
    "file size": (lambda: setting_harm(7, more="#" * 1_990_000), 7),
    "formula length": (lambda: setting_harm("1+" * 1_999 + "1"), 2_000),
    "brackets": (lambda: setting_harm("(" * 50 + "1" + ")" * 50), 1),
    "nested sums": (lambda: setting_harm("max(0, 1 + 1 * " * 50 + "actor.hp" + ")" * 50), 55),
    "formula chain": (lambda: chain_of_formulas(75), 80),
    "number": (lambda: setting_harm(-(10**15)), -(10**15)),
    "pool": (lambda: rolling("dice: 1000, sides: 1"), 1_000),
    "sides": (lambda: rolling("dice: 0, sides: 1000"), 0),
    "characters": (lambda: with_side("{name: B, count: 499}") | setting_harm(7), 7),
}


@pytest.mark.parametrize("limit", PAST)
def test_past_a_limit_is_a_refusal(run, limit):
    files, message = PAST[limit]
    result = run("resolve fight.yaml", files())
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[0]
    assert len(result.stderr) < 2_000


@pytest.mark.parametrize("limit", INSIDE)
def test_inside_a_limit_the_rules_run(run, limit):
    files, harm = INSIDE[limit]
    result = run("resolve fight.yaml --json", files())
    assert f'"results": {{"harm": {harm}}}' in result.stdout, result.stderr
