"""A rename or a quick fix in an editor rewrites a campaign's log."""

from pathlib import Path

import pytest
from editor import path_of

import gkdsl

from support import fates, war

A = Path("cards/a.gk")
CRUSADER, MATILDA = ("crusader_3", "heavy"), ("matilda_2", "lost")


def save(editor, change):
    for uri, text in editor.after(change).items():
        path_of(uri).write_bytes(text.encode())


@pytest.mark.parametrize("end", ["\r\n", pytest.param("\n", marks=pytest.mark.slow)])
def test_the_fix_for_a_unit_that_has_moved(editor, desk, end):
    desk.write(A, war().replace("\n", end))
    (fix,) = editor.type(A.read_bytes().decode()).fixes()
    save(editor, fix["edit"])
    assert gkdsl.check("cards") == []
    text = A.read_bytes().decode().replace("crusader_3, matilda_2,", "matilda_2, crusader_3,")
    assert editor.type(text).codes() == ["unit-moved"]
    (fix,) = editor.fixes()
    assert editor.codes() == ["unit-moved"]
    save(editor, fix["edit"])
    assert fates() == {"Red #1": MATILDA, "Red #2": CRUSADER}
    assert A.read_bytes().count(b"\n") == A.read_bytes().count(end.encode())


@pytest.mark.parametrize(
    ("old", "labels"), [('"Red"', ["New #1", "Boadicea"]), ('"Boadicea")', ["Red #1", "New"])]
)
def test_renaming_a_force_or_a_unit(editor, desk, old, labels):
    log = ['lost: "Boadicea"', 'hits: "Red #1"(heavy)']
    desk.write(A, text := war('crusader_3, matilda_2(name: "Boadicea")', log))
    editor.type(text.replace(old, f"{old[:2]}§{old[2:]}", 1))
    assert editor.here("prepareRename")["placeholder"] == old.strip('")')
    save(editor, editor.here("rename", newName="New"))
    assert fates() == dict(zip(labels, (CRUSADER, MATILDA), strict=True))
    assert gkdsl.check("cards") == []


def test_renaming_an_id_reaches_the_book(editor, desk):
    desk.write("gkdsl.yaml", "book:\n  order: [elk]\n  chapters: [one.md]\n")
    desk.write("one.md", "\ufeff# Winter\n\nSee the 🦌 [Elk](#elk).\n")
    desk.write(A, text := 'vehicle elk "Elk" extends t26\n')
    save(editor, editor.type(text.replace("elk", "e§lk")).here("rename", newName="moose"))
    assert "[moose]" in Path("gkdsl.yaml").read_text("utf-8")
    assert "🦌 [Elk](#moose)." in Path("one.md").read_text("utf-8")
