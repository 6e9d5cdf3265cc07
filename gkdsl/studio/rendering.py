"""The studio's templates, and what every one of them can use."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from gkdsl.emit import jinja
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import a, counted, labelled
from gkdsl.studio.exchange import Response, address
from gkdsl.studio.session import Session, design_page, full_id

_CODE = re.compile(r"`([^`]+)`")


def _with_code(text: object) -> Markup:
    """A message, with its `quoted` words set apart."""
    return Markup(_CODE.sub(r"<code>\1</code>", escape(str(text))))


@cache
def _environment() -> Environment:
    found = jinja.environment(Path(__file__).with_name("templates"))
    found.filters |= {"with_code": _with_code, "labelled": labelled, "decimal": decimal, "a": a}
    found.globals |= {
        "address": address,
        "counted": counted,
        "design_page": design_page,
        "full_id": full_id,
    }
    return found


def rendered(template: str, session: Session, /, **values: Any) -> Response:
    html = _environment().get_template(f"{template}.html.jinja").render(session=session, **values)
    return Response(html.encode(errors="replace"))
