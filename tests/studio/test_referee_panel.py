PAGE = "/design/referee?record=gear_krieg:force:list"


def test_a_forces_page_has_the_referees_report(desk, studio):
    desk.write("club/a.gk", "vehicle tiger_e extends tiger_e { printed_tv: 2 }")
    desk.write("gkdsl.yaml", "name: Trials\nuses: [club]\n")
    desk.write("cards/a.gk", "force list { budget: 500\nunits: 200 x tiger_e }")
    studio.app.files_changed(set())
    page = studio.get("/design?record=gear_krieg:force:list")
    assert "Amended" in page.text_of("tree") and "Referee" in page.text_of("referee")
    ruling = studio.get(PAGE).text
    assert "over its budget of 500" in ruling
    assert "Tiger Ausf E: Its “Printed TV” of 2 earns no discount" in ruling
    assert "it costs 400 TV" in studio.get(f"{PAGE}&rules=1").text
