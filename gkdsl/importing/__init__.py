"""Spreadsheets to source text. The schemas say what each column means.

The folders are the stages, in order:

- `files` reads a file as grids of cells.
- `tables` finds the tables in those, and what their columns mean.
- `cells` reads each row's cells as source text.
- `new_source` makes drafts of records, and writes them as a source.
- `update` puts edited cells into the sources that exist.

`sheet_reader` takes files as far as drafts, and `importer` goes on in one of three ways:

- A first import writes a new file, with `new_source.composer`.
- A reimport writes that file again, and keeps the user's work in it: `new_source.reimport`.
- An update changes only the cells that were edited since an export: `update.merge`.
"""
