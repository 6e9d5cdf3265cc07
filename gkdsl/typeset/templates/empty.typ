// Compiled only so that Typst ages its cache.
