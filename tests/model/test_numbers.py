from fractions import Fraction

import pytest

from gkdsl.model.numbers import decimal


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [
        ("1/3", 2, "0.33"),
        ("1/20", 2, "0.05"),
        ("5/2", 2, "2.5"),
        ("5/2", 0, "3"),
        ("-5/2", 0, "-2"),
        ("-1/8", 2, "-0.12"),
        ("-1/1000", 2, "0"),
        ("99.999", 2, "100"),
    ],
)
def test_decimal_rounds_a_half_up_and_has_no_trailing_zeros(value, places, text):
    assert decimal(Fraction(value), places) == text
