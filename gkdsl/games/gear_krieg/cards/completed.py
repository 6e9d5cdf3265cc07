"""Marks, on a completed vehicle's card, each figure that the published card does not give."""

from collections.abc import Iterable, Sequence

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, Block, Card, Facts, Heading, Panels, Prose, Stat

# By their labels on the card. Size, Crew and Actions are marked on every vehicle's.
_FIGURES = {
    "Maneuver": "maneuver",
    "Fire Control": "fire_control",
    "Walk": "walk",
    "Walk in the clear": "walk",
    "Ground": "ground",
    "Ground in the clear": "ground",
    "Light": "armor.light",
    "Heavy": "armor.heavy",
    "Overkill": "armor.overkill",
    "Sensors": "sensors",
    "Communications": "comms",
    "Deployment Range": "deployment",
}
_COLUMNS = {
    "Name": "id",
    "Arc": "arc",
    "S": "range.short",
    "M": "range.medium",
    "L": "range.long",
    "Ex": "range.extreme",
    "Acc": "accuracy",
    "DM": "damage",
    "Ammo": "ammo",
    "Special": "traits",
}


def marked(card: Card, unit: Vehicle, scope: Scope) -> Card:
    if not unit.completes:
        return card
    words = card.subtitle.split(" · ")
    for place, word in enumerate(words):
        is_nation = place == 0 and bool(unit.nation) and _is_filled(unit, "nation")
        words[place] += ASSUMED * (
            is_nation or (word == str(unit.year) and _is_filled(unit, "year"))
        )
    # Whatever its `origin`, it must not pass for the publisher's card.
    words += ["Completed"] * ("completed" not in card.title.casefold())
    badge = card.badge
    if badge and unit.tv.basis == "printed" and _is_filled(unit, "tv.printed"):
        badge = badge._replace(value=badge.value + ASSUMED)
    return card._replace(
        subtitle=" · ".join(filter(None, words)),
        badge=badge,
        blocks=[_block(block, unit, scope) for block in card.blocks],
    )


def weapon_rows(
    unit: Vehicle, line: WeaponLine, rows: Iterable[list[str]], headings: Sequence[Heading]
) -> Iterable[list[str]]:
    """A weapon's row and any for its AP ammunition, with their marks."""
    if not unit.completes:
        return rows
    own, *ap = rows
    filled = _filled_columns(unit, line)
    for place, heading in enumerate(headings):
        if _COLUMNS.get(heading.label) in filled and own[place] not in ("", figures.NOTHING):
            own[place] += ASSUMED
    for row in ap if filled & {"id", "ap"} else ():
        row[0] += ASSUMED
    return [own, *ap]


def _filled_columns(unit: Vehicle, line: WeaponLine) -> set[str]:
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
        found = {part for part in (*_COLUMNS.values(), "ap") if _is_filled(unit, f"{at}.{part}")}
    if "id" in found:
        found |= set(_COLUMNS.values()) - {"arc", "ammo"}
    for place, bin_ in enumerate(unit.ammo_bins):
        is_drawn_on = bin_.id == line.id and "ammo" not in line.given
        if is_drawn_on and _is_filled(unit, f"ammo_bins[{place}].ammo"):
            found.add("ammo")
    return found


def _place(line: WeaponLine, lines: Sequence[WeaponLine]) -> int:
    """Two lines can be equal, and only one of them printed."""
    return next(place for place, other in enumerate(lines) if other is line)


def _is_filled(unit: Vehicle, path: str) -> bool:
    """Whether the figure is, or a part of it, or what it is a part of."""
    return any(
        f"{path}.".startswith(f"{other}.") or other.startswith(f"{path}.") for other in unit.assumed
    )


def _block(block: Block, unit: Vehicle, scope: Scope) -> Block:
    def stats(found: Sequence[Stat]) -> list[Stat]:
        return [
            Stat(label, value + ASSUMED * (label in _FIGURES and _is_filled(unit, _FIGURES[label])))
            for label, value in found
        ]

    if isinstance(block, Panels):
        return Panels([panel._replace(stats=stats(panel.stats)) for panel in block.panels])
    if isinstance(block, Facts):
        return block._replace(facts=stats(block.facts))
    if isinstance(block, Prose) and {s.label for s in block.paragraphs} & {"Perks", "Flaws"}:
        lists = {"perks": unit.perks, "flaws": unit.flaws}
        return block._replace(
            paragraphs=[
                Stat(name.title(), _features(name, lines, unit, scope))
                for name, lines in lists.items()
                if lines or name in unit.assumed
            ]
        )
    return block


def _features(name: str, lines: Sequence[FeatureLine], unit: Vehicle, scope: Scope) -> str:
    found = [
        figures.feature(line, scope) + ASSUMED * _is_filled(unit, f"{name}[{place}]")
        for place, line in enumerate(lines)
    ]
    if name in unit.assumed:
        found.append(("no others" if lines else "None") + ASSUMED)
    return ", ".join(found)
