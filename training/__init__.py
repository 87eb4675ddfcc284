"""Generates ink and trains the network that ships in inkmatch."""
