"""The survey of speed has a case for everything that a user can wait for. Nothing is timed here."""

import pytest

pytest.importorskip("resource", reason="the benchmarks need Linux or macOS")

from benchmarks import survey
from gkdsl.studio import app


def test_every_command_format_page_request_and_call_has_a_case():
    assert survey.without_a_case() == []


def test_a_new_page_with_no_case_stops_the_survey(monkeypatch):
    monkeypatch.setitem(app._PAGES, "/medals", "medals.show")
    with pytest.raises(SystemExit, match="These need a case: studio GET /medals"):
        survey.run([], [40, 400], by_cpu=False)
