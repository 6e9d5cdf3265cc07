"""A project's files, settings and packs, and the questions that can be asked of them."""
