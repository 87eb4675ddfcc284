"""The recogniser, its library and its methods."""
