"""How today's output may differ from the release's, and still keep its promise."""

import pytest

from released.v1.driving import dice_in


def assert_holds(found, expected, where="the output"):
    """Keys may have been added, at any depth. Nothing else may differ."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where} has lost {key!r}"
            assert_holds(found[key], value, f"{where}[{key!r}]")
    else:
        assert (found, type(found)) == (expected, type(expected)), where


def assert_same_play(found, expected):
    assert_holds(found, {key: value for key, value in expected.items() if key != "first_dice"})
    assert list(found["state"]) == list(expected["state"])
    assert dice_in(found["trace"])[: len(expected["first_dice"])] == expected["first_dice"]


def assert_same_odds(found, expected):
    assert_holds(found, {key: value for key, value in expected.items() if key != "results"})
    for name, result in expected["results"].items():
        chances = dict(found["results"][name]["distribution"])
        assert sum(chances.values()) == pytest.approx(1), name
        for value, chance in result["distribution"]:
            assert chances.get(value, 0) == pytest.approx(chance, abs=1e-9), (name, value)
        if "mean" in result:
            assert found["results"][name]["mean"] == pytest.approx(result["mean"], abs=1e-7), name


def assert_close_figures(found, expected, fights):
    """A simulation may draw other dice. Five standard errors leave no room for bad luck."""

    def assert_close(figure, share_or_spread, name):
        key = "share" if "share" in share_or_spread else "mean"
        deviation = share_or_spread["deviation"]
        allowed = 5 * deviation / fights**0.5 + 3 / fights
        assert figure[key] == pytest.approx(share_or_spread[key], abs=allowed), name

    for section in ("draws", "stalemates", "length"):
        assert_close(found[section], expected[section], section)
    for section in ("wins", "out", "tallies"):
        for name, figure in expected[section].items():
            assert_close(found[section][name], figure, (section, name))


def assert_in_order(text, lines):
    at = 0
    for line in lines:
        assert line in text[at:], f"{line!r} should follow {text[max(0, at - 200) : at]!r}"
        at = text.index(line, at) + len(line)
