"""A kit's images, and what its JSON says of them."""

from dataclasses import dataclass
from pathlib import Path

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.emit.print.png import Side, drawn
from gkdsl.model.card import Piece, picture_format
from gkdsl.model.shape import Key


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


class Images:
    def __init__(self, job: Job) -> None:
        check_text(job, backs=True)
        self._job = job
        self.files: dict[str, bytes] = {}  # by their paths in the kit
        self.cards: dict[Key, list[CardImages]] = {}
        self.pieces: dict[str, PieceImage] = {}
        self.pictures: dict[Key, str] = {}
        self._draw()
        self._copy_pictures()

    def _draw(self) -> None:
        cards, alike = self._job.cards, dict[Piece, list[str]]()
        for piece in self._job.pieces:
            alike.setdefault(piece._replace(id=""), []).append(piece.id)
        named = {f"cards/{card.id}-front": Side(card) for _, card in cards}
        named |= {f"cards/{card.id}-back": Side(card, True) for _, card in cards if card.back}
        named |= {f"pieces/{ids[0]}-front": Side(piece) for piece, ids in alike.items()}
        pages = drawn(self._job, named)
        self.files |= {path: page for side in pages.values() for path, page in side.items()}

        def paths(name: str) -> tuple[str, ...]:
            return tuple(pages.get(name, ()))

        for unit, card in cards:
            sides = paths(f"cards/{card.id}-front"), paths(f"cards/{card.id}-back")
            images = CardImages(card.title, card.label or None, *sides)
            self.cards.setdefault(unit.record.key, []).append(images)
        for piece, ids in alike.items():
            [image] = paths(f"pieces/{ids[0]}-front")
            self.pieces[ids[0]] = PieceImage(piece.title, len(ids), image)

    def _copy_pictures(self) -> None:
        job, copied = self._job, dict[Path, str]()
        for unit in job.units:
            if not (source := job.pictures.of(unit.record)):
                continue
            if source not in copied:
                # Named after its first user, since files in two folders or packs may have one name.
                content = job.picture(unit, job.layout.card[0] * job.layout.card[1])
                copied[source] = f"pictures/{unit.kind}-{unit.id}.{picture_format(content)}"
                self.files[copied[source]] = content
            self.pictures[unit.record.key] = copied[source]
