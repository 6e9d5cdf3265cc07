import base64
import http.client
import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin

import lxml.html
import pytest

import gkdsl
from gkdsl.studio.app import Studio
from gkdsl.studio.http import Request, Response

from support import TANK_TV, tank


class Answer(NamedTuple):
    response: Response
    place: str

    @property
    def status(self):
        return self.response.status

    @property
    def page(self):
        return lxml.html.fragment_fromstring(self.response.body.decode(), create_parent=True)

    @property
    def text(self):
        return self.text_of(None)

    def text_of(self, id_):
        found = self.page.get_element_by_id(id_) if id_ else self.page
        return " ".join(found.text_content().split())

    def note(self, name):
        return unquote(self.response.headers.get(f"X-{name.title()}", ""))


class Visitor:
    """Uses the studio as its script does, with no browser."""

    def __init__(self, app):
        self.app = app

    def get(self, place):
        return Answer(self.app.respond(Request.parse("GET", place)), place)

    def post(self, action, fields=(), files=(), here="/units"):
        """`fields` are pairs or a dict, and each of `files` is a field, a name and bytes."""
        pairs = list(fields.items() if isinstance(fields, dict) else fields)
        encoded = [[field, name, base64.b64encode(data).decode()] for field, name, data in files]
        body = json.dumps({"fields": pairs, "files": encoded, "here": here}).encode()
        answer = Answer(self.app.respond(Request.parse("POST", action, body)), here)
        return answer._replace(place=answer.note("place") or here)

    def submit(self, shown, form_id, *values, action=None, files=(), **fields):
        """Sends a form of a page that was shown earlier, with these values in its boxes."""
        form = shown.page.get_element_by_id(form_id)
        hidden = [(one.name, one.value) for one in form.xpath(".//input[@type='hidden']")]
        pairs = [*hidden, *(("value", value) for value in values), *fields.items()]
        path, _, query = form.action.partition("?")
        return self.post(f"{urljoin(path, action)}?{query}", pairs, files, shown.place)


@pytest.fixture
def studio(desk):
    """On a project with one tank. After writing a file, call `studio.app.files_changed(set())`."""
    desk.write("gkdsl.yaml", "name: Trials\n")
    desk.write("cards/a.gk", tank())
    with closing(Studio(Path())) as app:
        yield Visitor(app)


@pytest.fixture(scope="session")
def armor_15_tv(tmp_path_factory):
    """The TV of `tank(armor=15)`, which is the edit that many tests make."""
    path = tmp_path_factory.mktemp("armor") / "a.gk"
    path.write_text(tank(armor=15), encoding="utf-8")
    tv = gkdsl.explain("tank", path)["tv"]["value"]
    assert tv > TANK_TV
    return tv


class Served:
    """`gkdsl studio` or `gkdsl preview`, in the desk's folder, with a home folder of its own."""

    def __init__(self, home):
        self.command, self.program = "studio", [sys.executable, "-m", "gkdsl"]
        self.home, self.port, self.token, self._process = home, 0, "", None

    @property
    def environment(self):
        return os.environ | {"HOME": str(self.home), "USERPROFILE": str(self.home)}

    def start(self, *arguments):
        """Returns the address that it prints."""
        command = [*self.program, self.command, *arguments, "--port", str(self.port)]
        self._process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=self.environment
        )
        line = self._process.stdout.readline()
        found = re.search(r" at (http://127\.0\.0\.1:(\d+)/\?token=(\w+)) ", line)
        self.port, self.token = int(found[2]), found[3]
        return found[1]

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.communicate()
        self._process = None

    def address(self, place=""):
        return f"http://127.0.0.1:{self.port}/?token={self.token}#{place}"

    def ask(self, method, path, body=None, **headers):
        """With the token, unless `X_Token` says otherwise. The answer's `body` has been read."""
        headers = {n.replace("_", "-"): v for n, v in ({"X_Token": self.token} | headers).items()}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
        return response


@pytest.fixture
def server(desk, tmp_path_factory):
    """Not yet started."""
    made = Served(tmp_path_factory.mktemp("home"))
    yield made
    made.stop()


@pytest.fixture
def served(desk, server):
    """Started, on a project with one tank."""
    desk.write("gkdsl.yaml", "name: Trials\n")
    desk.write("cards/a.gk", tank())
    server.start()
    return server


@pytest.fixture
def tab(served, page):
    """Chromium, on the studio's first page. `tab.goto(served.address(place))` goes to another."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    page.goto(served.address())
    return page
