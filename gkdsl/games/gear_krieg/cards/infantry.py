"""The cards of squads and heroes."""

from gkdsl.games.gear_krieg.cards import figures, frame, tracks
from gkdsl.games.gear_krieg.cards.context import CardContext, morale
from gkdsl.games.gear_krieg.cards.figures import NOTHING, heaviest_first, modifier, multiplier
from gkdsl.games.gear_krieg.combat.situation import effects_with
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon, Trooper
from gkdsl.games.gear_krieg.parts import effects, quality
from gkdsl.games.gear_krieg.parts.weapons import trait_rating
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.language import _, named
from gkdsl.model.unit import Unit

_MELEE_KEY = "Melee"  # army builders make an id from it, so it must not change
# A larger mob gets a line for each kind of man, not for each man.
_MOST_MEN_LISTED = 100
_MOST_CIRCLES, _CIRCLES_FOR_A_BLANK = 50, 5


def headings() -> list[Heading]:
    return [
        Heading(_("Weapon"), wide=True, strong=True),
        Heading("#", key="count"),
        *figures.shot_headings(),
        Heading(_("ROF"), strong=True, key="rof"),
        Heading(_("Men→ROF"), left=True, key="rof.falling"),
        Heading(_("Special"), wide=True),
    ]


def squad_card(unit: Squad, context: CardContext) -> Card:
    gear = ", ".join(_issued(thing) for thing in unit.equipment)
    facts = [Stat(_("Equipment"), gear, "equipment")] if gear else []
    facts += context.option_facts(carried=unit.equipment)
    if context.distances.is_measured:
        move = f"{context.distances.on_table(_mp(unit, context))} {context.distances.unit}"
        facts.append(Stat(_("Move in the clear"), move))
    weapons = _weapon_table(unit, context)
    blocks: list[Block] = [
        _squad_panels(unit, context),
        *([Facts(facts)] if facts else []),
        *([weapons] if weapons.rows else []),
        Tracks(_("Troopers"), _roll(unit, context), roll=True),
        *frame.paragraphs(frame.kind_rules(unit, context)),
        *(
            [Prose([Stat(_("Special"), or_blank(unit.special and _(unit.special)))])]
            if "special" in unit.record
            else []
        ),
    ]
    role = _("Snipers") if unit.sniper else _("Engineers") if unit.engineers else _("Infantry")
    role = _("Engineer snipers") if unit.sniper and unit.engineers else role
    role = _("Zombies") if unit.zombies else role
    return frame.framed(unit, role, blocks, context, bool(unit.assumed))


def hero_card(unit: Hero, context: CardContext) -> Card:
    scope = context.scope
    gear = ", ".join(
        figures.counted(thing.count, figures.name_of(thing.name)) for thing in unit.gear
    )
    assumed = bool(unit.quality and quality.skill_is_assumed(unit.quality, scope))
    points = unit.damage_points or _CIRCLES_FOR_A_BLANK
    wounds = context.prior_damage.wounds(0, points)
    stamina = [tracks.counter(_("Stamina") + ASSUMED, points, wounds, "wounds.0")]
    abilities = [
        Stat(f"{named(a.name)}.", frame.effect_text(a, context.distances.scaled_text))
        if a
        else Stat("", BLANK)
        for a in frame.abilities(unit, scope)
    ]
    cost = [Stat(_("In a crew"), f"×{figures.number(unit.multiplier)}")]
    blocks: list[Block] = [
        Panels([_training(unit, assumed), _moving(unit, context), Panel(_("Multiplier"), cost)]),
        *([Facts([Stat(_("Gear"), gear, "gear")])] if gear else []),
        _weapon_table(unit, context),
        Prose(abilities + frame.weapon_rules(unit.weapons)),
        Tracks(_("Lost"), stamina),
    ]
    return frame.framed(unit, _("Hero"), blocks, context, assumes=True)


def _training(unit: Squad | Hero, skill_is_assumed: bool) -> Panel:
    stats = [
        Stat(_("Quality"), _(unit.quality.title()) if unit.quality else BLANK, "quality"),
        Stat(_("Skill"), or_blank(unit.skill, after=ASSUMED if skill_is_assumed else ""), "skill"),
        *morale(unit),
    ]
    return Panel(_("Training"), stats, strong=True)


def _mp(unit: Squad | Hero, context: CardContext) -> int | None:
    own = effects_with(unit, context.hero)
    return unit.movement and effects.movement(own, unit.movement, "combat")


def _moving(unit: Squad | Hero, context: CardContext) -> Panel:
    mp = _mp(unit, context)
    stats = [
        Stat(figures.in_all(_("MP"), mp != unit.movement), or_blank(mp), "mp"),
        Stat(_("Encumbrance"), or_blank(unit.encumbrance)),
    ]
    return Panel(_("Movement"), stats, strong=True)


def _squad_panels(unit: Squad, context: CardContext) -> Panels:
    stamina = or_blank(unit.stamina, after=ASSUMED if "stamina" in unit.assumed else "")
    men, size = Stat(_("Men"), or_blank(unit.men), "men"), Stat(_("Size"), or_blank(unit.size))
    squad = Panel(_("Squad"), [men, size, Stat(_("Stamina"), stamina)])
    radio = Panel(_("Radio"), [Stat(_("Rating/range"), figures.signal(unit.comms), "radio")])
    return Panels([_training(unit, "skill" in unit.assumed), _moving(unit, context), squad, radio])


def _burden(points: int | None) -> str:
    return _("encumbrance {n}", n=or_blank(points))


def _issued(thing: Carried) -> str:
    name, gear = figures.counted(thing.count, figures.name_of(thing.name)), thing.gear
    if thing.per_trooper:
        return _("{item} (every man)", item=name)
    return f"{name} ({_burden(gear.encumbrance)})" if gear and gear.encumbrance else name


def _rof(own: int, men: int, context: CardContext) -> tuple[str, str]:
    """The ROF of `men` who fire together, and the numbers of men at which it changes."""
    table = context.scope.rules.table("infantry_rof")
    own += _heroic_rof(context)
    now = last = own + table.cell("rof_bonus", men)
    steps = []
    for left in range(min(men - 1, _MOST_MEN_LISTED), 0, -1):
        bonus = _rof_bonus(left, context)
        if bonus is not None and own + bonus != last:
            last = own + bonus
            steps.append(f"{left}→{last}")
    return str(now), ", ".join(steps) or NOTHING


def _heroic_rof(context: CardContext) -> int:
    return int(bool(context.hero and "two_fisted" in context.hero.ability_rules))


def _rof_bonus(men: int, context: CardContext) -> int | None:
    """None if a project's table has no row for so few."""
    return (context.scope.rules.table("infantry_rof").lookup(men) or {}).get("rof_bonus")


def rof_left(unit: Unit | None, key: str, context: CardContext) -> tuple[list[int], list[str]]:
    """The men on the roll who fire a row of a squad's weapons, and its ROF as they fall."""
    if not isinstance(unit, Squad) or unit.zombies or not 0 < (unit.men or 0) <= _MOST_MEN_LISTED:
        return [], []
    rows = [row for row in unit.weapons if row.id == key]
    if key != _MELEE_KEY and (not rows or any(row.crew_served for row in rows)):
        return [], []
    men = enumerate(kind for kind in unit.troopers for _man in range(kind.count))
    firers = [n for n, man in men if not rows or rows[0].weapon in kit.weapons(man.carries)]
    own, is_lost = (
        (trait_rating(rows[0].traits, "rof"), _rof_is_lost(rows[0])) if rows else (0, False)
    )
    own += _heroic_rof(context)
    bonuses = (None if is_lost else _rof_bonus(n, context) for n in range(len(firers), 0, -1))
    return firers, [*(BLANK if one is None else str(own + one) for one in bonuses), NOTHING]


def _rof_is_lost(row: SquadWeapon) -> bool:
    return any(t.id is None or (t.rule == "rof" and t.rating is None) for t in row.traits)


def _weapon_table(unit: Squad | Hero, context: CardContext) -> Grid:
    distances, rows, keys = context.distances, [], []
    troopers = unit.troopers if isinstance(unit, Squad) else ()
    are_zombies = isinstance(unit, Squad) and unit.zombies
    for row in heaviest_first(unit.weapons):
        traits = [trait for trait in row.traits if trait.rule != "rof"]
        special = distances.special(traits, row.range, row.damage)
        if row.range and row.range.artillery:
            special.append(distances.artillery(row.range.artillery))
        lost = _rof_is_lost(row)
        keys.append(row.id)
        bands = distances.bands(row.range, "range" not in row.weapon.unknown)
        attack = modifier(row.accuracy), multiplier(row.damage)
        firers = sum(man.count for man in troopers if row.weapon in kit.weapons(man.carries))
        rof = (BLANK if lost else str(row.massed_rof)), NOTHING
        if row.crew_served:
            special.insert(0, _("Crew-served"))
        elif firers and not (lost or are_zombies):
            rof = _rof(trait_rating(row.traits, "rof"), firers, context)
        rows.append([named(row.name), str(row.count), *bands, *attack, *rof, ", ".join(special)])
    if not are_zombies:
        melee = int(context.scope.rules.coefficients("squads")["melee_damage"].value)
        men = unit.men if isinstance(unit, Squad) else 1
        rof = _rof(0, men, context) if men else (BLANK, NOTHING)
        rows.append([_("Melee"), *[NOTHING] * 6, multiplier(melee), *rof, ""])
        keys.append(_MELEE_KEY)
    return Grid(headings(), rows, row_keys=keys)


def _roll(unit: Squad, context: CardContext) -> list[Track]:
    prior_damage = context.prior_damage
    one_each = sum(man.count for man in unit.troopers) <= _MOST_MEN_LISTED
    roll = []
    for kind in unit.troopers:
        circles = min(kind.stamina or _CIRCLES_FOR_A_BLANK, context.room(_MOST_CIRCLES, 1000))
        men, lines = (1, kind.count) if one_each else (kind.count, 1)
        roll += [
            Track(figures.counted(men, figures.name_of(kind.role)), circles, _load(kind, unit))
        ] * lines
    for number, man in enumerate(roll if one_each and prior_damage.men else ()):
        is_dead = number >= len(prior_damage.men) or prior_damage.men[number] is None
        wounds = prior_damage.wounds(number, man.boxes)
        roll[number] = man._replace(marked=wounds, is_struck=is_dead)
    return [man._replace(key=f"wounds.{number}") for number, man in enumerate(roll)]


def _load(man: Trooper, unit: Squad) -> str:
    load = [figures.counted(thing.count, figures.name_of(thing.name)) for thing in man.carries]
    load = [] if unit.zombies else load
    if man.encumbrance != unit.encumbrance:
        load.append(_burden(man.encumbrance))
    return ", ".join(load)
