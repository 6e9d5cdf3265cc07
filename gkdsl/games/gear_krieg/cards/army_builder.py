"""Units for an army builder: each one's options with their prices, and its card as profiles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.games.gear_krieg import cards
from gkdsl.games.gear_krieg.cards import builder_options, frame, vehicle
from gkdsl.games.gear_krieg.cards.builder_options import LineOption
from gkdsl.games.gear_krieg.cards.context import hero_in_words
from gkdsl.games.gear_krieg.forces.fielding import DRUGS, has_drugs
from gkdsl.games.gear_krieg.forces.force import Force, ForceLines, each_roster
from gkdsl.games.gear_krieg.forces.quotes import costs_by_quality, quote
from gkdsl.games.gear_krieg.forces.support import SUPPORT, Battery, Minefield, Option
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.games.units import covering_nations, every
from gkdsl.model import army_builder
from gkdsl.model.army_builder import EXTRA, BuilderData, Choice, Group, Listing, Pick, Profile, Rule
from gkdsl.model.card import BLANK, Card, Facts, Grid, Panels, Prose, Scale, Stat
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import listed

# The keys of a card's stats. Quality is a choice, so a profile leaves these out.
_CHOSEN = ("quality", "skill")
# These need their panel's title to make sense.
_WITH_TITLE = ("armor.", "radio")
# By a heading's key. Saved rosters have ids that are made from these.
_LABELS = {"rof.falling": "Massed"}
# A builder prints a profile as one row. So that each fits a page, these have rows of their own.
# They are by the first word of the key.
_NOTES = "notes"
_PARTS = {
    **dict.fromkeys(("armor", "sensors", "comms", "deployment"), "systems"),
    "range": "range",
    **dict.fromkeys(("equipment", "gear", "price"), _NOTES),
}
# Every combination has a price of its own in the files, so these keep them to a size that loads.
_AREAS = range(2, 21)
_MOST_MINE_OPTIONS = 6
_MOST_SEATS = 1000  # pairs of a vehicle and a hero who may be in it


def builder_data(units: Sequence[Unit], scope: Scope) -> BuilderData:
    costed = (unit for unit in units if isinstance(unit, Costed) and not isinstance(unit, Force))
    priced = [unit for unit in costed if unit.tv.value is not None]
    builder = _ListingBuilder(units, priced, scope)
    listings = {unit.record.key: builder.listing(unit) for unit in priced}
    return BuilderData(listings, builder_options.settings(), builder_options.limits(scope))


class _OptionPrices:
    """The prices of a unit's options. One is kept only if it is known in every combination."""

    def __init__(self, unit: Costed, plain: int, scope: Scope) -> None:
        self._unit, self._scope, self._plain = unit, scope, plain
        self._names: dict[Pick, str] = {}
        self._flat: dict[Pick, army_builder.Price] = {}
        self._lines: dict[army_builder.Combination, Sequence[LineOption]] = {(): ()}
        self._totals: dict[army_builder.Combination, int] = {(): plain}

    def multiply_by(self, alternatives: Sequence[LineOption], usual: Pick | None = None) -> None:
        """Adds a group of which at most one is taken, at a price that depends on earlier groups.

        `usual` is the one that the unit has already.
        """
        before = self._lines
        self._lines = {(*picks, None): line for picks, line in before.items()}
        self._totals = {(*picks, None): total for picks, total in self._totals.items()}
        for one in alternatives:
            if one.pick == usual:
                self.add([one])
                continue
            lines = {(*picks, one.pick): [*line, one] for picks, line in before.items()}
            quoted = ((picks, self._quote(line)) for picks, line in lines.items())
            known = {picks: total for picks, total in quoted if total is not None}
            if len(known) == len(lines):
                self._names[one.pick] = one.name
                self._lines |= lines
                self._totals |= known

    def add(self, arguments: Sequence[LineOption]) -> None:
        """Adds options that each cost the same whatever else is taken."""
        for one in arguments:
            if (total := self._quote([one])) is not None:
                self._names[one.pick] = one.name
                self._flat[one.pick] = army_builder.Price(total - self._plain, [])

    def _quote(self, line: Sequence[LineOption]) -> int | None:
        given: dict[str, Any] = {}
        for option in line:
            for name, value in option.given.items():
                given[name] = given.get(name, []) + value if isinstance(value, list) else value
        return quote(self._unit, self._scope, **given)

    def choices(self) -> dict[Pick, Choice]:
        prices = army_builder.prices(self._totals) | self._flat
        return {pick: Choice(pick[1], name, *prices[pick]) for pick, name in self._names.items()}


class _ListingBuilder:
    """Lists the options that a unit's nations may have, and any that a force has given it."""

    def __init__(self, units: Sequence[Unit], priced: Sequence[Costed], scope: Scope) -> None:
        self._scope = scope
        self._heroes = [unit for unit in units if isinstance(unit, Hero)]
        self._fielded = _fielded([unit.roster for unit in units if isinstance(unit, Force)], scope)
        vehicles = (unit for unit in priced if unit.kind == "vehicle")
        seats = sum(self._may_have(unit, hero) for unit in vehicles for hero in self._heroes)
        self._is_crowded = seats > _MOST_SEATS
        if self._is_crowded:
            message = (
                f"Heroes and vehicles make {seats} pairs, and an army builder's files hold "
                f"{_MOST_SEATS}. A vehicle is offered only the heroes that a force puts in it."
            )
            scope.problems.note("left-out", message)

    def listing(self, unit: Costed) -> Listing:
        plain, scope = unit.tv.value or 0, self._scope
        prices, usual = _OptionPrices(unit, plain, scope), list[LineOption]()
        if isinstance(unit, Battery):
            mission_options = builder_options.mission_options(unit, scope)
            prices.add(mission_options)
            usual = [one for one in mission_options if one.given["quality"] == quality.USUAL]
        elif isinstance(unit, Minefield):
            self._add_mine_options(unit, prices)
        elif unit.kind not in SUPPORT:
            usual = self._add_unit_options(unit, prices)
        grouped: dict[str, list[Choice]] = defaultdict(list)
        choices = prices.choices()
        required = next((one.pick for one in usual if one.pick in choices), None)
        for (group, key), choice in choices.items():
            # A choice that must be made carries the whole cost: none of those is then negative.
            if required and group == required[0]:
                choice = choice._replace(cost=plain + choice.cost)
            grouped[group].append(self._hero(key, unit, choice) if group == "hero" else choice)
        extras, defaults = grouped.pop(EXTRA, []), dict([required] if required else [])
        category, *tags = builder_options.CATEGORIES[unit.kind]
        groups = [Group(k, k.title(), found, defaults.get(k)) for k, found in grouped.items()]
        profiles, rules = _profiles(unit, scope), _rules(frame.rule_records(unit, scope))
        return Listing(category, 0 if required else plain, profiles, rules, groups, extras, tags)

    def _add_unit_options(self, unit: Costed, prices: _OptionPrices) -> list[LineOption]:
        """Adds the options of a unit that is fielded. Returns its own Quality, if known."""
        scope, own = self._scope, getattr(unit, "quality", quality.USUAL)
        costs = costs_by_quality(unit, scope) or {}
        levels = (level for level in quality.LEVELS if own and costs[level] is not None)
        qualities = [builder_options.quality_option(level, scope) for level in levels]
        prices.multiply_by(qualities, own and ("quality", own))
        prices.multiply_by(builder_options.morale_options(unit))
        fielded = self._fielded[unit.record.key]
        may_have_drugs = self._may_have(unit, scope.unit(DRUGS, Unit)) and not has_drugs(unit)
        if may_have_drugs or builder_options.DRUGS.pick in fielded:
            prices.multiply_by([builder_options.DRUGS])
        is_open = not (self._is_crowded and unit.kind == "vehicle")
        heroes = [
            option
            for hero in (self._heroes if unit.kind != "hero" else ())
            if (option := builder_options.hero_option(hero)).pick in fielded
            or (is_open and self._may_have(unit, hero))
        ]
        (prices.multiply_by if unit.kind == "vehicle" else prices.add)(heroes)
        prices.add(builder_options.flat_options(unit))
        return [builder_options.quality_option(own, scope)] if own else []

    def _add_mine_options(self, unit: Minefield, prices: _OptionPrices) -> None:
        scope, fielded = self._scope, self._fielded[unit.record.key]
        kinds = sorted(every(scope, "mine_option", Option), key=lambda kind: not kind.bundled)
        for kind in kinds[:_MOST_MINE_OPTIONS]:
            prices.multiply_by([builder_options.mine_option(kind)])
        if rest := [f"`{kind.id}`" for kind in kinds[_MOST_MINE_OPTIONS:]]:
            most = f"An army builder's files hold {_MOST_MINE_OPTIONS} options for a minefield"
            scope.problems.note("left-out", f"{most}, and so lack {listed(rest)}.")
        areas = {*_AREAS, *(one.given["area"] for one in fielded.values() if "area" in one.given)}
        prices.multiply_by([builder_options.area_option(area) for area in sorted(areas)])

    def _may_have(self, unit: Unit, part: Unit) -> bool:
        return not (unit.nations and part.nations) or any(
            covering_nations(nation, part.nations, self._scope) for nation in unit.nations
        )

    def _hero(self, id_: str, unit: Costed, choice: Choice) -> Choice:
        """A hero's choice: his card's figures on foot, or his Skill and abilities in a vehicle."""
        scope = self._scope
        hero = scope.unit(("hero", id_), Hero)
        on_foot = unit.kind != "vehicle"
        abilities = [ability for ability in frame.abilities(hero, scope) if ability]
        who = Rule(f"hero:{id_}", hero.name, hero_in_words(hero, scope))
        return choice._replace(
            profiles=_profiles(hero, scope) if on_foot else (),
            rules=[who, *_rules(frame.rule_records(hero, scope) if on_foot else abilities)],
            tags=[builder_options.HERO],
        )


def _fielded(rosters: list[ForceLines], scope: Scope) -> dict[Key, dict[Pick, LineOption]]:
    """What the lines of these forces give each unit."""
    found: dict[Key, dict[Pick, LineOption]] = defaultdict(dict)
    for line, _ in (line for one in each_roster(rosters, set()) for line in one.lines_at):
        if line.unit:
            options = builder_options.options_of(line, scope)
            found[line.unit.record.key] |= {option.pick: option for option in options}
    return found


def _profiles(unit: Costed, scope: Scope) -> list[Profile]:
    card = cards.card(unit, scope, Scale())
    assert card
    return [*_own_profiles(unit, card), *_weapon_profiles(unit, card)]


def _rules(records: Sequence[Unit]) -> list[Rule]:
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
                for stat in panel.stats:
                    title = f"{panel.title}: " if stat.key.startswith(_WITH_TITLE) else ""
                    stats.append(stat._replace(label=title + stat.label))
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
        for stat in (stat for stat in found if stat.key not in _CHOSEN):
            part = _PARTS.get(stat.key.partition(".")[0], usual)
            parts[part][stat.label.rstrip(".")] = _shown(stat.value)
    return [
        Profile(f"unit {part}".strip(), unit.kind.title(), unit.name, figures, part)
        for part, figures in parts.items()
    ]


def _weapon_profiles(unit: Costed, card: Card) -> Iterator[Profile]:
    type_ = "Infantry weapon" if unit.kind in ("squad", "hero") else "Weapon"
    for grid in (block for block in card.blocks if isinstance(block, Grid) and block.row_keys):
        labels = [_LABELS.get(heading.key, heading.label) for heading in grid.headings[1:]]
        seen: Counter[str] = Counter()
        weapon = ""
        for key, (name, *cells) in zip(grid.row_keys, grid.rows, strict=True):
            seen[key] += 1
            if key == vehicle.AP_KEY:
                name = f"{weapon} {name}"
            else:
                weapon = name
            figures = dict(zip(labels, map(_shown, cells), strict=True))
            yield Profile(f"{key}:{seen[key]}", type_, _shown(name), figures)
