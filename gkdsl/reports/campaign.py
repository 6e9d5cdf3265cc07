"""`campaign`: the state of a campaign, or of one of its battles."""

from typing import Any, NamedTuple

from gkdsl.emit.data.json_data import unit_data
from gkdsl.model.card import Sheet
from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog


class CampaignState(NamedTuple):
    catalog: Catalog
    unit: Unit

    def data(self) -> dict[str, Any]:
        """The record as the export has it. Its keys are the game's own."""
        return unit_data(self.unit)

    def sheets(self) -> list[Sheet]:
        return self.catalog.game.events.report(self.unit, self.catalog)
