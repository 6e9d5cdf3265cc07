"""The language server: it gives the answers of `ide` to an editor, over the protocol."""
