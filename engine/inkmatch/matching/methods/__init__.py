"""The recognition methods, by name."""

from inkmatch.matching.methods.base import Method
from inkmatch.matching.methods.fuzzy import Fuzzy
from inkmatch.matching.methods.learned import Learned
from inkmatch.matching.methods.pointcloud import PointCloud

METHODS: dict[str, type[Method]] = {"auto": Learned, "pointcloud": PointCloud, "fuzzy": Fuzzy}
