"""Recognition as a diagram needs it: of small symbols too, facing any way, and without the gestures of a panel."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.candidates import Judge
from inkmatch.matching.library import Entry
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
    def wanted(entry: Entry) -> bool:
        return not entry.pack or not (entry.swipe or (entry.label == "arrow_right" and "arrow" in judge.labels))

    if judge not in _judges:
        _judges[judge] = judge.trial(filter(wanted, judge.symbols.entries))
    return _judges[judge]
