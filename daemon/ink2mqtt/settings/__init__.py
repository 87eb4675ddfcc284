"""The settings: `model` defines them, `sources` fills them in, and `engine` turns them into the engine's objects."""
