"""One tablet's events in, results out: delivery, the wait, and one grouping for each mode."""
