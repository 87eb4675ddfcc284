"""The shapes of diagrams."""

from inkmatch.packs.pack import Pack

SHAPES = Pack("shapes", {})
