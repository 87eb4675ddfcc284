"""One of the daemon's tablets, with the real engine and library, on a virtual clock and with no broker."""

import math
from types import SimpleNamespace
from unittest import mock

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.events import Events
from ink2mqtt.core.tablet import Shared, Tablet
from ink2mqtt.pages.keeper import Pages
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.frames import PULSES_MS, pace
from ink2mqtt.system import clock
from ink2mqtt.system.rate import RateLimit


def messages(strokes, start=0, pulses=False, size=(800, 600)):
    """A drawing as (when, message), without seq. With `pulses`, as our own publishers send it."""
    steps, timeline = pace(strokes, start), []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        message = {"type": step.kind, "points": step.points} | ({"size": size} if step.kind == "down" else {})
        if pulses and step.kind != "move":
            message |= {"clock_ms": step.at, "pulse": step.kind == "up"}
        timeline.append((step.at, message))
        if pulses and step.kind == "up":
            for after in PULSES_MS:
                if following is None or step.at + after < following.at:
                    pulse = {"type": "pulse", "clock_ms": step.at + after, "pulse": after < PULSES_MS[-1]}
                    timeline.append((step.at + after, pulse))
    return timeline


def numbered(timeline, first=0, boot=None, wrap=2**64):
    seq, result = first - 1, []
    for at, message in timeline:
        seq += message.get("type") != "pulse"
        booted = {"boot": boot} if boot and message.get("type") != "move" else {}
        result.append((at, {**message, "seq": seq % wrap, **booted}))
    return result


def stalled(timeline, start, length):
    """As TCP delivers it: what was sent in the stall comes at its end."""
    return [(start + length if start <= at < start + length else at, message) for at, message in timeline]


class VirtualTablet(Tablet):
    """Make it in a running event loop."""

    def __init__(self, library, name="desk"):
        self.now, self.results, self.previews, self.errors = 0, [], [], []
        self.counters, events = Counters(), Events()
        events.on_result.connect(lambda result: self.results.append((self.now, result)))
        events.on_preview.connect(lambda _, preview: self.previews.append((self.now, preview)))
        events.on_error.connect(lambda _, error, __: self.errors.append(error))
        link = SimpleNamespace(overloaded=False, when_caught_up=lambda callback: callback())
        shared = Shared(library, link, events, self.counters, Pages(None))
        shared.doubtful = False
        super().__init__(name, shared, RateLimit(1))
        shared.known[name] = shared.idle[name] = self

    def play(self, timeline, settle=True):
        """Returns each new result's label, text or reason."""
        before = len(self.results)
        with mock.patch.object(clock, "seconds", lambda: self.now / 1000):
            for at, message in sorted(timeline, key=lambda each: each[0]):
                self._run_to(at)
                self.now = max(self.now, at)
                self.take(message if isinstance(message, bytes) else wire.encode(message), self.now)
            if settle:
                self._run_to(math.inf)
        return [each.reason or each.message["label"] or each.message["text"] for _, each in self.results[before:]]

    def _run_to(self, end):
        while self._timer_ms < end:
            self.now = max(self.now, math.ceil(self._timer_ms) + 0.001)
            self._on_timer()

    def _set_timer(self, at_ms):
        self._timer, self._timer_ms = at_ms < math.inf or None, at_ms
