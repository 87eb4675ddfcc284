"""The kernel's input events in, pen actions out. No I/O, so a recording drives it as a device does.

The kernel reports only what changed, and ends each frame with SYN_REPORT. So events update a picture of the device,
and each frame compares that picture with the stroke in progress. Whatever leaves a symbol in doubt gives "lost" until
the surface is clear: events that the kernel dropped, a second finger, a finger that turns out to be a palm.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.orientation import UPRIGHT, Orientation

# From linux/input-event-codes.h.
EV_SYN, EV_KEY, EV_ABS = 0x00, 0x01, 0x03
SYN_REPORT, SYN_MT_REPORT, SYN_DROPPED = 0x00, 0x02, 0x03
ABS_X, ABS_Y, ABS_PRESSURE = 0x00, 0x01, 0x18
ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y = 0x2F, 0x35, 0x36
ABS_MT_TOOL_TYPE, ABS_MT_TRACKING_ID, ABS_MT_PRESSURE, ABS_MT_DISTANCE = 0x37, 0x39, 0x3A, 0x3B
BTN_LEFT, BTN_TOOL_PEN, BTN_TOOL_RUBBER, BTN_TOUCH = 0x110, 0x140, 0x141, 0x14A
BTN_TOOL_DOUBLETAP, BTN_TOOL_TRIPLETAP = 0x14D, 0x14E
MT_TOOL_PALM = 2

# No screen tracks more fingers than this, and each frame looks at all of them.
MAX_SLOTS = 64


class DeviceError(UserError):
    """A device that can't serve as a tablet. The message says why."""


class InputEvent(NamedTuple):
    time: float  # ms
    type: int
    code: int
    value: int


@dataclass(frozen=True)
class Axis:
    minimum: int
    maximum: int
    resolution: int = 0  # units per mm; 0 when the device doesn't say
    value: int | None = None

    @property
    def span(self) -> int:
        return self.maximum - self.minimum


@dataclass(frozen=True)
class Surface:
    """What a device can report, and its state when it was asked."""

    axes: Mapping[int, Axis]
    keys: frozenset[int]
    pressed: frozenset[int] = frozenset()
    slots: Mapping[int, Mapping[int, int]] = field(default_factory=dict)  # each one's values, by their ABS_MT code


@dataclass(frozen=True)
class Action:
    kind: Literal["down", "move", "up", "lost"]
    points: list[list[float]] = field(default_factory=list)
    eraser: bool = False


class _Contact(NamedTuple):
    identity: int  # differs between one finger and the next, and between a pen's two ends
    x: int | None
    y: int | None


class Decoder:
    """`aspect` is the surface's width over its height, before any turn, for devices that don't know."""

    def __init__(self, surface: Surface, aspect: float | None = None, orientation: Orientation = UPRIGHT) -> None:
        axes = surface.axes
        is_pen = BTN_TOOL_PEN in surface.keys and ABS_X in axes  # even if it reports fingers too
        self._fingers = {ABS_MT_POSITION_X, ABS_MT_POSITION_Y} <= axes.keys() and not is_pen
        # The multi-touch protocol's type A has no slots: each frame lists every contact anew, a packet each.
        self._anonymous = self._fingers and ABS_MT_SLOT not in axes
        x, y = (ABS_MT_POSITION_X, ABS_MT_POSITION_Y) if self._fingers else (ABS_X, ABS_Y)
        if x not in axes or y not in axes or axes[x].span <= 0 or axes[y].span <= 0:
            raise DeviceError("not a pen tablet or touch screen: it reports no absolute position")
        self._x, self._y = axes[x], axes[y]
        pressure = axes.get(ABS_PRESSURE)
        self._pressure = pressure if pressure and pressure.span > 0 and not self._fingers else None
        self._button = next((key for key in (BTN_TOUCH, BTN_LEFT) if key in surface.keys), None)
        if not (self._fingers or self._button or self._pressure):
            raise DeviceError("not a pen tablet or touch screen: it doesn't report being touched")
        # y is brought to x's units, so that a circle stays round.
        if aspect:
            self._stretch = self._x.span / aspect / self._y.span
        elif self._x.resolution > 0 and self._y.resolution > 0:
            self._stretch = self._x.resolution / self._y.resolution
        else:
            self._stretch = 1
        self._orientation = orientation
        self._extent: tuple[float, float] = self._x.span, round(self._y.span * self._stretch, 1)
        self.size = orientation.size(self._extent)
        self._drawing: _Contact | None = None
        self._dropping = False
        self.resync(surface)

    def resync(self, surface: Surface) -> None:
        """Take the device's present state. Call it when `out_of_sync`, if there is a device to ask."""
        self._values = {code: axis.value for code, axis in surface.axes.items() if axis.value is not None}
        self._pressed = set(surface.pressed)
        # A slot keeps its tool and position from one contact to the next, and only changes to them are sent.
        self._slots = {index: dict(values) for index, values in surface.slots.items()}
        self._packets: list[dict[int, int]] = [{}]
        self._blocked = self._is_touched()  # a stroke whose start was not seen is not a stroke
        self.out_of_sync = False

    def feed(self, event: InputEvent) -> list[Action]:
        time, kind, code, value = event
        if (kind, code) == (EV_SYN, SYN_DROPPED):
            self._dropping, self._blocked, self._drawing = True, True, None
            for slot in self._slots.values():
                slot.update({ABS_MT_TRACKING_ID: -1, ABS_MT_TOOL_TYPE: 0})
            self._packets = [{}]
            return [Action("lost")]
        if (kind, code) == (EV_SYN, SYN_REPORT):
            if not self._dropping:
                return self._frame(time)
            self._dropping, self.out_of_sync = False, True
        elif self._dropping:
            pass  # the rest of a frame whose start is gone
        elif kind == EV_KEY:
            (self._pressed.add if value else self._pressed.discard)(code)
        elif (kind, code) == (EV_SYN, SYN_MT_REPORT) and self._anonymous:
            self._packets.append({})
        elif kind == EV_ABS and self._anonymous and code > ABS_MT_SLOT:
            self._packets[-1][code] = value
        elif kind == EV_ABS and self._fingers and code > ABS_MT_SLOT:
            self._slots.setdefault(self._values.get(ABS_MT_SLOT, 0) % MAX_SLOTS, {})[code] = value
        elif kind == EV_ABS:
            self._values[code] = value
        return []

    def _frame(self, time: float) -> list[Action]:
        if self._anonymous:
            self._take_packets()
        contacts = self._contacts()
        previous, self._drawing = self._drawing, None
        if len(contacts) > 1 or (previous and previous.identity in self._palms()):
            self._blocked = True
        if self._blocked:
            self._blocked = self._is_touched()
            return [Action("lost")]
        actions = []
        contact = contacts[0] if contacts else None
        if previous and (contact is None or contact.identity != previous.identity):
            actions.append(Action("up", eraser=self._erases(previous)))
            previous = None
        if contact and contact.x is not None and contact.y is not None:
            self._drawing = contact
            if contact != previous:
                action = Action("move", [self._point(contact.x, contact.y, time)], self._erases(contact))
                actions.append(action if previous else replace(action, kind="down"))
        return actions

    def _take_packets(self) -> None:
        packets, self._packets = self._packets, [{}]
        # A driver with a touch key may say by that alone that the last finger has left.
        if self._button == BTN_TOUCH and BTN_TOUCH not in self._pressed:
            self._slots = {}
        elif packets != [{}]:
            # The packets' order means nothing, so a lone finger is the last frame's unless it has an ID that differs.
            self._slots = {
                index: {ABS_MT_TRACKING_ID: int(packet.get(ABS_MT_TOOL_TYPE) == MT_TOOL_PALM), **packet}
                for index, packet in enumerate(packets[:MAX_SLOTS])
                if ABS_MT_POSITION_X in packet and packet.get(ABS_MT_PRESSURE) != 0
            }

    def _contacts(self) -> list[_Contact]:
        # Screens without slots, or with too few, say how many fingers there are.
        several = bool(self._pressed & {BTN_TOOL_DOUBLETAP, BTN_TOOL_TRIPLETAP})
        if self._fingers:
            present = self._present()
            return [
                _Contact(slot[ABS_MT_TRACKING_ID], slot.get(ABS_MT_POSITION_X), slot.get(ABS_MT_POSITION_Y))
                for slot in present
                if slot.get(ABS_MT_TOOL_TYPE) != MT_TOOL_PALM and slot.get(ABS_MT_DISTANCE, 0) <= 0
            ] * (2 if several and len(present) == 1 else 1)
        if self._button:
            touching = self._button in self._pressed
        else:
            touching = self._pressure is not None and self._force(self._pressure) > 0
        if not touching:
            return []
        tool = BTN_TOOL_RUBBER if BTN_TOOL_RUBBER in self._pressed else BTN_TOOL_PEN
        return [_Contact(tool, self._values.get(ABS_X), self._values.get(ABS_Y))] * (2 if several else 1)

    def _palms(self) -> list[int]:
        return [slot[ABS_MT_TRACKING_ID] for slot in self._present() if slot.get(ABS_MT_TOOL_TYPE) == MT_TOOL_PALM]

    def _present(self) -> list[dict[int, int]]:
        return [slot for slot in self._slots.values() if slot.get(ABS_MT_TRACKING_ID, -1) >= 0]

    def _is_touched(self) -> bool:
        # Where the slots can't be asked for, only the key tells that a finger is there.
        return bool(self._contacts()) or (BTN_TOUCH in self._pressed and not self._palms())

    def _erases(self, contact: _Contact) -> bool:
        return not self._fingers and contact.identity == BTN_TOOL_RUBBER

    def _force(self, axis: Axis) -> float:
        return min(max((self._values.get(ABS_PRESSURE, axis.minimum) - axis.minimum) / axis.span, 0), 1)

    def _point(self, raw_x: int, raw_y: int, time: float) -> list[float]:
        level = [raw_x - self._x.minimum, (raw_y - self._y.minimum) * self._stretch]
        ((x, y),) = self._orientation.points([level], self._extent)
        point = [round(x, 1), round(y, 1), time]
        return [*point, round(self._force(self._pressure), 3)] if self._pressure else point
