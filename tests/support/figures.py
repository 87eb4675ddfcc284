"""Figures as a hand draws them. A figure is a list of paths, and a path a list of complex numbers."""

import cmath
import math
from itertools import pairwise

import numpy as np


def box(width, height):
    return [0j, width + 0j, complex(width, height), height * 1j, 0j]


def oval(width, height, turns=1.0, steps=64):
    angles = np.linspace(0, math.tau * turns, round(steps * abs(turns)) + 1)
    return list(width / 2 * np.cos(angles) + 0.5j * height * np.sin(angles))


def regular(count, radius=100):
    return [cmath.rect(radius, math.tau * (i / count - 0.25)) for i in range(count + 1)]


def round_box(width, height, radius):
    inner = box(width - 2 * radius, height - 2 * radius)[:4]
    path = [c + cmath.rect(radius, math.pi * (1 + i / 2 + j / 16)) for i, c in enumerate(inner) for j in range(9)]
    return [*path, path[0]]


def apart(path):
    """Each side in a stroke of its own."""
    return [[a, b] for a, b in pairwise(path)]


def barbs(shaft, size=35):
    """An open head for the shaft: one wing, the point, the other wing."""
    tip = shaft[-1]
    back = size * (shaft[-2] - tip) / abs(shaft[-2] - tip)
    return [tip + back * cmath.rect(1, 0.5), tip, tip + back * cmath.rect(1, -0.5)]


def drawn(paths, degrees=0, wobble=0.0, seed=0, origin=400 + 400j):
    """Turned clockwise, with a point every 3 units. Each stroke sways by about `wobble` units."""
    rng, strokes = np.random.default_rng(seed), []
    for path in paths:
        corners = np.array(path, complex)
        travelled = np.abs(np.diff(corners, prepend=corners[0])).cumsum()
        marks = np.linspace(0, travelled[-1], round(travelled[-1] / 3) + 2)
        points = np.interp(marks, travelled, corners)
        for wavelength, share in ((450, 1), (170, 0.5), (60, 0.2)):
            sway = wobble * share * complex(*rng.normal(size=2))
            points = points + sway * np.sin(math.tau * (marks / wavelength + rng.random()))
        points = origin + points * cmath.rect(1, math.radians(degrees))
        strokes.append(np.column_stack([points.real, points.imag]).tolist())
    return strokes
