"""Reads a PDF as a printer and a reader would. Lengths are in mm, from the top left."""

import pdfplumber

MM = 25.4 / 72


def pages(path="build/gear_krieg.pdf"):
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            _ = page.objects
            yield page


def pdf_text(path="build/gear_krieg.pdf"):
    """Each page's words, in the order in which they are drawn."""
    return [
        " ".join(w["text"] for w in p.extract_words(use_text_flow=True, x_tolerance=1))
        for p in pages(path)
    ]


def box(thing):
    return tuple(round(thing[side] * MM, 2) for side in ("x0", "top", "x1", "bottom"))


def faces(page, width, height):
    """The boxes of the card backgrounds of that size."""
    shapes = {box(shape) for shape in page.rects + page.curves if shape["fill"]}
    return sorted(b for b in shapes if abs(b[2] - b[0] - width) + abs(b[3] - b[1] - height) < 0.05)


def letters_in(page, area):
    left, top, right, bottom = area
    inside = (c for c in page.chars if left <= box(c)[0] <= right and top <= box(c)[1] <= bottom)
    return "".join(letter["text"] for letter in inside)
