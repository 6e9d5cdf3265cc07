"""The chances of Pin, Suppress and Kill: from one base, from pooled fire, or in a charge."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from gkdsl.games.blood_sweat_tears import fire
from gkdsl.games.blood_sweat_tears.fire import CLOSE_COMBAT, Firer, Hits, Resilience, Volley
from gkdsl.games.blood_sweat_tears.units import (
    Base,
    Company,
    Platoon,
    Section,
    Vehicle,
    is_hmg,
)
from gkdsl.games.interface import Combat, Scope
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import known_sum
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed

_OPTIONS = (
    OddsOption("markers", "the fire markers placed, in place of the weapon's", most=30),
    OddsOption("cover", "the target is in cover"),
    OddsOption("pool", "the attacker's bases touch, and pool their fire", title="Pooled fire"),
    OddsOption("charge", "the attacker charges: both sides' results of the close combat"),
    OddsOption(
        "chain",
        "how many target bases share pooled fire or a charge",
        least=1,
        most=12,
        default="all",
        title="Bases in the chain",
    ),
    OddsOption(
        "carried",
        "the markers that the chargers carry in, dealt from the front",
        most=30,
        title="Markers carried in",
    ),
    OddsOption("pins", "the Pins that each target base already has", most=8),
    OddsOption("suppresses", "the Suppresses that each target base already has", most=4),
    OddsOption("kills", "the Kills that each target base already has", most=1),
    OddsOption(
        "direction",
        "a mortar's d6 for the direction of its deviation",
        least=1,
        most=6,
        title="Mortar: direction die",
    ),
    OddsOption(
        "deviation", "a mortar's d6 for the distance", least=1, most=6, title="Mortar: distance die"
    ),
    OddsOption(
        "unseen",
        "a mortar's second d6 for the distance, if the target is unseen",
        least=1,
        most=6,
        title="Mortar: second die, if unseen",
    ),
)
_NO_HITS = (0, 0, 0)
_MOST_MARKERS = 100  # on one base

Row = dict[str, str | int | Fraction]


class BloodSweatTearsCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return _OPTIONS

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        for unit in (attacker, target):
            if not isinstance(unit, Base | Section | Vehicle | Platoon | Company):
                raise _no_odds(
                    f"`{unit.id}` is {a(unit.kind)}, and odds are between bases or units."
                )
        if isinstance(target, Vehicle):
            raise _no_odds(f"{target.name} is a vehicle, and the rules for firing at one are lost.")
        if options["carried"] and not options["charge"]:
            raise DiagnosticError("bad-option", "Markers are carried in only in a charge.")
        if options["pool"] and options["charge"]:
            raise DiagnosticError("bad-option", "Choose either pooled fire or a charge.")
        if options["cover"] and options["charge"]:
            raise DiagnosticError("bad-option", "Cover takes no markers off in close combat.")
        fight = _Fight(attacker, target, options, scope)
        if options["charge"]:
            keys, rows = ["name", "fire"], [*fight.charge()]
        elif options["pool"] or options["chain"]:
            keys, rows = ["fire", "against", "action"], [*fight.pooled()]
        else:
            rows = [*fight.base_by_base()]
            several = len({row["against"] for row in rows}) > 1
            keys = ["name", *(["against"] if several else []), "fire", "action"]
        if fight.lost:
            fight.notes.append(
                f"Some figures of {listed(dict.fromkeys(fight.lost))} are `?`. "
                "Supply them, or give the number of markers."
            )
        if not rows:
            raise _no_odds(f"{attacker.name} has no figures to fire with.", fight.notes[-1])
        title, notes = f"{attacker.name} against {target.name}", [*fight.deviation(), *fight.notes]
        notes = list(dict.fromkeys(notes))
        return Odds(title, dict(options), keys, fire.OUTCOMES, rows, notes, chances=("removed",))


def _no_odds(message: str, hint: str = "") -> DiagnosticError:
    return DiagnosticError("no-odds", message, hint=hint)


class _Fight:
    """Each way to fight gives its rows, and adds what they assume to `notes`."""

    def __init__(
        self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope
    ) -> None:
        self.attacker, self.target, self.options, self.scope = attacker, target, options, scope
        self.firers = fire.firers(attacker, scope)
        self.targets = [one.base for one in fire.firers(target, scope) if one.base]
        self.earlier: Hits = options["pins"] or 0, options["suppresses"] or 0, options["kills"] or 0
        self.notes: list[str] = []
        self.lost: list[str] = []  # the names of those whose figures are `?`

    def base_by_base(self) -> Iterator[Row]:
        scope = self.scope
        alike: dict[Resilience, list[Base]] = {}
        for base in dict.fromkeys(self.targets):
            alike.setdefault(fire.resilience(base.id, scope), []).append(base)
        short = fire.short_range(scope)
        self.notes.append(
            f"The figures are for one base firing at one base. Short range is {short} cm."
        )
        self.notes += (f"{listed(b.name for b in alike[one])}: {one.rule}" for one in alike)
        if any(base.extra_base for base in self.targets):
            self.notes.append("Only pooled fire and charges apply the rule of an HMG's extra base.")
        for firer, count in Counter(self.firers).items():
            volleys = self._known(firer.name, list(self._volleys(firer, count)))
            for bases in alike.values() or [[]]:
                name = bases[0].name if bases else self.target.name
                against = f"{name} or the like" if bases[1:] else name
                who: Row = {"base": firer.id, "name": firer.name, "against": against}
                for volley, markers in volleys:
                    placed = markers if volley.name == CLOSE_COMBAT else self._covered(markers)
                    shot: Row = {"fire": _label(volley, placed), "markers": placed}
                    for action in self._actions(volley):
                        [found] = self._results([bases[0] if bases else None], [placed], action)
                        yield who | shot | found

    def _volleys(self, firer: Firer, count: int) -> Iterator[Volley]:
        if self.options["markers"] is not None:
            yield Volley("shooting", self.options["markers"])
        else:
            yield from fire.volleys(firer, self.scope)
            if is_hmg(firer.weapon):
                name = "sustained" + (f", {count} HMGs" if count > 1 else "")
                yield Volley(name, count * fire.marker_count("sustained", self.scope))
                self.notes.append(
                    "Sustained fire marks each base that crosses the arc. "
                    "For each base marked, a gun is Unloaded 1 time in 6."
                )
        if firer.base:
            yield Volley(CLOSE_COMBAT, firer.base.close_combat)

    def pooled(self) -> Iterator[Row]:
        chain = self._chain()
        self.notes.append("Markers are dealt singly along the chain, in the order of its bases.")
        for volley, markers in self._known(self.attacker.name, self._pools()):
            shares = [*map(self._covered, fire.dealt([markers], chain, self.scope))]
            results = [self._results(chain, shares, action) for action in self._actions(volley)]
            for place, (base, share) in enumerate(zip(chain, shares, strict=True)):
                who: Row = {"base": self.attacker.id, "name": self.attacker.name}
                who |= {"fire": _label(volley, markers), "markers": share}
                who["against"] = f"{place + 1}. {base.name} ({share})"
                yield from (who | found[place] for found in results)

    def _pools(self) -> list[Volley]:
        if self.options["markers"] is not None:
            return [Volley("shooting", self.options["markers"])]
        self._one_unit(self.attacker)
        bands: dict[str, list[Volley]] = {}
        for firer in self.firers:
            if not (own := [volley for volley in fire.volleys(firer, self.scope) if volley.band]):
                self.notes.append(f"{firer.name} adds nothing to a pool.")
            for volley in own:
                bands.setdefault(volley.band, []).append(volley)
        # The HMGs' assumed figure has no band, so nothing else can be added to it.
        if len(bands.get("unknown", ())) < len(bands.get("short", ())):
            bands.pop("unknown", None)
        return [
            own[0]._replace(
                markers=known_sum([volley.markers for volley in own]),
                is_assumed=any(volley.is_assumed for volley in own),
            )
            for own in bands.values()
        ]

    def charge(self) -> Iterator[Row]:
        self._one_unit(self.attacker)
        scope, given, defenders = self.scope, self.options["markers"], self._chain()
        bases = [firer.base for firer in self.firers if firer.base]
        chargers = [base for base in bases if not (base.extra_base or fire.is_crew(base, scope))]
        if not chargers:
            raise _no_odds(
                f"{self.attacker.name} cannot charge.",
                "Crews never do, and the rules for vehicles are lost.",
            )
        self.notes.append("Assumed: every base touches every enemy, and the first is at the front.")
        if behind := dict.fromkeys(base.name for base in bases if base not in chargers):
            self.notes.append(f"{listed(behind)} cannot charge.")
        ours = [*map(self._close_markers, chargers)] if given is None else [given]
        theirs = [self._close_markers(base, self.earlier) for base in defenders]
        sides = (
            ("Defender", defenders, ours, self.earlier),
            ("Charger", chargers, [*theirs, self.options["carried"] or 0], _NO_HITS),
        )
        for side, chain, placed, earlier in sides:
            shares = fire.dealt(placed, chain, scope)
            results = self._results(chain, shares, "close_combat", earlier)
            for place, (base, share) in enumerate(zip(chain, shares, strict=True)):
                who: Row = {"base": base.id, "name": f"{side} {place + 1}: {base.name}"}
                who |= {"fire": f"{CLOSE_COMBAT} ({share})", "markers": share}
                yield who | results[place]

    def _close_markers(self, base: Base, hits: Hits = _NO_HITS) -> int:
        table = self.scope.rules.table("close_combat")
        markers = table.cell("markers", rule="suppressed") if hits[1] else base.close_combat
        if markers is None:
            raise _no_odds(f"{base.name} has a figure for close combat that is `?`.")
        return int(max(0, markers - hits[2] * table.cell("markers", rule="killed")))

    def deviation(self) -> Iterator[str]:
        direction, *dice = (self.options[key] for key in ("direction", "deviation", "unseen"))
        if not (direction or any(dice)):
            return
        if not any(one.weapon and one.weapon.crewed == "mortar" for one in self.firers):
            raise DiagnosticError("bad-option", f"{self.attacker.name} has no mortar to deviate.")
        if not (direction and dice[0]):
            raise DiagnosticError(
                "bad-option", "A deviation needs a direction die and a distance die."
            )
        way = self.scope.rules.table("mortar_deviation").cell("direction", direction)
        yield f"The bomb lands {sum(filter(None, dice))} cm {way.lower()}."

    def _one_unit(self, unit: Unit) -> None:
        if isinstance(unit, Platoon | Company):
            message = (
                f"{unit.name} is {a(unit.kind)}, but pooled fire and charges are between units."
            )
            raise _no_odds(message, "Choose one of its sections.")

    def _chain(self) -> list[Base]:
        """The target's bases, nearest first. A single base stands for as many as are asked for."""
        self._one_unit(target := self.target)
        count = self.options["chain"] or len(self.targets)
        if isinstance(target, Base):
            return self.targets * count
        if isinstance(target, Section) and target.total_bases is None:
            raise _no_odds(f"{target.name} has a base that is `?`.")
        if count > len(self.targets):
            message = (
                f"The chain cannot be {count} bases, since {target.name} has {len(self.targets)}."
            )
            raise DiagnosticError("bad-option", message)
        if any(min(pair) < count <= max(pair) for pair in fire.pairs(self.targets, self.scope)):
            message = "An HMG and its extra base share their markers, so the chain must have both."
            raise DiagnosticError("bad-option", message)
        return self.targets[:count]

    def _known(self, name: str, volleys: Sequence[Volley]) -> list[tuple[Volley, int]]:
        if any(volley.markers is None for volley in volleys):
            self.lost.append(name)
        return [(volley, volley.markers) for volley in volleys if volley.markers is not None]

    def _covered(self, markers: int) -> int:
        return fire.after_cover(markers, self.scope) if self.options["cover"] else markers

    def _actions(self, volley: Volley) -> list[str]:
        """What the marked base may be doing."""
        if volley.name.startswith("sustained"):
            return ["moving"]
        actions = (row["rule"] for row in self.scope.rules.table("to_hit").rows if row["is_action"])
        return [one for one in actions if (one == "close_combat") == (volley.name == CLOSE_COMBAT)]

    def _results(
        self,
        chain: Sequence[Base | None],
        shares: Sequence[int],
        action: str,
        earlier: Hits | None = None,
    ) -> list[Row]:
        scope = self.scope
        if max(shares) > _MOST_MARKERS:
            raise DiagnosticError("limit", f"Odds are for up to {_MOST_MARKERS} markers on a base.")
        takes = [fire.resilience(base.id if base else None, scope) for base in chain]
        hits = [
            fire.rolled(share and share + one.extra_dice, action, earlier or self.earlier, scope)
            for share, one in zip(shares, takes, strict=True)
        ]
        for gun, extra in fire.pairs(chain, scope):
            hits[gun], hits[extra] = fire.with_kills_passed(hits[gun], hits[extra])
            self.notes.append(
                "An HMG's Kills pass to its extra base. Assumed: until that is removed."
            )
        return [
            {"action": action, **fire.chances(die, one.kills)}
            for die, one in zip(hits, takes, strict=True)
        ]


def _label(volley: Volley, markers: int) -> str:
    return f"{volley.name} ({markers}{', assumed' if volley.is_assumed else ''})"
