"""The studio offers trackers, and takes their results in."""

from pathlib import Path

from support import TRACKED_WAR, result_text

A = Path("cards/a.gk")


def test_a_pasted_result_is_one_step_to_undo(studio, desk):
    desk.write(A, TRACKED_WAR)
    studio.app.files_changed(set())
    shown = studio.get("/design?record=gear_krieg:campaign:sand")
    for _ in range(2):
        studio.submit(shown, "result", pasted=result_text("rats", "wire", 'lost: "Section"'))
        assert A.read_text().count('lost: "Section"\n') == 1 and "roster" in A.read_text()
    studio.post("/undo")
    assert A.read_text() == TRACKED_WAR


def test_a_force_offers_its_tracker(studio, desk):
    desk.write(A, TRACKED_WAR)
    studio.app.files_changed(set())
    address = "/export?only=gear_krieg:force:rats&format=tracker"
    shown = studio.get("/design?record=gear_krieg:force:rats").response.body.decode()
    assert address.replace("&", "&amp;") in shown
    assert b"<title>Rats</title>" in studio.post(address).response.body
