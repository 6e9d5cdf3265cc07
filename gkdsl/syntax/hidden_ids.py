"""The ids of records that a mistake in a file may be hiding from the parser."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from gkdsl.syntax.parser import Tree

# All that may be a record's first line. What follows its brace is a field.
_HEADER = re.compile(r'(?im)^(?:.*\{(?!.*\bextends\b)|.*\bextends\b.*|[^\S\n]*\w+ +[\w-]+ *")')
_WORD = re.compile(r"[\w-]+")


def hidden_ids(tree: Tree, offsets: Iterable[int]) -> Iterator[str]:
    """For mistakes at these offsets: the id of the record around each, and any word near it that
    may belong to another record's first line. Quoted text counts, as a quote may be the mistake.
    """
    text, declarations = tree.source.text, tree.declarations
    bounds = [0, *(declaration.span.start for declaration in declarations), len(text)]
    starts = bounds[1:-1]
    for number in {bisect_right(starts, offset) for offset in offsets}:
        start, end = bounds[number], bounds[number + 1]
        if number:
            declaration = declarations[number - 1]
            yield declaration.id.text
            start = (declaration.parent or declaration.name or declaration.id).span.end
        for header in _HEADER.findall(text[start:end]):
            yield from _WORD.findall(header.lower())
