"""What a tablet can be told to listen for, in the words that settings, requests and the listing share."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import PlainValidator

from ink2mqtt.errors import UserError
from ink2mqtt.protocol.topics import check_label
from inkmatch.limits import MAX_NUMBER

# The engine has these names too, but can't be asked without loading numpy, which most commands never need.
PackName: TypeAlias = Literal["gestures", "digits", "letters", "words", "shapes"]
ModeName: TypeAlias = Literal["gestures", "sketch"]

DEFAULT_PACKS = ("gestures",)
# What both the settings and requests can say of a tablet, besides its set.
TABLET_OPTIONS = ("mode", "eager", "expect")
# An empty set that is always there: a child lock.
NO_SYMBOLS = "no symbols"
# More rooms, scenes or commands than anyone remembers; each is tried against the ink.
MAX_WORDS = 200

# Years of corrections.
MAX_FAVOURED = 2000

Expected: TypeAlias = dict[str, Any] | list[str]
"""Words, or {"min", "max"}, which may have "words" too."""


def _check_words(value: Any) -> list[str]:
    if not (isinstance(value, list) and 0 < len(value) <= MAX_WORDS and all(isinstance(word, str) for word in value)):
        raise ValueError(f"must be a range, with min and max, or a list of 1 to {MAX_WORDS} words in quotes")
    try:
        return list(dict.fromkeys(map(check_label, value)))
    except UserError as error:
        raise ValueError(str(error).replace("a label", "a word")) from None


def _check_expected(value: Any) -> Expected:
    if not isinstance(value, dict) or value.keys() - {"words"} != {"min", "max"}:
        return _check_words(value)
    try:
        low, high = float(value["min"]), float(value["max"])
    except (TypeError, ValueError, OverflowError):
        raise ValueError("min and max must be numbers") from None
    if not -MAX_NUMBER <= low <= high <= MAX_NUMBER:
        raise ValueError(f"min can't be above max, and both must be within ±{MAX_NUMBER:g}")
    return {"min": low, "max": high} | ({"words": _check_words(value["words"])} if "words" in value else {})


def describe_expected(expected: Expected) -> str:
    """As the command line and the pad take it."""
    if isinstance(expected, list):
        return ",".join(expected)
    return ",".join(["{min:g}..{max:g}".format(**expected), *expected.get("words", ())])


Expect = Annotated[Expected, PlainValidator(_check_expected, json_schema_input_type=Expected)]
