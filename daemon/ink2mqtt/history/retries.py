"""A rejection that its writer soon drew again, and better, was probably meant as what then fired."""

from collections.abc import Iterable

from ink2mqtt.history.record import Kind, Record
from ink2mqtt.library.catalog import unpack_ink
from inkmatch import InkError, Recognizer, Strokes

# People try again at once, and give up after a few goes.
RETRY_S, TRIES = 15, 3
# With the second drawing as the only example. Most second tries score this, and hardly any other drawing.
ALIKE_SCORE = 0.1


def may_be_retried(record: Record) -> bool:
    return record.kind in (Kind.NEAR_MISS, Kind.OTHER) and _is_unread(record.result)


def retry_of(rejected: Record, following: Iterable[Record]) -> Record | None:
    """The first of the tablet's next results that fired, if it came soon and looks like this one."""
    fired = next((each for each in following if each.kind == Kind.FIRED), None)
    if fired is None or not 0 <= fired.time - rejected.time <= RETRY_S:
        return None
    return fired if alike(unpack_ink(rejected.ink), unpack_ink(fired.ink)) else None


def alike(first: Strokes, second: Strokes) -> bool:
    recognizer = Recognizer()
    try:
        recognizer.add("it", second)
    except InkError:
        return False
    return recognizer.recognize(first).score >= ALIKE_SCORE


def _is_unread(result: dict[str, object]) -> bool:
    return result["reason"] in ("unknown", "ambiguous") and "characters" not in result
