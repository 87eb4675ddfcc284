"""A run is some strokes that may be one thing. This is what is measured of one by itself.

Evidence is the classifier's log-odds. Features are bounded, so that odd ink can't outweigh everything else.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from inkmatch.ink.cleaning.palms import without_palm
from inkmatch.ink.drawing import LEAST_LENGTH, Ink, Positions
from inkmatch.ink.spacing import box_of, clearance, side
from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.ink.taps import too_little
from inkmatch.limits import Size
from inkmatch.packs.characters import DIGITS, LETTERS
from inkmatch.packs.handwriting.classifier import chance_of_writing
from inkmatch.results import Classification, Reason, Result
from inkmatch.streaming.endings import Writing, writing_in
from inkmatch.streaming.grouping import Context
from inkmatch.streaming.weights import weighed
from inkmatch.text.spelling import TextReading
from inkmatch.weights import Features

# A stroke is a line if its ends are this share of its path apart, which leaves room for a hook.
LINE_SHARE = 0.68
# Only this many of a run's strokes are tried for touching another, which bounds the work.
NEWEST = 8
# Ink touches within about this share of its size.
TOUCH = 0.05

_ANY_CHARACTER = frozenset(DIGITS.labels + LETTERS.labels)
_FLAWLESS = dict.fromkeys(("near_miss", "built_in", "built_in_doubt", "outline", "extra_strokes", "slow", "small"), 0)
_APART = dict.fromkeys(("touch", "both_ends_touch", "tips_meet"), 0)


def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def refused(result: Result, reason: Reason) -> Result:
    return result if result.label is None else replace(result, label=None, reason=reason, _figure=None)


class Run:
    """Nothing is worked out until somebody asks."""

    def __init__(self, strokes: tuple[Stroke, ...], context: Context) -> None:
        self.strokes, self.context = strokes, context
        self.box = left, top, right, bottom = box_of(strokes)
        self.side = max(side(self.box), LEAST_LENGTH)
        self.centre = complex(left + right, top + bottom) / 2
        self.ends: list[complex] = [stroke.ink.positions.item(end) for stroke in strokes[-NEWEST:] for end in (0, -1)]
        self.tap = len(strokes) == 1 and too_little(strokes[0].ink, context.size)
        move = self.ends[-1] - self.ends[0] if len(strokes) == 1 and not self.tap else 0
        self.line = move if abs(move) > LINE_SHARE * self.side and abs(move) > LINE_SHARE * strokes[0].ink.length else 0
        """The move from end to end of a single stroke that is roughly straight, and otherwise 0."""
        self.text: TextReading | None = None
        """Where the lattice has read it as one."""
        self._contact: Features | None = None

    @cached_property
    def ink(self) -> Ink:
        return ink_of(self.strokes, self.context.recognizer.segmenting)

    @cached_property
    def writing(self) -> Writing:
        return writing_in(self.strokes)

    @cached_property
    def outline(self) -> Positions:
        outlines = [stroke.outline for stroke in self.strokes[-NEWEST:]]
        return np.concatenate(outlines) if len(outlines) > 1 else outlines[0]

    @cached_property
    def classification(self) -> Classification:
        context = self.context
        found = context.symbols.classify(self.ink if context.divides else without_palm(self.ink), context.size)
        if found.result.label and self.line and weighed("accident", of_line(self, context.size)) > 0:
            return found._replace(result=refused(found.result, "unknown"), evidence=-math.inf)
        return found

    @property
    def label(self) -> str | None:
        return self.classification.result.label

    @cached_property
    def shape(self) -> Features:
        """What the classifier makes of it, and how it was drawn."""
        context, found, count = self.context, self.classification, len(self.strokes)
        symbols, size, label = context.symbols, context.size, self.label
        entry = symbols.entry(label) if label else None
        like_writing = self._like_writing() if entry else 0
        # What may be a character must not gain on the text by being eager.
        eager = not like_writing and (context.params.eager or (entry is not None and entry.options.eager))
        plain, line = label is not None and not eager and symbols.plain(label), bool(self.line) and not eager
        # Accepted ink has less than no evidence where the user has lowered the bar.
        evidence, counts = (clip(found.evidence, 0, 7), entry.stroke_counts) if entry else (0, None)
        return {
            "accepted": entry is not None,
            "evidence": evidence,
            "near_miss": 0 if entry else clip(1 + found.evidence / 6, 0, 1),
            "built_in": found.built_in,
            "built_in_doubt": found.built_in * math.exp(-evidence / 1.5),
            "eager": eager,
            "plain": plain,
            "plain_evidence": plain * evidence,
            "outline": entry.outline_share if entry and not plain else 0,
            "line": line,
            "line_evidence": line * evidence,
            "built_in_line": line and found.built_in,
            "tap": self.tap,
            "elongation": self._elongation() if count > 1 else 0,
            "strokes": math.log(count),
            "extra_strokes": clip(count - max(counts), 0, 3) if counts else 0,
            "slow": self._slowness() if entry else 0,
            "like_writing": like_writing,
            "small": clip(math.log(0.3 * min(size) / self.side), 0, 1) if size and entry else 0,
        }

    @cached_property
    def beginning(self) -> Features:
        """How like the first strokes of a symbol it is."""
        symbols, found, accepted = self.context.symbols, self.classification, self.label is not None
        other, same, passes = symbols.prefixes.match(found)
        own, best = clip(found.evidence, -4, 8), clip(max(other, same), -4, 8)
        counts = symbols.entry(found.result.candidates[0].label).stroke_counts if found.result.candidates else None
        longer = sum([examples for strokes, examples in (counts or {}).items() if strokes > len(self.strokes)])
        return {
            "plain_form": accepted and symbols.plain(self.label or ""),
            "one_stroke": len(self.strokes) == 1,
            "begins_any": best,
            "begins_itself": accepted * clip(same - own, -6, 0),
            "rather_begins_itself": accepted * clip(same - own, 0, 4),
            "rejected_beginning": 0 if accepted else clip(best - own, -4, 6),
            "beginnings_pass": accepted * clip(passes, 0, 4),
            "examples_longer": longer / counts.total() if counts else 0,
        }

    def best_shape(self, evidence: float) -> Features:
        """Its `shape` if it were accepted with this evidence, by what is known without classifying it."""
        line = bool(self.line) and not self.context.params.eager
        known = {"plain": line, "line": line, "line_evidence": line * evidence, "built_in_line": line}
        return {**_FLAWLESS, **known, "evidence": evidence, "strokes": math.log(len(self.strokes))}

    def _elongation(self) -> float:
        """Things in a row are longer than they are high, and than any one stroke. A long row must come apart."""
        left, top, right, bottom = self.box
        thickness = max(min(right - left, bottom - top), LEAST_LENGTH, *(stroke.ink.extent for stroke in self.strokes))
        return clip(self.side / thickness - 1.2, 0, 50)

    def _like_writing(self) -> float:
        """Above 0 if it may be a character that the tablet reads, or the first strokes of one."""
        characters, words = self.context.characters, self.context.words
        if not (characters or words) or len(self.strokes) > NEWEST:
            return 0
        labels = frozenset(characters.labels) if characters and not words else _ANY_CHARACTER
        return clip(math.log(chance_of_writing(self.ink, labels) + 1e-9) + 5, 0, 4)

    def contact(self, earlier: "Run") -> Features:
        """With the strokes drawn before it. The parts of a doodle end on each other, where gestures only cross."""
        if self._contact is None:
            self._contact, scale = _APART, max(earlier.side, self.side) * TOUCH
            if not self.tap and clearance(earlier.box, self.box) < 4 * TOUCH:
                ours, theirs = self.ends, earlier.ends
                ends = np.abs(np.subtract.outer(ours, earlier.outline)).min(1).tolist()
                nearest = min(*ends, np.abs(np.subtract.outer(theirs, self.outline)).min())
                self._contact = {
                    "touch": math.exp(-nearest / scale),
                    "both_ends_touch": math.exp(-sum(ends) / len(ends) / scale),
                    "tips_meet": math.exp(-min([abs(a - b) for a in ours for b in theirs]) / scale),
                }
        return self._contact

    @cached_property
    def ms(self) -> float:
        """How long the pen was down, or 0 if it has no times."""
        timed = (stroke.points for stroke in self.strokes if stroke.points.shape[1] > 2)
        return max(0, sum([points.item(-1, 2) - points.item(0, 2) for points in timed]))

    def _slowness(self) -> float:
        """The logarithm of the time that the pen takes for a side's length, over the usual. Gestures are practised."""
        length = sum([stroke.ink.length for stroke in self.strokes])
        return math.log(clip(self.ms * self.side / length / 300, 0.5, 3)) if self.ms and length else 0


def of_line(run: Run, size: Size | None) -> Features:
    """Whether a hand meant it. Water runs slowly down the glass, and a thumb that grips stays at the edge."""
    slow, edge = 0.0, 0.0
    if run.ms > 2000:  # a finger may rest at either end
        progress = ((run.ink.positions - run.ends[0]) / run.line).real
        first, last = run.strokes[0].points[[(progress > 0.03).argmax(), (progress > 0.97).argmax() - 1], 2].tolist()
        slow = math.log(clip((last - first) / 2000, 1, 3))
    if size is not None:
        left, top, right, bottom = run.box
        sides = (left, right), (top, bottom), (left - size[0], right - size[0]), (top - size[1], bottom - size[1])
        edge = max(0, 1 - min(max(abs(a), abs(b)) for a, b in sides) / min(size) / 0.1)
    return {"slow": slow, "slowly_down": slow * (run.line.imag > abs(run.line.real)), "at_edge": edge}
