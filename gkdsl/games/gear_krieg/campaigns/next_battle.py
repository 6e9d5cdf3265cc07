"""A Command's roster and cards for a battle."""

from gkdsl.games.gear_krieg.campaigns.condition import wear
from gkdsl.games.gear_krieg.campaigns.muster import Muster
from gkdsl.games.gear_krieg.cards import card, roster
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.cards.setting import Setting
from gkdsl.games.gear_krieg.forces.labels import everyone
from gkdsl.games.interface import Scope
from gkdsl.model.card import Scale
from gkdsl.model.handout import Handout


def handout(mustered: Muster, scope: Scope, scale: Scale) -> Handout:
    command, force, members, fit, battle = mustered
    sheet = roster.roster_sheet(force, members, Setting(scope, scale, None))
    cards = [
        (unit, made._replace(label=one.label))
        for one in everyone(members)
        if not one.is_formation and (unit := one.line.unit)
        if (made := card(unit, scope, scale, one.line, wear(fit[one.label], scope)))
    ]
    return Handout(
        [sheet._replace(subtitle=f"{sheet.subtitle} · {battle}")],
        cards,
        counters(command.force, scope, scale),
    )
