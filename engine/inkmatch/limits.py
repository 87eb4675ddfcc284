"""The bounds on ink, which senders and readers of ink share with the engine. It needs no numpy."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from inkmatch.errors import InkError

Size: TypeAlias = Sequence[float]

# Over a minute of drawing at 250 points a second; a busy symbol has a few hundred points and ten strokes.
MAX_POINTS = 20_000
MAX_STROKES = 200
# Leaves room for times in milliseconds since 1970, and none for overflow in squares.
MAX_NUMBER = 1e15
# The pause that ends any symbol: a longer one is a break, not drawing.
LONGEST_PAUSE_MS = 2000
# The same for a text, whose writer may stop to think.
LONGEST_TEXT_PAUSE_MS = 5000


def check_size(size: Any) -> None:
    """Raise InkError unless this is None or a surface's [width, height]."""
    if size is None:
        return
    try:
        width, height = size
        if not isinstance(size, bytes | dict) and all(
            side is not True and 0 < side <= MAX_NUMBER for side in (width, height)
        ):
            return
    except (TypeError, ValueError):
        pass
    raise InkError("size must be [width, height], both above 0")
