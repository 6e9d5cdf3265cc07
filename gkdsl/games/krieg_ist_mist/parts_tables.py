"""Krieg Ist Mist's guns, as the table of a book."""

from collections.abc import Sequence

from gkdsl.games.krieg_ist_mist.stands import Gun
from gkdsl.games.parts_tables import NAME, Row, grid
from gkdsl.model.card import BLANK, Grid, Heading, or_blank
from gkdsl.model.numbers import signed
from gkdsl.model.unit import Unit


def parts_table(units: Sequence[Unit]) -> Grid:
    return grid([_gun(u) if isinstance(u, Gun) else {NAME: u.name} for u in units])


def _gun(gun: Gun) -> Row:
    modifier = BLANK if gun.modifier is None else signed(gun.modifier).replace("-", "−")
    return {
        NAME: gun.name,
        Heading("Group", strong=True): or_blank(gun.group),
        Heading("Modifier"): modifier,
        Heading("Indirect fire"): "yes" * gun.indirect,
    }
