"""The recognition methods, by name."""

from inkmatch.methods.base import Method
from inkmatch.methods.fuzzy import Fuzzy
from inkmatch.methods.learned import Learned
from inkmatch.methods.pointcloud import PointCloud

METHODS: dict[str, type[Method]] = {"auto": Learned, "pointcloud": PointCloud, "fuzzy": Fuzzy}
