"""Text in, declarations out, and back again. Lark and PyYAML stay in here."""
