"""Where a tablet's pen is.

A pen that is down and falls silent is LOST: its stroke is given up. If that stroke's rest comes after all, the pen is
down again, but on ink with a hole in it. Only a `down` shows that a new stroke has begun.
"""

from enum import Enum, auto


class Pen(Enum):
    UP = auto()
    DOWN = auto()
    LOST = auto()


class Cause(Enum):
    TOUCH = auto()
    """Any event that has a stroke under way."""
    LIFT = auto()
    """An `up`, or whatever else ends a stroke: a second `down`, a `commit` or a `cancel`."""
    RESTART = auto()
    """A `down`."""
    SILENCE = auto()
    """The deadline has come."""


# Any other cause leaves the pen where it is.
TRANSITIONS: dict[Pen, dict[Cause, Pen]] = {
    Pen.UP: {Cause.TOUCH: Pen.DOWN},
    Pen.DOWN: {Cause.LIFT: Pen.UP, Cause.SILENCE: Pen.LOST},
    Pen.LOST: {Cause.TOUCH: Pen.DOWN, Cause.RESTART: Pen.UP},
}
