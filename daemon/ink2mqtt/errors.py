"""Failures that are explained to the user in words, and the means to quote their text safely."""

from typing import Literal

# For programs, which must not parse the words. docs/reference/protocol.md says what each means in a response.
Code = Literal[
    "invalid", "bad_example", "unknown_request", "not_found", "exists", "conflict", "limit", "busy", "timeout",
    "cancelled", "unavailable", "failed", "forbidden", "unreachable",
]  # fmt: skip

# Enough to recognise a value in a message, too little to copy a drawing into a log.
QUOTE_LENGTH = 60
# Emoji and Persian words are written with these.
_JOINERS = "\u200c\u200d"


class UserError(Exception):
    """A failure whose message names its cause. The command line prints it without a traceback."""

    exit_code = 1

    def __init__(self, message: str, code: Code = "invalid", **data: object) -> None:
        super().__init__(message)
        self.code = code
        self.data = data
        """For programs: what is to blame, where that is known."""


class SetupError(UserError):
    """A mistake in the set-up that starting again won't cure. The systemd units don't restart on its exit code."""

    exit_code = 2


def printable(text: str) -> str:
    """Escape control characters, so that the text can't move a terminal's cursor or forge a log line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else c.encode("unicode_escape").decode() for c in text)


def quote(value: object) -> str:
    """A short, safe rendering of something that a user sent."""
    if not isinstance(value, str | int | float | None):
        return f"a {'map' if isinstance(value, dict) else type(value).__name__}"
    text = repr(value[: QUOTE_LENGTH + 1] if isinstance(value, str) else value)
    return text if len(text) <= QUOTE_LENGTH else text[:QUOTE_LENGTH] + "…"
