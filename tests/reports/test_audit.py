"""The audit's summary of how near the estimates come."""

import pytest

from gkdsl.schema.bundle import CARDS

from support import TANK_TV, record, tank


@pytest.mark.parametrize("paths", [[], pytest.param([CARDS], marks=pytest.mark.slow)])
def test_the_audit_says_that_the_guns_are_in_sample(desk, paths):
    summary = desk.ok("audit", *paths, "--json").json["summary"]
    [guns] = summary["estimates_by_kind"]
    assert (guns["kind"], guns["estimates"], guns["sample"]) == ("gun", 18, "in_sample")
    assert "vehicle" in summary["unchecked_kinds"]
    said = desk.ok("audit", *paths).out
    assert "In-sample" in said
    assert "Source: Wargaming Companion" in said


def test_the_audit_keeps_kinds_and_samples_apart(desk):
    mine = record("gun mine extends atg_3in", printed_tv=38)
    estimate = desk.ok("explain", "t26", "--json").json["tv"]["value"]
    from_the_book = record("vehicle t26 extends t26", printed_tv=2 * estimate)
    desk.write("cards/a.gk", mine + from_the_book)
    groups = desk.ok("audit", "--json").json["summary"]["estimates_by_kind"]
    assert [(g["kind"], g["sample"], g["mean_error_percent"]) for g in groups] == [
        ("vehicle", "out_of_sample", 50),
        ("gun", "in_sample", 0),
        ("gun", "out_of_sample", 50),
    ]


def test_errors_are_given_by_kind_and_sample_and_never_pooled(desk):
    desk.write("cards/a.gk", tank(printed_tv=2 * TANK_TV))
    summary = desk.ok("audit", "--json").json["summary"]
    assert not {"mean_error_percent", "worst_error_percent"} & summary.keys()
    assert summary["estimates_by_kind"] == [
        {
            "kind": "vehicle",
            "sample": "out_of_sample",
            "estimates": 1,
            "mean_error_percent": 50,
            "worst_error_percent": 50,
        }
    ]


def test_a_misprint_comes_first_even_in_a_book_that_prices_everything_higher(desk):
    factors = {"a": 2, "b": 2.4, "typo": 6, "c": 2.2, "d": 1.8}
    cards = (tank(id_, printed_tv=round(n * TANK_TV)) for id_, n in factors.items())
    desk.write("cards/a.gk", "".join(cards))
    assert [u["id"] for u in desk.ok("audit", "--json").json["units"] if u["suspect"]] == ["typo"]
    said = desk.ok("audit").out
    assert "costs of 5 vehicles: 1 may be a misprint and 4 are set against estimates." in said
    assert [word for word in said.split() if word in ("typo", "b", "c", "d")] == ["typo", *"bcd"]
