"""A new unit for a Command."""

from typing import Any

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Entry, Gap
from gkdsl.games.gear_krieg.campaigns.naming import Named
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.forces import checks
from gkdsl.games.gear_krieg.forces.fielding import Fielded, Order, field_unit
from gkdsl.games.gear_krieg.forces.purchases import Purchase, purchase
from gkdsl.games.gear_krieg.forces.quotes import SUPPORT
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed


def line_for(gap: Gap, command: Command, entry: Entry, **given: Any) -> Fielded | Purchase:
    """Priced and checked as a line of its force would be, in the campaign's present year."""
    given = {"id": entry.given["id"], "kind": entry.given.get("kind", "squad")} | given
    order, scope, year = Order(given, None, entry.at), gap.scope, gap.figures.year
    line: Fielded | Purchase
    if given["kind"] in SUPPORT:
        line = purchase(order, scope)
    else:
        line = field_unit(order, scope.unit((given["kind"], given["id"]), Costed), scope)
    buyer = Buyer(tuple((id_, year) for id_ in command.force.nations), year)
    checks.check_in_service(line, buyer, entry.at, scope)
    return line


def enlisted(gap: Gap, command: Command, entry: Entry, line: Fielded | Purchase) -> Serving:
    """It has its label from now on, whether or not it has come."""
    label = gap.labels.free(command, entry.given.get("name"), line.name or "unit", entry.at)
    unit = Serving.of(label, line, entry.given, gap.scope)
    gap.labels.add(Named(command, label, [unit]))
    gap.to_record(entry, {"name": label} | unit.to_record())
    return unit
