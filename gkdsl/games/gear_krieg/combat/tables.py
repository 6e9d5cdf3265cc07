"""The tables of combat, as the rules in force give them. Each figure is looked up once."""

from functools import cache, cached_property
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.systems import SystemsDamage
from gkdsl.games.interface import Scope

LEVELS = ("light", "heavy", "overkill")


class DamageLevel(NamedTuple):
    """A level of damage to a vehicle."""

    name: str
    multiple: int  # of its armor
    armor_loss: int
    effect: str

    def threshold(self, armor: int) -> int:
        return armor * self.multiple


class CombatTables:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.table = scope, scope.rules.table
        self.systems = SystemsDamage(scope.rules)
        self.attack, self.defense = cache(self._attack), cache(self._defense)
        self.moving, self.scaled = cache(self._moving), cache(self._scaled)
        self.coefficient, self.hit_location = cache(self._coefficient), cache(self._hit_location)
        damage = self.table("damage_vs_armor")
        levels = [
            DamageLevel(name, multiple, row["armor_loss"] or 0, row["effect"])
            for name in LEVELS
            for multiple in [damage.cell("armor_multiple", outcome=name)]
            for row in damage.where(outcome=name)
        ]
        self.worst_first = sorted(levels, key=lambda level: level.multiple)[::-1]
        self._rules = {row["rule"] for row in self.table("attack_modifiers").rows}

    def has(self, attack_rule: str) -> bool:
        """The demo rules have other modifiers than the Companion."""
        return attack_rule in self._rules

    @cached_property
    def has_foxholes(self) -> bool:
        return bool(self.table("defense_modifiers").where(rule="foxhole"))

    @cached_property
    def fire_effects(self) -> dict[str, tuple[str, int]]:
        """What each result of systems damage does to the vehicle's own fire, and by how much."""
        table = self.table("systems_damage_to_fire")
        return {
            words: (table.cell("does", effect=words), table.cell("amount", effect=words))
            for words in (row["effect"] for row in table.rows)
        }

    def _hit_location(self, face: int) -> tuple[int | None, bool]:
        """The first man who is hit, and whether the count goes down the card."""
        table = self.table("infantry_hit_location")
        is_down = table.cell("direction", face) == "down"
        return (table.lookup(face) or {}).get("start_trooper"), is_down

    def encumbrance(self, points: int) -> int:
        return points * self.attack("encumbrance") if self.has("encumbrance") else 0

    def damage_level(self, damage: int, armor: int) -> DamageLevel | None:
        return next((one for one in self.worst_first if damage >= one.threshold(armor)), None)

    def _coefficient(self, name: str) -> int:
        return int(self.scope.rules.coefficients("combat")[name].value)

    def _attack(self, rule: str) -> int:
        return int(self.table("attack_modifiers").cell("modifier", rule=rule))

    def _defense(self, rule: str) -> int:
        return int(self.table("defense_modifiers").cell("modifier", rule=rule))

    def _moving(self, distance: int) -> int:
        return int(self.table("defense_movement").cell("modifier", distance))

    def _scaled(self, column: str, scale: str | None) -> int:
        return int(self.table("play_scales").cell(column, scale=scale or "tactical"))
