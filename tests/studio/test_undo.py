"""Undo beside an editor and another studio, and the problems that a change causes elsewhere."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lxml.html
import pytest

from support import record, slow_except, tank

ID = "record=gear_krieg:vehicle:tank"
TANK = f"/design?{ID}"
A = Path("cards/a.gk")
TWO = tank(weapons="light_mg(ammo: 5), heavy_mg(ammo: 5)") + "\n" + tank("twin")


def opened(studio, desk, text, place=TANK):
    desk.write(A, text)
    studio.app.files_changed(set())
    return studio.get(place)


def delete(studio, id_):
    [form] = studio.get(f"/delete?record=gear_krieg:vehicle:{id_}").page.xpath("//form")
    return studio.post(form.action, dict(form.fields))


def test_a_step_ends_with_the_visit_to_its_box(studio):
    shown = studio.get(TANK)
    for typed, visit in (("1", "a"), ("16", "a"), ("1", "b"), ("18", "b")):
        shown = studio.submit(shown, "form-armor", typed, visit=visit)
    studio.post("/undo")
    assert A.read_text() == tank(armor=16)
    studio.post("/undo")
    assert A.read_text() == tank()


EDITORS = {
    "a comment above": lambda text: "# Mine\n" + text,
    "a comment below, with no line end": lambda text: text + "# Mine",
    "a comment on the line": lambda text: text.replace("\n  ground", "  # thick\n  ground", 1),
    "a comment on every line": lambda text: text.replace("\n  ", "  # x\n  "),
    "another field": lambda text: text.replace("crew: 4", "crew: 2", 1),
    "another entry of the line": lambda text: text.replace("heavy_mg(ammo: 5)", "heavy_mg"),
    "a record that is alike": lambda text: tank("first", armor=15) + text,
    "the records moved": lambda text: "\n".join(p.strip() + "\n" for p in text.split("\n\n")[::-1]),
    "another id": lambda text: text.replace("vehicle tank", "vehicle beast"),
    "other line ends": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("  ", "\t"),
}


@pytest.mark.parametrize("name", slow_except(["a comment on the line", "another id"], EDITORS))
def test_undo_and_redo_keep_what_an_editor_changed(studio, desk, name):
    edit = EDITORS[name]
    shown = studio.submit(opened(studio, desk, TWO), "form-armor", "15")
    studio.submit(shown, "form-weapons/0/ammo", "9")
    changed = edit(A.read_text())
    desk.write(A, changed.encode())
    assert [studio.post("/undo").status for _ in range(2)] == [200, 200]
    assert A.read_bytes().decode() == edit(TWO)
    studio.post("/redo"), studio.post("/redo")
    assert A.read_bytes().decode() == changed


@pytest.mark.parametrize("id_", ["tank", "twin"])
@pytest.mark.parametrize("edit", list(EDITORS.values())[:2])
def test_a_deleted_record_comes_back_beside_a_new_comment(studio, desk, id_, edit):
    opened(studio, desk, TWO)
    delete(studio, id_)
    desk.write(A, edit(A.read_text()))
    studio.post("/undo")
    assert A.read_text() == edit(TWO)


def test_a_comment_outlives_the_line_or_the_file_that_is_undone(studio, desk):
    shown = studio.post("/new", {"variant": "gear_krieg:vehicle:tank", "name": "V"})
    file = Path("cards/vehicles.gk")
    shown = studio.submit(shown, "form-crew", "3")
    before = file.read_text()
    studio.submit(shown, "form-armor", "15")
    desk.write(file, file.read_text().replace("armor: 15", "armor: 15  # thick"))
    studio.post("/undo")
    assert file.read_text().split() == before.replace("crew: 3", "crew: 3 # thick").split()
    desk.write(file, file.read_text() + tank("theirs"))
    assert [studio.post("/undo").status for _ in range(2)] == [200, 200]
    assert file.read_text() == "# thick\n" + tank("theirs")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ammo: 9", "ammo: 90"),
        ("light_mg(ammo: 9), heavy_mg(ammo: 5)", "heavy_mg(ammo: 9), light_mg(ammo: 9)"),
        ("light_mg(ammo: 9), ", ""),
    ],
)
def test_a_conflict_changes_nothing_and_does_not_block_earlier_steps(studio, desk, old, new):
    shown = studio.submit(opened(studio, desk, TWO), "form-armor", "15")
    studio.submit(shown, "form-weapons/0/ammo", "9")
    desk.write(A, theirs := A.read_text().replace(old, new))
    refused = studio.post("/undo")
    assert (refused.status, A.read_text()) == (409, theirs)
    assert "The change to weapons of Tank cannot be undone" in refused.text
    studio.post("/undo")
    assert A.read_text() == theirs.replace("armor: 15", "armor: 12")


def test_undo_does_not_give_a_field_twice(studio, desk):
    studio.submit(opened(studio, desk, tank(role='"Scout"')), "form-role", "")
    desk.write(A, tank(role='"Spy"'))
    assert (studio.post("/undo").status, A.read_text()) == (409, tank(role='"Spy"'))


def test_a_new_record_is_undone_after_its_neighbour_has_gone(studio, desk):
    file = desk.write("cards/vehicles.gk", tank("first") + "\n" + tank("second"))
    studio.post("/new", {"variant": "gear_krieg:vehicle:tank"})
    desk.write(file, file.read_text().replace(tank("second") + "\n", ""))
    studio.post("/undo")
    assert file.read_text() == tank("first")


def test_undo_never_reaches_a_record_that_only_looks_alike(studio, desk):
    text = tank() + tank("twin", armor=15)
    studio.submit(opened(studio, desk, text), "form-armor", "15")
    desk.write(A, tank("twin", armor=15))
    assert (studio.post("/undo").status, A.read_text()) == (409, tank("twin", armor=15))


def test_an_editors_change_between_two_keys_is_no_part_of_their_step(studio, desk):
    shown = studio.submit(studio.get(TANK), "form-armor", "1")
    desk.write(A, tank(armor=1, crew=2))
    studio.submit(shown, "form-armor", "15")
    studio.post("/undo")
    assert A.read_text() == tank(crew=2)


MOLES = """vehicle mole "Mole" extends t26

vehicle mole_2 "Mole II" extends mole {
  change weapons: atg_45mm_gun(ammo: 50)
}
"""
MOLE, MOLE_2 = (f"/design?record=gear_krieg:vehicle:{id_}" for id_ in ("mole", "mole_2"))


def caused(shown):
    return [link[1:] for link in shown.page.xpath("//*[@id='caused']//a/@href")]


def test_a_problem_in_another_record_is_shown_until_it_is_gone(studio, desk):
    shown = opened(studio, desk, MOLES + tank(crew="many"), MOLE)
    assert caused(shown) == []
    shown = studio.submit(shown, "form-weapons/0/id", source="kwk_50mm_l60")
    assert "Nothing in weapons matches" in shown.text_of("caused")
    assert caused(shown) == caused(studio.submit(shown, "form-crew", "4")) == [MOLE_2]
    assert caused(studio.get(MOLE_2)) == []  # there it stands at its field
    studio.post("/undo")
    assert caused(studio.post("/undo")) == []
    assert caused(studio.post("/redo")) == [MOLE_2]
    assert caused(studio.post("/dismiss")) == []


def test_the_editors_and_delete_show_what_they_broke(studio, desk):
    broken = 'vehicle mole "Mole" extends t26 { weapons: kwk_50mm_l60(arc: T, ammo: 80) }'
    shown = opened(studio, desk, MOLES, MOLE.replace("design", "source"))
    assert caused(studio.submit(shown, "text", text=broken)) == [MOLE_2]
    studio.post("/undo")
    desk.write("cards/b.gk", record("force f", units="mole_2"))
    shown = studio.submit(studio.get("/file?name=cards/a.gk"), "text", text=broken)
    assert "/design?record=gear_krieg:force:f" in caused(shown)
    studio.post("/undo")
    assert caused(delete(studio, "mole")) == [MOLE_2]


def test_a_problem_that_was_there_or_is_on_the_page_is_not_news(studio, desk):
    shown = opened(studio, desk, tank() + tank("bad", crew="many"))
    assert "Error" in studio.submit(shown, "form-armor", "12/20/36").text_of("field-armor")
    assert caused(studio.post("/rename?record=gear_krieg:vehicle:bad", {"id": "worse"})) == []
    assert caused(studio.get("/units")) == []


@pytest.mark.slow
def test_two_studios_lose_no_save(desk, served):
    other, saves = type(served)(served.home), 25
    desk.write(A, tank() + tank("twin"))

    def add_words(server, id_):
        """Every save adds a word of its own, so none can hide the loss of another."""
        where = f"record=gear_krieg:vehicle:{id_}"
        for number in range(saves):
            page = lxml.html.fromstring(server.ask("GET", f"/design?{where}").body)
            fields = dict(page.get_element_by_id("form-notes").fields)
            fields["value"] = f"{fields['value'].strip()} {id_}{number}"
            body = json.dumps({"fields": [*fields.items()], "here": f"/design?{where}"})
            assert server.ask("POST", f"/design/set?{where}", body).status == 200

    try:
        other.start()
        assert served.ask("POST", "/dismiss").status == 200  # it has now read both records
        with ThreadPoolExecutor() as pool:
            list(pool.map(add_words, (served, other), ("tank", "twin")))
    finally:
        other.stop()
    words = A.read_text().replace('"', " ").split()
    assert {f"{id_}{n}" for id_ in ("tank", "twin") for n in range(saves)} <= set(words)
    assert sorted(map(str, Path().rglob("*"))) == ["cards", str(A), "gkdsl.yaml"]


def test_a_save_waits_for_the_lock_which_ends_with_its_process(studio, monkeypatch):
    holder = (
        "from pathlib import Path; from gkdsl.workspace.safe_writes import project_lock\n"
        "with project_lock(Path.cwd()): print(flush=True); input()"
    )
    monkeypatch.setattr("gkdsl.workspace.safe_writes._LOCK_TIMEOUT", 0.2)
    shown, pipes = studio.get(TANK), dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", holder], **pipes) as process:
        process.stdout.readline()
        assert "Another gkdsl" in studio.submit(shown, "form-armor", "15").text
        assert A.read_text() == tank()
        process.kill()
    studio.submit(shown, "form-armor", "15")
    assert A.read_text() == tank(armor=15)


def test_a_browser_saves_with_no_lock(studio, monkeypatch):
    shown = studio.get(TANK)
    monkeypatch.setitem(sys.modules, "filelock", None)
    monkeypatch.setattr(sys, "platform", "emscripten")
    studio.submit(shown, "form-armor", "15")
    assert A.read_text() == tank(armor=15)
