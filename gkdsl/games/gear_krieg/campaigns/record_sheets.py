"""A campaign on paper: its standings and log, and each Command's record sheet and cards."""

from collections import Counter
from collections.abc import Hashable, Iterator

from gkdsl.games.gear_krieg import cards
from gkdsl.games.gear_krieg.campaigns import recording
from gkdsl.games.gear_krieg.campaigns.campaign import Campaign
from gkdsl.games.gear_krieg.campaigns.command import Command, is_over
from gkdsl.games.gear_krieg.campaigns.deployment import Deployment
from gkdsl.games.gear_krieg.campaigns.post_battle import DueRoll, PostBattle
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.cards import figures, frame
from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.cards.force import roster_sheet
from gkdsl.games.gear_krieg.cards.frame import key_to_marks, paragraphs, table, wide
from gkdsl.games.gear_krieg.cards.tracks import thresholds
from gkdsl.games.gear_krieg.forces.labels import everyone
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model import card
from gkdsl.model.card import ASSUMED, BLANK, Block, Heading, Scale, Sheet, Stat, or_blank
from gkdsl.model.events import Handout
from gkdsl.model.language import N_, _, joined, named, ngettext
from gkdsl.model.numbers import decimal, signed
from gkdsl.model.unit import NEUTRAL_COLOR
from gkdsl.model.wording import labelled, listed
from gkdsl.syntax.writer import text

_ROLLING = N_(
    "A roll is the highest die, and 1 more for each further 6. Add the modifiers to that."
)
_PAID = N_("TV left is at what was paid, so a promotion adds nothing to it.")
_OTHER_RULES = N_("It keeps the house rules that it was played under, which have changed since.")
_BATTLES = N_("Battles are those that it has come through at its present Quality.")


def _armor_lost(unit: CampaignUnit, scope: Scope) -> int:
    table = scope.rules.table("damage_vs_armor")
    rows = (row for hit in unit.hits for row in table.where(outcome=hit.damage))
    return sum(row["armor_loss"] or 0 for row in rows)


def _damage(unit: CampaignUnit, scope: Scope) -> Iterator[str]:
    """A unit's condition in words, apart from its ammunition."""
    yield from (unit.describe_hit(hit) for hit in unit.hits)
    design, lost = unit.line.unit, _armor_lost(unit, scope)
    if lost and isinstance(design, Vehicle) and design.armor and design.armor.light:
        left = thresholds(max(1, design.armor.light - lost), scope)
        yield _("Armor now {armor}", armor="/".join(map(str, left.values())))
    if wounded := unit.wounded:
        points = ngettext("{n} point", "{n} points", sum(man.wounds for man in wounded))
        yield ngettext(
            "{n} wounded ({points})", "{n} wounded ({points})", len(wounded), points=points
        )
    states = {
        _("No fuel"): unit.no_fuel,
        _("Exhausted"): unit.exhausted,
        _("Out of action"): unit.is_out_of_action,
    }
    yield from (words for words, applies in states.items() if applies)


def _ammunition(unit: CampaignUnit) -> Iterator[str]:
    for is_ap, fired in ((False, unit.fired), (True, unit.fired_ap)):
        for id_, rounds in fired.items():
            full = unit.full_ammunition(is_ap)[id_]
            count = (
                _("{rounds} fired", rounds=rounds)
                if full is None
                else _("{left} of {full} left", left=full - rounds, full=full)
            )
            yield f"{named(unit.systems[id_])}{' ' + _('AP') if is_ap else ''}: {count}"


def prior_damage(unit: CampaignUnit, scope: Scope) -> PriorDamage:
    """What to mark on a unit's card for the next battle."""
    lost: Counter[Hashable] = Counter({"armor": _armor_lost(unit, scope)})
    lost["crew"] = len(unit.men) - len(unit.living)
    for hit in unit.hits:
        lost.update({hit.damage: 1, "mp": hit.mp, "maneuver": hit.maneuver})
    for broken in (one for hit in unit.hits for one in hit.broken):
        if broken.penalty:
            lost["penalty", broken.system] += broken.penalty
        elif broken.system == "weapons":
            lost.update({("out", id_): 1000 for id_ in unit.full_ammunition()})
        else:
            lost["out", broken.system] += 1
    lost.update({("fired", id_): rounds for id_, rounds in unit.fired.items()})
    lost.update({("ap", id_): rounds for id_, rounds in unit.fired_ap.items()})
    strength = (
        [_("{living} of {men} men", living=len(unit.living), men=len(unit.men))]
        if lost["crew"]
        else []
    )
    words = "".join(f"{part}. " for part in (*strength, *_damage(unit, scope))).strip()
    return PriorDamage(lost, [None if man.dead else man.wounds for man in unit.men], words)


def standings(campaign: Campaign, scope: Scope, on_paper: bool = False) -> Sheet:
    """The standings, with the rolls that are due and, on a screen, the players' choices."""
    rows = [_standing(command) for command in campaign.standings]
    step = campaign.replay.percent_per_vp
    score = _(
        "VP less those spent, and 1 for each full{assumed} {step}% of its TV that remains.",
        assumed=ASSUMED,
        step=step,
    )
    notes = [_("Score: {score}", score=score), _(_PAID), *_verdict(campaign)]
    blocks: list[Block] = [
        table(
            (
                wide(_("Command")),
                _("Place"),
                _("Score"),
                _("VP"),
                _("Spent"),
                _("Won"),
                _("TV left"),
            ),
            rows,
            _("Standings"),
            notes,
        )
    ]
    names = {command.id: named(command.name) for command in campaign.standings}
    for battle in campaign.replay.fought[-1:]:
        if due := [_due_row(one, names) for one in campaign.rolls_due]:
            rolls = table(
                (
                    wide(_("Roll")),
                    wide(_("Who")),
                    _("Dice"),
                    _("Needs"),
                    wide(_("Modifiers")),
                    wide(_("For")),
                ),
                due,
                _("Rolls due after {name}", name=named(battle.record.name)),
                [_(_ROLLING)],
            )
            blocks.append(rolls._replace(source_notes=list(_how_to_write(campaign))))
        choices = sorted(battle.choices, key=lambda one: campaign.standings.index(one[0]))
        may = (Stat(named(command.name), f"may {words}.") for command, words in choices)
        blocks += [] if on_paper else paragraphs(may, "Choices")
    return Sheet(named(campaign.name), _when(campaign), NEUTRAL_COLOR, blocks, is_roomy=True)


def _when(campaign: Campaign) -> str:
    fought, next_battle = campaign.battles_fought, campaign.replay.next_battle
    stage = (
        ngettext("After {n} battle", "After {n} battles", fought)
        if fought
        else _("Before the first battle")
    )
    parts = [
        _("{tv} TV", tv=or_blank(campaign.tv)),
        _(campaign.theater or ""),
        campaign.year,
        stage,
    ]
    parts.append(_("Next: {name}", name=named(next_battle.record.name)) if next_battle else None)
    return " · ".join(str(part) for part in parts if part)


def _standing(command: Command) -> list[str]:
    status = "" if command.status == "active" else _(command.status)
    about = ", ".join(filter(None, [command.player, status]))
    left = _(
        "{left} of {full}", left=or_blank(command.remaining_tv), full=or_blank(command.starting_tv)
    )
    score = None if command.score is None else decimal(command.score)
    earned = decimal(command.vp_earned)
    points = command.place, score, earned, command.vp_spent, command.scenarios_won
    return [named(command.name) + (f" ({about})" if about else ""), *map(or_blank, points), left]


def _verdict(campaign: Campaign) -> Iterator[str]:
    first = [named(command.name) for command in campaign.standings if command.place == 1]
    result = ngettext("{names} wins", "{names} draw", len(first), names=joined(first))
    if is_over(campaign.standings):
        yield _("It is over: {result}.", result=result)
    elif campaign.battles_fought and not campaign.replay.next_battle:
        yield _("No further battle is listed. If it ends here, {result}.", result=result)


def _how_to_write(campaign: Campaign) -> Iterator[str]:
    """An example for a Command's roll, and one for a unit's. Then the figures to agree on."""
    new = (due for due in reversed(campaign.rolls_due) if due.index is None and due.dice)
    firsts = {bool(due.unit): due for due in new}.values()
    ways = [f"`{d.field}: {text(d.unit) if d.unit else d.command}(4)`" for d in firsts]
    if ways:
        yield f"Write it in the battle with no modifier, as in {listed(ways, 'or')}."
    for lacks in dict.fromkeys(due.lacks for due in campaign.rolls_due if due.lacks):
        yield f"In the campaign's `figures`, give {lacks}."


def _due_row(due: DueRoll, names: dict[str, str]) -> list[str]:
    who = (
        _("{unit}, man {man}", unit=due.unit, man=due.man)
        if due.man
        else due.unit or names[due.command]
    )
    modifiers = ", ".join(f"{signed(by)} {why}" for why, by in due.modifiers.items())
    needs = "?" if due.lacks else "" if due.needs is None else f"{due.needs}+"
    purpose = _("agree on its figure first") if due.lacks else due.gives
    return [_(labelled(due.field)), who, str(due.dice or ""), needs, modifiers, purpose]


def command_sheet(campaign: Campaign, command: Command, scope: Scope) -> Sheet:
    spare = scope.rules.coefficients("campaign")["spare_rolls"]
    facts = {
        _("TV now"): figures.tv(command.tv, command.force.tv.basis),
        _("VP to spend"): decimal(command.vp_left),
        _("Extra Supplies"): str(command.extra_supplies),
        _("Failed supply rolls"): str(command.failed_supply_rolls),
        _("Reinforcement and redeployment rolls"): _(
            "{used} of {full} used", used=command.spare_rolls_used, full=spare
        ),
        _("Supply and repair"): signed(command.supply_modifier),
        _("Recruitment"): signed(command.recruitment_modifier),
    }
    rows = [_unit(unit, scope) for unit in command.present]
    lost = []
    for battle in campaign.replay.fought:
        labels = (unit.label for unit in command.units if unit.lost_in == battle.record.id)
        lost.append(Stat(_("Lost in {name}:", name=named(battle.record.name)), ", ".join(labels)))
    awaited = Stat(_("Coming after the next battle:"), ", ".join(u.label for u in command.awaited))
    blocks: list[Block] = [
        card.Facts([*map(Stat, facts, facts.values())]),
        *(
            [
                table(
                    (
                        wide(_("Label")),
                        wide(_("Unit")),
                        _("Quality"),
                        _("Battles"),
                        _("Men"),
                        _("TV"),
                        wide(_("Condition")),
                    ),
                    rows,
                    notes=[_(_BATTLES)],
                )
            ]
            if rows
            else []
        ),
        *paragraphs([awaited, *lost]),
    ]
    about = " · ".join(filter(None, [_("Record sheet"), named(campaign.name), command.player]))
    return Sheet(
        named(command.name), about, frame.color(command.force, scope), blocks, is_roomy=True
    )


def _unit(unit: CampaignUnit, scope: Scope) -> list[str]:
    hero = (
        named(scope.record(("hero", unit.hero)).name)
        if unit.hero and unit.kind == "vehicle"
        else ""
    )
    return [
        unit.label,
        figures.counted(unit.count, named(or_blank(unit.name)))
        + (_(", with {hero}", hero=hero) if hero else ""),
        _((unit.quality or "").title()),
        "" if unit.is_support else str(unit.scenarios),
        f"{len(unit.living)}/{len(unit.men)}" if unit.men else "",
        figures.tv(unit.tv, unit.line.basis),
        "; ".join([*_damage(unit, scope), *_ammunition(unit)]),
    ]


def log(campaign: Campaign, battles: list[PostBattle], scope: Scope) -> list[Block]:
    """A table for each battle, with the outcome of each entry."""
    names, blocks = (
        {command.id: named(command.name) for command in campaign.standings},
        list[Block](),
    )
    for battle in battles:
        rows = [
            [_(labelled(o.field)), names[o.command], o.unit or "", o.result]
            for o in battle.outcomes
        ]
        title = f"{campaign.replay.fought.index(battle) + 1}. {named(battle.record.name)}"
        notes = [*_played(battle, scope), *filter(None, [battle.record.text("notes")])]
        if recording.changed_rules(battle.rules) != recording.changed_rules(scope.rules):
            notes.append(_(_OTHER_RULES))
        if rows:
            blocks.append(
                table(
                    (wide(_("Step")), wide(_("Command")), wide(_("Unit")), wide(_("Result"))),
                    rows,
                    title,
                    notes,
                )
            )
    return blocks


def _played(battle: PostBattle, scope: Scope) -> Iterator[str]:
    if id_ := battle.record.text("scenario"):
        one = scope.unit(("scenario", id_), Scenario)
        missions = (
            f"{named(s.name)}: {_(s.mission)} {_(s.objective or '')}".strip()
            for s in one.sides
            if s.mission
        )
        parts = [
            named(one.name),
            _("{tv} TV", tv=or_blank(one.tv)),
            _(one.terrain or ""),
            _(one.conditions or ""),
            *missions,
        ]
        yield " · ".join(filter(None, parts))


def standings_and_log(campaign: Campaign, scope: Scope) -> Sheet:
    sheet = standings(campaign, scope, on_paper=True)
    notes = paragraphs([Stat(_("Notes"), _(campaign.notes or "")), key_to_marks()])
    battles = log(campaign, campaign.replay.fought, scope)
    return sheet._replace(blocks=[*sheet.blocks, *battles, *notes])


def handout(deployed: Deployment, scope: Scope, scale: Scale) -> Handout:
    command, force, members, fit, battle = deployed
    sheet = roster_sheet(force, members, CardContext(scope, scale, None))
    unit_cards = [
        (unit, made._replace(label=one.label))
        for one in everyone(members)
        if not one.is_formation and (unit := one.line.unit)
        if (made := cards.card(unit, scope, scale, one.line, prior_damage(fit[one.label], scope)))
    ]
    sheet = sheet._replace(
        subtitle=f"{sheet.subtitle} · {battle}",
        summary_subtitle=f"{sheet.summary_subtitle} · {battle}",
    )
    return Handout([sheet], unit_cards, counters(command.force, scope, scale))


def _ruled(title: str, rows: int, *columns: str | Heading) -> card.Ruled:
    widths = [(one, 1) if isinstance(one, str) else (one.label, 2.6) for one in columns]
    return card.Ruled(title, widths, rows)


def blank_sheets() -> list[Sheet]:
    panels = {
        _("Command"): (_("Year"), _("Starting TV"), _("Extra Supplies")),
        _("Theater modifiers"): (_("Supply and repair"), _("Recruitment")),
        _("Victory points"): (_("Earned"), _("Spent"), _("Scenarios won")),
    }
    blanks = ([Stat(name, BLANK) for name in names] for names in panels.values())
    rolls = {_("Failed supply rolls in a row"): 5, _("Reinforcement and redeployment rolls"): 2}
    state = (
        _("Quality"),
        _("Battles"),
        _("TV"),
        _("Men"),
        _("Wounds"),
        _("Light"),
        _("Heavy"),
        _("Fuel"),
        _("Ammo"),
    )
    orders = (
        wide(_("Scenario")),
        _("TV"),
        wide(_("Mission")),
        wide(_("Conditions")),
        _("Priorities"),
    )
    command = (
        _ruled("", 1, _("Player"), _("Nation"), _("Theater"), _("Options")),
        card.Panels([*map(card.Panel, panels, blanks)]),
        card.Tracks(_("Used"), [*map(card.Track, rolls, rolls.values())]),
        _ruled(
            _("Units"),
            19,
            wide(_("Name")),
            wide(_("Type")),
            *state,
            wide(_("Hero, commander, observer")),
        ),
    )
    log = (
        _ruled(_("Scenarios"), 10, *orders, wide(_("Result")), _("VP"), _("Supply")),
        _ruled(
            _("Support"),
            5,
            wide(_("Bought")),
            _("Number"),
            _("TV"),
            _("Used"),
            wide(_("Called by")),
        ),
        _ruled(
            _("Victory points spent"),
            6,
            wide(_("After")),
            wide(_("On")),
            _("TV"),
            _("VP"),
            _("Roll"),
        ),
    )
    return [
        Sheet(_("Command record"), _("For a campaign"), NEUTRAL_COLOR, command, is_roomy=True),
        Sheet(_("Campaign log"), _("For one Command"), NEUTRAL_COLOR, log, is_roomy=True),
    ]
