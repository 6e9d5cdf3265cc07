"""A card's figures and rules, as an army builder shows them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.games.gear_krieg import cards
from gkdsl.games.gear_krieg.cards import frame, vehicle
from gkdsl.games.gear_krieg.forces.quotes import SUPPORT
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.interface import Scope
from gkdsl.model.army_list import Profile, Rule
from gkdsl.model.card import BLANK, Card, Facts, Grid, Panels, Prose, Scale, Stat
from gkdsl.model.unit import Unit

# Quality is a choice, so the profile does not fix it.
_CHOSEN = ("Quality", "Skill")
# A builder prints a profile as one row. So that each fits a page, these have rows of their own.
_NOTES = "notes"
_PARTS = {
    **dict.fromkeys(("Armor: Light", "Armor: Heavy", "Armor: Overkill"), "systems"),
    **dict.fromkeys(("Sensors", "Communications", "Deployment Range"), "systems"),
    **dict.fromkeys(("Short", "Medium", "Long", "Extreme", "Artillery"), "range"),
    **dict.fromkeys(("Equipment", "Gear", "Price"), _NOTES),
}


def profiles(unit: Costed, scope: Scope) -> list[Profile]:
    card = cards.card(unit, scope, Scale())
    assert card
    return [*_own_profiles(unit, card), *_weapon_profiles(unit, card)]


def rules(records: Sequence[Unit]) -> list[Rule]:
    return [
        Rule(f"{r.kind}:{r.id}", frame.rule_name(r), frame.rule_text(r) or "See the rulebook.")
        for r in records
    ]


def _shown(text: str) -> str:
    return text.replace(BLANK, "?").replace("\u00a0", " ")


def _own_profiles(unit: Costed, card: Card) -> list[Profile]:
    stats: list[Stat] = []
    prose: list[Stat] = []
    for block in card.blocks:
        if isinstance(block, Panels):
            for panel in block.panels:
                lead = f"{panel.title}: " if panel.title in ("Armor", "Radio") else ""
                stats += [Stat(lead + stat.label, stat.value) for stat in panel.stats]
        elif isinstance(block, Facts):
            stats += block.facts
        elif isinstance(block, Prose) and unit.kind != "hero":
            prose += block.paragraphs
    if isinstance(unit, Squad):
        men = (f"{man.count} × {man.role or '?'}" for man in unit.troopers)
        prose.append(Stat("Troopers", ", ".join(men)))
    # The card's footer says if it is stated.
    printed = "" if unit.tv.stated else "printed TV"
    basis = {"estimate": "TV is an estimate", "printed": printed}.get(unit.tv.basis, "")
    prose.append(Stat("About", " · ".join(filter(None, [card.subtitle, basis, card.footer]))))
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for usual, found in ("", stats), (_NOTES, prose):
        for stat in (stat for stat in found if stat.label not in _CHOSEN):
            # An obstacle has little but notes, and must keep the profile that it was released with.
            part = "" if unit.kind == "obstacle" else _PARTS.get(stat.label, usual)
            parts[part][stat.label.rstrip(".")] = _shown(stat.value)
    return [
        Profile(f"unit {part}".strip(), unit.kind.title(), unit.name, figures, part)
        for part, figures in parts.items()
    ]


def _armament(unit: Costed) -> list[Any]:
    if isinstance(unit, Gun):
        return [unit.line]
    return [*getattr(unit, "weapons", ()), *getattr(unit, "pintle_mounts", ())]


def _weapon_profiles(unit: Costed, card: Card) -> Iterator[Profile]:
    if unit.kind in SUPPORT:
        return
    sort = "Infantry weapon" if unit.kind in ("squad", "hero") else "Weapon"
    for grid in (block for block in card.blocks if isinstance(block, Grid)):
        seen: Counter[str] = Counter()
        ids = {line.name: line.id for line in _armament(unit) if line.name and line.id}
        last = ""
        for name, *cells in grid.rows:
            key = ids.get(name, name)
            seen[key] += 1
            name, last = (f"{last} {name}", last) if name == vehicle.AP_ROW else (name, name)
            labels = (heading.label for heading in grid.headings[1:])
            figures = dict(zip(labels, map(_shown, cells), strict=True))
            yield Profile(f"{key}:{seen[key]}", sort, _shown(name), figures)
