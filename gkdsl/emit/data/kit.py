"""`kit/<game>/`: all that an app needs, with paths that lead to files inside the folder."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gkdsl.emit.data import export_schema, exported_types, json_data
from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.emit.print.png import CardSide, draw_sides
from gkdsl.games.interface import Game
from gkdsl.model.card import Piece, picture_format
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit

# Not plain `cards`, which is a field of some records.
_CARDS = "card_images"


@dataclass(frozen=True)
class CardImages:
    """Paths from the JSON file's folder. A crowded side runs on to more images."""

    title: str
    label: str | None
    fronts: tuple[str, ...]
    backs: tuple[str, ...]


@dataclass(frozen=True)
class PieceImage:
    """A counter or a playing card, and how many of it a game needs."""

    name: str
    count: int
    image: str


def emit(job: Job) -> dict[str, bytes]:
    # An app shows records, so each in the data has its own card, and no army's labelled copies.
    layout = job.layout._replace(bleed=0)
    job = replace(job, units=job.included, units_are_named=False, layout=layout)
    game, schema = job.game.id, _schema(job.game)
    files: dict[str, bytes] = {}
    cards, pieces = _draw(job, files)
    pictures = _copy_pictures(job, files)

    def record(unit: Unit) -> dict[str, Any]:
        key = unit.record.key
        paths = dict.fromkeys(unit.record.kind.pictures, pictures.get(key))
        images = json_data.as_data(cards.get(key, []))
        return json_data.job_record(job, unit) | paths | {_CARDS: images}

    documents = {
        "README.md": template("kit.md").render(job=job, root=export_schema.ROOT).encode(),
        f"{game}.json": json_data.encode(job, record, pieces=json_data.as_data(pieces)),
        f"{game}.schema.json": (json.dumps(schema, ensure_ascii=False, indent=2) + "\n").encode(),
        f"{game}.d.ts": export_schema.declarations(schema).encode(),
    }
    return {f"kit/{game}/{name}": content for name, content in (documents | files).items()}


def _draw(
    job: Job, files: dict[str, bytes]
) -> tuple[dict[Key, list[CardImages]], dict[str, PieceImage]]:
    """Adds the images of the cards and the pieces to `files`, and gives their paths."""
    check_job_glyphs(job, backs=True)
    alike: dict[Piece, list[str]] = {}
    for piece in job.pieces:
        alike.setdefault(piece._replace(id=""), []).append(piece.id)
    sides = {f"cards/{card.id}-front": CardSide(card) for _, card in job.cards}
    sides |= {f"cards/{card.id}-back": CardSide(card, True) for _, card in job.cards if card.back}
    sides |= {f"pieces/{ids[0]}-front": CardSide(piece) for piece, ids in alike.items()}
    pages = draw_sides(job, sides)
    files |= {path: page for side in pages.values() for path, page in side.items()}
    cards: dict[Key, list[CardImages]] = {}
    for unit, card in job.cards:
        front, back = (tuple(pages.get(f"cards/{card.id}-{s}", ())) for s in ("front", "back"))
        images = CardImages(card.title, card.label or None, front, back)
        cards.setdefault(unit.record.key, []).append(images)
    return cards, {
        ids[0]: PieceImage(piece.title, len(ids), f"pieces/{ids[0]}-front.png")
        for piece, ids in alike.items()
    }


def _copy_pictures(job: Job, files: dict[str, bytes]) -> dict[Key, str]:
    """Adds the units' pictures to `files`, and gives their paths."""
    sources = [(unit, path) for unit in job.units if (path := job.pictures.path_of(unit.record))]
    copies: dict[Path, str] = {}
    for unit, source in sources:
        if source not in copies:
            # Named after its first user, since files in two folders or packs may have one name.
            content = job.picture(unit, job.layout.card[0] * job.layout.card[1])
            copies[source] = f"pictures/{unit.kind}-{unit.id}.{picture_format(content)}"
            files[copies[source]] = content
    return {unit.record.key: copies[source] for unit, source in sources}


def _schema(game: Game) -> export_schema.Schema:
    """The export's schema, with the kit's own keys added."""
    schema = export_schema.export_schema(game)
    definitions = schema["$defs"] | export_schema.definitions([CardImages, PieceImage])
    cards = export_schema.json_schema(tuple[CardImages, ...])
    for name in {cls.__name__ for cls in exported_types.classes_by_kind(game).values()}:
        definitions[name] = export_schema.with_key(definitions[name], _CARDS, cards)
    pieces = export_schema.by_id(export_schema.json_schema(PieceImage))
    heading = {"$schema": schema["$schema"], "$id": f"urn:gkdsl:kit:{game.id}:{json_data.FORMAT}"}
    return heading | export_schema.with_key(schema, "pieces", pieces) | {"$defs": definitions}
