"""Recognition as a diagram needs it: of small symbols too, facing any way, and without the gestures of a panel."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.candidates import Judge
from inkmatch.packs.shapes import SHAPES
from inkmatch.results import Verdict
from inkmatch.streaming.grouping import Context

# A symbol that faces another way than its examples has this much less evidence: most face the way they were taught.
TURNED = 1.5
# Taps are told as on a surface this much smaller: a whole diagram shares the room that one gesture has.
SURFACE_SHARE = 0.25

_judges: WeakKeyDictionary[Judge, Judge] = WeakKeyDictionary()


def judged(strokes: Sequence[Stroke], context: Context) -> Verdict:
    judge = _for_diagrams(context.recognizer.judge)
    ink, surface = ink_of(strokes, context.recognizer.segmenting), context.size
    size = surface and [SURFACE_SHARE * side for side in surface]
    verdict = judge.judge(ink, size)
    upright = max(0, verdict.evidence)
    degrees, evidence = judge.facing.best_turn(verdict) or (0, upright)
    if evidence > upright:
        result, evidence, _ = judge.judge(ink.turned(-degrees), size)
        if result.label in judge.facing.labels and evidence - TURNED > upright:
            return Verdict(replace(result, angle=float(degrees), _drawing=ink, _size=surface), evidence - TURNED)
    return Verdict(replace(verdict.result, _size=surface) if surface else verdict.result, verdict.evidence)


def _for_diagrams(judge: Judge) -> Judge:
    """A swipe is any wire, and the shapes pack knows its shapes at more proportions than the gestures pack does."""
    if judge not in _judges:
        entries = judge.symbols.entries
        shapes = {entry.label for entry in entries if entry.pack is SHAPES}
        shapes |= {"arrow_right"} if "arrow" in shapes else set()
        _judges[judge] = judge.trial(
            entry for entry in entries if entry.pack in (None, SHAPES) or not (entry.swipe or entry.label in shapes)
        )
    return _judges[judge]
