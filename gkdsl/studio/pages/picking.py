"""Choosing a weapon, a perk, a unit or any other record for a field."""

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.shape import ReferenceShape
from gkdsl.reports.offers import offers, offers_to_add
from gkdsl.studio.exchange import Request, Response
from gkdsl.studio.forms.controls import ADD, entry_shape
from gkdsl.studio.pages.design import Target
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session


def show(session: Session, request: Request) -> Response:
    catalog, unit, field, control = Target.of(session, request)
    if not isinstance(control.shape, ReferenceShape):
        raise Refusal("bad-value", f"{control.label} does not name a record.")
    if control.adds:
        whole = next(found for found in field.all() if f"{found.path}/{ADD}" == control.path)
        found = offers_to_add(
            catalog, unit, entry_shape(whole.shape), field.path if whole is field else None
        )
    else:
        found = offers(catalog, control.shape.kinds, unit)
    return rendered(
        "pick", session, catalog=catalog, record=request("record"), control=control, offers=found
    )
