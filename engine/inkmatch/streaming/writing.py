"""The grouping for writing."""

from inkmatch.streaming.gestures import Gestures


class Writing(Gestures):
    pass
