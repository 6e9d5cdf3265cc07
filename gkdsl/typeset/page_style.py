"""What every template is told about how to look."""

from gkdsl.model.layout import Layout


def page_style(layout: Layout) -> dict[str, object]:
    """The entries of a template's data that `style.typ` reads."""
    return {"ink": layout.theme == "ink"}
