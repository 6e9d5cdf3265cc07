"""The JSON Schemas, compiled into typed shapes, and validation against them."""
