import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from lxml import etree

import gkdsl
from gkdsl.schema.bundle import CARDS

from support import SHARED, needs_shared, record, tank

LINKS = ("targetId", "typeId", "defaultSelectionEntryId", "gameSystemId")


def parsed(folder):
    files = sorted(
        Path(folder, "battlescribe/gear_krieg").iterdir(), key=lambda p: p.suffix != ".gst"
    )
    return [etree.parse(path).getroot() for path in files]


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    gkdsl.build(CARDS, out=out, formats=["battlescribe"])
    return parsed(out)


def built(desk, text):
    shutil.rmtree("build", ignore_errors=True)
    desk.build(text, "--format", "battlescribe")
    return parsed("build")


def ids(roots):
    return [element.get("id") for root in roots for element in root.iter() if element.get("id")]


def cost(entry):
    return int(entry.find("{*}costs/{*}cost").get("value"))


@needs_shared
def test_it_is_valid_against_the_schema(roots):
    xsd = (SHARED / "formats/battlescribe/Catalogue-v2_03.xsd").read_bytes()
    for root in roots:
        own = xsd.replace(b"catalogueSchema", b"gameSystemSchema") if root is roots[0] else xsd
        etree.XMLSchema(etree.fromstring(own)).assertValid(root)


def test_ids_are_unique_and_no_link_dangles(roots):
    counts = Counter(ids(roots))
    assert max(counts.values()) == 1
    assert all(re.fullmatch(r"([0-9a-f]{4}-){3}[0-9a-f]{4}", id_) for id_ in counts)
    linked = {e.get(name) for root in roots for e in root.iter() for name in LINKS if e.get(name)}
    assert linked <= set(ids(roots[:1]))
    assert len(roots) == 10


def test_every_unit_can_be_reached_from_a_force(roots):
    system, *catalogues = roots
    offered = {
        link.get("targetId") for link in system.iterfind(".//{*}forceEntry//{*}categoryLink")
    }
    reached = {
        link.get("targetId") for root in catalogues for link in root.iterfind("{*}entryLinks/*")
    }
    units = system.findall("{*}sharedSelectionEntries/*")
    assert len(units) > 150
    for unit in units:
        assert unit.get("id") in reached
        assert unit.find("{*}categoryLinks/*[@primary='true']").get("targetId") in offered


def test_quality_sets_the_right_cost(desk):
    squad = record(
        'squad s "Men"', troopers='3 x "A"(light_mg)', engineers="yes", quality="veteran"
    )
    totals = {}
    for unit in built(desk, tank() + squad)[0].iterfind("{*}sharedSelectionEntries/*"):
        group = unit.find(".//{*}selectionEntryGroup")
        costs = {c.get("id"): cost(unit) + cost(c) for c in group.find("{*}selectionEntries")}
        totals[unit.get("name")] = list(costs.values()), costs[group.get("defaultSelectionEntryId")]
    assert totals == {"Tank": ([9, 33, 75, 132, 528], 33), "Men": ([4, 14, 31, 54, 216], 31)}


def test_profiles_and_rules(desk):
    system = built(desk, tank(perks="amphibious", weapons="light_mg(arc: T)"))[0]
    figures = {c.get("name"): c.text for c in system.iterfind(".//{*}characteristic")}
    assert (figures["Armor: Heavy"], figures["DM"], figures["Special"]) == ("24", "×2", "ROF2, AI")
    assert "House design" in figures["About"]
    assert [rule.get("name") for rule in system.iterfind(".//{*}rule")] == [
        "Amphibious",
        "Anti-Infantry (AI)",
        "Rate of Fire (ROF)",
    ]


def test_ids_outlive_a_new_name_cost_order_or_nation(desk):
    other = tank("other", nation="germany, usa")
    before = ids(built(desk, tank() + other))
    after = ids(built(desk, other + tank(name="Renamed", armor=20, nation="usa")))
    assert sorted(after) == sorted(before)


def test_a_missing_name_and_a_leftover_catalogue_are_pointed_out(desk):
    assert "no-name" in desk.build(tank(nation="italy"), "--format", "battlescribe").err
    assert "did not write italy.cat" in desk.build(tank(), "--format", "battlescribe").err


def test_projects_share_no_id_and_the_revision_is_the_authors(desk):
    before = ids(built(desk, tank()))
    desk.write("gkdsl.yaml", "name: Another\nrevision: 12\n")
    roots = built(desk, tank())
    assert not set(before) & set(ids(roots))
    assert [root.get("revision") for root in roots] == ["12", "12"]
    assert roots[1].get("gameSystemRevision") == "12"
