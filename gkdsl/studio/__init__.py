"""The live preview: a project recompiled on each save, and served to one browser."""
