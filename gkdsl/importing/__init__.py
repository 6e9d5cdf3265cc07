"""Spreadsheets to source text. The schemas say what each column means."""
