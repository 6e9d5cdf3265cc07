"""Who can reach the studio and the preview."""

import errno
import os
import signal
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from gkdsl.studio.server import WebServer

from support import slow_except, tank

NEW = "/new?kind=vehicle"
SCRIPT = "/studio/web/loopback.js"
posix = pytest.mark.skipif(os.name != "posix", reason="needs file modes and a terminal")


@pytest.mark.parametrize("command", slow_except(["studio"], ["studio", "preview"]))
def test_without_the_token_everything_is_refused(desk, server, command):
    desk.write("cards/a.gk", tank())
    server.command = command
    server.start(".")
    for path in ("/", "/updates", "/units", "/state", SCRIPT, "/nothing", "/?token=%C3%A4"):
        for method in ("GET", "POST"):
            for token in ("", "guess"):
                answer = server.ask(method, path, X_Token=token)
                assert answer.status == 403
                assert b"Copy the whole address" in answer.body
                assert server.token not in f"{answer.headers}{answer.body}"
    assert server.ask("GET", f"/?token={server.token}", X_Token="").status == 200


def test_only_its_own_page_is_let_in(served):
    assert served.ask("GET", "/updates", Host=f"example.org:{served.port}").status == 403
    assert served.ask("GET", "/updates", Origin="http://example.org").status == 403
    assert served.ask("POST", NEW, X_Token="").status == 403
    assert served.ask("POST", NEW, Origin="http://127.0.0.1:1").status == 403
    for path in ("/cards/a.gk", "/studio/web/../app.py", "/studio/web/%2e%2e/app.py"):
        assert served.ask("GET", path).status == 404
    assert len([*Path("cards").iterdir()]) == 1
    assert served.ask("POST", NEW).status == 200
    assert len([*Path("cards").iterdir()]) == 2


@pytest.mark.slow
def test_the_cookie_that_other_ports_see_opens_only_the_scripts(served):
    cookie = served.ask("GET", "/").headers["Set-Cookie"].partition(";")[0]
    assert served.token not in cookie
    assert served.ask("GET", SCRIPT, X_Token="", Cookie=cookie).status == 200
    for path in ("/", "/updates", "/units"):
        assert served.ask("GET", path, X_Token="", Cookie=cookie).status == 403
    assert served.ask("GET", "/studio/web/../../units", X_Token="", Cookie=cookie).status == 404


@posix
@pytest.mark.slow
def test_the_token_lasts_until_its_secret_is_exposed(served):
    def token_after_a_restart():
        served.stop()
        served.start()
        return served.token

    first, secret = served.token, served.home / ".gkdsl/secret"
    assert (secret.stat().st_mode & 0o777, secret.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert token_after_a_restart() == first
    secret.chmod(0o644)
    assert token_after_a_restart() != first
    assert secret.stat().st_mode & 0o777 == 0o600
    assert sorted(map(str, Path().rglob("*"))) == ["cards", "cards/a.gk", "gkdsl.yaml"]


@pytest.mark.slow
def test_it_starts_with_no_home_folder(server):
    server.home /= "missing"
    server.start()
    assert server.ask("GET", "/").status == 200


def test_an_open_page_tells_nothing_to_whatever_takes_its_port(desk, served, tab, armor_15_tv):
    from playwright.sync_api import expect

    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.requestline}{self.headers}")
            self.send_response(200)
            self.end_headers()

        do_POST = do_GET

    tab.goto(served.address("/design?record=gear_krieg:vehicle:tank"))
    tab.reload()
    expect(tab.locator("#card img")).to_be_visible()
    served.stop()
    expect(tab.locator("#alerts")).to_contain_text("has stopped")
    with HTTPServer(("127.0.0.1", served.port), Stranger) as stranger:
        Thread(target=stranger.serve_forever, daemon=True).start()
        tab.get_by_role("textbox", name="Armor", exact=True).fill("15")
        expect(tab.locator("#field-armor .problem")).to_contain_text("Another project")
        stranger.shutdown()
    assert heard
    assert not [request for request in heard if served.token in request or "POST" in request]

    other = desk.write(served.home / "other/a.gk", tank())
    expect(tab.locator("#alerts")).to_contain_text("has stopped")
    served.start(str(other.parent))
    expect(tab.locator("#alerts")).to_contain_text("Another project")
    served.stop()
    served.start()
    expect(tab.locator(f"#card img[alt*='≈{armor_15_tv}']")).to_be_visible()
    assert (other.read_text(), Path("cards/a.gk").read_text()) == (tank(), tank(armor=15))


@posix
def test_the_browser_is_opened_through_a_private_file(desk, server, page):
    desk.write("cards/a.gk", tank())
    told = server.home / "told"
    browser = desk.write(server.home / "browser", f'#!/bin/sh\necho "$@" > "{told}"\n')
    browser.chmod(0o700)
    terminal, output = os.openpty()
    environment = server.environment | {"BROWSER": str(browser)}
    command = [*server.program, "preview", "--port", "0"]
    with subprocess.Popen(command, stdout=output, env=environment) as process:
        try:
            limit = time.monotonic() + 30
            while not (told.exists() and (address := told.read_text().strip())):
                assert time.monotonic() < limit
                time.sleep(0.05)
            file = Path(address.removeprefix("file://"))
            assert file.stat().st_mode & 0o077 == file.parent.stat().st_mode & 0o077 == 0
            page.goto(address)
            page.locator("article[data-id=tank]").wait_for()
        finally:
            process.send_signal(signal.SIGINT)
    os.close(terminal)
    os.close(output)
    assert not file.exists()


@pytest.mark.slow
def test_scripts_are_scripts_whatever_the_registry_says(server):
    wrong = "import mimetypes as m; m.add_type('text/plain', '.js'); m.add_type('text/xml', '.css')"
    server.program = [sys.executable, "-c", f"{wrong}; from gkdsl.cli.entry import run; run()"]
    server.start()
    for path, kind in ((SCRIPT, "text/javascript"), ("/emit/web/theme.css", "text/css")):
        assert server.ask("GET", path).headers.get_content_type() == kind


def test_it_takes_a_free_port_when_windows_has_reserved_its_own(desk, server, monkeypatch):
    def create_server(address, create=socket.create_server):
        if address[1]:
            raise PermissionError(errno.EACCES, "Forbidden by its access permissions")
        return create(address)

    monkeypatch.setattr(socket, "create_server", create_server)
    monkeypatch.setattr(Path, "home", lambda: server.home)
    monkeypatch.setattr(WebServer, "run", lambda _server, announce: announce())
    assert "The studio is open at http://127.0.0.1:" in desk.ok("studio").out
