"""Fits the weights of the decoder and of the wait."""
