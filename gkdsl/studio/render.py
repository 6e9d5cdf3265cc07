"""The studio's templates, and what every one of them can use."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from gkdsl.editing.history import StaleFileError
from gkdsl.emit import jinja
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import BRITISH, counted, labelled
from gkdsl.reports.plain_words import nations_of
from gkdsl.studio.hints import form_hint, source_hint
from gkdsl.studio.http import Response, address
from gkdsl.studio.session import Session, design_page, full_id
from gkdsl.workspace.search import search_terms, summary

# Relative to the package's folder.
STYLES = (
    "emit/web/theme.css",
    "emit/web/ledger.css",
    "emit/web/cards.css",
    "emit/web/catalogue.css",
    "studio/web/frame.css",
    "studio/web/record.css",
    "studio/web/reports.css",
)
_CODE = re.compile(r"`([^`]+)`")


def _with_code(text: object) -> Markup:
    """Text as HTML, with the words in backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = jinja.environment(Path(__file__).with_name("templates"))
    environment.filters |= {
        "with_code": _with_code,
        "form_hint": form_hint,
        "source_hint": source_hint,
        "labelled": labelled,
        "decimal": decimal,
    }
    environment.globals |= {
        "address": address,
        "counted": counted,
        "design_page": design_page,
        "full_id": full_id,
        "nations_of": nations_of,
        "search_terms": search_terms,
        "spellings": list(BRITISH.items()),
        "styles": STYLES,
        "summary": summary,
    }
    return environment


def render(template: str, session: Session, /, **values: Any) -> Response:
    html = _environment().get_template(f"{template}.html.jinja").render(session=session, **values)
    return Response(html.encode(errors="replace"))


def render_error(session: Session, error: DiagnosticError, shows_source: bool = False) -> Response:
    """The answer to a form that was not accepted."""
    response = render("error", session, diagnostic=error.diagnostic, shows_source=shows_source)
    return response._replace(status=409 if isinstance(error, StaleFileError) else 422)
