"""Which texts are numbers."""

import re

_NUMBER = re.compile(r"-?(\d+|\d*\.\d+)")
_BEGINNING = re.compile(r"-?\d*\.?\d*")


def number_of(text: str) -> float | None:
    """An int where there is no point, so that 21 is published as 21."""
    if not _NUMBER.fullmatch(text):
        return None
    return float(text) if "." in text else int(text)


def begins_number(text: str) -> bool:
    return bool(_BEGINNING.fullmatch(text))
