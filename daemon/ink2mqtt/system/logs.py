"""Logging to standard error: one line for each event, with a priority prefix when journald is reading."""

import logging
import os
import sys

from ink2mqtt.errors import printable

# syslog's priorities, which journald reads from the start of a line.
_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


class _Formatter(logging.Formatter):
    def __init__(self, journal: bool) -> None:
        super().__init__(datefmt="%Y-%m-%d %H:%M:%S")
        self._journal = journal

    def format(self, record: logging.LogRecord) -> str:
        if self._journal:
            prefix = f"<{_PRIORITIES.get(record.levelno, 2)}>"
        else:
            prefix = f"{self.formatTime(record, self.datefmt)} {record.levelname.lower()}: "
        details = self.formatException(record.exc_info).splitlines() if record.exc_info else []
        return "\n".join(prefix + printable(line) for line in (record.getMessage(), *details))


def _journal_is_reading() -> bool:
    # The variable is inherited by whatever a service starts, a terminal included, so it is checked as systemd asks.
    stderr = os.fstat(sys.stderr.fileno())
    return os.environ.get("JOURNAL_STREAM") == f"{stderr.st_dev}:{stderr.st_ino}"


def configure(level: str = "info") -> None:
    """Only our own messages go below warnings: libraries log payloads and links there."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(_journal_is_reading()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("ink2mqtt").setLevel(level.upper())
