"""What a line would cost if a force had it. The force's own code prices it, so the two agree."""

from typing import Any

from gkdsl.games.gear_krieg.forces.fielding import WrittenLine, field_unit, options_for
from gkdsl.games.gear_krieg.forces.force import Force, nested_line
from gkdsl.games.gear_krieg.forces.support import SUPPORT, purchase
from gkdsl.games.gear_krieg.parts.quality import LEVELS
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.unit import Unit


def quote(unit: Costed, scope: Scope, **options: Any) -> int | None:
    """The TV of one, with these arguments on its line. None if that is unknown."""
    written = WrittenLine({"id": unit.id, "kind": unit.kind, **options}, None, unit.record.span)
    # Nobody wrote this line, so nobody is told what is wrong with it.
    with scope.problems.collecting(DiagnosticList()):
        if isinstance(unit, Force):
            return nested_line(written, scope).each
        if unit.kind in SUPPORT:
            return purchase(written, scope).each
        return field_unit(written, unit, scope).each


def costs_by_quality(unit: Unit, scope: Scope) -> dict[str, int | None] | None:
    field = "support" if unit.kind in SUPPORT else "units"
    if not isinstance(unit, Costed) or "quality" not in options_for(field, unit.kind):
        return None
    return {level: quote(unit, scope, quality=level) for level in LEVELS}
