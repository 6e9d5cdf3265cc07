"""Marks, on a completed vehicle's card, each figure that the published card does not give."""

from collections.abc import Sequence

from gkdsl.games.gear_krieg.cards import figures, frame
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, Block, Card, Facts, Heading, Panels, Prose, Stat


def marked(card: Card, unit: Vehicle, scope: Scope) -> Card:
    """The card with its marks. A stat's key is the path of its figure in the vehicle."""
    filled = [name for name in ("nation", "year") if _is_filled(unit, name)]
    words = [frame.subtitle(unit, unit.role, scope, filled)]
    # Whatever its `origin`, it must not pass for the publisher's card.
    if "completed" not in unit.name.casefold():
        words.append("Completed")
    badge = card.badge
    if badge and unit.tv.basis == "printed" and _is_filled(unit, "tv.printed"):
        badge = badge._replace(value=badge.value + ASSUMED)
    return card._replace(
        subtitle=" · ".join(filter(None, words)),
        badge=badge,
        blocks=[_block(block, unit, scope) for block in card.blocks],
    )


def mark_weapon_rows(
    unit: Vehicle, line: WeaponLine, rows: Sequence[list[str]], headings: Sequence[Heading]
) -> None:
    """Marks a weapon's row, and any row for its AP ammunition."""
    own, *ap = rows
    filled = _filled_columns(unit, line, {heading.key for heading in headings if heading.key})
    for place, heading in enumerate(headings):
        if heading.key in filled and own[place] not in ("", figures.NOTHING):
            own[place] += ASSUMED
    for row in ap if filled & {"id", "ap"} else ():
        row[0] += ASSUMED


def _filled_columns(unit: Vehicle, line: WeaponLine, columns: set[str]) -> set[str]:
    if any(line is mount for mount in unit.pintle_mounts):
        mounts = [place for place, perk in enumerate(unit.perks) if perk.rule == PINTLE]
        at = f"perks[{mounts[_place(line, unit.pintle_mounts)]}]"
        found = {part for part in ("arc", "ammo") if _is_filled(unit, f"{at}.arguments.{part}")}
        if _is_filled(unit, f"{at}.id"):
            found |= {"id", "arc", "ammo"}
        if _is_filled(unit, f"{at}.arguments.weapon"):
            found.add("id")
    else:
        at = f"weapons[{_place(line, unit.weapons)}]"
        found = {part for part in (*columns, "ap") if _is_filled(unit, f"{at}.{part}")}
    if "id" in found:
        found |= columns - {"arc", "ammo"}
    for place, bin_ in enumerate(unit.ammo_bins):
        is_drawn_on = bin_.id == line.id and "ammo" not in line.given
        if is_drawn_on and _is_filled(unit, f"ammo_bins[{place}].ammo"):
            found.add("ammo")
    return found


def _place(line: WeaponLine, lines: Sequence[WeaponLine]) -> int:
    """A line's index, by identity: two lines can be equal, and only one of them printed."""
    return next(place for place, other in enumerate(lines) if other is line)


def _is_filled(unit: Vehicle, path: str) -> bool:
    """Whether the completion gave this figure, a part of it, or what it is a part of."""
    return any(
        f"{path}.".startswith(f"{other}.") or other.startswith(f"{path}.") for other in unit.assumed
    )


def _block(block: Block, unit: Vehicle, scope: Scope) -> Block:
    def stats(found: Sequence[Stat]) -> list[Stat]:
        return [
            stat._replace(value=stat.value + ASSUMED)
            if stat.key and _is_filled(unit, stat.key)
            else stat
            for stat in found
        ]

    if isinstance(block, Panels):
        return Panels([panel._replace(stats=stats(panel.stats)) for panel in block.panels])
    if isinstance(block, Facts):
        return block._replace(facts=stats(block.facts))
    lists = {"perks": unit.perks, "flaws": unit.flaws}
    if isinstance(block, Prose) and any(stat.key in lists for stat in block.paragraphs):
        return block._replace(
            paragraphs=[
                Stat(name.title(), _features(name, lines, unit, scope), name)
                for name, lines in lists.items()
                if lines or name in unit.assumed
            ]
        )
    return block


def _features(name: str, lines: Sequence[FeatureLine], unit: Vehicle, scope: Scope) -> str:
    found = [
        figures.feature(line, scope) + (ASSUMED if _is_filled(unit, f"{name}[{place}]") else "")
        for place, line in enumerate(lines)
    ]
    if name in unit.assumed:
        found.append(("no others" if lines else "None") + ASSUMED)
    return ", ".join(found)
