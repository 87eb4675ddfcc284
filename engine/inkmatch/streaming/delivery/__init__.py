"""What the way from a tablet did to its messages: repeats and holes (`sequence`), delay (`age`), and what follows."""

from inkmatch.streaming.delivery.age import STALE_MS, Age
from inkmatch.streaming.delivery.reception import Arrival, Reception
from inkmatch.streaming.delivery.sequence import SequenceCheck

__all__ = ["STALE_MS", "Age", "Arrival", "Reception", "SequenceCheck"]
