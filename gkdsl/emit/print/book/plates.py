"""The book's pictures, as files that the template can find."""

import hashlib
from pathlib import Path

from gkdsl.emit.job import Job
from gkdsl.model.card import picture_format
from gkdsl.model.layout import PAPERS
from gkdsl.model.unit import Unit
from gkdsl.typeset.typesetter import Typesetter

# In mm². A picture across the whole page still has 200 dots to the inch, and the book stays light.
_AREA = 127 * 100


class Plates:
    def __init__(self, job: Job, setter: Typesetter) -> None:
        self._job, self._setter = job, setter

    def cover(self) -> str:
        path = self._job.manuscript.cover
        width, height = PAPERS[self._job.layout.paper]
        return self.at(path, width * height) if path else ""

    def at(self, path: Path, area: float = _AREA) -> str:
        return self._added(self._job.pictures.for_print(path, area))

    def of(self, unit: Unit) -> str:
        content = self._job.picture(unit, _AREA)
        return self._added(content) if content else ""

    def _added(self, content: bytes) -> str:
        name = f"plate-{hashlib.sha256(content).hexdigest()[:20]}.{picture_format(content)}"
        return self._setter.add(name, content)
