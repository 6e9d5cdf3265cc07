import pytest
from editor import Editor


@pytest.fixture(scope="session")
def _running():
    editor = Editor()
    yield editor
    assert editor.leave() == 0


@pytest.fixture
def editor(_running, desk, tmp_path):
    """One long-lived server, with no folder open. Nothing may go wrong in it."""
    (tmp_path / "cards").mkdir()
    logged = _running.log
    yield _running
    for uri in [*_running.texts]:
        _running.close(uri)
    _running.ask("workspace/symbol", query="")
    assert _running.log == logged
