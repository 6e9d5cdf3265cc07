"""What every template is told about how to look, and the few words that are its own."""

from gkdsl.model.language import _, current
from gkdsl.model.layout import Layout
from gkdsl.typeset.fonts import relative_size


def page_style(layout: Layout) -> dict[str, object]:
    """The entries of a template's data that `style.typ` reads."""
    theme = layout.look
    sizes = {
        "font_scale": relative_size(theme.font, layout.fonts),
        "title_scale": relative_size(theme.title_font, layout.fonts),
    }
    return {
        "ink": theme.save_ink,
        "theme": theme._asdict() | sizes,
        "lang": current().code.partition("_")[0],
        "words": {
            "continued": _("continued, {number} of {count}"),
            "continues": _("continued on the next card"),
            "ruler": _("50 mm, if printed at actual size"),
        },
    }
