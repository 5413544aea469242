"""What it means for two ways of finding odds to agree."""

import math

import icepool
import pytest

from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.sampled_odds import sampled_odds
from tablelaw.engine.wasm.scenario import Scenario


def assert_exact(chances, expected):
    """`expected` is an icepool die, or a mapping from value to chance."""
    if isinstance(expected, icepool.Die):
        expected = dict(zip(expected.outcomes(), expected.probabilities(), strict=True))
    found = dict(chances.distribution)
    for value in {*found, *expected}:
        assert found.get(value, 0) == pytest.approx(float(expected.get(value, 0)), abs=1e-12), value


def assert_close_to_sample(exact, sampled):
    """Within five standard errors, for every value of every result."""
    for name, chances in exact.results.items():
        expected, seen = dict(chances.distribution), dict(sampled.results[name].distribution)
        assert set(seen) <= set(expected), name
        for value, chance in expected.items():
            error = math.sqrt(max(0, chance * (1 - chance)) / sampled.samples)
            assert abs(seen.get(value, 0) - chance) <= 5 * error + 3 / sampled.samples, (
                name,
                value,
            )


def sample_of(encounter, request, seed):
    prepared, run_options = encounter.loaded.prepared, RunOptions(seed, 40_000)
    scenario = Scenario(prepared, request, move=request.move(prepared))
    return sampled_odds(scenario, 40_000, run_options, run_options.cancellation()).odds
