"""A force as an organiser would see it: under the library's rules, or those of a pack."""

from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.pipeline import open_organiser_workspace
from gkdsl.reports.referee import referee
from gkdsl.studio.http import Request, Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session


def show(session: Session, request: Request) -> Response:
    packs = {str(pack.layer.rank): pack.layer for pack in session.workspace.project.packs}
    chosen, problems, ruling = request.get("rules"), Problems(), None
    with problems.catching():
        if chosen and chosen not in packs:
            raise DiagnosticError("no-such-pack", "The project no longer uses that pack.")
        organiser = (
            open_organiser_workspace(packs[chosen].folder, session.workspace) if chosen else None
        )
        ruling = referee(request.get("record"), session.workspace, organiser, problems)
    return render(
        "referee",
        session,
        record=request.get("record"),
        report=ruling and ruling.report(),
        problems=problems.in_order(),
        packs=packs,
        in_a_dialog=bool(chosen),
    )
