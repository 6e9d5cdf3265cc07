"""Units as an army builder offers them: the card's figures, and the force rules' prices."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from gkdsl.games.gear_krieg import cards
from gkdsl.games.gear_krieg.cards import frame, vehicle
from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.quotes import costs_by_quality, quote
from gkdsl.games.gear_krieg.forces.support import Ammunition, Battery
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.interface import Scope
from gkdsl.model.army_list import Choice, Group, Listing, Profile, Rule
from gkdsl.model.card import BLANK, Card, Facts, Grid, Panels, Prose, Scale, Stat
from gkdsl.model.unit import Unit

_CATEGORIES = {"vehicle": "Vehicles", "gun": "Guns", "squad": "Infantry", "hero": "Heroes"}
# Quality is a choice, so the profile does not fix it.
_CHOSEN = ("Quality", "Skill")


def listing(unit: Unit, scope: Scope) -> Listing | None:
    if not isinstance(unit, Costed) or isinstance(unit, Force) or unit.tv.value is None:
        return None
    card = cards.card(unit, scope, Scale())
    assert card
    profiles = [_own_profile(unit, card), *_weapon_profiles(unit, card)]
    rules = [
        Rule(f"{record.kind}:{record.id}", frame.rule_name(record), frame.rule_text(record))
        for record in frame.rule_records(unit, scope)
    ]
    rules = [rule._replace(text=rule.text or "See the rulebook.") for rule in rules]
    category = _CATEGORIES.get(unit.kind, "Support")
    groups = list(_groups(unit, scope))
    # With a choice to make, it carries the whole cost: no choice is then negative.
    return Listing(
        category, 0 if groups else unit.tv.value, profiles, rules, groups, _extras(unit, scope)
    )


def _shown(text: str) -> str:
    return text.replace(BLANK, "?").replace("\u00a0", " ")


def _own_profile(unit: Costed, card: Card) -> Profile:
    stats: list[Stat] = []
    for block in card.blocks:
        if isinstance(block, Panels):
            stats += [
                Stat(
                    f"{panel.title}: {stat.label}"
                    if panel.title in ("Armor", "Radio")
                    else stat.label,
                    stat.value,
                )
                for panel in block.panels
                for stat in panel.stats
            ]
        elif isinstance(block, Facts):
            stats += block.facts
        elif isinstance(block, Prose) and unit.kind != "hero":
            stats += block.paragraphs
    if isinstance(unit, Squad):
        men = (f"{man.count} × {man.role or '?'}" for man in unit.troopers)
        stats.append(Stat("Troopers", ", ".join(men)))
    basis = {"estimate": "TV is an estimate", "printed": "printed TV"}.get(unit.tv.basis, "")
    stats.append(Stat("About", " · ".join(filter(None, [card.subtitle, basis, card.footer]))))
    figures = {s.label.rstrip("."): _shown(s.value) for s in stats if s.label not in _CHOSEN}
    return Profile("unit", unit.kind.title(), unit.name, figures)


def _armament(unit: Costed) -> list[Any]:
    if isinstance(unit, Gun):
        return [unit.line]
    return [*getattr(unit, "weapons", ()), *getattr(unit, "pintle_mounts", ())]


def _weapon_profiles(unit: Costed, card: Card) -> Iterator[Profile]:
    if unit.kind not in _CATEGORIES:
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


def _groups(unit: Costed, scope: Scope) -> Iterator[Group]:
    if isinstance(unit, Battery):
        # Each mission is rounded once, so its ammunition and its Quality are one choice.
        kinds = [scope.unit(("ammunition", id_), Ammunition) for id_ in scope.ids("ammunition")]
        choices = [
            Choice(f"{kind.id}:{level}", f"{kind.name}, {level.title()}", cost)
            for kind in sorted(kinds, key=lambda kind: kind.id != "high_explosive")
            if kind.rockets or not unit.rockets
            for level in quality.LEVELS
            if (cost := quote(unit, scope, quality=level, ammo=kind.id)) is not None
        ]
        usual = next((c.key for c in choices if c.key.endswith(quality.USUAL)), None)
        yield from [Group("mission", "Mission", choices, usual)] if usual else []
    elif unit.kind in _CATEGORIES:
        own = getattr(unit, "quality", quality.USUAL)
        costs = costs_by_quality(unit, scope) or {}
        choices = [
            Choice(level, f"{level.title()} (Skill {quality.skill(level, scope)})", cost)
            for level in quality.LEVELS
            if (cost := costs[level]) is not None
        ]
        yield from [Group("quality", "Quality", choices, own)] if own else []


def _extras(unit: Costed, scope: Scope) -> list[Choice]:
    offers = {"ap": "AP ammunition"} if fielding.ap_lines(unit) else {}
    offers |= {"camouflage": "Camouflage"} if unit.kind in ("vehicle", "gun", "squad") else {}
    prices = {key: quote(unit, scope, **{key: True}) for key in offers}
    plain = unit.tv.value or 0
    return [Choice(k, offers[k], cost - plain) for k, cost in prices.items() if cost is not None]
