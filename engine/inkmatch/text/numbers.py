"""Which texts are numbers."""

import re

_NUMBER = re.compile(r"([-+]?(?:\d+|\d*\.\d+)) ?[%°]?", re.ASCII)
_BEGINNING = re.compile(r"[-+]?\d*\.?\d*[%°]?")


def number_of(text: str) -> float | None:
    """An int where there is no point, so that 21 is published as 21. 50% is 50, but 1/2 may be a date."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    return float(found[1]) if "." in text else int(found[1])


def begins_number(text: str) -> bool:
    return bool(_BEGINNING.fullmatch(text))
