"""One module an output. Each returns bytes and calculates no game figure."""
