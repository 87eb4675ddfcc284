"""Handwritten characters: their forms, and a classifier that was fitted to them."""
