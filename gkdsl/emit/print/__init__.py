"""The outputs that Typst draws: PDFs and pictures."""
