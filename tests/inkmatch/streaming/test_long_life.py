"""One stream through everything that can happen to it, against a plain account of its strokes."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from inkmatch import BUILTIN, InkStream, NumberRange, PageChange, Preview, Recognizer, StreamParams, Symbol
from support.handwriting import written
from support.ink import NEW_SYMBOL, shape
from support.writing import Writer, moved

TAP = [[[150, 150, 0], [151, 151, 40]]]
DRAWINGS = [*map(shape, BUILTIN), *map(written, ["2", "25", "|0", "4.5"]), NEW_SYMBOL, NEW_SYMBOL[:1], TAP]
CHANGES = [
    *({"mode": mode} for mode in ("gestures", "gestures", "sketch")),
    *({"wait_ms": ms} for ms in (None, None, 600)),
    *({"eager": eager} for eager in (False, True)),
    *({"preview_ms": ms} for ms in (None, 200)),
    *({"expect": expect} for expect in (None, NumberRange(5, 30))),
]
PAUSES = st.sampled_from([20, 150, 500, 1100, 1700, 2400, 6000])


class Tablet(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.recognizer = Recognizer.starter()
        self.stream = InkStream(self.recognizer, StreamParams(size=(800, 480)))
        self.writer = Writer(self.stream)
        self.count = self.heard = 0
        self.pending, self.spoiled, self.sketched, self.page = set(), set(), set(), set()
        self.promised = None

    def change(self):
        self.promised = None

    def begin(self, pause):
        self.writer.wait_until(self.writer.now + pause)
        self.hear()
        self.change()
        self.pending.add(self.count)
        if self.stream.params.mode == "sketch" and not self.stream.whole:
            self.sketched.add(self.count)
        self.count += 1

    def timed(self, stroke):
        return [[x, y, t - stroke[0][2] + self.writer.now] for x, y, t in stroke]

    @rule(drawing=st.sampled_from(DRAWINGS), dx=st.sampled_from([0, 0, 60, 260]), pause=PAUSES)
    def draw(self, drawing, dx, pause):
        for stroke in moved(drawing, 1, dx):
            self.begin(pause)
            self.writer.draw([self.timed(stroke)], batch=20)
            pause = 200

    @rule(drawing=st.sampled_from(DRAWINGS), pause=PAUSES, silent=st.booleans())
    def draw_with_a_hole(self, drawing, pause, silent):
        self.begin(pause)
        stroke = self.timed(drawing[0])
        self.writer.send("down", stroke[: len(stroke) // 2])
        self.hear()
        self.spoiled |= self.pending
        if silent:
            self.writer.wait_until(self.writer.now + 3000)
        else:
            self.writer.send("interrupt")
            if self.stream.sketching:  # where a hole ends the stroke
                self.begin(0)
            self.writer.send("up", stroke[-1:])

    @rule(pause=PAUSES)
    def rest(self, pause):
        self.writer.wait_until(self.writer.now + pause)

    @rule(kind=st.sampled_from(["interrupt", "close", "commit", "cancel"]))
    def end(self, kind):
        self.change()
        if kind in ("interrupt", "close"):
            self.spoiled |= self.pending
        self.writer.send(kind)
        if kind == "cancel":  # which in a sketch reports the finished strokes
            self.pending &= {n for _, event in self.writer.log[self.heard :] for n in getattr(event, "strokes", ())}

    @rule(change=st.sampled_from(CHANGES))
    def set(self, change):
        self.change()
        self.stream.params = replace(self.stream.params, **change)

    @rule(whole=st.sampled_from([True, False, False]))
    def capture(self, whole):
        self.change()
        self.stream.whole = whole
        self.sketched -= self.pending if whole else set()

    @rule(pack=st.sampled_from(["gestures", "digits", "shapes"]), on=st.booleans())
    def switch_pack(self, pack, on):
        self.change()
        self.recognizer.use_pack(pack, None if on else [])

    @rule()
    def teach_or_forget(self):
        self.change()
        if "house" in self.recognizer.labels:
            self.recognizer.remove_symbol("house")
        else:
            self.recognizer.add("house", NEW_SYMBOL)

    @invariant()
    def hear(self):
        events, self.heard = [event for _, event in self.writer.log[self.heard :]], len(self.writer.log)
        for event in events:
            if isinstance(event, Preview):
                sketching = self.pending & self.sketched or self.stream.params.mode == "sketch"
                self.promised = None if event.wait_ms is None or sketching else [*event.labels, event.text]
                continue
            if isinstance(event, PageChange):
                self.pending -= set(event.erased)
                continue
            strokes, name = set(event.strokes), event.label if isinstance(event, Symbol) else event.text
            in_sketch = isinstance(event, Symbol) and event.in_sketch
            replaced = {index for earlier in event.replaces for index in earlier} if in_sketch else set()
            assert strokes <= self.pending | (replaced & self.page), "each stroke is reported once"
            assert name is None or in_sketch or not strokes & self.spoiled, "nothing spoiled is published"
            assert name is None or in_sketch or not strokes & self.sketched, "a sketch triggers nothing"
            assert name is None or self.promised is None or name in self.promised, "only what a preview named fires"
            self.pending -= strokes
            self.page |= strokes if in_sketch else set()
        assert self.stream.idle <= (not self.pending)

    def teardown(self):
        self.writer.finish()
        self.hear()
        assert (self.pending, self.stream.pending_points) == (set(), 0)


TestTablet = Tablet.TestCase
TestTablet.settings = settings(max_examples=60, stateful_step_count=40)
