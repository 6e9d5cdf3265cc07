import os
from pathlib import Path

import pytest

import gkdsl
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.formatter import format_tree

from layouts import comments_of, for_examples, records_of, source, tree_of
from support import ROOT, tank

MESSY = """\


# About the file.


VEHICLE   mine\t"Mine"  EXTENDS panzer_3j
{   # about the record

    crew :4    # four
  mass: 20 t


      # the guns
  weapons: m3_75mm( arc:T ,ammo : 60 ),   # main
     2×light_mg(arc: F,  # bow
                ammo: 9)
  perks: [
     amphibious,
     low_profile,
  ]  # two
  ground: 4 / 7
  # the end

}
perk a {}
# About b.
perk b { points: 1 }  # cheap"""
TIDY = """\
# About the file.

VEHICLE mine "Mine" extends panzer_3j {  # about the record
  crew: 4  # four
  mass: 20t

  # the guns
  weapons: [
    m3_75mm(arc: T, ammo: 60)  # main
    # bow
    2 x light_mg(arc: F, ammo: 9)
  ]
  perks: amphibious, low_profile  # two
  ground: 4/7
  # the end
}

perk a

# About b.
perk b {
  points: 1
}  # cheap
"""


@for_examples(source())
def test_same_records_same_comments_and_stable(text):
    before = tree_of(text)
    after = tree_of(tidy := format_tree(before))
    assert records_of(after.declarations) == records_of(before.declarations)
    assert comments_of(after) == comments_of(before)
    assert format_tree(after) == tidy


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: b"\xff\xfe" + text.replace("\n", "\r\n").encode("utf-16-le"),
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    ],
)
def test_it_keeps_the_encoding_and_the_line_ends(desk, save):
    path = desk.write("cards/a.gk", save(MESSY))
    before = gkdsl.load()
    assert desk.ok("fmt").out == f"Tidied {path}\n"
    assert path.read_bytes() == save(TIDY)
    assert gkdsl.load() == before
    assert desk.ok("fmt").out == "1 file is tidy already.\n"


def test_check_changes_nothing_and_says_where(desk):
    path = desk.write("a.gk", text := tank().replace("crew: 4", "crew:4"))
    result = desk.run("fmt", "--check", path)
    assert (result.status, path.read_text()) == (1, text)
    assert "unformatted" in result.err
    assert "a.gk:5:8" in result.err


@pytest.mark.parametrize(
    "faulty", [MESSY.replace(":4", "=4").encode(), "# é\nperk   a".encode("cp1252")]
)
def test_a_file_that_cannot_be_read_is_left_and_the_others_are_done(desk, faulty):
    bad, good = desk.write("cards/a.gk", faulty), desk.write("cards/b.gk", "perk  p{pionts:1}")
    result = desk.run("fmt")
    assert (result.status, result.err.count("error[")) == (1, 1)
    assert (bad.read_bytes(), good.read_text()) == (faulty, "perk p {\n  pionts: 1\n}\n")


def test_an_argument_that_is_printed_as_typed_stays_as_typed(desk):
    desk.write("cards/a.gk", "perk p { takes: reach }\n" + tank(perks="p(3 / 6 km)"))
    desk.ok("fmt")
    assert gkdsl.load()["gear_krieg"]["vehicles"]["tank"]["perks"][0]["arguments"] == {
        "reach": "3 / 6 km"
    }


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_it_keeps_links_and_modes_and_leaves_packs_and_the_library_alone(desk):
    assert "no-sources" in desk.run("fmt").err
    desk.write("gkdsl.yaml", "uses: [cards/pack]")
    pack, real = desk.write("cards/pack/a.gk", MESSY), desk.write("elsewhere.txt", MESSY)
    real.chmod(0o640)
    Path("cards/a.gk").symlink_to(real.resolve())
    desk.ok("fmt")
    assert (real.read_text(), real.stat().st_mode & 0o777, pack.read_text()) == (TIDY, 0o640, MESSY)
    assert Path("cards/a.gk").is_symlink()


def test_the_library_and_the_starter_are_tidy(desk):
    desk.ok("init", "new")
    desk.ok("fmt", "--check", CARDS, ".")


@pytest.mark.slow
def test_an_import_is_tidy(desk):
    sheets = ROOT / "tests/compatibility/format_1"
    desk.ok("import", *sheets.glob("typed/*.csv"), "--out", "typed.gk")
    desk.ok("build", CARDS, "--format", "xlsx")
    for game in ("gear_krieg", "krieg_ist_mist"):
        desk.ok("import", f"build/{game}.xlsx", "--out", f"{game}.gk")
    desk.ok("fmt", "--check", ".")
