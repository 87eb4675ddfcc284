"""Reads `forms.txt`, and draws a form as smooth strokes."""

from cmath import phase, rect
from functools import cache
from itertools import pairwise
from math import cos
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkmatch.ink.drawing import Positions

HEIGHT = 20

_T = np.linspace(0, 1, 6, endpoint=False)
_HERMITE = np.stack([2 * _T**3 - 3 * _T**2 + 1, _T**3 - 2 * _T**2 + _T, 3 * _T**2 - 2 * _T**3, _T**3 - _T**2]) + 0j


class Node(NamedTuple):
    place: complex
    corner: bool


class Form(NamedTuple):
    characters: str
    """Two where they are twins, as 0 and O are."""
    weight: float
    strokes: list[list[Node]]


def parse(line: str) -> Form:
    characters, weight, strokes = line.split(maxsplit=2)
    return Form(characters, float(weight), [[_node(word) for word in stroke.split()] for stroke in strokes.split("|")])


def _node(word: str) -> Node:
    x, y = word.rstrip("!").split(",")
    return Node(complex(float(x), float(y)) / HEIGHT, word.endswith("!"))


@cache
def forms() -> list[Form]:
    """Each is one unit high."""
    lines = Path(__file__).with_name("forms.txt").read_text(encoding="utf-8").splitlines()
    return [parse(line) for line in lines if line and not line.startswith("#")]


def curve(nodes: list[Node]) -> Positions:
    """Through the nodes. From an end or a corner it runs as a circular arc."""
    places = [node.place for node in nodes]
    chords = [(end - start) or 1e-6 for start, end in pairwise(places)]
    # The longer chord leads, so that a line into an arc stays straight.
    ways = [0, *(0 if node.corner else a + b for node, (a, b) in zip(nodes[1:], pairwise(chords), strict=False)), 0]
    pieces = []
    for place, chord, (start, end) in zip(places, chords, pairwise(ways), strict=False):
        leave, arrive = phase(start / chord) if start else 0, phase(end / chord) if end else 0
        leave, arrive = leave if start else -0.7 * arrive, arrive if end else -0.7 * leave
        length = chord / cos(min(abs(leave) + abs(arrive), 3) / 4) ** 2
        pieces.append((place, length * rect(1, leave), place + chord, length * rect(1, arrive)))
    return np.append(np.array(pieces) @ _HERMITE, places[-1])
