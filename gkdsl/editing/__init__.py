"""Changes to a project's sources.

Every edit takes the same three steps:

1. A module here works out the text replacements: `field_changes` for a field, `creation` for a new
   record, `rename` for an id. They are built from the small edits in `syntax/edits.py`.
2. `Workspace.texts_after` applies the replacements, and returns each file's new text.
3. `History.save_edit` writes those files as one step that can be undone.
"""
