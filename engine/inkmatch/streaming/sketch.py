"""The grouping for sketch."""

from inkmatch.streaming.gestures import Gestures


class Sketch(Gestures):
    pass
