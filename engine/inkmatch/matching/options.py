"""What a user can say about one symbol."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from inkmatch.errors import InkError

Rotation: TypeAlias = Literal["upright", "any"]
Direction: TypeAlias = Literal["auto", "always", "never"]

DEFAULT_STRICTNESS = 0.5


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InkError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_strictness(strictness: float) -> None:
    if not (isinstance(strictness, int | float) and 0 <= strictness <= 1):
        raise InkError(f"strictness must be a number from 0 to 1, not {strictness!r}")


@dataclass(frozen=True)
class SymbolOptions:
    rotation: Rotation = "upright"
    direction: Direction = "auto"
    """With "auto" it matters for a single straight stroke, and between symbols that differ in nothing else."""
    strictness: float | None = None
    """The least score that is accepted. None leaves it to the recogniser."""
    eager: bool = False
    """Whether a stream reports it without waiting for a sketch to go on."""

    def __post_init__(self) -> None:
        check_choice("rotation", self.rotation, get_args(Rotation))
        check_choice("direction", self.direction, get_args(Direction))
        if not isinstance(self.eager, bool):
            raise InkError(f"eager must be true or false, not {self.eager!r}")
        if self.strictness is not None:
            check_strictness(self.strictness)


DEFAULT_OPTIONS = SymbolOptions()
