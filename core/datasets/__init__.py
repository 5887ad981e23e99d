"""Public data sets, a folder each, with its notice."""
