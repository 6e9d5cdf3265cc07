import pytest

from gkdsl.model.diagnostic import AlreadyReported, DiagnosticError, DiagnosticList


def test_catching_reports_a_diagnostic_error_once_and_goes_on():
    found = DiagnosticList()
    with found.catching():
        raise DiagnosticError("limit", "Too long.")
    with found.catching():
        raise AlreadyReported
    assert [diagnostic.code for diagnostic in found.all] == ["limit"]


def test_catching_does_not_hide_a_bug():
    with pytest.raises(KeyError), DiagnosticList().catching():
        raise KeyError
