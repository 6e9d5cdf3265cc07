"""Each page and action of the studio: its first request, in a studio that has shown its units."""

import gc
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from benchmarks import samples
from benchmarks.projects import UNITS, WAR, in_a_copy, last_result, with_armor
from benchmarks.timing import ROOT, Measure, require, timed
from gkdsl.studio.app import _ACTIONS, _PAGES, Studio
from gkdsl.studio.http import Request, Response, Upload, address

# A request's fields. `here` is the page that they are sent from, and a path is a file to upload.
Form = Mapping[str, Any]

_TANK, _VARIANT = "gear_krieg:vehicle:tank_0", "gear_krieg:vehicle:mark_1"
_ARMY, _WAR = "gear_krieg:force:army", "gear_krieg:campaign:war"
_PAIR = {"unit": [_TANK, _VARIANT]}
_OASIS = {"record": "gear_krieg:scenario:oasis", "games": "4", "play": "yes"}
_SUGGEST = {"record": _TANK, "tv": "50"}
_CHANGE_NOTHING = (
    "/design/suggest",
    "/export",
    "/export/project",
    "/costs",
    "/import/choose",
    "/dismiss",
)


def _send(studio: Studio, route: str, form: Form) -> Response:
    method, path = route.split()
    files = {k: [Upload(v.name, v.read_bytes())] for k, v in form.items() if isinstance(v, Path)}
    fields = {k: v if isinstance(v, list) else [v] for k, v in form.items() if k not in files}
    version = studio.version
    response = studio.respond(Request(method, path, fields, files, form.get("here", "/units")))
    require(response.status == 200 and response.body.strip(), f"{route} failed: {response}")
    if method == "POST" and path not in _CHANGE_NOTHING:
        require(studio.version != version, f"{route} changed nothing.")
    return response


def _etag(studio: Studio, route: str, form: Form, after: str = "") -> dict[str, str]:
    """The form, with the first etag after some text of the page."""
    page = _send(studio, route, form).body.decode()
    return {**form, "etag": re.findall(r'name="etag" value="(\w+)"', page[page.index(after) :])[0]}


def _on(record: str) -> Form:
    return {"record": record, "here": address("/design", record=record)}


def _control(record: str, path: str, form_id: str = "", **more: object) -> Callable[[Studio], Form]:
    form, after = {**_on(record), "path": path, **more}, f'id="{form_id or f"form-{path}"}"'
    return lambda studio: _etag(studio, "GET /design", form, after)


_new_armor = _control(_TANK, "armor", source="30")


def _after(*steps: tuple[str, Callable[[Studio], Form]]) -> Callable[[Studio], Form]:
    def prepare(studio: Studio) -> Form:
        for route, form in steps:
            _send(studio, route, form(studio))
        return {}

    return prepare


def _empty_the_folder(studio: Studio) -> Form:
    for path in [Path("gkdsl.yaml"), *Path("cards").iterdir()]:
        path.unlink()
    studio.reload()
    return {"name": "New", "samples": "yes"}


def _not_recorded(studio: Studio) -> Form:
    battles = len(re.findall(r"(?m)^battle ", WAR.read_text(encoding="utf-8")))
    samples.saved(WAR, samples.campaign(battles))
    studio.reload()
    _send(studio, "GET /units", {})
    return _on(_WAR)


def _record_text(studio: Studio) -> Form:
    [text] = re.findall(r"(?ms)^vehicle tank_0 .*?^}", UNITS.read_text(encoding="utf-8"))
    form = {"record": _TANK, "here": address("/source", record=_TANK), "text": with_armor(text, 30)}
    return _etag(studio, "GET /source", form, 'action="/source')


def _file_text(studio: Studio) -> Form:
    name, text = UNITS.as_posix(), with_armor(UNITS.read_text(encoding="utf-8"), 30)
    return _etag(
        studio, "GET /file", {"name": name, "here": address("/file", name=name), "text": text}
    )


def _uploaded(studio: Studio) -> Form:
    response = _send(studio, "POST /import/choose", {"sheet": Path("new.csv")})
    return dict(Request.parse("GET", unquote(response.headers["X-Place"])).fields)


def _played(studio: Studio, **more: str) -> Form:
    while b"data-continues" in _send(studio, "GET /playtest/advance", _OASIS).body:
        pass
    return _OASIS | more


def _fitted(studio: Studio) -> Form:
    return _etag(studio, "POST /costs", {"here": "/costs?view=calibration"})


CASES: dict[str, Form | Callable[[Studio], Form]] = {
    "GET /": {},
    "GET /units": {},
    "GET /forces": {},
    "GET /library": {},
    "GET /library/index": {},
    "GET /library/part": {"key": _TANK},
    "GET /new": {"kind": "vehicle"},
    "GET /new/kinds": {},
    "GET /rename": _on(_TANK),
    "GET /delete": _on(_TANK),
    "GET /design": _on(_TANK),
    "GET /design, of the army": _on(_ARMY),
    "GET /design, of the campaign": _on(_WAR),
    "GET /design/pick": _control(_TANK, "weapons/+"),
    "GET /design/pick, for the army": _control(_ARMY, "units/+"),
    "GET /design/card": _on(_TANK),
    "GET /design/card, of the army": _on(_ARMY),
    "GET /design/worth": _on(_TANK),
    "GET /design/costs": _on(_TANK),
    "GET /design/referee": _on(_ARMY),
    "GET /source": _on(_TANK),
    "GET /file": {"name": UNITS.as_posix()},
    "GET /export": {},
    "GET /export/sample": {},
    "GET /theme": {},
    "GET /theme/sample": {},
    "GET /costs": {},
    "GET /costs/balance": {},
    "GET /costs/audit": {},
    "GET /import": _uploaded,
    "GET /import/result": _uploaded,
    "GET /compare": _PAIR,
    "GET /compare/add": _PAIR,
    "GET /compare/odds": _PAIR,
    "GET /playtest": {"record": _ARMY},
    "GET /playtest, with its results": _played,
    "GET /playtest/advance": _OASIS,
    "GET /playtest/picture": _played,
    "GET /playtest/picture, of a turn": partial(_played, replay="1", turn="1"),
    "POST /start": _empty_the_folder,
    "POST /undo": _after(("POST /design/set", _new_armor)),
    "POST /redo": _after(("POST /design/set", _new_armor), ("POST /undo", lambda _: {})),
    "POST /dismiss": {},
    "POST /new": {"variant": _TANK},
    "POST /rename": {**_on(_TANK), "id": "renamed"},
    "POST /delete": partial(_etag, route="GET /delete", form=_on(_VARIANT)),
    "POST /record": _not_recorded,
    "POST /design/name": partial(_etag, route="GET /design", form={**_on(_TANK), "value": "New"}),
    "POST /design/set": _new_armor,
    "POST /design/set, in the army": _control(_ARMY, "budget", source="900000"),
    "POST /design/move-up": _control(_TANK, "weapons/1", "tools-weapons/1"),
    "POST /design/inherit": _control(_VARIANT, "armor", "inherit-armor"),
    "POST /design/result": lambda _: {**_on(_WAR), "result": last_result(), "replace": "on"},
    "POST /design/roll": _on(_WAR),
    "POST /design/picture": _control(_TANK, "image", picture=ROOT / "docs/images/badger.png"),
    "POST /design/suggest": _SUGGEST,
    "POST /design/apply": partial(_etag, route="POST /design/suggest", form=_SUGGEST),
    "POST /source": _record_text,
    "POST /file": _file_text,
    "POST /file/record": _not_recorded,
    "POST /export": {"format": "pdf"},
    "POST /export/settings": {"paper": "letter"},
    "POST /export/project": {},
    "POST /theme": {"key": "accent", "value": "#aa3322"},
    "POST /theme/picture": {"key": "logo", "picture": ROOT / "docs/images/badger.png"},
    "POST /costs": {},
    "POST /costs/save": _fitted,
    "POST /costs/remove": _after(("POST /costs/save", _fitted)),
    "POST /import/choose": {"sheet": Path("new.csv")},
    "POST /import": lambda studio: _etag(studio, "GET /import/result", _uploaded(studio)),
}


def offered() -> list[str]:
    return [*(f"GET {path}" for path in _PAGES), *(f"POST {path}" for path in _ACTIONS)]


def measure(project: Path, names: Sequence[str]) -> Iterator[tuple[str, Measure]]:
    for name in names:
        with in_a_copy(project), closing(Studio(Path())) as studio:
            _send(studio, "GET /units", {})
            case = CASES[name]
            form = case(studio) if callable(case) else case
            gc.disable()  # the command collects garbage very seldom
            found, _ = timed(partial(_send, studio, name.partition(",")[0], form))
            gc.enable()
        yield name, found
