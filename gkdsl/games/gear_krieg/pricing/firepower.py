"""Firepower, in the combat formula: what a vehicle's best shots score in an average turn.

The fights are those that worth is judged by. In each, every action goes to the shot that scores
most, for as long as that weapon's ammunition and rate of fire allow.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.bursts import SHORTER_BURSTS, burst_rounds, linked_sets
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import BANDS
from gkdsl.games.gear_krieg.pricing.shot_scores import Score, ShotFigures, ShotScores
from gkdsl.games.gear_krieg.vehicles.arcs import BEARING_ARCS, shares
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.ledger import Term, breakdown, computed, multiplied, total
from gkdsl.model.numbers import Exact, decimal
from gkdsl.rules.rulebook import Rulebook

# The traits that firepower prices. Of the others, only an advantage changes the price.
PRICED_TRAITS = {"ad", "ae", "ai", "coax", "hw", "linked", "mr", "persistent", "ph"}
PRICED_TRAITS |= {"rockets", "rof", "sb", "slow"}
LIMBS = ""  # the pool of kicks and punches, which is no weapon's id
_BANDS = ("point_blank", *BANDS)


class PricedWeapon(NamedTuple):
    """The figures of one weapon line that its firepower follows from."""

    name: str
    pool: str  # lines of one weapon share their ammunition
    arc: str
    modifier: int  # Accuracy and Fire Control
    damage: int
    reach: tuple[int, ...] = ()  # of each band. With none, it is used in contact.
    traits: frozenset[tuple[str, int]] = frozenset()  # with their ratings
    number: int = 1  # on its line
    fitted: int = 1  # of that weapon, in all the vehicle's lines
    rounds: int | None = None  # None is no limit
    is_pintle: bool = False
    is_immobile: bool = False  # its vehicle cannot advance


def armament(design: Design, need: MissingFigures) -> tuple[PricedWeapon, ...]:
    """A design's weapons, kicks and punches, sorted so that a card's order changes nothing."""
    lines = [(line, False) for line in design.weapons]
    lines += [(line, True) for line in design.pintle_mounts]
    fitted, rounds, unlimited = Counter[str | None](), Counter[str | None](), set()
    for line, _ in lines:
        fitted[line.id] += line.count
        rounds[line.id] += line.ammo or 0
        if line.ammo is None:
            unlimited.add(line.id)
    for found in design.ammo_bins:
        rounds[found.id] += found.ammo or 0
        unlimited.discard(found.id)
    weapons = [
        _priced_weapon(line, 0 if is_pintle else design.fire_control or 0, need)._replace(
            fitted=fitted[line.id],
            rounds=None if line.id in unlimited else rounds[line.id],
            is_pintle=is_pintle,
        )
        for line, is_pintle in lines
        if line.weapon
    ]
    if not all(line.weapon for line in design.pintle_mounts):
        need.lacks(MissingFigure("weapon", PINTLE, "perk"))
    weapons += _limbs(design)
    if design.is_immobile:
        weapons = [weapon._replace(is_immobile=True) for weapon in weapons]
    return tuple(sorted(weapons, key=lambda weapon: (*weapon[:5], weapon.is_pintle)))


def _priced_weapon(line: WeaponLine, fire_control: int, need: MissingFigures) -> PricedWeapon:
    weapon = line.weapon
    assert weapon
    need.lacks(*unknown_in(weapon, "damage", "accuracy", "range", "traits"))
    reach = tuple([getattr(line.range, band) or 0 for band in BANDS]) if line.range else ()
    traits = frozenset([(t.rule, t.rating or 0) for t in line.traits if t.rule in PRICED_TRAITS])
    modifier, damage = (
        (line.accuracy or 0) + (0 if line.is_melee else fire_control),
        line.damage or 0,
    )
    return PricedWeapon(
        str(line.name), weapon.id, line.arc or "F", modifier, damage, reach, traits, line.count
    )


def _limbs(design: Design) -> Iterator[PricedWeapon]:
    if design.walk and not design.is_emplaced:
        yield PricedWeapon("Kick", LIMBS, "F", 0, design.size or 0)
    fists = (line.arguments for line in design.perks if line.rule == "manipulator_arm")
    if damage := [int(fist["damage"] or 0) for fist in fists if "damage" in fist]:
        yield PricedWeapon("Punch", LIMBS, "F", 0, max(damage))


class _Turn(NamedTuple):
    distance: int
    actions: int  # declared
    on_infantry: bool


class _Line(NamedTuple):
    """A line of the ledger: one weapon's shots in one band."""

    name: str
    band: int
    shot: ShotFigures


class _Option(NamedTuple):
    """One way to spend an action."""

    rank: float  # its score for each action
    most: Exact  # actions a turn
    arc: str
    pools: tuple[str, ...]  # the weapons that it uses
    shots: tuple[tuple[_Line, Exact], ...]  # for each action


class _Use(NamedTuple):
    """One weapon fired once."""

    weapon: PricedWeapon
    line: _Line
    score: Score
    actions: int
    ammunition: Exact  # the share of its pool that a whole fight at one use a turn would spend
    turns: Exact  # before it is ready again


class Firepower:
    def __init__(self, rules: Rulebook) -> None:
        self._scores = ShotScores(rules)
        self._turns = int(rules.coefficients("worth")["turns"].value)
        self._ranges = [(int(k[3:]), share) for k, share in shares(rules, "worth_ranges").items()]
        self._directions = shares(rules, "worth_arcs")
        # Shares of the time are counted in these parts, since whole numbers add far faster.
        self._parts = 2 * lcm(*(share.denominator for share in self._directions.values()))
        self._parts *= lcm(*(share.denominator for _, share in self._ranges))
        table = rules.table("attack_modifiers")
        self._bands = [int(table.cell("modifier", rule=band)) for band in _BANDS]
        self._extra_action = int(table.cell("modifier", rule="extra_action"))
        self._burst = rules.table("play_scales").cell("rounds_per_rof_point", scale="tactical")
        self._best = lru_cache(maxsize=2000)(self._best_firepower)
        self._uses = lru_cache(maxsize=20_000)(self._uses_of)
        self._single = lru_cache(maxsize=20_000)(self._options_of)
        self._line = lru_cache(maxsize=20_000)(self._line_of)
        self._sectors = lru_cache(maxsize=None)(self._sectors_of)

    def of(self, weapons: Sequence[PricedWeapon], actions: int) -> Term:
        # Rounds that it could never fire change nothing, and without them more designs are alike.
        most = actions * self._turns
        return self._best(tuple([self._with_enough(weapon, most) for weapon in weapons]), actions)

    def _with_enough(self, weapon: PricedWeapon, uses: int) -> PricedWeapon:
        needed = uses * weapon.fitted * self._rounds(weapon, dict(weapon.traits).get("rof", 0))
        return weapon._replace(rounds=None) if weapon.rounds and weapon.rounds >= needed else weapon

    def _rounds(self, weapon: PricedWeapon, rof: int) -> int:
        return burst_rounds(rof, ("rockets", 0) in weapon.traits, self._burst)

    def _best_firepower(self, weapons: tuple[PricedWeapon, ...], actions: int) -> Term:
        terms = []
        for target, name in enumerate(("vehicles", "infantry")):
            plans = (self._plan(weapons, n, bool(target)) for n in range(1, actions + 1))
            declared, (_, choices) = max(enumerate(plans, 1), key=lambda plan: plan[1][0])
            label = f"against {name}" + (f", with {declared} actions" if declared > 1 else "")
            terms.append(total(label, self._lines(choices)))
        return breakdown("firepower", terms)

    def _plan(
        self, weapons: tuple[PricedWeapon, ...], actions: int, on_infantry: bool
    ) -> tuple[float, list[tuple[int, Exact, _Option]]]:
        """Its score, and each option that it takes, with how often and for how many actions."""
        score, choices = 0.0, []
        sectors = self._sectors(frozenset([weapon.arc for weapon in weapons]))
        for number, (distance, _) in enumerate(self._ranges):
            turn = _Turn(distance, actions, on_infantry)
            options = [option for weapon in weapons for option in self._single(weapon, turn)]
            options += [*self._linked(weapons, turn), *self._coaxial(weapons, turn)]
            options.sort(key=lambda option: -option.rank)
            for arcs, often in sectors if options else ():
                for option, spent in _best_use([o for o in options if o.arc in arcs], actions):
                    score += often[number] * option.rank * spent
                    choices.append((often[number], spent, option))
        return score, choices

    def _sectors_of(self, arcs: frozenset[str]) -> list[tuple[frozenset[str], list[int]]]:
        """Each set of arcs that can bear together, and how often that is, at each range."""
        found: dict[frozenset[str], Exact] = defaultdict(int)
        for direction, share in self._directions.items():
            for side in ("L", "Rt"):
                found[arcs & {*BEARING_ARCS[direction], side}] += Fraction(share, 2)
        return [
            (bearing, [int(share * at * self._parts) for _, at in self._ranges])
            for bearing, share in found.items()
        ]

    def _uses_of(self, weapon: PricedWeapon, turn: _Turn) -> list[_Use]:
        """Its bursts, the longest last. It has shorter ones if its ammunition could run out."""
        distance, actions, on_infantry = turn
        traits, band = dict(weapon.traits), _band(weapon, distance)
        if band is None or distance < traits.get("mr", 0):
            return []
        modifier = weapon.modifier + self._bands[band] + self._extra_action * (actions - 1)
        damage = max(0, weapon.damage - max(0, band - 1) * traits.get("ad", 0))
        lingers = "sb" in traits or "persistent" in traits
        flags = "ai" in traits, "ae" in traits, "hw" in traits, lingers, weapon.is_immobile
        full, found = traits.get("rof", 0), []
        turns = Fraction(traits["slow"], weapon.fitted) if traits.get("slow") else 0
        shorter = range(min(full, SHORTER_BURSTS)) if weapon.rounds is not None else ()
        for rof in (*shorter, self._longest_burst(weapon, full)):
            rounds = self._rounds(weapon, rof)
            if weapon.rounds is None or rounds <= weapon.rounds:
                shot = ShotFigures(on_infantry, modifier, damage, rof, *flags)
                spent = Fraction(rounds * self._turns, weapon.rounds) if weapon.rounds else 0
                line, cost = _Line(weapon.name, band, shot), max(1, traits.get("ph", 0))
                found.append(_Use(weapon, line, self._scores.of(shot), cost, spent, turns))
        return found

    def _longest_burst(self, weapon: PricedWeapon, full: int) -> int:
        possible = (
            rof for rof in range(full, 0, -1) if self._rounds(weapon, rof) <= (weapon.rounds or 0)
        )
        return full if weapon.rounds is None else next(possible, 0)

    def _options_of(self, weapon: PricedWeapon, turn: _Turn) -> list[_Option]:
        uses = self._uses(weapon, turn)
        return [_option([(use, 1)], use.actions, turn.actions) for use in uses if use.score.rank]

    def _linked(self, weapons: tuple[PricedWeapon, ...], turn: _Turn) -> Iterator[_Option]:
        """The linked weapons of one arc are a set."""
        sets: dict[str, list[list[_Use]]] = defaultdict(list)
        for weapon in weapons:
            if ("linked", 0) in weapon.traits and (uses := self._uses(weapon, turn)):
                sets[weapon.arc].append(uses)

        def limits(use: _Use) -> tuple[int, Exact]:
            # A limit that it cannot reach in the fight does not set it apart.
            interval = use.weapon.number * max(use.ammunition, use.turns)
            return use.actions, max(interval, Fraction(1, turn.actions))

        for lines in sets.values():
            for fired in linked_sets(lines, limits):
                cost = max(use.actions for use in fired)
                yield _option([(use, use.weapon.number) for use in fired], cost, turn.actions)

    def _coaxial(self, weapons: tuple[PricedWeapon, ...], turn: _Turn) -> Iterator[_Option]:
        """A burst and then another weapon, which gains half its ROF as often as the burst hits."""
        actions = turn.actions
        for coax in (weapon for weapon in weapons if actions > 1 and ("coax", 0) in weapon.traits):
            guns = [weapon for weapon in weapons if weapon.arc == coax.arc and weapon != coax]
            for burst, gun in product(self._uses(coax, turn), guns):
                if not (bonus := burst.line.shot.rof // 2):
                    continue
                hits = self._scores.hit_share(burst.line.shot)
                name = f"{gun.name} after a burst"
                helped = gun._replace(name=name, modifier=gun.modifier + bonus)
                for plain, aided in zip(
                    self._uses(gun, turn), self._uses(helped, turn), strict=True
                ):
                    if (cost := burst.actions + plain.actions) <= actions:
                        yield _option([(burst, 1), (aided, hits), (plain, 1 - hits)], cost, actions)

    def _lines(self, choices: Sequence[tuple[int, Exact, _Option]]) -> Iterator[Term]:
        shots: dict[_Line, Exact] = {}
        for often, spent, option in choices:
            for line, each in option.shots:
                shots[line] = shots.get(line, 0) + often * spent * each
        return filter(None, (self._line(line, shots[line]) for line in sorted(shots)))

    def _line_of(self, line: _Line, parts: Exact) -> Term | None:
        score, shots = self._scores.of(line.shot), Fraction(parts, self._parts)
        if not (score.rank and shots):
            return None
        band = _BANDS[line.band].replace("_", " ").title()
        label = (
            f"{line.name}, {band}: {decimal(shots, 3 if shots >= 0.1 else 5)} × {score.term.label}"
        )
        return computed(label, multiplied, shots, score.term, also=score.term.uses)


def _band(weapon: PricedWeapon, distance: int) -> int | None:
    """The place in `_BANDS` of the band that a distance is in, or None if it is out of range."""
    within = (band for band, reach in enumerate(weapon.reach, 1) if distance <= reach)
    return next(within, None) if distance else 0


def _option(fired: Sequence[tuple[_Use, Exact]], cost: int, actions: int) -> _Option:
    """`fired` has each use with the number of weapons that make it."""
    ammunition: dict[str, Exact] = defaultdict(int)
    turns: dict[str, Exact] = defaultdict(int)
    for use, count in fired:
        ammunition[use.weapon.pool] += count * use.ammunition
        turns[use.weapon.pool] += count * use.turns
    interval = max(*ammunition.values(), *turns.values())
    most = Fraction(cost, interval) if interval * actions > cost else actions
    shots = tuple((use.line, Fraction(count, cost) if cost > 1 else count) for use, count in fired)
    rank = sum(use.score.rank * float(count) for use, count in fired) / cost
    return _Option(rank, most, fired[0][0].weapon.arc, tuple(turns), shots)


def _best_use(best_first: Sequence[_Option], actions: int) -> list[tuple[_Option, Exact]]:
    """The actions that each option gets. A weapon gives less for each further one."""
    if not best_first or best_first[0].most >= actions:
        return [(option, actions) for option in best_first[:1]]
    by_pools: dict[tuple[str, ...], list[_Option]] = defaultdict(list)
    for option in best_first:
        by_pools[option.pools].append(option)
    steps = [step for options in by_pools.values() for step in _steps(options)]
    left: Exact = actions
    taken: dict[tuple[str, ...], list[tuple[_Option, Exact]]] = {}
    for _, before, option in sorted(steps, key=lambda step: -step[0]):
        width = option.most - (before.most if before else 0)
        if left >= width:
            taken[option.pools] = [(option, option.most)]
        else:
            part = Fraction(left, width)
            taken[option.pools] = [(option, part * option.most)]
            taken[option.pools] += [(before, (1 - part) * before.most)] if before else []
        if (left := left - width) <= 0:
            break
    return [pair for pairs in taken.values() for pair in pairs]


def _steps(options: Sequence[_Option]) -> Iterator[tuple[float, _Option | None, _Option]]:
    """Each change to a shorter burst that scores more in all, with its gain for each action."""
    before, actions, score = None, 0.0, 0.0
    while True:
        points = ((float(o.most), float(o.most) * o.rank, o) for o in options)
        gains = [
            ((y - score) / (x - actions), x, y, o)
            for x, y, o in points
            if x > actions and y > score
        ]
        if not gains:
            return
        gain, actions, score, option = max(gains, key=lambda found: found[:2])
        yield gain, before, option
        before = option
