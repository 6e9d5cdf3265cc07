"""Weapons, bases and the sections of platoons, as the tables of a book."""

from collections.abc import Sequence

from gkdsl.games.blood_sweat_tears.units import Base, Fire, Section, Weapon
from gkdsl.games.interface import Scope
from gkdsl.games.parts_tables import NAME, Row, grid, written
from gkdsl.model.card import BLANK, Grid, Heading, or_blank
from gkdsl.model.unit import Unit
from gkdsl.model.wording import titled

_CLOSE = Heading("Close combat", strong=True)
_FIRE = "Fire is markers at short range / range in cm / markers at long range."


def parts_table(units: Sequence[Unit], scope: Scope) -> Grid:
    notes = [_FIRE] if isinstance(units[0], Weapon) else []
    return grid([{NAME: unit.name} | _row(unit, scope) for unit in units], notes)


def _row(unit: Unit, scope: Scope) -> Row:
    if isinstance(unit, Weapon):
        return {
            Heading("Stationary", strong=True): written(unit, "stationary", _fire(unit.stationary)),
            Heading("Moving", strong=True): written(unit, "moving", _fire(unit.moving)),
            _CLOSE: written(unit, "close_combat", or_blank(unit.close_combat)),
            Heading("Template", wide=True): written(unit, "template", or_blank(unit.template)),
        }
    if isinstance(unit, Base):
        weapon = scope.record(("weapon", unit.weapon)).name if unit.weapon else BLANK
        return {
            Heading("Weapon", wide=True): written(unit, "weapon", weapon),
            Heading("Role", left=True): "Leader" if unit.leader else "Crew" * unit.crew,
            _CLOSE: or_blank(unit.close_combat),
        }
    if isinstance(unit, Section):
        bases = (f"{line.count} × {or_blank(line.name)}" for line in unit.bases)
        command = titled(unit.command_type) if unit.command_type else BLANK
        return {
            Heading("Bases", wide=True): ", ".join(bases),
            Heading("Command", left=True): command,
            _CLOSE: or_blank(unit.close_combat),
        }
    return {}


def _fire(fire: Fire | None) -> str:
    return "/".join(map(or_blank, (fire.short, fire.cm, fire.long))) if fire else BLANK
