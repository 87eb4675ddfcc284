"""What a user can say about one stream."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeAlias, get_args

from inkmatch.errors import InkError
from inkmatch.limits import Size, check_size
from inkmatch.matching.options import check_choice
from inkmatch.text.expectation import Expectation

Mode: TypeAlias = Literal["gestures", "sketch"]


@dataclass(frozen=True)
class StreamParams:
    wait_ms: float | None = None
    """A plain fixed wait: everything drawn until then is one symbol. None fits the wait to the ink."""
    size: Size | None = None
    """The surface's [width, height]. It overrides what the tablet says."""
    silence_ms: float = 3000
    """A pen that is down and silent for this long has lost its connection."""
    preview_ms: float | None = None
    """The least time between two previews while the pen is down. None makes none."""
    mode: Mode = "gestures"
    """In a sketch, symbols lie among other ink, and a later stroke may change a result."""
    eager: bool = False
    """Never wait to see whether a plain symbol is the beginning of a sketch."""
    expect: Expectation | None = None
    """What text may be written. Any other is rejected."""

    def __post_init__(self) -> None:
        check_size(self.size)
        check_choice("mode", self.mode, get_args(Mode))
        for name in ("wait_ms", "silence_ms", "preview_ms"):
            value = getattr(self, name)
            if value is None and name != "silence_ms":
                continue
            if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InkError(f"{name} must be a number of milliseconds, 0 or more, not {value!r}")
        if not self.silence_ms:
            raise InkError("silence_ms must be above 0, or every stroke would be incomplete")
        if not isinstance(self.eager, bool):
            raise InkError(f"eager must be true or false, not {self.eager!r}")
        if not isinstance(self.expect, Expectation | None):
            raise InkError(f"expect must be a NumberRange or Words, not {self.expect!r}")
