"""Makes drafts of records from rows, and writes them as a source."""
