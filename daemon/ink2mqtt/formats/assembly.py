"""Pen events back into drawings, for whoever keeps ink rather than recognises it. No I/O, no clock.

A drawing ends at a commit, or when the pen has been up for a while. One with a hole in it is discarded whole, because
half a plus would replay as a swipe.
"""

from collections.abc import Sequence

from inkmatch.limits import LONGEST_PAUSE_MS

Strokes = list[list[list[float]]]


class Capture:
    def __init__(self, pause_ms: float = LONGEST_PAUSE_MS) -> None:
        self.pause_ms = pause_ms
        self.discarded = 0
        self.pen_is_down = False
        self._finished: list[Strokes] = []
        self._strokes: Strokes = []
        self._damaged = False
        self._last = 0.0

    def add(self, kind: str, points: Sequence[Sequence[float]], now: float) -> None:
        """Take a pen message's type and points, or "lost" for a hole."""
        self.tick(now)
        if kind == "up" and not points and not self.pen_is_down:
            return  # Firmware that polls says again and again that nothing touches.
        self._last = now
        if kind == "down" or (points and not self.pen_is_down):
            self._strokes.append([])
            self.pen_is_down = True
        if points:
            self._strokes[-1] += map(list, points)
        if kind not in ("down", "move"):
            self.pen_is_down = False
        if kind == "lost":
            self._damaged = True
        elif kind == "cancel":
            self._strokes, self._damaged = [], False
        elif kind == "commit":
            self._close()

    def tick(self, now: float) -> None:
        if not self.pen_is_down and now - self._last >= self.pause_ms:
            self._close()

    def take(self) -> list[Strokes]:
        """The drawings that have ended since the last call."""
        finished, self._finished = self._finished, []
        return finished

    def finish(self) -> None:
        """No more ink will come."""
        self._damaged |= self.pen_is_down
        self.pen_is_down = False
        self._close()

    def _close(self) -> None:
        strokes = [_even(stroke) for stroke in self._strokes if stroke]
        if strokes and self._damaged:
            self.discarded += 1
        elif strokes:
            self._finished.append(strokes)
        self._strokes, self._damaged = [], False


def _even(stroke: list[list[float]]) -> list[list[float]]:
    """A tablet may leave the time or pressure out of some messages, but a stroke's points must be alike."""
    width = min(map(len, stroke))
    return [point[:width] for point in stroke]
