"""Reports on a compiled project, one to a module.

Each module works out a typed result. Its `data()` is the JSON, and its `report()` is a `Report`
(see `model.py`), which the terminal and the studio each know how to draw.

`data()` returns a `TypedDict`. `schemas/commands/` is written from those, with the text of each
`Annotated` key as its description.
"""
