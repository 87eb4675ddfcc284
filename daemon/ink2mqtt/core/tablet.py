"""One tablet: its messages into its stream, and a timer at the stream's deadline."""

import asyncio
import contextlib
import math
from collections import OrderedDict, deque
from enum import Enum, auto

from ink2mqtt.core.announcer import Announcer
from ink2mqtt.core.counters import Counters
from ink2mqtt.core.events import Events
from ink2mqtt.core.intake import Intake
from ink2mqtt.core.paces import Paces
from ink2mqtt.errors import UserError
from ink2mqtt.library.live import Library
from ink2mqtt.mqtt.link import Link
from ink2mqtt.pages.keeper import Page, Pages
from ink2mqtt.protocol import wire
from ink2mqtt.protocol.limits import MAX_PEN_BYTES
from ink2mqtt.protocol.pen import PAGE_TYPES, PageDetails, PenEvent, as_event, page_details, plain_move
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.system import clock
from ink2mqtt.system.rate import RateLimit
from ink2mqtt.system.signals import Signal
from inkmatch import Board, Event, InkError, InkStream, Symbol
from inkmatch.ink.strokes import checked
from inkmatch.streaming.delivery import Arrival, Reception

# A few errors at once tell a developer all that is wrong; after that, one a second.
ERROR_BURST = 10
ERROR_INTERVAL_MS = 1000

_TWO_PUBLISHERS = (
    "a drawing was rejected because seq or boot started again in the middle of it: "
    "either the tablet restarted, or two publishers use this name and one needs another"
)


class State(Enum):
    """Any state may follow any other, and `Tablet._enter` makes every change."""

    IDLE = auto()  # no ink is pending and no message is waiting, so the tablet may be forgotten
    DRAWING = auto()  # from a message, until the stream has no deadline and the backlog is empty
    INTERRUPTED = auto()  # from a loss of messages, until the stream has no deadline: all ink meanwhile is rejected


class Shared:
    """What all the tablets use, and what they add up to."""

    def __init__(self, library: Library, link: Link, events: Events, counters: Counters, pages: Pages) -> None:
        self.pages = pages
        self.on_sketch: Signal[[str, bytes]] = Signal()
        """A worker keeps no pages, and only passes on each message of a tablet in sketch mode."""
        self.library, self.link, self.events, self.counters = library, link, events, counters
        self.paces = Paces(library.settings.state_dir)
        self.on_seen: Signal[[str]] = Signal()
        self.doubtful = True
        """We have only just begun to listen, so a drawing that seems to begin now may have begun before."""
        self.for_teaching: set[str] = set()  # the tablets whose next drawing is wanted as an example
        self.points = 0
        self.known: dict[str, Tablet] = {}
        self.idle: OrderedDict[str, Tablet] = OrderedDict()  # the longest idle first
        self.all_idle = asyncio.Event()
        self.all_idle.set()


class Complaints:
    """Errors for a tablet's topic, at a limited rate. Each says how many were kept back before it."""

    def __init__(self, events: Events) -> None:
        self._events, self._rate, self._suppressed = events, RateLimit(ERROR_INTERVAL_MS, ERROR_BURST), 0

    def add(self, tablet: str, why: str) -> None:
        if self._rate.admit(clock.now_ms()):
            self._events.on_error(tablet, why, self._suppressed)
            self._suppressed = 0
        else:
            self._suppressed += 1


class Tablet:
    def __init__(self, name: str, shared: Shared, allowance: RateLimit) -> None:
        self.name, self.topic, self._shared = name, "", shared
        self.state = State.IDLE
        self.announced = False
        self.points = 0  # about how many its stream holds
        self.last_ms = -math.inf
        self.complaints = Complaints(shared.events)
        # The throttle's: what the tablet may still spend, and the messages that wait for it, with their arrival times.
        self.allowance, self.backlog, self.backlog_bytes = allowance, deque[tuple[bytes, float]](), 0
        self.reception = Reception()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_ms = math.inf
        self._page: Page | None = None
        self._elsewhere = False
        self._renew()

    def take(self, payload: bytes, now: float) -> None:
        shared, reception, deadline = self._shared, self.reception, self.stream.deadline
        if self._elsewhere and deadline is None:
            shared.on_sketch(self.name, payload)
            return
        try:
            message, seq = wire.decode(payload, MAX_PEN_BYTES), reception.sequence.expected
            # Nearly every message is simply more of the stroke under the pen.
            under_way = reception.pen_is_down and deadline is not None and now < deadline and not shared.doubtful
            if under_way and not self._intake.turns and (points := plain_move(message, seq)) is not None:
                events = self.stream.move(points, now)
                # Only now: a message whose points were refused may be sent again.
                reception.moved(seq, hash(payload), points, now)
                self.last_ms = now
                self.points += len(points)
                shared.points += len(points)
                if events or self._timer is None:
                    self.settle(events, now)
            elif (event := as_event(message)).type != "probe":
                checked(event.points)  # a bad message must change nothing
                if event.type in PAGE_TYPES:
                    self._mend(event, page_details(message), hash(payload), now)
                else:
                    self._take_any(event, hash(payload), now)
        except (UserError, InkError) as error:
            self._refuse(payload, str(error))

    def follow_library(self) -> None:
        self.stream.recognizer = self._shared.library.symbols_for(self.name)
        self.stream.params = self._intake.params()
        self._elsewhere = bool(self._shared.library.settings.cluster.worker) and self.stream.params.mode == "sketch"

    def let_go_of_page(self, now: float) -> None:
        if self._page:
            if self.stream.sketching:
                self.settle(self.stream.commit(self._in_time(now)), now)
            self._page, self.stream.board = None, Board()

    def wake(self) -> None:
        if self.state is State.IDLE:
            self._enter(State.DRAWING)

    def interrupt(self, now: float) -> None:
        self._enter(State.INTERRUPTED)
        # The first spoils what is pending, and the second what follows.
        events = self.stream.interrupt(self._in_time(now)) + self.stream.interrupt(now)
        self.last_ms = max(self.last_ms, now)
        self.settle(events, now)

    def close(self, now: float) -> None:
        self.settle(self.stream.close(self._in_time(now)), now)

    def start_over(self, now: float) -> None:
        self._renew()
        self.interrupt(now)

    def settle(self, events: list[Event], due_ms: float) -> None:
        """Pass on what the stream gave, and set the timer to its deadline."""
        if events and self._announcer.announce(events, due_ms, self.reception.age, self.points):
            self._count_points()
            self._shared.paces.keep(self.name, self.stream.pauses)
        if self._page and (events or self._page.board.changes.strokes):
            self._shared.pages.note(self._page)
            if any(isinstance(each, Symbol) and each.in_sketch and each.reason == "too_much_ink" for each in events):
                self.complaints.add(self.name, self._page.refusal)
        if (deadline := self.stream.deadline) is None:
            self._set_timer(math.inf)
            self._count_points()
            self._enter(State.DRAWING if self.backlog else State.IDLE)
        # While the pen is down, each message moves the deadline later. The timer finds that out when it fires.
        elif (due := self._due(deadline)) < self._timer_ms:
            self._set_timer(due)

    def _mend(self, event: PenEvent, details: PageDetails, digest: int, arrived: float) -> None:
        shared, page = self._shared, self._take_page()
        if page is None:
            raise UserError(f"{event.type} is for a sketch, and this tablet is not in sketch mode")
        repeated = details.id in page.received
        if event.seq is not None:
            repeated |= self.reception.sequence.check(event.seq, event.boot, True, digest) == "duplicate"
        if details.id and not repeated:
            page.received.append(details.id)
        self.last_ms = now = self._in_time(arrived)
        try:
            if repeated:
                shared.counters.duplicates += 1
            elif event.type == "new_page":
                shared.pages.turn(self.name)
            else:
                self.wake()
                self.settle(self._intake.mend(self.stream, event, details, now), now)
        finally:
            self.settle([], now)
            shared.pages.note(shared.pages.open(self.name))  # its sender learns that it came
        self._introduce()

    def _take_page(self) -> Page | None:
        if (
            self.stream.params.mode != "sketch" and not self.stream.sketching
        ) or self._shared.library.settings.cluster.worker:
            return None
        self._page = page = self._shared.pages.open(self.name)
        if self.stream.board is not page.board:
            self.stream.board = page.board
        return page

    def _introduce(self) -> None:
        if not self.announced:
            self.announced = True
            if not self.name.startswith(TRIAL_PREFIX):
                self._shared.on_seen(self.name)

    def _take_any(self, event: PenEvent, digest: int, arrived: float) -> None:
        shared, reception = self._shared, self.reception
        boot, expected, was_down = reception.sequence.boot, reception.sequence.expected, reception.pen_is_down
        reception.longest_pause_ms = self.stream.longest_pause_ms
        arrival = reception.admit(event, digest, arrived, drawing=self.stream.pending_points > 0)
        if arrival is Arrival.IGNORED:
            shared.counters.duplicates += event.type != "pulse"
            return
        # Whatever has started up under this name may have another surface.
        if reception.sequence.boot != boot and self.stream.idle and (boot is not None or event.seq != expected):
            self._renew()
        if event.type != "pulse" and not self.name.startswith(TRIAL_PREFIX):
            self._take_page()
        if arrival is not Arrival.NEXT:
            self._note_loss(arrival, arrived)
        if event.type == "pulse":
            self._tick_if_confirmed(arrived)
            return
        # Just after connecting, only a seq can show that nothing came before this.
        counted = event.seq is not None and (event.seq == expected or event.seq <= 1) and shared.library.loaded.is_set()
        if shared.doubtful and not counted and (event.points or was_down or event.type != "up"):
            self.interrupt(arrived)
        self.wake()
        self.last_ms = now = self._in_time(arrived)
        self.points += len(event.points)
        shared.points += len(event.points)
        if event.type == "commit":
            reception.age.lift()
        self.settle(self._intake.feed(self.stream, event, now, was_down), now)
        if event.type == "up":
            reception.age.lift()
        self._introduce()

    def _note_loss(self, arrival: Arrival, now: float) -> None:
        if arrival is Arrival.AFTER_SHORT_HOLE:
            self._shared.counters.mended += 1
            return
        self._shared.counters.gaps += 1
        if arrival is Arrival.FROM_ANOTHER:
            self.complaints.add(self.name, _TWO_PUBLISHERS)
        if arrival is Arrival.AFTER_LOST_END:
            self.close(now)
        else:
            self.interrupt(now)

    def _enter(self, state: State) -> None:
        shared, previous, self.state = self._shared, self.state, state
        if previous is State.IDLE and state is not State.IDLE:
            self.stream.whole = self.name in shared.for_teaching
            del shared.idle[self.name]
            shared.all_idle.clear()
        elif state is State.IDLE and previous is not State.IDLE:
            shared.idle[self.name] = self
            if len(shared.idle) == len(shared.known):
                shared.all_idle.set()

    def _in_time(self, now: float) -> float:
        """A wait ends only by `_tick`, once the broker is known to hold nothing back. Until then, time stands still."""
        deadline = self.stream.deadline
        return now if deadline is None or now < deadline else max(self.last_ms, deadline - 1)

    def _renew(self) -> None:
        shared = self._shared
        self._intake = Intake(self.name, shared.library)
        self.stream = InkStream(shared.library.symbols_for(self.name), self._intake.params())
        self.stream.whole = self.name in shared.for_teaching
        self.stream.pauses = shared.paces.of(self.name)
        self._page = None
        self.follow_library()
        self._announcer = Announcer(self.name, self.stream, shared.events, shared.library.handwriting)

    def _count_points(self) -> None:
        self._shared.points += self.stream.pending_points - self.points
        self.points = self.stream.pending_points

    def _set_timer(self, at_ms: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_ms = None, at_ms
        if at_ms < math.inf:
            # uvloop counts whole milliseconds.
            delay = math.ceil(max(at_ms - clock.now_ms(), 0)) / 1000
            self._timer = asyncio.get_running_loop().call_later(delay, self._on_timer)

    def _due(self, deadline: float) -> float:
        """A wait that only a pulse may end needs a timer just for giving up."""
        return deadline if deadline <= self.reception.confirmed_until_ms else deadline + self.reception.patience_ms

    def _on_timer(self) -> None:
        self._timer, self._timer_ms = None, math.inf
        deadline, now = self.stream.deadline, clock.now_ms()
        if deadline is None or self._due(deadline) > now:
            self.settle([], now)
        elif self.reception.promised and deadline <= self.reception.confirmed_until_ms:
            self._tick()
        else:
            self._shared.link.when_caught_up(self._tick)

    def _tick_if_confirmed(self, now: float) -> None:
        deadline = self.stream.deadline
        if deadline is not None and deadline <= min(now, self.reception.confirmed_until_ms) and self.reception.promised:
            self._tick()
        else:
            self.settle([], now)

    def _tick(self) -> None:
        deadline, now, reception = self.stream.deadline, clock.now_ms(), self.reception
        # The throttle sets the timer again when the backlog is empty.
        if deadline is None or self.backlog:
            return
        if self._due(deadline) > now:
            self.settle([], now)
        elif deadline > reception.confirmed_until_ms:
            reception.give_up(deadline)
            self.close(now)
        elif self._is_in_doubt():
            self.interrupt(now)
        else:
            self.last_ms = now
            self.settle(self.stream.tick(now), deadline)

    def _is_in_doubt(self) -> bool:
        """Whether the rest of the symbol may be stuck in an overloaded broker."""
        stuck = self._shared.link.overloaded and not self.reception.promised
        return stuck and self.state is State.DRAWING and not self.stream.conclusive

    def _refuse(self, payload: bytes, why: str) -> None:
        self._shared.counters.bad_messages += 1
        self.complaints.add(self.name, why)
        with contextlib.suppress(UserError):
            if type(seq := wire.decode(payload, MAX_PEN_BYTES).get("seq")) is int:
                self.reception.sequence.excuse(seq)
