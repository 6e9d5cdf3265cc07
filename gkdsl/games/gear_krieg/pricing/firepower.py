"""Firepower, in the combat formula: what a vehicle's best shots score in an average turn.

The fights are those that worth is judged by. In each, every action goes to the shot that scores
most, for as long as that weapon's ammunition and rate of fire allow.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.bursts import SHORTER_BURSTS, burst_rounds, linked_sets
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.mounts import PINTLE
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import BANDS
from gkdsl.games.gear_krieg.pricing.lookup_tables import integer_weights
from gkdsl.games.gear_krieg.pricing.shot_scores import ShotFigures, ShotScores
from gkdsl.games.gear_krieg.vehicles.arcs import BEARING_ARCS
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.ledger import Term, breakdown, computed, figure, multiplied, scaled, total
from gkdsl.model.numbers import Exact, decimal, ratio
from gkdsl.rules.rulebook import Rulebook

# The traits that firepower prices. Of the others, only an advantage changes the price.
PRICED_TRAITS = {"ad", "ae", "ai", "coax", "hw", "linked", "mr", "persistent", "ph"}
PRICED_TRAITS |= {"rockets", "rof", "sb", "slow"}
LIMBS = ""  # the pool of kicks and punches, which is no weapon's id
_BANDS = ("point_blank", *BANDS)
_TARGETS = ("vehicles", "infantry")
_LINKED, _COAXIAL = ("linked", 0), ("coax", 0)
_NO_EFFECTS = effects.split(())
_reach, _rank = attrgetter(*BANDS), attrgetter("rank")


class PricedWeapon(NamedTuple):
    """Only the figures of a weapon line that its shots follow from, so that many are equal."""

    name: str
    pool: str  # lines of one weapon share their ammunition
    modifier: int  # Accuracy and Fire Control
    damage: int
    is_immobile: bool  # its vehicle cannot advance
    is_pintle: bool = False
    reach: tuple[int | None, ...] = ()  # of each band. With none, it is used in contact.
    traits: frozenset[tuple[str, int]] = frozenset()  # with their ratings
    number: int = 1  # on its line
    turns: Exact = 0  # before one of its pool is ready again
    rounds: int | None = None  # None is no limit, or more than it could fire in a fight
    effects: Effects = ()  # those that depend on the range, the target or the speed


Mount = tuple[PricedWeapon, str]  # with its arc
# The weapons that bear on a target, and their mounts if any fire together: only then do arcs count.
_Bearing = tuple[tuple[PricedWeapon, ...], tuple[Mount, ...]]


class _Line(NamedTuple):
    """A line of the ledger: one weapon's shots in one band."""

    name: str
    band: int
    shot: ShotFigures


class _Burst(NamedTuple):
    """One weapon fired once."""

    weapon: PricedWeapon
    rof: int
    actions: int
    ammunition: Exact  # the share of its pool that a whole fight at one a turn would spend


class _Option(NamedTuple):
    """One way to spend an action."""

    rank: float  # its score for each action
    most: Exact  # actions a turn
    pools: tuple[str, ...]  # the weapons that it uses
    shots: tuple[tuple[_Line, Exact], ...]  # for each action


class _Use(NamedTuple):
    """A burst at one kind of target, in one band."""

    burst: _Burst
    line: _Line
    rank: float  # its score


class _Plan(NamedTuple):
    """What some weapons fire at one kind of target, over all the ranges."""

    score: float
    shots: dict[_Line, Exact]


class Firepower:
    """A fight is one kind of target at one range. Lists by fight have those at vehicles first."""

    def __init__(self, rules: Rulebook) -> None:
        self._scores = ShotScores(rules)
        self._turns = int(rules.coefficients("worth")["turns"].value)
        ranges = integer_weights(rules, "worth_ranges")
        self._distances, self._ranges = [int(name[3:]) for name in ranges], [*ranges.values()]
        self._directions = integer_weights(rules, "worth_arcs")
        self._all_weights = 2 * sum(self._directions.values()) * sum(self._ranges)
        table = rules.table("attack_modifiers")
        self._bands = [int(table.cell("modifier", rule=band)) for band in _BANDS]
        self._extra_action = int(table.cell("modifier", rule="extra_action"))
        self._burst = rules.table("play_scales").cell("rounds_per_rof_point", scale="tactical")
        self._still = rules.coefficients("combat_formula")["still_share"]
        self._term = lru_cache(maxsize=2000)(self._firepower)
        self._plans = lru_cache(maxsize=2000)(self._plans_of)
        self._uses = lru_cache(maxsize=1000)(self._uses_of)
        self._single = lru_cache(maxsize=1000)(self._options_of)
        self._line = lru_cache(maxsize=20_000)(self._line_of)
        self._sectors = cache(self._sectors_of)

    def armament(self, design: Design, own: Effects, need: MissingFigures) -> list[Mount]:
        """A design's weapons, kicks and punches, sorted so that a card's order changes nothing."""
        lines, is_immobile = (*design.weapons, *design.pintle_mounts), design.is_immobile
        most_uses, pools = max(_actions(design, own).values()) * self._turns, _pools(design)
        own = effects.narrowed(own, "attack")
        found = _limbs(design, is_immobile)
        for place, line in enumerate(lines):
            if not line.weapon:
                continue
            if line.weapon.unknown:
                need.lacks(*unknown_in(line.weapon, "damage", "accuracy", "range", "traits"))
            traits = {t.rule: t.rating or 0 for t in line.traits if t.rule in PRICED_TRAITS}
            fitted, rounds = pools[line.id]
            longest = burst_rounds(traits.get("rof", 0), traits.get("rockets") == 0, self._burst)
            is_pintle = place >= len(design.weapons)
            fire_control = 0 if is_pintle or line.is_melee else design.fire_control or 0
            always, limited = _NO_EFFECTS
            if own and not line.is_melee:
                always, limited = effects.split(effects.for_weapon(own, line.id, line.arc or "F"))
            weapon = PricedWeapon(
                str(line.name),
                line.weapon.id,
                (line.accuracy or 0) + fire_control + (always or 0),
                line.damage or 0,
                is_immobile,
                is_pintle,
                _reach(line.range) if line.range else (),
                frozenset(traits.items()),
                line.count,
                ratio(traits.get("slow", 0), fitted),
                None if rounds and rounds >= most_uses * fitted * longest else rounds,
                limited,
            )
            found.append((weapon, line.arc or "F"))
        if [line for line in design.pintle_mounts if not line.weapon]:
            need.lacks(MissingFigure("weapon", PINTLE, "perk"))
        return sorted(found, key=_order)

    def of(self, mounts: Sequence[Mount], design: Design, own: Effects) -> Term:
        actions = _actions(design, own)
        if not any(one.speed and one.id in ("attack", "actions") for one in own):
            return self._with_actions(mounts, actions["stationary"])
        terms = []
        for speed, count in actions.items():
            armed = [
                (
                    weapon._replace(
                        effects=effects.narrowed(weapon.effects, "attack", speed=speed)
                    ),
                    arc,
                )
                for weapon, arc in mounts
            ]
            terms.append(self._with_actions(armed, count))
        if design.is_immobile:
            return terms[0]
        still = self._still
        shares = (figure("its share", share, still) for share in (still.value, 1 - still.value))
        return breakdown(
            "firepower", map(scaled, ("when stationary", "when moving"), terms, shares)
        )

    def _with_actions(self, mounts: Sequence[Mount], actions: int) -> Term:
        combine = [w for w, _ in mounts if _LINKED in w.traits or _COAXIAL in w.traits]
        found: dict[_Bearing, int] = defaultdict(int)
        for arcs, often in self._sectors(frozenset([arc for _, arc in mounts])):
            bearing = [mount for mount in mounts if mount[1] in arcs]
            found[tuple(dict(bearing)), tuple(bearing) if combine else ()] += often
        return self._term(tuple(found.items()), actions)

    def _firepower(self, bearings: tuple[tuple[_Bearing, int], ...], actions: int) -> Term:
        sectors = [
            (often, [self._plans(*bearing, declared) for declared in range(1, actions + 1)])
            for bearing, often in bearings
        ]
        terms = []
        for target, name in enumerate(_TARGETS):
            scores = [0.0] * actions
            for often, plans in sectors:
                for extra, plan in enumerate(plans):
                    scores[extra] += often * plan[target].score
            extra = scores.index(max(scores))
            shots: dict[_Line, Exact] = {}
            for often, plans in sectors:
                for line, count in plans[extra][target].shots.items():
                    shots[line] = count * often + shots[line] if line in shots else count * often
            lines = filter(None, [self._line(*pair) for pair in sorted(shots.items())])
            label = f"against {name}, with {extra + 1} actions" if extra else f"against {name}"
            terms.append(total(label, lines))
        return breakdown("firepower", terms)

    def _sectors_of(self, arcs: frozenset[str]) -> list[tuple[frozenset[str], int]]:
        """Each set of arcs that can bear together, and how often that is."""
        found: dict[frozenset[str], int] = defaultdict(int)
        for direction, weight in self._directions.items():
            for side in ("L", "Rt"):
                found[arcs & {*BEARING_ARCS[direction], side}] += weight
        return [(bearing, often) for bearing, often in found.items() if bearing]

    def _plans_of(
        self, weapons: tuple[PricedWeapon, ...], together: tuple[Mount, ...], actions: int
    ) -> list[_Plan]:
        """For each kind of target, the best use of so many declared actions."""
        singles, plans, fight = [self._single(weapon, actions) for weapon in weapons], [], 0
        for _ in _TARGETS:
            score = 0.0
            shots: dict[_Line, Exact] = {}
            for often in self._ranges:
                options: list[_Option] = []
                for by_fight in singles:
                    options += by_fight[fight]
                if together:
                    options += self._linked(together, actions, fight)
                    options += self._coaxial(together, actions, fight)
                for option, spent in _best_use(options, actions) if options else ():
                    score += often * option.rank * float(spent)
                    for line, each in option.shots:
                        count = spent * (each * often)
                        shots[line] = count + shots[line] if line in shots else count
                fight += 1
            plans.append(_Plan(score, shots))
        return plans

    def _bursts(self, weapon: PricedWeapon) -> list[_Burst]:
        """The longest is last. It has shorter ones if its ammunition could run out."""
        traits, load = dict(weapon.traits), weapon.rounds
        full, actions = traits.get("rof", 0), max(1, traits.get("ph", 0))
        if load is None:
            return [_Burst(weapon, full, actions, 0)]

        def rounds(rof: int) -> int:
            return burst_rounds(rof, traits.get("rockets") == 0, self._burst)

        longest = next((rof for rof in range(full, 0, -1) if rounds(rof) <= load), 0)
        return [
            _Burst(weapon, rof, actions, ratio(rounds(rof) * self._turns, load) if load else 0)
            for rof in (*range(min(full, SHORTER_BURSTS)), longest)
            if rounds(rof) <= load
        ]

    def _uses_of(self, weapon: PricedWeapon, actions: int) -> list[list[_Use]]:
        """Its bursts in each fight."""
        traits, bursts = dict(weapon.traits), self._bursts(weapon)
        lingers = "sb" in traits or "persistent" in traits
        flags = "ai" in traits, "ae" in traits, "hw" in traits, lingers, weapon.is_immobile
        bands = [
            _band(weapon, far) if far >= traits.get("mr", 0) else None for far in self._distances
        ]
        found = []
        for on_infantry in (False, True):
            by_band: dict[int | None, list[_Use]] = {None: []}
            for band in bands:
                if band is not None and band not in by_band:
                    by_band[band] = []
                    modifier = weapon.modifier + self._bands[band]
                    modifier += self._extra_action * (actions - 1)
                    case = {"range": _BANDS[band], "target": effects.sort_of(on_infantry)}
                    modifier += effects.bonus(weapon.effects, "attack", **case)
                    damage = max(0, weapon.damage - max(0, band - 1) * traits.get("ad", 0))
                    for burst in bursts:
                        shot = ShotFigures(on_infantry, modifier, damage, burst.rof, *flags)
                        line = _Line(weapon.name, band, shot)
                        by_band[band].append(_Use(burst, line, self._scores.of(shot).rank))
                found.append(by_band[band])
        return found

    def _options_of(self, weapon: PricedWeapon, actions: int) -> list[list[_Option]]:
        """The ways to fire it alone, in each fight."""
        bursts, pools = self._bursts(weapon), (weapon.pool,)
        cost = bursts[0].actions if bursts else 1
        most, each = [_most([(burst, 1)], cost, actions) for burst in bursts], ratio(1, cost)
        return [
            [
                _Option(use.rank / cost, most[place], pools, ((use.line, each),))
                for place, use in enumerate(uses)
                if use.rank
            ]
            for uses in self._uses(weapon, actions)
        ]

    def _linked(self, mounts: tuple[Mount, ...], actions: int, fight: int) -> Iterator[_Option]:
        """The linked weapons of one arc are a set."""
        sets: dict[str, list[list[_Use]]] = defaultdict(list)
        for weapon, arc in mounts:
            if _LINKED in weapon.traits and (uses := self._uses(weapon, actions)[fight]):
                sets[arc].append(uses)

        def limits(use: _Use) -> tuple[int, Exact]:
            # A limit that it cannot reach in the fight does not set it apart.
            weapon, _, cost, ammunition = use.burst
            return cost, max(max(ammunition, weapon.turns) * (weapon.number * actions), 1)

        for lines in sets.values():
            for fired in linked_sets(lines, limits):
                cost = max(use.burst.actions for use in fired)
                yield _option([(use, use.burst.weapon.number) for use in fired], cost, actions)

    def _coaxial(self, mounts: tuple[Mount, ...], actions: int, fight: int) -> Iterator[_Option]:
        """A burst and then another weapon, which gains half its ROF as often as the burst hits."""
        for coax, arc in (mount for mount in mounts if actions > 1 and _COAXIAL in mount[0].traits):
            guns = [weapon for weapon, its_arc in mounts if its_arc == arc and weapon != coax]
            for first, gun in product(self._uses(coax, actions)[fight], guns):
                if not (bonus := first.burst.rof // 2):
                    continue
                hits = self._scores.hit_share(first.line.shot)
                name = f"{gun.name} after a burst"
                helped = gun._replace(name=name, modifier=gun.modifier + bonus)
                both = (self._uses(weapon, actions)[fight] for weapon in (gun, helped))
                for plain, aided in zip(*both, strict=True):
                    if (cost := first.burst.actions + plain.burst.actions) <= actions:
                        yield _option([(first, 1), (aided, hits), (plain, 1 - hits)], cost, actions)

    def _line_of(self, line: _Line, weight: Exact) -> Term | None:
        score, shots = self._scores.of(line.shot), Fraction(weight, self._all_weights)
        if not (score.rank and weight):
            return None
        band = _BANDS[line.band].replace("_", " ").title()
        places = 3 if 10 * weight > self._all_weights else 5
        label = f"{line.name}, {band}: {decimal(shots, places)} × {score.term.label}"
        return computed(label, multiplied, shots, score.term, also=score.term.uses)


def _actions(design: Design, own: Effects) -> dict[str, int]:
    usual = design.actions or 1
    return {speed: effects.actions(own, usual, speed) for speed in ("stationary", "combat")}


def _order(mount: Mount) -> tuple[str, str, str, int, int, bool]:
    weapon, arc = mount
    return weapon.name, weapon.pool, arc, weapon.modifier, weapon.damage, weapon.is_pintle


def _pools(design: Design) -> dict[str | None, tuple[int, int | None]]:
    """How many of each weapon it has, and their rounds. None is no limit."""
    binned: dict[str | None, int] = {}
    for one in design.ammo_bins:
        binned[one.id] = binned.get(one.id, 0) + (one.ammo or 0)
    found: dict[str | None, tuple[int, int | None]] = {}
    for line in (*design.weapons, *design.pintle_mounts):
        fitted, rounds = found.get(line.id) or (0, binned.get(line.id, 0))
        if rounds is None or (line.ammo is None and line.id not in binned):
            found[line.id] = fitted + line.count, None
        else:
            found[line.id] = fitted + line.count, rounds + (line.ammo or 0)
    return found


def _limbs(design: Design, is_immobile: bool) -> list[Mount]:
    blows = [("Kick", design.size or 0)] if design.walk and not design.is_emplaced else []
    if fists := [line.arguments for line in design.perks if line.rule == "manipulator_arm"]:
        damage = [int(fist["damage"] or 0) for fist in fists if "damage" in fist]
        blows += [("Punch", max(damage))] if damage else []
    return [(PricedWeapon(name, LIMBS, 0, damage, is_immobile), "F") for name, damage in blows]


def _band(weapon: PricedWeapon, distance: int) -> int | None:
    """The place in `_BANDS` of the band that a distance is in, or None if it is out of range."""
    for band, reach in enumerate((0, *weapon.reach)):
        if distance <= (reach or 0):
            return band
    return None


def _most(fired: Sequence[tuple[_Burst, Exact]], cost: int, actions: int) -> Exact:
    """The actions a turn that can go on these bursts, each by so many weapons."""
    spent: dict[tuple[str, bool], Exact] = {}
    for burst, count in fired:
        for is_time, each in ((False, burst.ammunition), (True, burst.weapon.turns)):
            if each:
                key = burst.weapon.pool, is_time
                spent[key] = each * count + spent[key] if key in spent else each * count
    above, below = max(spent.values(), default=0).as_integer_ratio()
    return ratio(cost * below, above) if above * actions > cost * below else actions


def _option(fired: Sequence[tuple[_Use, Exact]], cost: int, actions: int) -> _Option:
    """`fired` has each use with the number of weapons that make it."""
    most = _most([(use.burst, count) for use, count in fired], cost, actions)
    pools = tuple(dict.fromkeys([use.burst.weapon.pool for use, _ in fired]))
    shots = tuple((use.line, Fraction(count, cost) if cost > 1 else count) for use, count in fired)
    return _Option(sum(use.rank * float(count) for use, count in fired) / cost, most, pools, shots)


def _best_use(options: Sequence[_Option], actions: int) -> list[tuple[_Option, Exact]]:
    """The actions that each option gets. A weapon gives less for each further one."""
    best = max(options, key=_rank)
    if len(options) == 1 or best.most == actions:
        return [(best, best.most)]
    by_pools: dict[tuple[str, ...], list[_Option]] = defaultdict(list)
    for option in sorted(options, key=_rank, reverse=True):
        by_pools[option.pools].append(option)
    steps = [step for options in by_pools.values() for step in _steps(options)]
    left: Exact = actions
    taken: dict[tuple[str, ...], list[tuple[_Option, Exact]]] = {}
    for _, before, option in sorted(steps, key=lambda step: -step[0]):
        width = option.most - before.most if before else option.most
        if left < width:
            part = Fraction(left, width)
            taken[option.pools] = [(option, part * option.most if before else left)]
            taken[option.pools] += [(before, (1 - part) * before.most)] if before else []
            break
        taken[option.pools] = [(option, option.most)]
        if not (left := left - width):
            break
    return [pair for pairs in taken.values() for pair in pairs]


def _steps(options: Sequence[_Option]) -> Iterator[tuple[float, _Option | None, _Option]]:
    """Each change to a shorter burst that scores more in all, with its gain for each action."""
    before, actions, score = None, 0.0, 0.0
    points = [(most := float(option.most), most * option.rank, option) for option in options]
    while gains := [
        ((y - score) / (x - actions), x, y, option)
        for x, y, option in points
        if x > actions and y > score
    ]:
        gain, actions, score, option = max(gains, key=lambda found: found[:2])
        yield gain, before, option
        before = option
