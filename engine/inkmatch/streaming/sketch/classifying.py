"""Recognition as a diagram needs it: of small symbols too, facing any way, and without the gestures of a panel."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from inkmatch.ink.strokes import Stroke, ink_of
from inkmatch.matching.classifier import Classifier
from inkmatch.packs.shapes import SHAPES
from inkmatch.results import Classification
from inkmatch.streaming.grouping import Context

# A symbol that faces another way than its examples has this much less evidence: most face the way they were taught.
TURNED = 1.5
# Taps are told as on a surface this much smaller: a whole diagram shares the room that one gesture has.
SURFACE_SHARE = 0.25

_classifiers: WeakKeyDictionary[Classifier, Classifier] = WeakKeyDictionary()


def classified(strokes: Sequence[Stroke], context: Context) -> Classification:
    classifier = _for_diagrams(context.recognizer.classifier)
    ink, surface = ink_of(strokes, context.recognizer.segmenting), context.size
    size = surface and [SURFACE_SHARE * side for side in surface]
    classification = classifier.classify(ink, size)
    upright = max(0, classification.evidence)
    degrees, evidence = classifier.quarter_turns.best_turn(classification) or (0, upright)
    if evidence > upright:
        result, evidence = classifier.classify(ink.turned(-degrees), size)[:2]
        if result.label in classifier.quarter_turns.labels and evidence - TURNED > upright:
            return Classification(replace(result, angle=float(degrees), _drawing=ink, _size=surface), evidence - TURNED)
    return Classification(
        replace(classification.result, _size=surface) if surface else classification.result, classification.evidence
    )


def _for_diagrams(classifier: Classifier) -> Classifier:
    """A swipe is any wire, and the shapes pack knows its shapes at more proportions than the gestures pack does."""
    if classifier not in _classifiers:
        entries = classifier.symbols.entries
        shapes = {entry.form for entry in entries if entry.pack is SHAPES}
        shapes |= {"arrow_right"} if "arrow" in shapes else set()
        _classifiers[classifier] = classifier.with_entries(
            entry for entry in entries if entry.pack in (None, SHAPES) or not (entry.swipe or entry.form in shapes)
        )
    return _classifiers[classifier]
