"""What is measured of runs in a row: the gap between two, what two symbols have in common, and a run as a text."""

import math
from itertools import pairwise
from typing import NamedTuple

from inkmatch.ink.spacing import clearance
from inkmatch.streaming.runs import NEWEST, Run, clip
from inkmatch.text.layout import neighbour_cost
from inkmatch.text.parts import Role
from inkmatch.text.spelling import TextReading
from inkmatch.weights import Features


class Past(NamedTuple):
    """What came before a run."""

    step_aside: float = 0
    symbol: bool = False


def of_gap(before: Run, after: Run, contact: Features) -> Features:
    """By place and time alone. Lengths are shares of the larger run's side."""
    scale, clear = max(before.side, after.side), clearance(before.box, after.box)
    # A smear far off is as good as a tap, whatever the tablet's units.
    tap_before, tap_after = (run.tap or (run.side < 0.15 * scale and clear > 0.3) for run in (before, after))
    drawn = not (tap_before or tap_after)  # a tap lands anywhere, so it has features of its own
    growth, beside = drawn * abs(math.log(after.side / before.side)), drawn * _beside(clear)
    offset = abs(after.centre - before.centre) / scale
    inside, centred = _inside(after, before), math.exp(-offset / 0.1)
    turn, aside = of_lines(before, after)
    parallel = clip(4 * abs(turn.real) - 2.6, 0, 1)
    pause = math.log(clip(after.strokes[0].pause or 0, 50, 2000) / 500)
    return {
        **(contact if drawn else dict.fromkeys(contact, 0)),
        "pause": pause,
        "pause_beside": pause * beside,
        "beside": beside,
        "apart": drawn * clip(clear, 0, 0.6),
        "next_in_line": beside * clip((after.centre - before.centre).real / scale / 0.4, 0, 1),
        "boxes_meet": math.exp(-abs(clear) / 0.06),
        "off_centre": clip(offset - 0.3, 0, 0.4),
        "unlike_size": clip(growth - 0.4, 0, 2.1),
        "concentric": inside * centred,
        # Ink that is drawn over other ink touches it by chance.
        "touch_centred": contact["both_ends_touch"] * centred,
        "parallel": parallel,
        "side_by_side": parallel * min(abs(aside.imag), 1),
        "on_top": parallel * math.exp(-abs(aside.imag) / 0.06),
        "wiping": parallel and parallel * wiping(before, after),
        "tap_before": tap_before,
        "tap_apart": (not drawn) * clip(clear, 0, 0.6),
        "tap_inside": after.tap and clear < 0,
    }


def _beside(clear: float) -> float:
    return clip(1 + clear / 0.3, 0, 1)


def step_aside(before: Run, after: Run) -> float:
    """1 where the pen has moved on to a place of its own, as in a row."""
    if before.tap or after.tap:
        return 0
    offset = abs(after.centre - before.centre) / max(before.side, after.side)
    return _beside(clearance(before.box, after.box)) * clip(offset / 0.4 - 0.75, 0, 1)


def _inside(inner: Run, outer: Run) -> float:
    (left, top, right, bottom), (x0, y0, x1, y1) = inner.box, outer.box
    return 0 if inner.tap else math.exp(-max(0, x0 - left, y0 - top, right - x1, bottom - y1) / outer.side / 0.05)


def of_neighbours(before: Features, after: Features, gap: Features, past: Past) -> Features:
    """From their shapes. Once things stand in a row, or two symbols have come in turn, the next is expected."""
    lines = before["line"] + after["line"]
    return {
        "line": lines,
        "line_beside": lines * gap["beside"],
        "near_miss": before["near_miss"] + after["near_miss"],
        "small": before["small"] + after["small"],
        "built_in": before["built_in"] + after["built_in"],
        "in_row": past.step_aside * gap["beside"],
        "third": past.symbol,
    }


def of_symbols(earlier: Run | None, before: Run, after: Run, both: Run, gap: Features) -> Features:
    """Signs that two symbols are one drawing: eyes, a snowman, a wheel, a dumbbell, a fence, a 10, or one symbol."""
    same, outline = before.label == after.label, before.shape["plain"] and not before.line
    fence = _fence(earlier, before, after) if earlier and earlier.line and before.line and after.line else 0
    together = len(both.strokes) <= NEWEST and both.label not in (None, before.label, after.label)
    return {
        "same_outline": same and outline,
        "stacked": outline and after.shape["plain"] and not after.line and gap["boxes_meet"],
        "inscribed": outline and not same and math.sqrt(gap["concentric"] * gap["both_ends_touch"]),
        "connected": bool(before.line or after.line) and not gap["parallel"] and gap["touch"] * gap["off_centre"] / 0.4,
        "written": gap["next_in_line"] * min(before.shape["like_writing"], after.shape["like_writing"]),
        "fence": fence,
        "fence_pause": fence * gap["pause"],
        "one_symbol": together and 0.5 + both.shape["evidence"] / 4,
    }


def _fence(*lines: Run) -> float:
    """Near 1 for three lines that step sideways one way, as the posts of a fence do."""
    first, second = (((b.centre - a.centre) / lines[1].line).imag for a, b in pairwise(lines))
    return clip(min(abs(first), abs(second)) / 0.1, 0, 1) * (first * second > 0)


def of_lines(before: Run, after: Run) -> tuple[complex, complex]:
    """The unit turn from one to the other, and the offset along and across the longer one. 0 unless both are lines."""
    if not (before.line and after.line):
        return 0, 0
    turn = after.line / before.line
    return turn / abs(turn), (after.centre - before.centre) / max(before.line, after.line, key=abs)


def wiping(before: Run, after: Run) -> float:
    """Near 1 for two lines that cross nearly all the surface, each in a lane of its own."""
    if (size := after.context.size) is None:
        return 0
    (width, height), shift = size, after.centre - before.centre
    level = abs(after.line.real) > abs(after.line.imag)
    span = min(abs(before.line), abs(after.line)) / (width if level else height)
    return clip((span - 0.62) / 0.15, 0, 1) * min(1, abs(shift.imag / height if level else shift.real / width) / 0.1)


def of_text(run: Run, text: TextReading) -> Features:
    parts, everything = text.spelling.parts, run.context.recognizer.classifier
    well_formed = text.reason in (None, "unexpected", "incomplete")
    # A ring or a line by itself is the gesture, if that is on.
    twin = len(parts) == 1 and run.label and everything.classify(run.ink, run.context.size).result.label == run.label
    return {
        "legible": well_formed,
        "evidence": clip(text.evidence, 0, 7) if well_formed else 0,
        "characters": min(text.characters, 6) if well_formed else 0,
        "alone": len(parts) == 1,
        "side_by_side": min(
            3, sum(a.role is b.role is Role.TALL and neighbour_cost(a, b) < 1.5 for a, b in pairwise(parts[:5]))
        ),
        "decorated": well_formed and len(run.writing.strokes) + run.writing.finished < len(run.strokes),
        "gesture_first": bool(twin),
        "legible_parts": 0 if well_formed else min(sum(part.legible for part in parts if part.labels), 6),
        "cost": 0 if well_formed else min(text.spelling.cost, 30) / 5,
    }
