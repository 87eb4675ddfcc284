"""One tablet's pen events in, symbols out: a state machine with no clock of its own.

The caller says what time it is, and calls `tick` at `deadline`. The state is where the pen is (see `pen`), and whether
the ink is sound. Finished strokes are pending until the grouping reports them, either for what is drawn next or
because the wait after the last pen-up ran out. Once ink is known to be missing, it is spoiled: the stream rejects what
is pending and what follows, until the tablet has gone idle or, past the hole, draws what can only be a new symbol.
A sketch fires nothing, so there a hole spoils nothing: it only ends the stroke.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from inkmatch.errors import InkError
from inkmatch.ink.cleaning.bounces import BOUNCE
from inkmatch.ink.drawing import Points, as_strokes
from inkmatch.ink.strokes import Lift, OpenStroke, Stroke, checked, ink_of, join_bounces
from inkmatch.limits import LONGEST_PAUSE_MS, LONGEST_TEXT_PAUSE_MS, MAX_POINTS, MAX_STROKES, Size, check_size
from inkmatch.matching.classifier import rejected
from inkmatch.matching.recognizer import SymbolSet
from inkmatch.results import Reason, Symbol
from inkmatch.streaming.board import Board, Edit
from inkmatch.streaming.decoder import Decoder
from inkmatch.streaming.events import Change, Event, Preview, Report
from inkmatch.streaming.grouping import Context, Grouping
from inkmatch.streaming.outcomes import symbol_of
from inkmatch.streaming.pace import Pace
from inkmatch.streaming.params import StreamParams
from inkmatch.streaming.pen import TRANSITIONS, Cause, Pen
from inkmatch.streaming.sketch import Sketch
from inkmatch.streaming.sketch.erasing import touched
from inkmatch.streaming.sketch.reshaping import reshaping
from inkmatch.streaming.unread import Unread
from inkmatch.text.result import Text

_DEFAULT_PARAMS = StreamParams()
_NO_SKETCH = "only a sketch has a page, and this tablet is not in sketch mode, or is being taught from"


def _checked(params: StreamParams) -> StreamParams:
    if not isinstance(params, StreamParams):
        raise InkError(f"params must be StreamParams, not {params!r}")
    return params


class InkStream:
    """One for each tablet. `recognizer`, `params` and `whole` may be set at any time."""

    def __init__(self, recognizer: SymbolSet, params: StreamParams = _DEFAULT_PARAMS) -> None:
        self._whole = False
        self.deadline: float | None = None
        """When `tick` is next due."""
        self.pending_points = 0
        self.reads_words = True
        """Set it to False to get ink that may be words as an `Unread` event, and to read that in another thread."""
        self._context = Context(recognizer, _checked(params))
        self._pen = Pen.UP
        self._spoiled: Reason | None = None
        self._past_hole: list[Stroke] | None = None
        """The whole strokes since spoiled ink's hole, which may be a retry. None until the pen has left the hole."""
        self._open: OpenStroke | None = None
        self._previous: Lift | None = None
        self._pending: list[Stroke] = []
        self._grouping: Grouping = Decoder(self._context)
        self._wait = 0.0
        self._next_preview = -math.inf

    @property
    def recognizer(self) -> SymbolSet:
        return self._context.recognizer

    @recognizer.setter
    def recognizer(self, recognizer: SymbolSet) -> None:
        self._context.recognizer = recognizer

    @property
    def params(self) -> StreamParams:
        return self._context.params

    @params.setter
    def params(self, params: StreamParams) -> None:
        self._context.params = _checked(params)

    @property
    def whole(self) -> bool:
        """For capturing a new symbol: wait long, and never divide the ink."""
        return self._whole

    @whole.setter
    def whole(self, whole: bool) -> None:
        self._whole = whole
        if whole or not (self._pending or self._open):
            self._regroup()  # which settles nothing in either case

    @property
    def pauses(self) -> tuple[float, ...]:
        """What has been learnt of this tablet's pace, in ms. Set it again after a restart."""
        return self._context.pace.pauses

    @pauses.setter
    def pauses(self, pauses: Sequence[float]) -> None:
        self._context.pace = Pace()
        self._context.pace.observe(pauses)

    @property
    def board(self) -> Board:
        """The page that sketch mode draws on. Set it, after a `commit`, to begin a new page or to open another."""
        return self._context.board

    @board.setter
    def board(self, board: Board) -> None:
        self._context.board = board
        if self._sketching:
            self._grouping.clear()
            self._drop_pending({index for stroke in self._pending for index in stroke.indices})

    @property
    def sketching(self) -> bool:
        """Whether the next ink goes on the page."""
        drawing = bool(self._pending or self._open)
        whole = self._whole or (self._context.whole and drawing)
        return not whole and (self.params.mode == "sketch" or (self._sketching and drawing))

    @property
    def longest_pause_ms(self) -> float:
        """That a drawing can have in it, as things are set. The rest of spoiled ink may come this long after it."""
        writing = self._context.reads_text and self._context.divides and self.params.mode != "sketch"
        return LONGEST_TEXT_PAUSE_MS if writing else max(LONGEST_PAUSE_MS, self.params.wait_ms or 0)

    @property
    def idle(self) -> bool:
        return self.deadline is None

    @property
    def conclusive(self) -> bool:
        """Whether the pen is up after a symbol that is very unlikely to be the beginning of another."""
        return self._pen is Pen.UP and bool(self._pending) and not self._spoiled and self._grouping.conclusive()

    def down(self, points: Points, now: float, size: Size | None = None) -> list[Event]:
        rows = checked(points)
        check_size(size)
        events = self.tick(now) + self._lift(now)  # a second down ends the stroke that was open
        if size is not None:
            self._context.reported_size = size
        self._note(Cause.RESTART)
        return events + self._draw(rows, now)

    def move(self, points: Points, now: float) -> list[Event]:
        rows = checked(points)
        return self.tick(now) + self._draw(rows, now)

    def up(self, points: Points, now: float) -> list[Event]:
        rows = checked(points)
        if not rows and self._pen is Pen.UP:
            return self.tick(now)
        events = self.tick(now) + self._draw(rows, now, lifting=True) + self._lift(now)
        self._wait = self._fitting_wait()
        self.deadline = now + self._wait if self._pending or self._spoiled else None
        return events + self._preview(now)

    def cancel(self, now: float) -> list[Event]:
        """Discard the pending ink, or in a sketch only the stroke under the pen. The strokes keep their indices."""
        events = self.tick(now)
        self._take_open_stroke(now)
        if not self._sketching:
            self._pending = []
            self._grouping.clear()
        return events + self.commit(now)

    def stroke(self, points: Points, now: float, size: Size | None = None) -> list[Event]:
        """A whole stroke of a sketch. Another pen may be in the middle of its own."""
        if self.params.mode != "sketch":
            raise InkError(_NO_SKETCH)
        rows = checked(points)
        return self._beside_the_pen(now, lambda: self.down(rows, now, size) + self.up([], now))

    def erase(self, points: Points, now: float, size: Size | None = None) -> list[Event]:
        """Take away the strokes and shapes of a sketch that this path touches."""
        check_size(size)
        (path,), surface = as_strokes([points]), self.params.size or size or self._context.size

        def erase() -> Edit:
            strokes = touched(self.board, path, surface)
            return self.board.do(Edit(remove=strokes)) if strokes else Edit()

        return self._edit("erase", now, erase)

    def undo(self, now: float) -> list[Event]:
        return self._edit("undo", now, self.board.undo)

    def redo(self, now: float) -> list[Event]:
        return self._edit("redo", now, self.board.redo)

    def reshape(self, strokes: Sequence[int], label: str | None, now: float) -> list[Event]:
        """Make these strokes of a sketch that shape, or with None plain ink. Nothing is learnt from it."""
        reshaping(self._context, strokes, label)  # a refusal must not cost the results that are pending
        return self._edit("reshape", now, lambda: self.board.do(reshaping(self._context, strokes, label)))

    def trim(self) -> None:
        """Free most of a sketch's memory. Later strokes can then change only its newest few results."""
        if isinstance(self._grouping, Sketch):
            self._grouping.trim()

    def commit(self, now: float) -> list[Event]:
        """Recognise the pending ink now."""
        return self.tick(now) + self._finish(now, timed_out=False)

    def interrupt(self, now: float) -> list[Event]:
        """Say that messages were lost, before feeding the one that showed it."""
        events = self.tick(now) + (self._regroup() if self._open is None else [])
        events += self._lift(now) if self._sketching else []
        self._spoil("incomplete")
        self.deadline = max(self.deadline or now, now + self._fitting_wait())
        return events

    def close(self, now: float) -> list[Event]:
        """Reject what is pending as incomplete."""
        return self.interrupt(now) + self.commit(now)

    def tick(self, now: float) -> list[Event]:
        if self.deadline is None or now < self.deadline:
            return []
        rest_may_come = self.deadline - self.params.silence_ms + self.longest_pause_ms
        self.deadline, lost = None, self._pen is Pen.DOWN
        if lost:
            self._spoil(self._spoiled or "incomplete")
        self._note(Cause.SILENCE)
        events = self._finish(now, timed_out=True)
        if lost and now < rest_may_come:
            self._spoil("incomplete")
            self.deadline = rest_may_come
        return events

    def _edit(self, kind: Change, now: float, edit: Callable[[], Edit]) -> list[Event]:
        def follow() -> list[Event]:
            events = self._regroup() + self._finish(now, timed_out=False)
            assert isinstance(self._grouping, Sketch)
            return events + self._reported(self._grouping.follow(kind, edit()))

        if not self.sketching:
            raise InkError(_NO_SKETCH)
        return self._beside_the_pen(now, follow)

    def _beside_the_pen(self, now: float, work: Callable[[], list[Event]]) -> list[Event]:
        drawn, self._open, deadline = self._open, None, self.deadline
        if drawn is None:
            return work()
        self._pen, self.deadline = Pen.UP, None
        events = work()
        self._open, self._pen, self.deadline = drawn, Pen.DOWN, max(deadline or now, now + 1)
        self.pending_points = len(drawn.points) + sum(stroke.raw_points for stroke in self._pending)
        return events

    def _finish(self, now: float, timed_out: bool) -> list[Event]:
        events = self._lift(now) + self._flush(timed_out)
        self.deadline, self.pending_points = None, 0
        return events

    def _note(self, cause: Cause) -> None:
        self._pen = TRANSITIONS[self._pen].get(cause, self._pen)

    def _spoil(self, reason: Reason) -> None:
        if self._sketching:
            return
        self._spoiled, self._past_hole = reason, None
        self._grouping.clear()

    def _draw(self, rows: Sequence[Sequence[float]], now: float, lifting: bool = False) -> list[Event]:
        events: list[Event] = []
        params = self._context.params
        self.deadline = now + params.silence_ms
        if self._open is None:
            events = self._regroup()
            self._open = OpenStroke(self.recognizer.segmenting, now)
            if self._pen is Pen.LOST:
                self._spoil("incomplete")
            self._note(Cause.TOUCH)
        if rows:
            if not self._open.points and self._pending and not self._spoiled:
                # After a stall, ink arrives in a burst: the wait may have run out by the tablet's clock.
                pause = self._open.pause_after(self._previous, rows[0])
                if pause is not None and pause >= self._wait:
                    events += self._flush()
            room = MAX_POINTS - self.pending_points if self._open.points or self._has_room_for_a_stroke() else 0
            if len(rows) > room:
                events += self._overflow()
                rows = rows[: MAX_POINTS - self.pending_points]
            self.pending_points += len(rows)
            self._open.extend(rows, now)
        if params.preview_ms is not None and now >= self._next_preview and not lifting:
            events += self._preview(now)
        return events

    def _has_room_for_a_stroke(self) -> bool:
        return sum(len(stroke.raw) for stroke in self._pending) < MAX_STROKES

    def _overflow(self) -> list[Event]:
        """Give up the finished strokes, to make room. The open one keeps what fits."""
        self._spoil("too_much_ink")
        events = self._flush()
        self._spoil("too_much_ink")
        return events

    def _take_open_stroke(self, now: float) -> Stroke | None:
        drawn, self._open = self._open, None
        self._note(Cause.LIFT)
        if drawn is None or not drawn.points:
            return None
        stroke = drawn.as_stroke(self._previous, self.board.next_stroke)
        self._previous = drawn.lift(stroke, now)
        return stroke

    def _lift(self, now: float) -> list[Event]:
        stroke = self._take_open_stroke(now)
        if stroke is None:
            return []
        self._wait = math.inf  # until an up says how long
        if self._spoiled:
            self._pending.append(stroke)
            return self._try_as_retry(stroke)
        stroke = join_bounces(self._pending, stroke, self._grouping.retract)
        settled = self._grouping.add(stroke)
        self._pending.append(stroke)
        return self._reported(settled)

    def _try_as_retry(self, stroke: Stroke) -> list[Event]:
        """What follows a hole may be the rest of the damaged symbol, unless it is conclusive by itself."""
        if self._past_hole is None or self._spoiled != "incomplete" or self._context.whole:
            self._past_hole = []
            return []
        settled = {index for outcome in self._grouping.add(stroke) for index in outcome.strokes}
        self._past_hole = [each for each in [*self._past_hole, stroke] if each.index not in settled]
        first = self._past_hole[0].pause if self._past_hole else None
        if first is None or first < BOUNCE.longest_ms or not self._grouping.conclusive():
            return []
        self._spoiled = None
        return self._reject([each for each in self._pending if each not in self._past_hole], "incomplete")

    @property
    def _sketching(self) -> bool:
        return isinstance(self._grouping, Sketch)

    def _regroup(self) -> list[Event]:
        """Follow the settings, between two strokes. A drawing that was begun for a capture or a sketch stays one."""
        context, sketch = self._context, self.sketching
        context.whole = self._whole or (context.whole and bool(self._pending or self._open))
        if sketch == self._sketching:
            return []
        events = self._flush() if sketch and self._spoiled else []
        self._grouping = Sketch(context) if sketch else Decoder(context)
        # Ink from before a page was opened may have the indices of that page's strokes.
        if sketch and self._pending and self._pending[0].index < self.board.next_stroke:
            return events + self._reject(self._pending, "incomplete")
        moved = [] if self._spoiled else self._pending
        return events + self._reported([outcome for stroke in moved for outcome in self._grouping.add(stroke)])

    def _flush(self, timed_out: bool = True) -> list[Event]:
        reason, self._spoiled = self._spoiled, None
        if not self._pending:
            return []
        if reason is None:
            return self._reported(self._grouping.flush(timed_out))
        self._grouping.clear()
        return self._reject(self._pending, reason)

    def _reject(self, strokes: list[Stroke], reason: Reason) -> list[Event]:
        return self._reported(
            [symbol_of(strokes, rejected(ink_of(strokes, self.recognizer.segmenting), reason).result)]
        )

    def _reported(self, symbols: Sequence[Report]) -> list[Event]:
        """Take their strokes out of the pending ink."""
        if symbols:
            self._drop_pending({index for symbol in symbols for index in symbol.strokes})
        if self._sketching:
            return [replace(each, in_sketch=True) if isinstance(each, Symbol) else each for each in symbols]
        return [each.read() if isinstance(each, Unread) and self.reads_words else each for each in symbols]

    def _drop_pending(self, done: set[int]) -> None:
        self.pending_points -= sum(stroke.raw_points for stroke in self._pending if stroke.index in done)
        self._pending = [stroke for stroke in self._pending if stroke.index not in done]

    def _fitting_wait(self) -> float:
        sound = self._pending and not (self._spoiled or self._context.whole)
        return self._grouping.wait_ms() if sound else self.longest_pause_ms

    def _preview(self, now: float) -> list[Event]:
        """With the pen up, it says what will be published and when."""
        drawn, stroke = self._open, None
        if self.params.preview_ms is None or (drawn.previewed == len(drawn.points) if drawn else not self._pending):
            return []
        self._next_preview = now + self.params.preview_ms
        if drawn is not None:
            drawn.previewed, stroke = len(drawn.points), drawn.as_stroke(self._previous, self.board.next_stroke)
        segments = ink_of([*self._pending, stroke] if stroke else self._pending, self.recognizer.segmenting).segments
        reports = [] if self._spoiled else self._grouping.guess(stroke)
        outcomes = [each for each in reports if not isinstance(each, Unread)]
        firing = [each for each in outcomes if each.reason is None]
        labels = tuple(each.label for each in firing if isinstance(each, Symbol) and each.label)
        text = next((each.text for each in firing if isinstance(each, Text)), None)
        score = (firing or outcomes)[-1].score if outcomes else 0.0
        wait, writing = None if drawn else self._wait, len(outcomes) < len(reports)
        return [Preview(segments, labels[-1] if labels else None, score, text, wait, labels, writing)]
