"""A unit on the table, and the damage that it takes."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import damage
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult
from gkdsl.games.gear_krieg.combat.systems import HEAVY_COUNTERS, Condition
from gkdsl.games.gear_krieg.combat.target import Hull, Men
from gkdsl.games.gear_krieg.combat.volleys import Readiness
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.playtest.umpire import Umpire
from gkdsl.games.gear_krieg.playtest.unit_types import Exposure, Losses, UnitType
from gkdsl.games.gear_krieg.vehicles.design import actions_for
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.playtest import ContingentTally
from gkdsl.model.wording import counted

# The table's last entry cannot be read. It probably means the tenth man.
_LAST_TROOPER = 10


class Burning(NamedTuple):
    roll: AttackRoll
    next_hit: AttackResult
    side: str
    credit: ContingentTally


class UnitInPlay:
    __slots__ = (
        "_umpire", "_weapons", "actions", "armament", "basic_armament", "best_actions", "body",
        "burning", "came_from", "carrier", "cover", "declared", "facing", "frailty",
        "is_at_top_speed", "is_out", "is_unhurt", "losses", "moved", "mp", "passengers",
        "pins", "place", "preparing", "readiness", "side", "speed", "square", "station", "strength",
        "stunned", "tag", "tally", "top", "turns_still", "type", "wear",
    )  # fmt: skip

    def __init__(self, type_: UnitType, side: int, tally: ContingentTally, umpire: Umpire) -> None:
        self.type, self.side, self.tally, self._umpire = type_, side, tally, umpire
        self.tag, self.is_out = "", False
        self.place = self.came_from = self.station = 0j
        self.square, self.cover, self.facing = 0, 0, 1 + 0j
        self.speed = "stationary"
        self.moved = self.turns_still = 0
        self.is_at_top_speed, self.is_unhurt = False, True
        self.mp, self.top = type_.mp, type_.top
        self.passengers: UnitInPlay | None = None
        self.carrier: UnitInPlay | None = None
        self.declared = self.actions = self.best_actions = 1
        self.readiness = Readiness()
        self.preparing: dict[str, int] = {}  # the actions spent so far on each weapon
        self.pins = self.stunned = 0
        self.burning: Burning | None = None
        self.losses = Losses()
        self.armament = self.basic_armament = type_.armament(self.losses)
        # The share of it that is left, and how much sooner it falls than a fresh one.
        self.strength = self.frailty = 1.0
        body = type_.body
        self.body: Condition | Men = body.condition if isinstance(body, Hull) else body
        # A hull's lost armor and Maneuver, or whether its men are dug in and how many are left.
        self.wear: tuple[int, ...] = (0, 0) if isinstance(body, Hull) else (0, len(body.tracks))
        self._weapons: list[list[int]] = []  # each line's, by their penalties
        if isinstance(unit := type_.unit, Vehicle):
            self._weapons = [[0] * line.count for line in (*unit.weapons, *unit.pintle_mounts)]

    def __str__(self) -> str:
        return f"{self.tag} {self.type.unit.name}"

    def put(self, place: complex) -> None:
        field = self._umpire.field
        self.place, self.square = place, field.square(place)
        self.cover = field.terrain(self.square).obscurement

    @property
    def is_dug_in(self) -> bool:
        return self.type.is_infantry and bool(self.wear[0])

    def dig_in(self) -> None:
        if isinstance(self.body, Men):
            self.wear = 1, self.wear[1]

    def leave_position(self) -> None:
        """A move undoes its digging in, its setting up and its priming."""
        self.turns_still = 0
        self.readiness.set_up.clear()
        self.preparing.clear()
        if isinstance(self.body, Men):
            self.wear = 0, self.wear[1]

    def side_toward(self, place: complex) -> str:
        return self.type.sector((place - self.place) / self.facing)[1]

    def exposure(self, side: str) -> Exposure:
        return self.type.exposure(
            side, self.moved and 1 if self.type.is_infantry else self.moved, self.wear
        )

    def run_out_of(self, weapon: str) -> None:
        self._umpire.note(f"{self} has run out of ammunition for one weapon.")
        self._rearm(self.losses._replace(spent=self.losses.spent | {weapon}))

    def _rearm(self, losses: Losses) -> None:
        self.losses, self.armament = losses, self.type.armament(losses)
        # Its plans change only when it loses a whole type of weapon.
        if len(self.armament.shots) != len(self.basic_armament.shots):
            self.basic_armament = self.armament

    def start_turn(self) -> None:
        """A dying hero's last turn ends, and a fire burns again."""
        if isinstance(self.body, Men) and self.body.is_dying:
            self.body = self.body._replace(is_dying=False)
            if not self.body.stamina:
                self.put_out(ContingentTally())
        if (fire := self.burning) and not self.is_out:
            self.burning = None
            self._umpire.note(f"{self} is still burning, with MoS {fire.next_hit.margin}.")
            self.suffer(*fire)

    def suffer(
        self, roll: AttackRoll, hit: AttackResult, side: str, credit: ContingentTally
    ) -> bool:
        """Takes the result of an attack on that side. Returns whether it did any harm."""
        if hit.margin is None:
            return False
        target = self.exposure(side).target.against(roll.source)
        points = damage.damage(roll, hit, target)
        if isinstance(target.body, Hull):
            is_harmed = hit.is_hit and self._take_on_armor(roll, points, target.body, credit)
        else:
            if is_harmed := points > 0:
                self._take_wounds(points, roll.hits_everyone, credit)
            if (pins := damage.pins(roll, hit, target)) and not self.is_out:
                self.pins += pins
                if self._umpire.is_logging:
                    self._umpire.note(f"    It now has {counted(self.pins, 'Pinned counter')}.")
        later = damage.later_hits(roll, hit) if roll.lingers and hit.is_hit else None
        if later and not (self.burning and self.burning.next_hit > later[0]):
            self.burning = Burning(roll, later[0], side, credit)
        self.is_unhurt &= not is_harmed
        return is_harmed

    def put_out(self, credit: ContingentTally, is_destroyed: bool = True) -> None:
        """Passengers are lost only if it is destroyed outright (assumed)."""
        self._lose(self.strength, credit)
        self.is_out, credit.kills = True, credit.kills + 1
        self._umpire.note(f"    {self} is out of action.")
        if is_destroyed and (riders := self.passengers):
            riders.put(self.place)
            riders.put_out(credit)
            riders.carrier = self.passengers = None

    def _lose(self, share: float, credit: ContingentTally) -> None:
        self.strength -= share
        self.tally.points_lost += share * self.type.price
        credit.points_destroyed += share * self.type.price

    def _take_on_armor(
        self, roll: AttackRoll, points: int, hull: Hull, credit: ContingentTally
    ) -> bool:
        tables, random, fresh = self.type.tables, self._umpire.random, self.type.body
        level = tables.damage_level(points, armor := damage.armor_against(roll, hull))
        if self._umpire.is_logging:
            name = level.name.title() if level else "no effect"
            self._umpire.note(f"    {points} damage against armor {armor}: {name}.")
        if not level:
            return False
        assert isinstance(self.body, Condition) and isinstance(fresh, Hull)
        old = condition = self.body
        rolled = tables.systems.results(
            level.effect, level.name, roll.aim, roll.systems_rolls, random
        )
        for face, words in rolled:
            new = tables.systems.apply(condition, words, random)
            if self._umpire.is_logging and (face or roll.aim or (new and new != condition)):
                self._umpire.note(f"    [{face}] {words}." if face else f"    {words}.")
            if not new:
                self.put_out(credit, is_destroyed=level is tables.worst_first[0])
                return True
            if new is not condition or words in tables.fire_effects:
                self._weaken_fire(words, condition, new)
            condition = new
        lost = damage.armor_lost(level, fresh, self.wear[0])
        self.body, self.wear = condition, (lost, condition.maneuver_lost)
        self.frailty = fresh.armor / (fresh.armor - lost)
        if condition.mp != old.mp:
            self.mp, self.top = condition.mp, min(self.top, 2 * condition.mp)
        if self._umpire.is_logging:
            self._umpire.note(
                f"    It has armor {fresh.armor - lost}, {self.mp} MP and {condition.crew} crew."
            )
        return True

    def _weaken_fire(self, words: str, old: Condition, new: Condition) -> None:
        does, amount = self.type.tables.fire_effects.get(words, ("", 0))
        is_the_same = old.crew == new.crew and old.counters == new.counters
        is_the_same &= old.weapons == new.weapons and old.pintles == new.pintles
        if (is_the_same and not does) or not isinstance(unit := self.type.unit, Vehicle):
            return
        mounted, pintles = self._weapons[: len(unit.weapons)], self._weapons[len(unit.weapons) :]
        fire_control = self.losses.fire_control if self.losses.lines else unit.fire_control
        if does == "stun":
            self.stunned += amount
        elif does == "fire_control":
            fire_control = min(amount, fire_control or 0)
        elif does == "all_weapons":
            for line in mounted:
                line[:] = [penalty + amount for penalty in line]
        elif does == "one_weapon":
            for line, number in self._picked(mounted, 0, 1):
                line[number] += amount
        for line, number in self._picked(mounted, 0, old.weapons - new.weapons):
            del line[number]
        for line, number in self._picked(pintles, len(mounted), old.pintles - new.pintles):
            del line[number]
        fresh = self.type.body
        assert isinstance(fresh, Hull)
        fewer = actions_for(fresh.condition.crew, unit.flaws) - actions_for(new.crew, unit.flaws)
        lines = tuple([(len(line), max(line, default=0)) for line in self._weapons])
        actions, is_halved = max(1, (unit.actions or 1) - fewer), new.counters >= HEAVY_COUNTERS
        self._rearm(Losses((), lines, fire_control, actions, is_halved, self.losses.spent))

    def _picked(
        self, lines: list[list[int]], first: int, count: int
    ) -> Iterator[tuple[list[int], int]]:
        """So many weapons at random, one after another, each as its line and its place in that."""
        for _ in range(count):
            weapons = [(row, n) for row, line in enumerate(lines) for n in range(len(line))]
            if weapons:
                row, number = weapons[int(self._umpire.random() * len(weapons))]
                unit = self.type.unit
                assert isinstance(unit, Vehicle)
                self._umpire.note(
                    f"    It is the {(*unit.weapons, *unit.pintle_mounts)[first + row].name}."
                )
                yield lines[row], number

    def _take_wounds(self, points: int, hits_everyone: bool, credit: ContingentTally) -> None:
        old, fresh = self.body, self.type.body
        assert isinstance(old, Men) and isinstance(fresh, Men)
        face = int(self._umpire.random() * 6) + 1
        order = _hit_order(self.type.tables.hit_location(face), len(old.tracks))
        in_order = old._replace(tracks=tuple([old.tracks[man] for man in order]))
        new = damage.wounded(in_order, points, hits_everyone)
        tracks = tuple([track for _, track in sorted(zip(order, new.tracks, strict=True))])
        self.body = new = new._replace(tracks=tracks)
        if self._umpire.is_logging:
            where = "to each man" if hits_everyone else f"from hit location [{face}]"
            left = " ".join(map(str, tracks)) + (f", and the hero {new.hero}" if fresh.hero else "")
            self._umpire.note(
                f"    {points} damage {where}. Stamina left: {left.removeprefix(', and ')}."
            )
        if not (new.stamina or new.is_dying):
            self.put_out(credit)
            return
        men = len(tracks) - tracks.count(0)
        left_of_it = (men + bool(fresh.hero)) / (len(tracks) + bool(fresh.hero))
        self._lose(self.strength - left_of_it, credit)
        self.frailty = fresh.stamina / max(1, new.stamina)
        if men != self.wear[1] and isinstance(unit := self.type.unit, Squad):
            each = iter(tracks)
            rows = [sum([next(each) > 0 for _ in range(row.count)]) for row in unit.troopers]
            self._rearm(self.losses._replace(men=tuple(rows)))
        self.wear = self.wear[0], men


def _hit_order(location: tuple[int | None, bool], men: int) -> list[int]:
    """The men in the order that a hit takes them. The count wraps."""
    first, is_down = location
    start = min(first or _LAST_TROOPER, men) - 1
    return [(start + (step if is_down else -step)) % men for step in range(men)]
