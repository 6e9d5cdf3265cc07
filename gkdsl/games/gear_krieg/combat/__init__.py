"""One unit attacking another: the rules behind `odds` and worth."""
