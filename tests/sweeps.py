"""Long sweeps, of which a quick run takes only the first cases."""

import pytest


def sweep(cases, quick):
    return [
        pytest.param(case, marks=[pytest.mark.slow] if number >= quick else [])
        for number, case in enumerate(cases)
    ]
