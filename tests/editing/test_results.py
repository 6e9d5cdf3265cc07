"""A tracker's result goes into its battle once, whole, or not at all."""

import textwrap
from pathlib import Path

import pytest

from support import TRACKED_WAR, result_text

A = Path("cards/a.gk")
HITS = 'hits: "Tank 1"(heavy, mp: 2, system: comms), "Tank 1"(heavy, also, system: fire_control)'
KORPS = result_text("korps", "wire", f'{HITS}\ncasualties: "Gruppe"(man: 2, killed: 1)')
RATS = result_text("rats", "wire", 'lost: "Tank 1"')


def take(desk, text, *flags, into="sand"):
    return desk.run("campaign", into, "--result", desk.write("result.txt", text), *flags)


def test_each_sides_result_goes_in_once(desk):
    desk.write(A, TRACKED_WAR)
    assert "Heavy hit (−2 MP, Comms out, Fire Control out)" in take(desk, KORPS).out
    chat = f"Here you are:\r\n{RATS.replace('# ', '')}and again\n{KORPS}Bye".replace("\n", "\r\n")
    out, saved = take(desk, chat).out, A.read_text()
    assert "Took the result of Rats" in out and "already has the result of Korps" in out
    assert 'lost: "Rats, Tank 1"' in saved and saved.count("heavy") == 2
    assert take(desk, RATS + KORPS).status == 0 and A.read_text() == saved


@pytest.mark.parametrize("mark", ["> ", ">> ", " > > "])
def test_a_result_that_is_quoted_in_a_mail_is_the_same(desk, mark):
    desk.write(A, TRACKED_WAR)
    assert "Took the result" in take(desk, textwrap.indent(KORPS, mark)).out
    assert "already has the result" in take(desk, KORPS).out


def test_a_later_result_replaces_only_its_own_side_and_only_if_asked(desk):
    desk.write(A, TRACKED_WAR)
    take(desk, KORPS + RATS)
    later, saved = result_text("korps", "wire", 'lost: "Tank 2"'), A.read_text()
    assert "[result-exists]" in take(desk, later).err and A.read_text() == saved
    assert "in place of 3" in take(desk, later, "--replace").out
    assert 'lost: "Rats, Tank 1", "Tank 2"' in A.read_text() and "heavy" not in A.read_text()


def test_a_result_with_no_battle_is_not_taken_into_two(desk):
    desk.write(A, TRACKED_WAR)
    text = result_text("korps", "", HITS)
    assert "[wrong-result]" in take(desk, text).err
    assert take(desk, text, into="wire").status == 0
    assert "[result-exists]" in take(desk, text, into="ridge").err


def test_a_result_is_refused_if_its_label_has_passed_to_another_design(desk):
    text = result_text("rats", "wire, for crusader_3", 'lost: "Tank 1"')
    swapped = TRACKED_WAR.replace('"Tank 1")', '"Section")')
    desk.write(A, swapped := swapped.replace('squad(name: "Section")', 'squad(name: "Tank 1")'))
    assert "was a `crusader_3`" in take(desk, text).err and A.read_text() == swapped


def test_a_late_result_is_for_the_unit_before_its_refit(desk):
    head = TRACKED_WAR[: TRACKED_WAR.index("battle wire")]
    desk.write(A, head + 'battle wire { refits: panzer_3l("Tank 2") }\nbattle ridge\n')
    text = result_text("korps", "wire, for panzer_3j", 'hits: "Tank 2"(light)')
    assert "Took the result" in take(desk, text).out


@pytest.mark.parametrize(
    ("text", "into", "code"),
    [
        (KORPS[:-12], "sand", "damaged"),
        (KORPS[30:] + RATS, "sand", "damaged"),
        (RATS + "# > " + KORPS[:60], "sand", "damaged"),
        (KORPS[:60] + "\n" + RATS, "sand", "damaged"),
        (KORPS.replace("mp: 2", "mp: 3"), "sand", "damaged"),
        (KORPS, "ridge", "wrong"),
        (RATS + result_text("korps", "other", HITS), "sand", "wrong"),
        (RATS + result_text("rats", "wire", ""), "sand", "wrong"),
        (result_text("korps", "wire", 'lost: "Section"'), "sand", "wrong"),
        (result_text("korps", "wire", 'absent: "Gruppe"'), "sand", "wrong"),
        (result_text("korps", "wire", 'ammunition: "Tank 1"(9999)'), "sand", "wrong"),
        (result_text("korps", "wire", 'hits: "Tank 1"(light, also)'), "sand", "wrong"),
    ],
)
def test_a_result_that_does_not_fit_changes_nothing(desk, text, into, code):
    desk.write(A, TRACKED_WAR)
    assert f"[{code}-result]" in take(desk, text, into=into).err
    assert A.read_text() == TRACKED_WAR
