"""A league in progress can keep the prices of commit 1720462, whose default formula was the sum.

`vehicle_prices_1720462.json` is what that commit gave for its library. Never write it again.
"""

import json
import shutil
from pathlib import Path

import pytest

import gkdsl
from gkdsl.schema.bundle import CARDS

from support import SILHOUETTE, campaign

HERE = Path(__file__).parent
# What that commit gave for the frozen campaign without its calibration.
STANDINGS = [(13, 2, 347, 287), (9, 0, 105, 62)]
UNIT_PRICES = [[113, 0, 0, 117, 19, 10, 10, 10, 10, 10, 48], [43, 0, 19]]


def test_silhouette_gives_the_librarys_old_prices(desk):
    old = json.loads((HERE / "vehicle_prices_1720462.json").read_bytes())
    settings = desk.write("gkdsl.yaml", SILHOUETTE)
    vehicles = gkdsl.load(CARDS / "gear_krieg", config=settings)["gear_krieg"]["vehicles"]
    assert len(old) > 50
    assert {id_: vehicles[id_]["tv"]["value"] for id_ in old} == old


def standings():
    keys = ("score", "vp_spent", "starting_tv", "remaining_tv")
    return [tuple(command[key] for key in keys) for command in campaign(".")["standings"]]


def of_each_unit(key):
    return [[unit[key] for unit in command["units"]] for command in campaign(".")["standings"]]


@pytest.mark.slow
def test_a_stored_campaign_can_be_recorded_at_its_old_prices(desk):
    shutil.copytree(HERE / "format_1_1720462/project", ".", dirs_exist_ok=True)
    Path("rules/calibration.yaml").unlink()
    settings = Path("gkdsl.yaml").read_text()
    assert standings() != STANDINGS

    desk.write("gkdsl.yaml", settings.replace("gear_krieg:\n", SILHOUETTE))
    assert (standings(), of_each_unit("tv")) == (STANDINGS, UNIT_PRICES)
    paid = of_each_unit("paid")
    desk.ok("campaign", "dust", ".", "--record")

    desk.write("gkdsl.yaml", settings)
    # A unit's `tv` is what it would cost today.
    assert of_each_unit("tv") != UNIT_PRICES
    assert (standings(), of_each_unit("paid")) == (STANDINGS, paid)
    assert gkdsl.check(".") == []
