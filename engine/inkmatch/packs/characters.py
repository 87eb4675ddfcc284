"""The digits and the capital letters."""

from collections.abc import Iterator, Mapping
from string import ascii_uppercase, digits

from inkmatch.packs.handwriting.classifier import Reader
from inkmatch.packs.handwriting.forms import curve, forms
from inkmatch.packs.pack import Drawing, Pack

POINT, MINUS = ".", "-"
# A point has no shape to read: a text knows it by its size and place. This is only its thumbnail.
_POINT: Drawing = [[[0, 0], [2, -2], [4, 0], [2, 2], [0, 0]]]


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
        if label == POINT:
            return [_POINT]
        return [
            [[[p.real, p.imag] for p in (100 * curve(nodes)).round(2).tolist()] for nodes in form.strokes]
            for form in forms()
            if label in form.characters
        ]


def _pack(name: str, labels: str) -> Pack:
    return Pack(name, _Forms(labels), characters=True, reader=Reader(labels))


DIGITS = _pack("digits", digits + POINT + MINUS)
LETTERS = _pack("letters", ascii_uppercase)
