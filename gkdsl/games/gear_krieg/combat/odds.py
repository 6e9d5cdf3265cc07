"""The answer of `gkdsl odds`: a row for each shot in each range band, and the turns that follow."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.combat import applied_rules, dice, shots, spotting, volleys
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.damage import armor_against, damage, pins
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.combat.situation import Situation, make_combatant
from gkdsl.games.gear_krieg.combat.tables import LEVELS, CombatTables
from gkdsl.games.gear_krieg.combat.target import TARGET_KINDS, Hull, Target, make_target, usual_mode
from gkdsl.games.gear_krieg.combat.turns import Attrition, schedule
from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield, Obstacle
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.vehicles.design import REINFORCED
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.combat import Odds, OddsRow
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import percent
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, counted, listed

# Only the plans with the best kill rates are played out.
_PLANS_PLAYED = 4


class Columns(NamedTuple):
    outcomes: tuple[str, ...]
    chances: tuple[str, ...] = ()
    means: tuple[str, ...] = ()


def columns(target: Target) -> Columns:
    if isinstance(target.body, Hull):
        return Columns(("miss", "no_effect", *LEVELS))
    if target.is_infantry:
        return Columns(("miss", "tie", "wound"), ("pin",), ("expected_damage", "expected_pins"))
    return Columns(("miss", "hit"), (), ("expected_damage",))


def chances(roll: AttackRoll, target: Target, tables: CombatTables) -> dict[str, Fraction]:
    found: dict[str, Fraction] = defaultdict(Fraction)
    target = target.against(roll.source)
    body = target.body
    for result, chance in dice.results(roll.attack, target.roll).items():
        points = damage(roll, result, target)
        if isinstance(body, Hull):
            level = tables.damage_level(points, armor_against(roll, body))
            found["miss" if not result.is_hit else level.name if level else "no_effect"] += chance
            continue
        men_hit = len(body.tracks) + bool(body.hero) if roll.hits_everyone else 1
        found["expected_damage"] += chance * points * men_hit
        if target.is_infantry:
            found["wound" if points else "tie" if result.margin == 0 else "miss"] += chance
        else:
            found["hit" if points else "miss"] += chance
        if counters := pins(roll, result, target):
            found["pin"] += chance
            found["expected_pins"] += chance * counters
    return {name: found[name] for names in columns(target) for name in names}


class Fight:
    """One unit attacking another. In `given`, an option that names a unit holds that unit."""

    def __init__(self, unit: Unit, enemy: Unit, given: Mapping[str, Any], scope: Scope) -> None:
        _check_kinds(unit, enemy)
        self.unit, self.enemy, self.tables = unit, enemy, scope.once(CombatTables)
        self._need = need = MissingFigures()
        situation = _situation(unit, given)
        hero = _hero(unit, given["attacker_hero"])
        ours = make_combatant(unit, situation.attacker_quality, hero, need, scope)
        hero = _hero(enemy, given["target_hero"])
        self.defender = make_combatant(enemy, situation.target_quality, hero, need, scope)
        self.target = make_target(self.defender, situation, need)
        if isinstance(unit, Vehicle) and not unit.pintle_mounts:
            need(unit.fire_control, "fire_control", unit.id)
        if isinstance(unit, Vehicle) and (situation.turns or situation.actions):
            need(unit.actions, "crew", unit.id)
        if ours.is_emplaced:
            situation = situation._replace(attacker_speed="stationary")
        self._all_shots = [*shots.available_shots(ours, situation)]
        self._scale = self.tables.scaled("range_multiplier", situation.scale)
        if situation.turns and situation.range is None:
            situation = situation._replace(range=self._usual_range())
        if situation.range == 0:
            self._all_shots += shots.melee_attacks(ours)
        self.shots = [shot for shot in self._all_shots if not shot.unknown_figures]
        self.ours, self.situation = ours, situation
        self.attacker = Attacker.of(ours, situation, self.target.is_infantry)
        self._check_options()
        # His Skill, and his radio's rating.
        self._observer = _observer(given["observer"], need, scope) if situation.observer else None

    def _usual_range(self) -> int | None:
        """The far end of the Short band of the weapon that reaches furthest."""
        if isinstance(self.unit, (Aircraft, Minefield)):
            return None
        reaches = (max(s.range.short or 0, s.least_range) for s in self._all_shots if s.range)
        return max(reaches, default=0) * self._scale

    def _check_options(self) -> None:
        unit, given, on_infantry = self.unit, self.situation, self.target.is_infantry
        most, is_battery = self.attacker.actions, isinstance(unit, Battery)
        has_ap = isinstance(unit, (Vehicle, Gun)) and fielding.ap_lines(unit)
        takes_too_many = (given.actions or 1) > most and not self._need.missing
        for is_wrong, message in (
            (given.ap and not has_ap, f"{unit.name} has no AP ammunition."),
            (takes_too_many, f"{unit.name} has {counted(most, 'action')}."),
            (given.light and given.range is None, "Whether a target is seen depends on the range."),
            (given.observer and not is_battery, "Only a battery needs an observer."),
            (
                given.observer_still and not given.observer,
                "An observer who stays still must be named.",
            ),
            (given.open_sheaf and not is_battery, "Only a battery has an open sheaf."),
            (given.aim and given.saturation, "Saturation fire cannot be aimed at a system."),
            (given.aim and on_infantry, "Infantry has no systems to aim at."),
            (given.foxhole and not on_infantry, "Only infantry gains from a foxhole."),
        ):
            if is_wrong:
                raise DiagnosticError("bad-option", message)

    def odds(self) -> Odds:
        situation, missing = self.situation, self._need.missing
        title = f"{self.unit.name} against {self.enemy.name}"
        rams, notes = self._ramming()
        notes += [
            note for s in self._all_shots for note in applied_rules.about_a_shot(s, self.attacker)
        ]
        rows: list[OddsRow] = []
        for shot in (*self.shots, *rams):
            rows += [row for row in self._rows(shot) if row not in rows]
        if missing or not rows:
            why = f"they need {listed(map(str, missing))}" if missing else self._why_no_rows()
            notes += [self._sighting()] if situation.light and not missing else []
            message = f"There are no odds for {title}: {why}."
            raise DiagnosticError("no-odds", message, hint=" ".join(dict.fromkeys(notes)))
        actions, turns = self._by_turn(situation.turns) if situation.turns else (None, [])
        if actions and actions != (situation.actions or 1):
            notes.append(f"The rows are for 1 action. By turn, it does best to take {actions}.")
        ours, theirs = self.ours.level, self.defender.level
        settings = situation._replace(attacker_quality=ours, target_quality=theirs)._asdict()
        unapplied = applied_rules.unapplied(self.shots, self.ours, self.defender, self.attacker)
        return Odds(
            title=title,
            settings=settings | self._target_settings(),
            keys=("name", "firer", "range"),
            rows=rows,
            notes=list(dict.fromkeys([*notes, *self._notes()])),
            unapplied=list(dict.fromkeys(unapplied)),
            turns=turns,
            **columns(self.target)._asdict(),
        )

    def _why_no_rows(self) -> str:
        if not self.shots:
            return "it has no weapon to fire"
        reaches = (s.range.artillery or s.range.extreme or 0 for s in self.shots if s.range)
        longest = max(reaches, default=0) * self._scale
        if (self.situation.range or 0) > longest:
            return f"it reaches only {longest} MU"
        return "no weapon has the range, the ROF and the ammunition for that"

    def _rows(self, shot: Shot) -> Iterator[OddsRow]:
        attacker, has_range = self.attacker, self.situation.range is not None
        rof, spends = attacker.most_rof(shot), has_range and shot.weapon and not attacker.on_foot
        for band in attacker.bands(shot):
            roll = attacker.attack_roll(shot, band, rof)
            yield {
                "weapon": shot.id,
                "name": shot.name,
                "firer": shot.firer,
                "range": band.word if has_range else band.name,
                "attack_modifier": roll.attack.roll.modifier,
                "defense_modifier": self.target.against(roll.source).roll.modifier,
                "rof": rof,
                **({"rounds": attacker.rounds(shot, rof)} if spends else {}),
                **chances(roll, self.target, self.tables),
            }

    def _ramming(self) -> tuple[list[Shot], list[str]]:
        """The ram, if it can make one, and a note on it."""
        unit, ours, body = self.unit, self.ours, self.target.body
        can_ram = self.situation.range == 0 and not ours.is_emplaced
        if not (
            can_ram and isinstance(unit, Vehicle) and isinstance(self.enemy, (Vehicle, Obstacle))
        ):
            return [], []
        enemy_speed = body.condition.mp if isinstance(body, Hull) else 0
        if (speed := shots.impact_speed(ours, self.situation, enemy_speed)) <= 0:
            return [], ["It cannot ram, since it is not closing on the target."]
        if (shot := shots.ram(unit, speed, self.tables)).unknown_figures:
            return [], ["A ram is left out: there is a `?` in its Size or its Maneuver."]
        back = shots.impact(self.enemy.size, speed, self.tables) or "?"
        halved = ", halved by a Ram Plate" if ours.features("ram_plate") else ""
        return [shot], [f"A ram is at speed {speed}, and the rammer takes MoS × {back}{halved}."]

    def _by_turn(self, turns: int) -> tuple[int, list[float]]:
        """The actions and chances of the plan that has done most by the last turn, or soonest."""
        target, situation, tables = self.target, self.situation, self.tables
        rates, attrition = tables.scope.once(KillRates), Attrition(target, tables)
        must_acquire = situation.is_skirmish and isinstance(self.unit, (Vehicle, Gun))
        schedules = [
            (plan.actions, schedule(plan, target, turns, must_acquire, rates))
            for plan in volleys.plans(self.attacker, self.shots)
        ]
        schedules.sort(key=lambda it: -sum(rates.of_roll(roll, target) for roll in chain(*it[1])))
        played = ((n, list(attrition.by_turn(fired))) for n, fired in schedules[:_PLANS_PLAYED])
        actions, out = max(played, key=lambda it: [round(chance, 4) for chance in reversed(it[1])])
        if isinstance(self.unit, Battery):
            delay, calls = spotting.turns_to_land(situation, tables), [1.0]
            if self._observer:
                calls = [*map(float, spotting.calls(*self._observer, situation, tables))]
            out = [
                sum(p * out[t - n - delay] for n, p in enumerate(calls) if t >= n + delay)
                for t in range(turns)
            ]
        return actions, out

    def _target_settings(self) -> dict[str, Any]:
        enemy, body = self.enemy, self.target.body
        if not isinstance(body, Hull):
            return {"mode": None, "target_moved": None}
        mode = (
            (self.situation.mode or usual_mode(self.defender))
            if isinstance(enemy, Vehicle)
            else None
        )
        armor = body.armor + (0 if isinstance(self.unit, Minefield) else body.added)
        return {"mode": mode, "target_moved": body.condition.mp, "armor": armor}

    def _notes(self) -> Iterator[str]:
        situation, tables, body = self.situation, self.tables, self.target.body
        is_reinforced = isinstance(body, Hull) and body.added and self.defender.features(REINFORCED)
        if is_reinforced and not isinstance(self.unit, Minefield):
            yield "Reinforced Armor is added to the base armor (assumed)."
        if isinstance(self.enemy, Gun) and self.target.is_infantry:
            yield f"A gun is attacked as a crew of {tables.coefficient('gun_crew')} (assumed)."
        for level in (self.ours.level, self.defender.level):
            if quality.skill_is_assumed(level, tables.scope):
                yield f"{level.title()} Skill is assumed."
        if situation.light:
            yield self._sighting()
        if self._observer:
            first = percent(next(spotting.calls(*self._observer, situation, tables)))
            needed = spotting.call_threshold(situation.observer_still or 0, tables)
            needed -= self._observer[1]
            yield f"To call it, the dice must beat {needed}: {first} at the first try."
        if isinstance(self.unit, Battery) and situation.range is not None:
            turns = spotting.turns_to_land(situation, tables)
            yield f"Shells land {counted(turns, 'turn')} after the call."

    def _sighting(self) -> str:
        enemy, settings = self.enemy, self._target_settings()
        size = enemy.size if isinstance(enemy, (Vehicle, Gun, Squad, Obstacle)) else 1
        if size is None:
            return "The target's Size is not known, and so neither is whether it is seen."
        moved = settings["target_moved"] or self.situation.target_moved or 0
        size *= 2 if settings["mode"] == "walk" else 1
        situation, tables = self.situation, self.tables
        seen = size, situation.range or 0, self.target.is_infantry
        sharper = spotting.sharpened(self.ours, "front", situation.attacker_speed, *seen)
        return str(spotting.sighting(size, moved, sharper, situation, tables))


def _situation(unit: Unit, given: Mapping[str, Any]) -> Situation:
    named: dict[str, Any] = {k: v.id if isinstance(v, Unit) else v for k, v in given.items()}
    situation = Situation(**{name: value for name, value in named.items() if value is not None})
    if situation.turns and isinstance(unit, Gun) and not given["attacker_speed"]:
        return situation._replace(attacker_speed="stationary")
    if isinstance(unit, (Squad, Hero)) and situation.attacker_speed == "top":
        return situation._replace(attacker_speed="combat")  # infantry has no Top speed
    return situation


def _check_kinds(unit: Unit, defender: Unit) -> None:
    if not isinstance(unit, shots.KINDS):
        message = f"`{unit.id}` is {a(unit.kind)}, and cannot be the attacker."
        hint = "Name a vehicle, a gun, a squad, a hero, a battery, an aircraft or a minefield."
        raise DiagnosticError("no-odds", message, hint=hint)
    is_solid = not isinstance(defender, Obstacle) or "damage_points" in defender.record
    if not isinstance(defender, TARGET_KINDS) or not is_solid:
        message = f"`{defender.id}` is {a(defender.kind)}, and cannot be the target."
        hint = "Name a vehicle, a gun, a squad, a hero, or an obstacle that has damage points."
        raise DiagnosticError("no-odds", message, hint=hint)


def _hero(unit: Unit, hero: Unit | None) -> Hero | None:
    if hero and not isinstance(unit, (Vehicle, Gun, Squad)):
        message = f"A hero can join a vehicle, a gun or a squad, not {unit.name}."
        raise DiagnosticError("bad-option", message)
    return hero if isinstance(hero, Hero) else None


def _observer(unit: Unit, need: MissingFigures, scope: Scope) -> tuple[int, int]:
    if not isinstance(unit, (Vehicle, Squad)) or not unit.comms:
        hint = "Name a vehicle or a squad that has one."
        raise DiagnosticError("bad-option", f"{unit.name} has no radio to call with.", hint=hint)
    rating = need(unit.comms.rating, "comms", unit.id)
    return make_combatant(unit, None, None, need, scope).skill, int(rating)


def odds(unit: Unit, enemy: Unit, given: Mapping[str, Any], scope: Scope) -> Odds:
    return Fight(unit, enemy, given, scope).odds()
