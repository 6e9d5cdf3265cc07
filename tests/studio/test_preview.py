import http.client
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import tank


@pytest.fixture
def port(desk):
    desk.write("cards/a.gk", tank() + tank("other", "Other"))
    command = [sys.executable, "-m", "gkdsl", "preview", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.terminate()


def test_it_follows_saves_and_recovers_from_a_mistake(desk, port, page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    page.goto(f"http://127.0.0.1:{port}/")
    card = page.locator("article[data-id=tank]")
    expect(card.locator(".cost")).to_have_text("TV ≈33")
    first = card.locator(".front").get_attribute("src")

    # As an editor does it: a new file is moved over the old one.
    desk.write("cards/.new", tank(armor=15)).replace("cards/a.gk")
    expect(card.locator(".cost")).to_have_text("TV ≈43")
    expect(page.locator("article")).to_have_count(1)
    expect(card.locator(".front")).to_have_js_property("naturalWidth", 1000)
    assert card.locator(".front").get_attribute("src") != first

    desk.write("cards/a.gk", tank(armor=20).replace("armor", "armuor"))
    expect(page.locator("#problems")).to_contain_text("Did you mean `armor`?")
    expect(card.locator(".cost")).to_have_text("TV ≈43")

    desk.write("cards/a.gk", tank())
    desk.write("cards/more/b.gk", tank("new"))
    expect(page.locator("#problems")).to_be_hidden()
    expect(card.locator(".cost")).to_have_text("TV ≈33")
    expect(page.locator("article")).to_have_count(2)


def test_it_follows_a_pack_that_is_added_while_it_runs(desk, tmp_path_factory, port, page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    page.goto(f"http://127.0.0.1:{port}/")
    pack = tmp_path_factory.mktemp("pack")
    desk.write(pack / "a.gk", tank())
    desk.write("cards/gkdsl.yaml", f"uses: {pack.as_posix()}\n")
    desk.write("cards/a.gk", "vehicle mine extends tank")
    cost = page.locator("article[data-id=mine] .cost")
    expect(cost).to_have_text("TV ≈33")
    desk.write(pack / "a.gk", tank(armor=15))
    expect(cost).to_have_text("TV ≈43")


def test_it_serves_only_the_preview(port):
    def status(path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    assert status("/") == 200
    source = Path("cards/a.gk").resolve()
    for path in ("/cards/a.gk", "/../cards/a.gk", f"/{source}", "/cards/00/front.png"):
        assert status(path) == 404
    assert status("/", Host="example.org") == 403


def test_a_port_that_is_taken(desk, port):
    result = desk.run("preview", "--port", port)
    assert result.status == 1
    assert "--port" in result.err
