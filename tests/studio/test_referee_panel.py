PAGE = "/design/referee?record=gear_krieg:force:list"


def test_a_forces_page_has_the_referees_report(desk, studio):
    desk.write("club/a.gk", "vehicle tiger_e extends tiger_e { printed_tv: 2 }")
    desk.write("gkdsl.yaml", "name: Trials\nuses: [club]\n")
    desk.write("cards/a.gk", "force list { budget: 500\nunits: 200 x tiger_e }")
    studio.app.notice(set())
    page = studio.get("/design?record=gear_krieg:force:list")
    assert "Amended" in page.text_of("tree") and "Referee" in page.text_of("referee")
    assert "over its budget of 500" in studio.get(PAGE).text
    assert "it costs 400 TV" in studio.get(f"{PAGE}&rules=1").text


def test_a_stated_price_is_named_without_source_syntax(desk, studio):
    text = "vehicle tiger_e extends tiger_e { printed_tv: 2 }\n"
    desk.write("cards/a.gk", text + "force list { budget: 500\nunits: tiger_e }")
    studio.app.notice(set())
    assert "Tiger Ausf E: Its “Printed TV” of 2 earns no discount" in studio.get(PAGE).text
