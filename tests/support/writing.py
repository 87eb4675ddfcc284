"""Feeds a stream as a tablet would, on a virtual clock."""

import math

from inkmatch import Symbol


def turned(strokes, degrees):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [[[c * x - s * y, s * x + c * y, *rest] for x, y, *rest in stroke] for stroke in strokes]


def moved(strokes, scale=1.0, dx=0.0, dy=0.0):
    return [[[x * scale + dx, y * scale + dy, *rest] for x, y, *rest in stroke] for stroke in strokes]


def backwards(strokes):
    return [stroke[::-1] for stroke in reversed(strokes)]


def in_turn(*drawings, pause=120):
    """The strokes of timed drawings, each drawing starting `pause` after the one before it."""
    strokes = []
    for drawing in drawings:
        shift = (strokes[-1][-1][2] + pause if strokes else 0) - drawing[0][0][2]
        strokes += [[[x, y, t + shift] for x, y, t in stroke] for stroke in drawing]
    return strokes


class Writer:
    def __init__(self, stream):
        self.stream = stream
        self.now = 0.0
        self.log = []

    @property
    def symbols(self):
        return [event for _, event in self.log if isinstance(event, Symbol)]

    @property
    def outcomes(self):
        return [(symbol.label or symbol.reason, symbol.strokes) for symbol in self.symbols]

    def send(self, kind, *points):
        self.log += [(self.now, event) for event in getattr(self.stream, kind)(*points, self.now)]

    def wait_until(self, time):
        while (deadline := self.stream.deadline) is not None and deadline <= time:
            self.now = max(self.now, deadline)
            self.send("tick")
            assert self.stream.deadline is None or self.stream.deadline > self.now
        self.now = max(self.now, time)

    def draw(self, strokes, batch=3, live=True):
        """With `live` off, everything arrives at once, as after a stall."""
        for stroke in strokes:
            batches = [stroke[:1], *(stroke[i : i + batch] for i in range(1, len(stroke), batch))]
            for number, points in enumerate(batches):
                if live:
                    self.wait_until(points[-1][2])
                self.send("move" if number else "down", points)
            self.send("up", [])
        return self

    def finish(self):
        self.wait_until(self.now + 60_000)
        assert self.stream.idle
        return self
