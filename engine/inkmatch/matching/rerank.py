"""Re-ranks close calls between taught symbols, and ink near the bar, by what the network can't see."""

from collections.abc import Sequence
from dataclasses import dataclass

from inkmatch.ink.drawing import Floats
from inkmatch.matching.drawing_features import Contender, DrawingFeatures
from inkmatch.matching.library import CueVectors
from inkmatch.matching.motion import proportions

# All lower cosines only say that the ink was drawn in some other way.
LEAST_COSINE = 0.3


@dataclass(frozen=True)
class TieParams:
    """Each cue is evidence for a cosine of 1, where the symbol's examples agree on it fully."""

    close: float = 2
    """Symbols this near to the best are re-ranked. The cues seldom add up to more."""
    order: float = 2
    flow: float = 2.5
    """Only for a single stroke: the sides of a sketch go any way."""
    usual_cosine: float = 0.7
    """A cue counts for a symbol above this, and against it below."""
    lone_order: float = 0.35
    lone_flow: float = 0.7
    """These stand for the agreement of a single example."""
    stroke_count: float = 0.5
    """Against a symbol, where all its examples have one count and the ink has another."""


@dataclass(frozen=True)
class MarginParams:
    """Ink that only just resembles a symbol is seldom drawn like it, unless it is meant. All of these are evidence."""

    min_evidence: float = -3
    max_evidence: float = 3.5
    fade: float = 2
    """The cues count between those two, and fade out over this much towards each. So they never reject a good shape."""
    order: float = 1.7
    stroke_count: float = 1.2
    """For a cosine of 1 with an example's order, and for the stroke count of all the examples."""
    single_stroke: float = 0.4
    """Takes the place of that where the count is one, as it is for most of a symbol's neighbours too."""
    usual: float = 1.6
    """Is taken off those: a doodle has less, and the symbol itself mostly more."""
    proportions: float = 1.5
    """Against ink that is e times wider or taller than any example."""
    lone_example: float = 0.6
    """The share of all that which counts where one example is all there is to go by."""


TIE, MARGIN = TieParams(), MarginParams()


def break_ties(drawing: DrawingFeatures, contenders: Sequence[Contender]) -> None:
    least = max(each.evidence for each in contenders) - TIE.close
    close = [each for each in contenders if each.evidence > least and each.entry.pack is None]
    for each in close if len(close) > 1 else ():
        entry, strokes, counts = each.entry, len(drawing.ink.strokes), each.entry.stroke_counts
        each.bonus += TIE.order * _cue(entry.orders, drawing.order(entry, each.place), TIE.lone_order)
        if strokes == 1:
            cue = _cue(entry.flows, drawing.flow(entry, each.place), TIE.lone_flow)
            each.bonus += TIE.flow * cue * counts[1] / len(entry.examples)
        each.bonus -= TIE.stroke_count * (len(counts) == 1 and strokes not in counts)


def _cue(examples: CueVectors, vector: Floats, lone: float) -> float:
    weight = lone if examples.agreement is None else max(0, examples.agreement)
    return weight * (max(LEAST_COSINE, examples.likeness(vector)) - TIE.usual_cosine)


def reranked(drawing: DrawingFeatures, best: Contender) -> float:
    """Its evidence, with the way of drawing in it if it is near the bar."""
    entry, evidence = best.entry, best.evidence
    if entry.pack or not MARGIN.min_evidence < evidence < MARGIN.max_evidence:
        return evidence
    cues = MARGIN.order * max(0, entry.orders.likeness(drawing.order(entry, best.place)) - LEAST_COSINE) - MARGIN.usual
    strokes = len(drawing.ink.strokes)
    share = entry.stroke_counts[strokes] / len(entry.examples)
    cues += share * (MARGIN.stroke_count if strokes > 1 else MARGIN.single_stroke)
    if not entry.turning:
        (least, most), own = entry.proportions, proportions(drawing.ink)
        cues -= MARGIN.proportions * min(1, max(0, least - own, own - most))
    fading = min(1, (evidence - MARGIN.min_evidence) / MARGIN.fade, (MARGIN.max_evidence - evidence) / MARGIN.fade)
    return min(best.max_evidence, evidence + cues * fading * (1 if len(entry.examples) > 1 else MARGIN.lone_example))
