"""Small pictures of symbols, and which of them a page shows on its canvas."""

import numpy as np

from ink2mqtt.integrations.pad.messages import Outline, Tablet
from ink2mqtt.integrations.pad.tokens import Role
from ink2mqtt.library.live import Library
from ink2mqtt.library.words import WORDS
from inkmatch import Strokes

# Thumbnails are whole numbers up to this, about a pixel each; points closer than that would not show.
THUMBNAIL_GRID = 160
# A stroke's share of these is enough for a smooth spiral.
THUMBNAIL_POINTS = 240
# Offered first on the owner's empty canvas: quick to draw, and unlike each other.
SAMPLES = ("star", "circle", "check", "heart", "triangle")
# The built-in gestures and some taught ones, in two rows of a wall panel.
MAX_GUIDE = 24
# What fits on a line.
MAX_NAMED = 6


def describe_tablet(library: Library, tablet: str, role: Role) -> Tablet:
    labels, characters = library.heard_by(tablet)[:2]
    message: Tablet = {"type": "tablet", "mode": library.tablet(tablet).mode or "gestures", "listening": bool(labels)}
    if characters and message["mode"] != "sketch":
        message["takes"] = _takes(library, tablet, role)
    if role == "owner":
        samples = sorted(labels, key=lambda label: label not in SAMPLES)[: len(SAMPLES)]
        message["samples"] = [thumbnail(library.sample(label)) for label in samples]
    elif role == "kiosk_with_guide":
        # Nobody needs showing how to write, and taught symbols are those that can't be guessed.
        gestures = [label for label in labels if label not in characters]
        gestures.sort(key=lambda label: label not in library.catalog.symbols)
        message["guide"] = [
            {"label": label, "thumbnail": thumbnail(library.sample(label))} for label in gestures[:MAX_GUIDE]
        ]
    return message


def _takes(library: Library, tablet: str, role: Role) -> str:
    """A kiosk is told which words it expects only if it may show its gestures."""
    packs, expect = library.heard_by(tablet).forms, library.tablet(tablet).expect
    if not expect:
        kinds = (
            ["a number"] * ("digits" in packs or WORDS in packs),
            ["words"] * (WORDS in packs) or ["capitals"] * ("letters" in packs),
        )
        return " or ".join([*kinds[0], *kinds[1]])
    numbers = ["a number from {min:g} to {max:g}".format(**expect)] if isinstance(expect, dict) else []
    words: list[str] = expect.get("words", []) if isinstance(expect, dict) else expect
    named = words if role != "kiosk" and len(words) <= MAX_NAMED else ["one of its words"] * bool(words)
    *others, last = numbers + list(named)
    return f"{', '.join(others)} or {last}" if others else str(last)


def thumbnail(strokes: Strokes) -> Outline:
    """The strokes on a small grid, with few points, in their order and direction."""
    lines = [np.asarray(stroke, dtype=float)[:, :2] for stroke in strokes if len(stroke)]
    if not lines:
        return []
    points = np.concatenate(lines)
    corner = points.min(axis=0)
    scale = THUMBNAIL_GRID / ((points.max(axis=0) - corner).max() or 1)
    step = -(-len(points) // THUMBNAIL_POINTS)
    thinned = (np.concatenate([line[:-1:step], line[-1:]]) for line in lines)
    return [np.rint((line - corner) * scale).astype(int).tolist() for line in thinned]
