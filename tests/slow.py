"""Keeps some of a test's cases for `--all`."""

import pytest


def slow_except(quick, cases):
    """The cases, for `parametrize`. Those that are not in `quick` are marked as slow."""
    assert all(case in cases for case in quick)
    rows = {case: case if isinstance(case, tuple) else (case,) for case in cases}
    return [pytest.param(*rows[c], marks=() if c in quick else pytest.mark.slow) for c in cases]
