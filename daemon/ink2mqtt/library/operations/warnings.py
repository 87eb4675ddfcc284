"""The words of an answer's `warning`."""

from collections.abc import Iterable, Mapping

from ink2mqtt.errors import quote

MAX_NAMES = 10


def said(warnings: Mapping[str, object]) -> str | None:
    """Those that apply."""
    return "; ".join(warning for warning, applies in warnings.items() if applies) or None


def named(names: Iterable[str]) -> str:
    """A set of names is sorted, and a list keeps its order."""
    listed = names if isinstance(names, list) else sorted(names)
    return " and ".join(map(quote, listed[:MAX_NAMES]))
