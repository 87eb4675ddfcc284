"""Topics, limits, and a type for every payload, in and out."""
