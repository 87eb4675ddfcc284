"""The digits with their signs, and the capital letters."""

import math
from collections.abc import Iterator, Mapping
from string import ascii_uppercase, digits

from inkmatch.packs.handwriting.classifier import Reader
from inkmatch.packs.handwriting.forms import curve, forms
from inkmatch.packs.pack import Drawing, Pack

POINT, MINUS, PLUS, SLASH, COLON, PERCENT, DEGREE = SIGNS = ".-+/:%°"
TWINS = "0O", "1I"
# These have no shape of their own to read: a text knows them by their size, place and slant. Here are their thumbnails.
_DOT: list[list[float]] = [[0, 0], [2, -2], [4, 0], [2, 2], [0, 0]]
_BY_PLACE: dict[str, Drawing] = {
    POINT: [_DOT],
    SLASH: [[[45, 0], [0, 100]]],
    COLON: [_DOT, [[x, y + 40] for x, y in _DOT]],
    DEGREE: [
        [[round(15 * math.cos(n * math.tau / 16), 2), round(15 * math.sin(n * math.tau / 16), 2)] for n in range(17)]
    ],
}


class _Forms(Mapping[str, list[Drawing]]):
    """Drawn when asked for, 100 units high."""

    def __init__(self, labels: str) -> None:
        self._labels = list(labels)

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __getitem__(self, label: str) -> list[Drawing]:
        if label not in self:
            raise KeyError(label)
        if label in _BY_PLACE:
            return [_BY_PLACE[label]]
        return [
            [[[p.real, p.imag] for p in (100 * curve(nodes)).round(2).tolist()] for nodes in form.strokes]
            for form in forms()
            if label in form.characters
        ]


def _pack(name: str, labels: str) -> Pack:
    return Pack(name, _Forms(labels), characters=True, reader=Reader(labels))


DIGITS = _pack("digits", digits + SIGNS)
LETTERS = _pack("letters", ascii_uppercase)
