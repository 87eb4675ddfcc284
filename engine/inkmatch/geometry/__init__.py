"""Tidy shapes fitted to ink."""

from inkmatch.geometry.figures import Ellipse, Geometry, Path, Polygon
from inkmatch.geometry.fitting import fit, from_payload, payload

__all__ = ["Ellipse", "Geometry", "Path", "Polygon", "fit", "from_payload", "payload"]
