"""One tablet's pen events into its stream, as its settings and its own wishes have them."""

from dataclasses import replace

from ink2mqtt.errors import UserError
from ink2mqtt.library.live import Library
from ink2mqtt.protocol.orientation import UPRIGHT, Orientation
from ink2mqtt.protocol.pen import PageDetails, PenEvent
from ink2mqtt.settings.engine import stream_params
from inkmatch import Event, InkStream, StreamParams
from inkmatch.limits import Size


class Intake:
    def __init__(self, tablet: str, library: Library) -> None:
        self._tablet, self._library = tablet, library
        settings = library.tablet(tablet)
        self._orientation = Orientation(settings.rotate, settings.mirror)
        self.turns = self._orientation != UPRIGHT
        self._preview = False
        # Both are as the tablet has them, before any turn.
        self._fixed_size: Size | None = settings.size
        self._size: Size | None = None

    def params(self) -> StreamParams:
        library = self._library
        params = stream_params(library.settings.recognition, library.tablet(self._tablet), self._preview)
        return replace(params, size=self._orientation.size(params.size)) if self.turns and params.size else params

    def mend(self, stream: InkStream, event: PenEvent, details: PageDetails, now: float) -> list[Event]:
        """For a message to a sketch's page."""
        if event.type in ("undo", "redo"):
            return stream.undo(now) if event.type == "undo" else stream.redo(now)
        if event.type == "reshape":
            return stream.reshape(details.strokes, details.label, now)
        if not event.points:
            raise UserError(f"{event.type} needs points")
        points, size = event.points, event.size
        if self.turns:
            points = self._orientation.points(points, self._fixed_size or size or self._size)
            size = size and self._orientation.size(size)
        return (stream.stroke if event.type == "stroke" else stream.erase)(points, now, size)

    def feed(self, stream: InkStream, event: PenEvent, now: float, pen_was_down: bool) -> list[Event]:
        kind, points, size = event.type, event.points, event.size
        if kind == "cancel":
            return stream.cancel(now)
        # A tablet need not send a down, so any message that begins a stroke may say what a down would.
        lands = kind == "down" or (bool(points) and not pen_was_down)
        if lands and event.preview != self._preview:
            self._preview = event.preview
            stream.params = self.params()
        if self.turns:
            self._size = (size if lands else None) or self._size
            points = self._orientation.points(points, self._fixed_size or self._size)
            size = size and self._orientation.size(size)
        if kind == "down":
            return stream.down(points, now, size)
        events = stream.down([], now, size) if lands and size else []
        if kind == "move":
            return events + stream.move(points, now)
        if kind == "up":
            return events + stream.up(points, now)
        return events + (stream.move(points, now) if points else []) + stream.commit(now)
