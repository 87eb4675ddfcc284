"""Characters into text: reading order, numbers, and what a tablet expects."""
