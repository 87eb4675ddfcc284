"""The gestures, read from the sheet beside this file, which any browser shows."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from inkmatch.packs.pack import Drawing, Pack

SHEET = Path(__file__).with_suffix(".svg")


def _drawing(path: str) -> Drawing:
    strokes = (re.findall(r"([-\d.]+),([-\d.]+)", stroke) for stroke in path.split("M")[1:])
    return [[[float(x), float(y)] for x, y in stroke] for stroke in strokes]


def _rows(kind: str) -> Mapping[str, list[Drawing]]:
    rows = re.findall(rf'<g class="{kind}".*?<text.*?>(.*?)</text>(.*?)</g>', SHEET.read_text("utf-8"), re.DOTALL)
    return MappingProxyType({name: list(map(_drawing, re.findall(r' d="(.*?)"', paths))) for name, paths in rows})


BUILTIN = _rows("symbol")

GESTURES = Pack(
    "gestures",
    BUILTIN,
    near_misses=_rows("near-miss"),
    before_characters=frozenset({"circle", "cross", "plus", "swipe_left", "swipe_right", "swipe_up", "swipe_down"}),
    reversible_labels=frozenset({"circle", "spiral"}),
)
