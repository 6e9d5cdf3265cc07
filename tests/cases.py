"""For a test with several cases that are each slow to build."""

import pytest


def first_is_quick(cases):
    """The first case is in every run, and the rest need `--all`."""
    first, *rest = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*first), *(pytest.param(*case, marks=pytest.mark.slow) for case in rest)]
