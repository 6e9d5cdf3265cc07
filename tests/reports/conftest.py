import pytest

from gkdsl.games.gear_krieg.combat.worth import ReferencePanel
from gkdsl.pipeline import open_workspace
from gkdsl.schema.bundle import CARDS


@pytest.fixture(scope="session")
def library_norms():
    valuer = open_workspace([CARDS]).catalog("gear_krieg").valuer
    return {kind: valuer.norm(kind) for kind in ("vehicle", "gun", "squad")}


@pytest.fixture
def shared_norms(library_norms, monkeypatch):
    """Uses the default rules' norms, which each command would otherwise work out again."""
    monkeypatch.setattr(ReferencePanel, "norm", lambda _panel, kind: library_norms[kind])
