"""One unit of a Command as its battles have left it, and what it has that can break or run out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Literal

from gkdsl.games.gear_krieg.cards.figures import heaviest_first
from gkdsl.games.gear_krieg.forces.fielding import Fielded, WrittenLine, field_unit, mounted_weapons
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, base_stamina
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL
from gkdsl.model.language import _, named
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Parts


@dataclass(frozen=True, slots=True)
class Broken:
    """A system that a hit broke. With no `penalty` it is destroyed."""

    system: str
    penalty: int | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    """A hit that is not yet repaired. A `system` with no `penalty` is destroyed."""

    damage: Literal["light", "heavy"]
    mp: int = 0
    maneuver: int = 0
    system: str | None = None
    penalty: int | None = None
    note: str | None = None
    also: tuple[Broken, ...] = field(default=(), metadata=INTERNAL)  # other systems that it broke

    @property
    def broken(self) -> tuple[Broken, ...]:
        return (Broken(self.system, self.penalty), *self.also) if self.system else self.also

    def with_more(self, more: "Hit") -> "Hit":
        return replace(
            self,
            mp=self.mp + more.mp,
            maneuver=self.maneuver + more.maneuver,
            note=", ".join(filter(None, [self.note, more.note])) or None,
            also=self.also + more.broken,
        )


@dataclass(slots=True)
class Man:
    """One man. A vehicle's crewman has no `stamina`, and takes no wounds."""

    stamina: int | None
    wounds: int = 0
    dead: bool = False
    alike: int = field(default=1, metadata=INTERNAL)  # how many the card has like him


@dataclass(eq=False, slots=True)
class CampaignUnit:
    """A unit, or a line of support with the `count` that it has left.

    `scenarios` are those that it has come through at this Quality. `fired` is by weapon. `paid`
    is the TV of one as it came, which the score counts.
    """

    label: str
    id: str | None
    kind: str | None
    name: str | None
    quality: Quality | None
    hero: str | None
    count: int
    tv: int | None
    line: Fielded | Purchase = field(metadata=INTERNAL)  # at its present Quality
    paid: int | None
    first_quality: Quality | None = field(metadata=INTERNAL)
    scenarios: int = 0
    men: list[Man] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    fired: Mapping[str, int] = field(default_factory=dict)
    fired_ap: Mapping[str, int] = field(default_factory=dict)
    no_fuel: bool = False
    exhausted: bool = False
    lost_in: str | None = None
    # The scenarios that it has come through with half its men.
    steady: int = field(default=0, metadata=INTERNAL)

    @classmethod
    def of(
        cls, label: str, line: Fielded | Purchase, recorded: Parts, scope: Scope
    ) -> "CampaignUnit":
        """A new unit. `recorded` is its entry in the log, which overrides its price and men."""
        hero, count = (line.hero, 1) if isinstance(line, Fielded) else (None, line.count)
        men, paid = _men(line, scope, recorded.get("men")), recorded.get("paid", line.each)
        names = line.id, line.kind, line.name
        return cls(
            label, *names, line.quality, hero, count, None, line, paid, line.quality, men=men
        )

    def copy(self) -> "CampaignUnit":
        men = [Man(man.stamina, man.wounds, man.dead, man.alike) for man in self.men]
        return replace(self, men=men, hits=list(self.hits))

    def to_record(self) -> dict[str, int]:
        """The parts that `of` reads back. Call it before anything has happened to the unit."""
        found = {} if self.paid is None else {"paid": self.paid}
        return found | ({"men": len(self.men)} if self.men and self.kind != "hero" else {})

    @property
    def is_support(self) -> bool:
        return isinstance(self.line, Purchase)

    @property
    def is_on_foot(self) -> bool:
        return self.kind in ("squad", "hero", "gun")

    @property
    def living(self) -> list[Man]:
        """The living men, the most common last: those die first, as others take their weapons."""
        return sorted([man for man in self.men if not man.dead], key=attrgetter("alike"))

    @property
    def wounded(self) -> list[Man]:
        return [man for man in self.living if man.wounds]

    @property
    def is_out_of_action(self) -> bool:
        is_down = any(man.stamina and man.wounds >= man.stamina for man in self.living)
        return is_down or (bool(self.men) and not self.living)

    @property
    def systems(self) -> dict[str, str]:
        """The name of each system that can be hit, by its word in a battle's `hits`."""
        arms = heaviest_first(mounted_weapons(self.line.unit))
        found = {arm.weapon.id: arm.weapon.name for arm in arms if arm.weapon}
        found |= {"weapons": "All weapons"} if found else {}
        if isinstance(unit := self.line.unit, Vehicle):
            found["fire_control"] = "Fire Control"
            found |= {name: name.title() for name in ("sensors", "comms") if name in unit.record}
            found |= {perk.id: perk.name or "" for perk in unit.perks if perk.id}
        return found

    @property
    def top_speed(self) -> int | None:
        """Its highest Top speed, or None if that is not known."""
        if not isinstance(unit := self.line.unit, Vehicle):
            return None
        tops = [speed.top for speed in (unit.walk, unit.ground) if speed]
        return None if None in tops else max(filter(None, tops), default=None)

    def full_ammunition(self, is_ap: bool = False) -> dict[str, int | None]:
        """A full load, by weapon. AP rounds take the place of others."""
        line, arms, found = self.line, heaviest_first(mounted_weapons(self.line.unit)), {}
        bins = line.unit.ammo_bins if isinstance(line.unit, Vehicle) else ()
        for id_ in dict.fromkeys(arm.id for arm in arms if arm.id):
            own = [arm for arm in arms if arm.id == id_]
            ap = [arm.ap.ammo for arm in own if arm.ap and isinstance(line, Fielded) and line.ap]
            loads = [arm.ammo for arm in own if "ammo" in arm.given]
            loads += [one.ammo for one in bins if one.id == id_]
            if is_ap and ap:
                found[id_] = known_sum(ap)
            elif loads and not is_ap:
                found[id_] = known_sum([*loads, *(-(rounds or 0) for rounds in ap)])
        return found

    def describe_hit(self, hit: Hit) -> str:
        systems = ((self.systems.get(one.system), one.penalty) for one in hit.broken)
        effects = [
            _("−{mp} MP", mp=hit.mp) if hit.mp else "",
            _("−{points} Maneuver", points=hit.maneuver) if hit.maneuver else "",
            *(f"{named(name)} {f'−{n}' if n else _('out')}" for name, n in systems if name),
            hit.note or "",
        ]
        details = ", ".join(filter(None, effects))
        words = _("Light hit") if hit.damage == "light" else _("Heavy hit")
        return f"{words} ({details})" if details else words

    def has(self, ability: str, scope: Scope) -> bool:
        """Whether it is a hero with the ability, or has one in its crew."""
        id_ = self.id if self.kind == "hero" else self.hero if self.kind == "vehicle" else None
        return bool(id_ and ability in scope.unit(("hero", id_), Hero).ability_rules)

    def value_at(self, each: int | None, fewer: int = 0) -> int | None:
        """Its TV at a price of `each`. Damage takes nothing off, but a squad's dead men do.

        `fewer` is for more men who might be lost, or more support that might be used.
        """
        if self.lost_in or each is None:
            return 0 if self.lost_in else None
        if self.kind == "squad" and self.men:
            return -(-each * self.count * (len(self.living) - fewer) // len(self.men))
        return each * (self.count - fewer * self.is_support)

    def priced(self, scope: Scope, **changes: Any) -> Fielded:
        """Its line as a force would field it now, but for the changes, which may be of its `id`."""
        line = self.line
        assert isinstance(line, Fielded) and line.unit
        given: dict[str, Any] = {"id": line.id, "kind": line.kind, "quality": self.quality}
        given |= {"morale": line.morale_quality or line.morale, "ap": line.ap}
        given |= {"camouflage": line.camouflage, "combat_drugs": line.combat_drugs}
        # A hero on foot is a unit of his own.
        given |= {"hero": self.hero} if self.hero and self.kind == "vehicle" else {}
        return scope.once(_fielded, tuple((given | changes).items()))

    def reprice(self, scope: Scope) -> None:
        """Prices its line again, after a change of Quality or of hero."""
        self.line = self.priced(scope)
        for man, fresh in zip(self.men, _men(self.line, scope, len(self.men)), strict=False):
            man.stamina = fresh.stamina


def _fielded(scope: Scope, parts: tuple[tuple[str, Any], ...]) -> Fielded:
    given = dict(parts)
    card = scope.unit((given["kind"], given["id"]), Costed)
    return field_unit(WrittenLine(given, None, card.record.span), card, scope)


def _men(line: Fielded | Purchase, scope: Scope, recorded: int | None) -> list[Man]:
    """Its men: as many as were recorded, even if its design has changed since."""
    men = _men_on_card(line, scope)
    if recorded is None or not men:
        return men
    commonest = max(men, key=lambda man: man.alike)
    return [*men, *(replace(commonest) for _ in range(recorded - len(men)))][:recorded]


def _men_on_card(line: Fielded | Purchase, scope: Scope) -> list[Man]:
    """One for each man on its card. Empty if their number is a `?`."""
    match line.unit:
        case Squad(men=men, troopers=troopers) if men:
            return [Man(one.stamina, alike=one.count) for one in troopers for _ in range(one.count)]
        case Hero() as hero:
            return [Man(hero.damage_points)]
        case Vehicle(crew=crew):
            return [Man(None) for _ in range(crew or 0)]
        case Gun():
            men = int(scope.rules.coefficients("combat")["gun_crew"].value)
            return [Man(base_stamina(line.quality, scope)) for _ in range(men)]
    return []
