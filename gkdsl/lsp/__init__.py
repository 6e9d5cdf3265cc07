"""The language server: a face that puts what `writing` knows into the protocol's words."""
