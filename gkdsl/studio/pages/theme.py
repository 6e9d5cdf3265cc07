"""The project's own look: each part of `print.theme`, beside a card that shows it."""

from gkdsl.editing.creation import picture_name
from gkdsl.emit import requests
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.studio.card_images import drawable_cards
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages.problems import render_problems
from gkdsl.studio.render import render
from gkdsl.studio.session import Session
from gkdsl.workspace import picture_formats, print_settings


def show(session: Session, _request: Request) -> Response:
    from gkdsl.typeset.fonts import theme_families

    layout = requests.make_layout(session.workspace, {})
    printing = session.workspace.project.settings.data.get("print", {})
    return render(
        "theme",
        session,
        look=layout.look._asdict(),
        own=print_settings.theme_section(printing) | {"base": layout.theme},
        schemas=print_settings.theme_schemas(),
        fonts=theme_families(layout.fonts),
        problems=session.problems().in_order(),
    )


def sample(session: Session, request: Request) -> Response:
    """Both sides of the project's first card, or else of the library's."""
    errors = DiagnosticList()
    with errors.catching():
        catalog = session.catalog(request, session.default_game)
        job = requests.make_job(session.workspace, catalog, [], requests.BuildRequest(()))
        own = [card for unit in catalog.own_units[:20] for card in drawable_cards(job, unit)]
        cards = own or next(filter(None, (drawable_cards(job, u) for u in catalog.all_units())))
        sides = (session.card_renderer.pictures(cards[:1], job.layout, b) for b in (False, True))
        pictures = [pages[0] for pages in sides]
        return render("card", session, pictures=pictures, layout=job.layout, more=0, problems=[])
    return render_problems(session, errors.all, "")


def save(session: Session, request: Request) -> ActionResult:
    key = request.one_of("key", [*print_settings.theme_schemas()])
    value = "" if request.get("clear") else request.get("value").strip()
    return _save(session, request, key, value, {})


def add_picture(session: Session, request: Request) -> ActionResult:
    key = request.one_of("key", [*print_settings.THEME_PICTURES])
    if not request.files.get("picture"):
        raise DiagnosticError("bad-image", "There is no picture to add.")
    upload = request.files["picture"][0]
    session.workspace.pictures.check(upload.content, upload.name, "")
    content = picture_formats.strip_metadata(upload.content)
    name = picture_name(key, content)
    return _save(session, request, key, name, {name: content})


def _save(
    session: Session, request: Request, key: str, value: str, pictures: dict[str, bytes]
) -> ActionResult:
    own = session.workspace.project.settings
    path, text = own.file_to_edit(), print_settings.with_theme_value(own, key, value)
    added = {session.folder / name: content for name, content in pictures.items()}
    session.save("the theme", {**added, path: text}, "/theme", request.undo_group("theme", key))
    return ActionResult("Saved the theme")
