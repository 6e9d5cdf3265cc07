"""The studio's templates, and what every one of them can use."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from gkdsl.editing.history import StaleFileError
from gkdsl.emit import jinja
from gkdsl.emit.web import catalogue
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import BRITISH, counted, labelled
from gkdsl.reports.plain_words import nations_of
from gkdsl.studio.hints import hint_text
from gkdsl.studio.http import Response, address
from gkdsl.studio.session import Session, design_page, etag_of, full_id
from gkdsl.workspace.search import search_terms, summary

# Relative to the package's folder.
STYLES = [f"emit/web/{sheet}" for sheet in catalogue.STYLES]
STYLES += [f"studio/web/{sheet}.css" for sheet in ("frame", "record", "reports", "playtest")]
_CODE = re.compile(r"`([^`]+)`")


def _with_code(text: object) -> Markup:
    """Text as HTML, with the words in backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = jinja.environment(Path(__file__).with_name("templates"))
    environment.filters |= {"with_code": _with_code, "labelled": labelled, "decimal": decimal}
    for_links = address, design_page, etag_of, full_id
    for_words = counted, hint_text, nations_of, search_terms, summary
    environment.globals |= {function.__name__: function for function in (*for_links, *for_words)}
    environment.globals |= {"spellings": list(BRITISH.items()), "styles": STYLES}
    # Last, since these macros see only the globals that there are by now.
    environment.globals["parts"] = environment.get_template("parts.html.jinja").module
    return environment


def render(template: str, session: Session, /, **values: Any) -> Response:
    html = _environment().get_template(f"{template}.html.jinja").render(session=session, **values)
    return Response(html.encode(errors="replace"))


def render_error(session: Session, error: DiagnosticError, shows_source: bool = False) -> Response:
    """The answer to a form that was not accepted."""
    response = render("error", session, diagnostic=error.diagnostic, shows_source=shows_source)
    return response._replace(status=409 if isinstance(error, StaleFileError) else 422)
