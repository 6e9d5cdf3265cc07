"""`kit/<game>/`: all that an app needs, with paths that lead to files inside the folder."""

import json
from dataclasses import replace
from typing import Any

from gkdsl.emit.data import export_schema, exported_types, json_data, typescript
from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.emit.kit.images import CardImages, Images, PieceImage
from gkdsl.games.interface import Game
from gkdsl.model.unit import Unit

# Not plain `cards`, which is a field of some records.
_CARDS = "card_images"


def emit(job: Job) -> dict[str, bytes]:
    # An app shows records, so each in the data has its own card, and no army's labelled copies.
    job = replace(job, units=job.included, picked=False, layout=job.layout._replace(bleed=0))
    game, images, schema = job.game.id, Images(job), _schema(job.game)

    def record(unit: Unit) -> dict[str, Any]:
        key = unit.record.key
        paths = dict.fromkeys(unit.record.kind.pictures, images.pictures.get(key))
        cards = json_data.as_data(images.cards.get(key, []))
        return json_data.record_data(unit, job.scope) | paths | {_CARDS: cards}

    data = json_data.export(job, lambda unit: unit) | {"pieces": json_data.as_data(images.pieces)}
    readme = template("kit.md").render(
        job=job, root=exported_types.ROOT, section=next(iter(job.kinds.values())).plural
    )
    files = {
        "README.md": readme.encode(),
        f"{game}.json": json_data.encoded(data, record),
        f"{game}.schema.json": (json.dumps(schema, ensure_ascii=False, indent=2) + "\n").encode(),
        f"{game}.d.ts": typescript.declarations(schema).encode(),
    }
    return {f"kit/{game}/{name}": content for name, content in (files | images.files).items()}


def _schema(game: Game) -> export_schema.Schema:
    """The export's, with the kit's own keys. It is for this file alone, so none is optional."""
    schema = export_schema.export_schema(game)
    shapes = schema["$defs"] | export_schema.definitions([CardImages, PieceImage])
    cards = exported_types.json_schema(tuple[CardImages, ...])
    for name in {shape.__name__ for shape in exported_types.of_kinds(game).values()}:
        shapes[name] = export_schema.with_key(shapes[name], _CARDS, cards)
    pieces = export_schema.by_id(exported_types.json_schema(PieceImage))
    heading = {"$schema": schema["$schema"], "$id": f"urn:gkdsl:kit:{game.id}:{json_data.FORMAT}"}
    return heading | export_schema.with_key(schema, "pieces", pieces) | {"$defs": shapes}
