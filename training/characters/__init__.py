"""Generated handwriting, and the fitting of the classifier that reads the digits and letters packs."""
