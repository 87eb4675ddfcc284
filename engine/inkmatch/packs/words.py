"""Handwritten words. The pack has one label, by which a set or a switch can name it."""

from inkmatch.packs.handwriting.forms import curve, parse
from inkmatch.packs.pack import Pack

_ABC = parse(
    "abc 1 8,10 3,10 0,16 3,20 8,11! 8,18 11,20 16,11 17,1 14,4 14,17 "
    "17,20 21,15 19,10 23,12 30,10! 26,12 25,18 29,20 33,17"
)

WORDS = Pack(
    "words",
    {"handwriting": [[[[p.real, p.imag] for p in (100 * curve(nodes)).round(2).tolist()] for nodes in _ABC.strokes]]},
    characters=True,
    words=True,
)
