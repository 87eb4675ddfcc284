"""The built-in symbols, as data."""
