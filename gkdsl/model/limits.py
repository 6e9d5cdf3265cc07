"""The sizes past which input is refused. docs/limits.md states them for users."""

FILE_BYTES = 16 * 1024 * 1024
SETTINGS_BYTES = 1024 * 1024
NESTING = 32
VARIANT_DEPTH = 100
DIGITS = 12
ID_LENGTH = 80
NAME_LENGTH = 200
MESSAGES = 100
FIELDED_CARDS = 5000
SHEET_CELLS = 5_000_000
