"""`<game>.html`: one page with everything in it. Its cards are pictures of the printed ones."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence

from PIL import Image

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.emit.print.ledgers import ledger_html
from gkdsl.model.card import Card, spoken
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.model.wording import titled
from gkdsl.typeset import faces
from gkdsl.typeset.typesetter import typesetter

_PIXELS_WIDE = 1000


def emit(job: Job) -> dict[str, bytes]:
    if not job.cards:
        return job.nothing_for("html")
    check_text(job, backs=True)
    sides = [(card, back) for _, card in job.cards for back in (False, True)]

    def done(count: int) -> None:
        job.progress("Drawing cards", count, len(sides))

    links = (
        f"data:image/png;base64,{base64.b64encode(png).decode()}"
        for png in pictures(sides, job.layout, done)
    )
    entries = [entry(job, unit, card, next(links), next(links)) for unit, card in job.cards]
    return {f"{job.game.id}.html": page(job.title, job.game.credit, entries, live=False).encode()}


def page(title: str, credit: str, entries: Sequence[str], live: bool) -> str:
    return template("page.html").render(title=title, credit=credit, entries=entries, live=live)


def pictures(
    sides: Sequence[tuple[Card, bool]], layout: Layout, done: Callable[[int], None] = lambda _: None
) -> Iterator[bytes]:
    """One small PNG for each side, with any continuation cards under the first."""
    with typesetter(layout.fonts) as setter:
        all_faces = [faces.face(card, setter, back) for card, back in sides]
        ppi = 25.4 * _PIXELS_WIDE / layout.card[0]
        drawn = faces.pictures(all_faces, layout._replace(bleed=0), setter, ppi, done)
        for face, pages in zip(all_faces, drawn, strict=True):
            parts = [Image.open(io.BytesIO(png)) for png in pages]
            width, height = parts[0].size
            strip = Image.new("RGB", (width, height * len(parts)))
            for place, part in enumerate(parts):
                strip.paste(part, (0, place * height))
            if not face["image"]:
                strip = strip.quantize(128, Image.Quantize.FASTOCTREE)
            saved = io.BytesIO()
            strip.save(saved, "PNG")
            yield saved.getvalue()


def entry(job: Job, unit: Unit, card: Card, front: str, back: str) -> str:
    return template("entry.html").render(
        key=f"{job.game.id}-{card.id}",
        unit=unit,
        card=card,
        kind=titled(unit.kind),
        nations=[job.scope.record(("nation", id_)).name for id_ in unit.nations],
        front={"link": front, "text": spoken(card, back=False)},
        back={"link": back, "text": spoken(card, back=True)},
        size=[round(side * 4) for side in job.layout.card],
        points=job.game.points,
        ledger=ledger_html(unit, job.game.points, f"{job.game.id}-{card.id}"),
    )
