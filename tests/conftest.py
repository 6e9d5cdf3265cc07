import gc
import json
import os
import re
import signal
from pathlib import Path

import pytest

import gkdsl
from gkdsl.cli.main import main
from gkdsl.schema.bundle import CARDS

from support import Result, documented_codes, json_validator, program

# The command collects seldom too. A long run's heap makes each collection slow.
gc.set_threshold(200_000, 20, 20)
# A background job ignores Ctrl-C, and so would the programs that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="write the generated files again")
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_ignore_collect(collection_path, config):
    """Without its driver it would be listed as skipped, before any mark could leave it out."""
    return (collection_path.name == "test_firefox.py" and not config.getoption("--all")) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    if not (config.getoption("--all") or config.getoption("-m")):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture
def same_as_file(request):
    def compare(path, text):
        if request.config.getoption("--update"):
            path.write_text(text, encoding="utf-8")
        assert path.read_text(encoding="utf-8") == text, "if this is meant, run with --update"

    return compare


class Desk:
    """An empty folder to work in, as a user would."""

    def __init__(self, capsys, validates_json):
        self._capsys, self._validates_json = capsys, validates_json

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        result = Result(status, *self._capsys.readouterr())
        # So every test also checks that the manual has the codes that it meets.
        assert {
            *re.findall(r"(?m)^(?:error|warning|note)\[([a-z-]+)\]", result.err)
        } <= documented_codes()
        if self._validates_json and "--json" in arguments and result.status in (0, 1):
            json_validator(arguments[0]).validate(result.json)
        return result

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.status == 0, result.err or result.out
        return result

    def problems(self, text):
        return gkdsl.check(self.write("cards/a.gk", text))

    def codes(self, text):
        return [problem["code"] for problem in self.problems(text)]

    def load(self, text, game="gear_krieg"):
        return gkdsl.load(self.write("cards/a.gk", text))[game]

    def build(self, text, *flags):
        self.write("cards/a.gk", text)
        return self.ok("build", *flags)

    def built_json(self, game="gear_krieg"):
        return json.loads(Path(f"build/{game}.json").read_bytes())


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys, request):
    monkeypatch.chdir(tmp_path)
    return Desk(capsys, validates_json=request.config.getoption("--all"))


@pytest.fixture(scope="session")
def library():
    return gkdsl.load(CARDS)


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser")
    playwright = pytest.importorskip("playwright.sync_api")
    flags = ["--disable-background-networking", "--no-proxy-server"]
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=path, args=flags, chromium_sandbox=not as_root
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    opened, errors = browser.new_page(), []
    opened.on("pageerror", errors.append)
    yield opened
    opened.close()
    assert errors == []
