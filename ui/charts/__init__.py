"""Charts and tables of the library's results, for lessons, the report and `plot`."""
