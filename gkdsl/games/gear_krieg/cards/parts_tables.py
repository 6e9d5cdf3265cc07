"""Gear Krieg's weapons, perks and other parts, as the tables of a book."""

from collections.abc import Sequence

from gkdsl.games.cards import Row, grid, name_cell, written
from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.cards.frame import effect_text, nation_names
from gkdsl.games.gear_krieg.forces.support import Ammunition, Option
from gkdsl.games.gear_krieg.infantry.heroes import Ability
from gkdsl.games.gear_krieg.parts.gear import Equipment, Gear
from gkdsl.games.gear_krieg.parts.mounts import Feature
from gkdsl.games.gear_krieg.parts.service import InService
from gkdsl.games.gear_krieg.parts.weapons import Trait, Weapon
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, BLANK, Grid, Heading, Scale, or_blank
from gkdsl.model.language import N_, _, named, pgettext
from gkdsl.model.numbers import Exact
from gkdsl.model.unit import Unit


def parts_table(units: Sequence[Unit], scope: Scope, scale: Scale) -> Grid:
    distances = figures.Distances(scope, scale)
    notes = [f"{distances.legend}."] if units[0].kind == "weapon" else []
    if any(isinstance(unit, Weapon) and "tv" in unit.record for unit in units):
        notes.append(_("A weapon's TV is its price for infantry."))
    return grid([_row(unit, distances, scope) for unit in units], notes)


def _row(unit: Unit, distances: figures.Distances, scope: Scope) -> Row:
    row, words = name_cell(unit), Heading(_("Effect"), wide=True, key="effect")
    if "year" in unit.record.kind.fields and not isinstance(unit, InService):
        return row | _event(unit)
    if isinstance(unit, Weapon):
        return row | _weapon(unit, distances) | _gear(unit, scope)
    if isinstance(unit, Equipment):
        effect = " ".join(
            filter(None, [effect_text(unit, distances.scaled_text), *_equipment_figures(unit)])
        )
        return row | {words: effect} | _gear(unit, scope)
    if isinstance(unit, Trait):
        cost = _sum(unit, "cost", unit.cost_multiplier, "cost_per_rating", unit.cost_per_rating)
        row |= {
            Heading(_("Code"), left=True): named(unit.code),
            Heading(_("Cost")): cost and f"×{cost}",
        }
    elif isinstance(unit, Feature):
        points = _sum(unit, "points", unit.points, "points_per_rating", unit.points_per_rating)
        row |= {Heading(_("Points")): points, Heading(_("AUX")): _("yes") if unit.aux else ""}
    elif isinstance(unit, Ability):
        row[Heading(_("Points"))] = _figure(unit, "points", unit.points)
        row[Heading(_("Only in"), left=True)] = _("a campaign") if unit.campaign_only else ""
    elif isinstance(unit, Option):
        row[Heading(_("Cost"))] = f"×{figures.number(unit.cost_multiplier)}"
        if isinstance(unit, Ammunition) and unit.area_bonus != 0:
            row[Heading(_("Area"))] = written(unit, "area_bonus", figures.modifier(unit.area_bonus))
    return row | {words: effect_text(unit, distances.scaled_text) or written(unit, "effect", BLANK)}


def _event(unit: Unit) -> Row:
    """The row of a scenario or a campaign, with nothing that a side keeps secret."""
    names = ("theater", "terrain", "conditions")
    return {
        Heading(_("TV"), strong=True): str(getattr(unit, "tv", None) or ""),
        Heading(_("Year")): str(unit.first_year or ""),
        Heading(_("Where"), wide=True): ", ".join(
            map(_, filter(None, (getattr(unit, n, "") for n in names)))
        ),
    }


def _figure(unit: Unit, field: str, value: Exact | None) -> str:
    return "" if value is None and field not in unit.record else figures.number(value)


def _sum(unit: Unit, flat: str, base: Exact | None, rated: str, step: Exact | None) -> str:
    each = _figure(unit, rated, step) if step != 0 else ""
    parts = [_figure(unit, flat, base) if base != 0 or not each else "", each and f"{each} × R"]
    both = " + ".join(filter(None, parts)).replace("-", "−")
    return f"({both})" if isinstance(unit, Trait) and each else both


def _weapon(weapon: Weapon, distances: figures.Distances) -> Row:
    bands = distances.bands(weapon.range, known="range" not in weapon.unknown)
    bands = [band + ASSUMED for band in bands] if "range" in weapon.assumed else bands
    star = ASSUMED if "damage" in weapon.assumed else ""
    special = distances.special(weapon.traits, weapon.range, weapon.damage)
    if "ap_damage" in weapon.record:
        damage, year = figures.multiplier(weapon.ap_damage), or_blank(weapon.ap_year)
        words = N_("AP {damage} from {year}") if "ap_year" in weapon.record else N_("AP {damage}")
        special.append(_(words, damage=damage, year=year))
    labels = (
        pgettext("range", "S"),
        pgettext("range", "M"),
        pgettext("range", "L"),
        pgettext("range", "Ex"),
    )
    return {
        **dict(zip(map(Heading, labels), bands, strict=True)),
        Heading(_("Acc")): figures.modifier(weapon.accuracy),
        Heading(_("DM"), strong=True): figures.multiplier(weapon.damage) + star,
        Heading(_("Special"), wide=True): ", ".join(special),
    }


def _equipment_figures(gear: Equipment) -> list[str]:
    found = {
        "comms": _("Communications {comms}.", comms=figures.signal(gear.comms, True)),
        "stamina": _("Stamina {stamina}.", stamina=figures.modifier(gear.stamina)),
        "movement": _("Movement {movement}.", movement=or_blank(gear.movement)),
    }
    # An effect gives these figures in its own words.
    return [] if gear.effect else [text for name, text in found.items() if name in gear.record]


def _gear(gear: Gear, scope: Scope) -> Row:
    price = _figure(gear, "tv", gear.tv)
    if isinstance(gear, Equipment) and gear.multiplies:
        price = f"×{figures.number(gear.tv_multiplier)}"
    return {
        Heading(_("Used by"), wide=True): ", ".join(nation_names(gear, scope)),
        Heading(_("Year")): _figure(gear, "year", gear.year),
        Heading("kg"): _figure(gear, "weight", gear.weight),
        Heading(_("TV"), strong=True): price,
    }
