"""Changes to a project's sources: fields, records, renaming, and undo."""
