"""A force or a Command as a tracker: each unit's card, with its tracks as dials."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from gkdsl.games.gear_krieg import cards
from gkdsl.games.gear_krieg.campaigns.deployment import Deployment
from gkdsl.games.gear_krieg.campaigns.record_sheets import prior_damage
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.cards import figures, frame, infantry, vehicle
from gkdsl.games.gear_krieg.cards.context import MOST_ON_A_SCREEN, CardContext
from gkdsl.games.gear_krieg.cards.figures import NOTHING, modifier
from gkdsl.games.gear_krieg.cards.hit_menus import Gait, HitMenus, System
from gkdsl.games.gear_krieg.combat.systems import FATAL_COUNTERS, HEAVY_COUNTERS
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import ForceMember, everyone, order_of_battle
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, Facts, Grid, Panel, Panels, Prose, Scale, Stat, Track, Tracks
from gkdsl.model.language import _, current, named
from gkdsl.model.tracker import Design, Dial, Entry, Figure, Row, Section, Tracked, Tracker
from gkdsl.syntax.writer import text

_MOST_ROUNDS = 1_000_000  # that a battle takes, for a load that is not known
_MOST_STUNS = 3
_HEADLINE = ("walk", "ground", "actions", "men", "mp", "skill")


def force_tracker(force: Force, scope: Scope, scale: Scale) -> Tracker:
    members = order_of_battle(force, current())
    pairs = zip(everyone(members), everyone(order_of_battle(force)), strict=True)
    units = {
        shown.label: CampaignUnit.of(logged.label, shown.line, {}, scope)
        for shown, logged in pairs
        if not shown.is_formation
    }
    return _tracker(force, members, units, scope, scale)


def command_tracker(deployed: Deployment, scope: Scope, scale: Scale) -> Tracker:
    found = _tracker(deployed.force, deployed.members, deployed.fit, scope, scale)
    return found._replace(subtitle=deployed.battle)


def _tracker(
    force: Force,
    members: Sequence[ForceMember],
    units: Mapping[str, CampaignUnit],
    scope: Scope,
    scale: Scale,
) -> Tracker:
    def tracked(some: Sequence[ForceMember], formation: str) -> Iterator[Tracked]:
        for one in some:
            if not one.is_formation and one.line.unit:
                unit = units[one.label]
                context = CardContext(scope, scale, one.line, prior_damage(unit, scope), True)
                design = _Sheet(unit, context).design
                yield Tracked(one.label, text(unit.label), unit.id or "", formation, design)
            yield from tracked(one.members, one.label if one.is_formation else formation)

    return Tracker(force.id, named(force.name), frame.color(force, scope), [*tracked(members, "")])


def _fixed(stat: Stat) -> Figure:
    return Figure(stat.label, [stat.value])


class _Sheet:
    """One unit's design, made from its card."""

    def __init__(self, unit: CampaignUnit, context: CardContext) -> None:
        assert unit.line.unit
        self._unit, self._context = unit, context
        self._tables = context.scope.once(CombatTables)
        card = cards.card_in(unit.line.unit, context)
        assert card
        self._card = card
        self._tracks = [one for b in card.blocks if isinstance(b, Tracks) for one in b.tracks]
        panels = [one for block in card.blocks if isinstance(block, Panels) for one in block.panels]
        facts = (one for block in card.blocks if isinstance(block, Facts) for one in block.facts)
        panels += (Panel("", [one]) for one in facts if one.key == "quality")
        self._panels, self._stats = panels, {s.key: s for one in panels for s in one.stats}
        self._dials: dict[str, Dial] = {}
        self._live: dict[str, Figure] = {}  # the card's figures that change, by their keys
        self._states: list[Figure] = []
        self._outs: list[list[str]] = []
        self._systems: list[System] = []
        self._gaits: list[Gait] = []
        self._points = self._worth({}, 0)

    @property
    def design(self) -> Design:
        card, unit = self._card, self._unit
        has_a_hull = unit.kind == "vehicle" or "armor" in self._stats
        state, pins = ([*self._hull()], []) if has_a_hull else ([], [*self._pins()])
        men, stores, weapons = [*self._men()], [*self._stores()], [*self._weapons()]
        self._auxiliaries()
        if not unit.is_support:
            state.append(self._switch("out", _("Out of action")))
            self._outs.append(["out"])
        sections = [
            Section(_("Troopers"), men),
            Section(_("Used"), stores),
            Section(_("Weapons"), weapons),
            Section(_("Condition"), state),
        ]
        hits = HitMenus(self._tables, self._dials, self._systems, self._gaits)
        blows = [*hits.blows()] if has_a_hull else []
        shown = {key: self._live.get(key) or _fixed(stat) for key, stat in self._stats.items()}
        leading = [key for key in ("armor", *_HEADLINE) if key in self._live or key in shown]
        return Design(
            title=card.title,
            subtitle=card.subtitle,
            color=card.color,
            silhouette=card.silhouette,
            dials=self._dials,
            points=self._points,
            headline=[self._live.get(key) or shown[key] for key in leading],
            states=self._states,
            panels=[Row(one.title, figures=[*self._figures(one)]) for one in self._panels],
            blows=blows,
            at_hand=pins,
            menus=hits.menus,
            sections=[one for one in sections if one.rows],
            rules=[*self._rules()],
            outs=self._outs,
            when_out="" if unit.is_support else "lost",
        )

    def _figures(self, panel: Panel) -> Iterator[Figure]:
        for stat in panel.stats:
            if stat.key != "shots":  # a gun's are counted under its weapon
                yield self._live.get(stat.key) or _fixed(stat)

    def _rules(self) -> Iterator[Stat]:
        for block in (*self._card.blocks, *self._card.back):
            if isinstance(block, (Facts, Prose)):
                yield from block.facts if isinstance(block, Facts) else block.paragraphs
        yield Stat("", self._card.footer)

    def _worth(self, dials: Mapping[str, int], steps: int, counts_full: bool = False) -> Figure:
        """Its TV as each man or mission goes, counted as a campaign does."""
        unit = self._unit
        gone = len(unit.men) - len(unit.living)
        values = (unit.value_at(unit.line.each, max(0, n - gone)) for n in range(steps + 1))
        return Figure("", ["?" if one is None else str(one) for one in values], dials, counts_full)

    def _dial(self, key: str, track: Track, look: str = "count", entry: Entry | None = None) -> str:
        start, most = track.written or (track.marked, track.boxes)
        self._dials[key] = Dial(track.label, most, min(start, most), look, entry=entry)
        return key

    def _switch(self, key: str, label: str, entry: Entry | None = None, note: str = "") -> Row:
        self._dials[key] = Dial(label, 1, look="switch", entry=entry)
        return Row(label, note, dials=[key])

    def _follows(self, key: str, values: Sequence[object], dials: Mapping[str, int]) -> None:
        """Makes one of the card's figures follow its dials. It starts as it is printed."""
        if (stat := self._stats.get(key)) and values:
            mark = ASSUMED * stat.value.endswith(ASSUMED)
            later = (f"{value}{mark}" for value in values[1:])
            self._live[key] = Figure(stat.label, [stat.value, *later], dials)

    def _state(self, dial: str, label: str, values: Sequence[object]) -> None:
        self._states.append(Figure("", ["", *(f"{label} {v}".strip() for v in values)], {dial: 1}))

    def _hull(self) -> Iterator[Row]:
        by_key = {track.key: track for track in self._tracks}
        if armor := by_key.get("armor"):
            self._armor(armor)
        elif levels := [s.value for k in figures.LEVELS if (s := self._stats.get(f"armor.{k}"))]:
            self._live["armor"] = Figure(_("Armor"), ["/".join(levels)])
        if track := by_key.get("maneuver"):
            self._dial("maneuver", track)
            for gauge in track.gauges:
                self._follows("maneuver", gauge.values, {"maneuver": 1})
        if track := by_key.get("out.fire_control"):
            self._fire_control(track)
        self._movement(by_key)
        if "light" in by_key:
            self._counters()
        if track := by_key.get("crew"):
            yield from self._crew(track)

    def _armor(self, track: Track) -> None:
        self._dial("armor", track._replace(boxes=track.boxes - 1))  # the last point is never lost
        steps = [gauge.values[track.lead :] for gauge in track.gauges]
        for gauge, values in zip(track.gauges, steps, strict=True):
            self._follows(gauge.key, values, {"armor": 1})
        if steps:
            together = [*map("/".join, zip(*steps, strict=True))]
            self._live["armor"] = Figure(track.label, together, {"armor": 1})
        else:
            self._state("armor", track.label, [modifier(-n) for n in range(1, track.boxes)])

    def _fire_control(self, track: Track) -> None:
        if isinstance(design := self._unit.line.unit, Vehicle):
            self._state(self._dial(track.key, track), track.label, [""])
            found = (n for does, n in self._tables.fire_effects.values() if does == "fire_control")
            after = modifier(min([design.fire_control or 0, *found]))
            self._follows("fire_control", ["", after], {track.key: 1})

    def _movement(self, by_key: Mapping[str, Track]) -> None:
        speeds = vehicle.speeds_left(self._unit.line.unit, self._context)
        fastest = max(speeds, key=lambda mode: len(speeds[mode]), default=None)
        for mode, steps in speeds.items():
            if track := by_key.get(key := f"mp.{mode}"):
                self._follows(mode, [*map(figures.speed, steps)], {self._dial(key, track): 1})
                most = (self._unit.top_speed or len(steps) - 1) if mode == fastest else 0
                self._gaits.append(Gait(key, [one.combat or 0 for one in steps], most))
            elif "light" in by_key:
                now = steps[0].combat or 0, steps[0].top or 0
                halved = "/".join(str(ceil(mp / 2)) for mp in now)
                values = [figures.speed(steps[0])] * HEAVY_COUNTERS + [halved]
                self._follows(mode, values, {"counters": 1})

    def _counters(self) -> None:
        """For the demo's table, which counts hits."""
        start = sum(HEAVY_COUNTERS if hit.damage == "heavy" else 1 for hit in self._unit.hits)
        self._dials["counters"] = Dial("", FATAL_COUNTERS, min(start, FATAL_COUNTERS))
        self._outs.append(["counters"])
        effect = next(one.effect for one in self._tables.worst_first if one.name == "heavy")
        light, heavy = _("Light hit"), f"{_('Heavy hit')} ({_(effect)})"
        self._state("counters", "", [light, heavy, f"{heavy}, {light}", ""])

    def _crew(self, track: Track) -> Iterator[Row]:
        unit = self._unit
        entry = Entry("casualties", "killed: {n}", group="crew") if unit.men else None
        men = self._dials[self._dial("crew", track, "boxes", entry)].most
        yield Row(track.label, dials=["crew"])
        if unit.men:
            self._outs.append(["crew"])
            self._follows("crew", range(men, -1, -1), {"crew": 1})
        if unit.men and unit.hero and unit.kind == "vehicle":
            hero = Entry("casualties", "hero", group="crew")
            yield self._switch("hero", _("Hero killed"), hero, _("Mark him in the crew too."))
        self._dials["stunned"] = Dial(_("Stunned"), _MOST_STUNS)
        self._state("stunned", _("Stunned"), [""])
        yield Row(_("Stunned"), _("Take it off after its next turn."), dials=["stunned"])
        stuns = range(_MOST_STUNS + 1)
        actions = vehicle.actions_left(unit.line.unit, self._context)
        values = [max(0, one - stun) for one in actions for stun in stuns]
        self._follows("actions", values, {"crew": len(stuns), "stunned": 1})

    def _pins(self) -> Iterator[Row]:
        design, hero = self._unit.line.unit, self._context.hero
        is_immune = isinstance(design, Squad) and design.zombies
        is_immune |= any(
            isinstance(h, Hero) and "unpinnable" in h.ability_rules for h in (design, hero)
        )
        if self._unit.is_on_foot and not is_immune:
            label, each = _("Pinned"), self._tables.coefficient("pinned")
            self._dials["pinned"] = Dial(label, MOST_ON_A_SCREEN)
            penalties = [modifier(each * n) for n in range(MOST_ON_A_SCREEN + 1)]
            self._state("pinned", label, penalties[1:])
            self._follows("mp", ["", 0], {"pinned": 1})
            yield Row(label, "", [Figure(_("Attack"), penalties, {"pinned": 1})], ["pinned"])

    def _men(self) -> Iterator[Row]:
        unit, roll = self._unit, [one for one in self._tracks if one.key.startswith("wounds.")]
        if not roll:
            return
        count, is_a_mob = max(len(unit.men), len(roll)), len(unit.men) > len(roll)
        if is_a_mob:
            # Its card has no line for each man, so only the dead are counted.
            dead, entry = count - len(unit.living), Entry("casualties", "killed: {n}")
            self._dials["dead"] = Dial(_("Killed"), count, dead, entry=entry)
            yield Row(_("Killed"), dials=["dead"])
        for number, man in enumerate(() if is_a_mob else roll, 1):
            entry = Entry(
                "casualties", f"man: {number}, wounds: {{n}}", f"man: {number}, killed: 1"
            )
            title = f"{number}. {man.label}" if unit.kind == "squad" else man.label
            self._dial(man.key, man._replace(label=title), "boxes", entry if unit.men else None)
            yield Row(title, "" if man.written else man.note, dials=[man.key], gone=[man.key])
        dials = dict.fromkeys(["dead"] if is_a_mob else (man.key for man in roll), 1)
        self._outs.append([*dials])
        self._points = self._worth(dials, count, not is_a_mob)
        if unit.men and unit.kind != "hero":
            left = [str(n) for n in range(count, -1, -1)]
            self._live["men"] = Figure(_("Men"), left, dials, not is_a_mob)

    def _stores(self) -> Iterator[Row]:
        """The tracks of support."""
        for track in self._tracks if self._unit.is_support else ():
            is_bought = track.key == "used"
            entry = Entry("ammunition", "{n}") if is_bought else None
            most = self._dials[self._dial(track.key, track, "boxes", entry)].most
            yield Row(track.label, dials=[track.key])
            if is_bought:
                self._points = self._worth({"used": 1}, most)
                left = [str(n) for n in range(most, -1, -1)]
                self._live["men"] = Figure(_("Remaining"), left, {"used": 1})

    def _weapons(self) -> Iterator[Row]:
        grids = (block for block in self._card.blocks if isinstance(block, Grid) and block.row_keys)
        line = -1
        for grid in grids:
            for key, cells in zip(grid.row_keys, grid.rows, strict=True):
                is_ap = key == vehicle.AP_KEY
                line += not is_ap
                yield self._weapon(grid, cells, key, line, is_ap)
        for number, track in enumerate(self._tracks):
            if track.key.startswith("bin."):
                yield Row(track.label, dials=self._ammunition(f"bin.{number}", track))

    def _weapon(self, grid: Grid, cells: Sequence[str], key: str, line: int, is_ap: bool) -> Row:
        columns = zip(grid.headings, cells, strict=True)
        stats = {head.key: Stat(head.label, cell) for head, cell in columns if cell != NOTHING}
        bands = [stat.value for name, stat in stats.items() if name.startswith("range.")]
        shown = {"range": Figure(_("Range"), ["/".join(bands)])} if bands else {}
        shown |= {n: _fixed(stats[n]) for n in ("arc", "accuracy", "damage", "rof") if n in stats}
        dials, gone = [], []
        if "count" in stats and stats["count"].value != "1":
            shown["count"] = _fixed(stats["count"])
        for track in (one for one in self._tracks if one.line == line):
            if track.runs:
                shown["accuracy"], out = self._system(str(line), track, shown["accuracy"])
                gone = [out]
                if "count" in shown:
                    left = [str(n) for n in range(self._dials[out].most, -1, -1)]
                    shown["count"] = Figure("#", left, {out: 1})
            if track.key.startswith("ap.") == is_ap:
                dials += self._ammunition(f"{'ap' if is_ap else 'fired'}.{line}", track)
        firers, rof = infantry.rof_left(self._unit.line.unit, key, self._context)
        men = dict.fromkeys((f"wounds.{number}" for number in firers), 1)
        if men and men.keys() <= self._dials.keys():
            shown["rof"], gone = Figure(stats["rof"].label, rof, men, True), [*men]
            left = [str(n) for n in range(len(men), -1, -1)]
            shown["count"] = Figure(_("Men"), left, men, True)
        return Row(cells[0], cells[-1], [*shown.values()], dials, gone)

    def _system(self, key: str, track: Track, accuracy: Figure) -> tuple[Figure, str]:
        """Adds a weapon's dials. Returns its Accuracy, and the dial that counts it out."""
        (worse, out), is_pintle = track.runs, track.key.startswith("pintle.")
        dials = {f"penalty.{key}": 1} | ({} if is_pintle else {"penalty.weapons": 1})
        if f"out.{key}" not in self._dials:
            self._dials.update(dict.fromkeys(dials, Dial("", MOST_ON_A_SCREEN)))
            self._dials[f"penalty.{key}"] = Dial("", worse.boxes, min(worse.marked, worse.boxes))
            self._dials[f"out.{key}"] = Dial("", out.boxes, min(out.marked, out.boxes))
            self._state(f"out.{key}", f"{track.label} {out.label}", [""])
            self._systems.append(System(key, track.label, self._word(track), is_pintle))
        unknown = [f"{accuracy.values[0]} {modifier(-n)}" for n in range(worse.boxes + 1)]
        values = worse.gauges[0].values if worse.gauges else unknown
        return Figure(accuracy.label, [*accuracy.values, *values[1:]], dials), f"out.{key}"

    def _word(self, track: Track) -> str | None:
        """How a battle names a track's system, if it can."""
        word = track.key.partition(".")[2]
        return word if word in self._unit.systems else None

    def _ammunition(self, key: str, track: Track) -> list[str]:
        if not (supply := track.supply) or supply.rounds == 0:
            return []
        kind, _dot, weapon = supply.key.partition(".")
        entry = Entry("ammunition", f"{{n}}, {weapon}" + ", ap" * (kind == "ap"))
        is_counted = weapon in self._unit.full_ammunition(kind == "ap")
        most, look = (supply.rounds, "rounds") if supply.rounds else (_MOST_ROUNDS, "count")
        logged = entry if is_counted else None
        self._dials[key] = Dial(track.label, most, supply.spent, look, supply.bursts, logged)
        return [key]

    def _auxiliaries(self) -> None:
        for number, track in enumerate(self._tracks):
            if track.key.startswith("penalty."):
                key, (out,) = f"auxiliary.{number}", track.runs
                worse = self._dial(f"penalty.{key}", track)
                self._dials[f"out.{key}"] = Dial("", out.boxes, min(out.marked, out.boxes))
                self._state(worse, track.label, [modifier(-n - 1) for n in range(track.boxes)])
                counts = (f"×{n + 1}" * (out.boxes > 1) for n in range(out.boxes))
                self._state(f"out.{key}", f"{track.label} {out.label}", [*counts])
                self._systems.append(System(key, track.label, self._word(track), True))
