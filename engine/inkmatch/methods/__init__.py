"""The recognition methods, by name."""

from inkmatch.methods.base import Method
from inkmatch.methods.fuzzy import Fuzzy
from inkmatch.methods.pointcloud import PointCloud

METHODS: dict[str, type[Method]] = {"auto": PointCloud, "pointcloud": PointCloud, "fuzzy": Fuzzy}
