"""Which strokes are which character, when the writer has said what the text is."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from inkmatch.ink.strokes import Stroke
from inkmatch.packs.characters import COLON, DEGREE, POINT, SLASH
from inkmatch.results import Classification
from inkmatch.text.beam import BEAM
from inkmatch.text.parts import PART, Piece, cost_of

# For each height by which two neighbours' columns overlap, or by which a character is wider than high.
OVERLAP_COST, WIDTH_COST = 12, 5
# A character with less evidence than this is worth an example.
CLEAR_EVIDENCE = 3.5


def unclear_characters(
    strokes: Sequence[Stroke], labels: str, classify: Callable[[Sequence[Stroke]], Classification]
) -> list[tuple[str, tuple[Stroke, ...]]] | None:
    """Of one line. None if the strokes can't be shared out among these labels."""
    ordered = sorted(strokes, key=lambda stroke: stroke.bbox[0] + stroke.bbox[2])
    height = Piece(tuple(strokes), classify).height or 1

    @cache
    def piece(first: int, end: int) -> Piece:
        return Piece(tuple(sorted(ordered[first:end], key=lambda stroke: stroke.index)), classify)

    def evidence(label: str, own: Piece) -> float:
        if label in (POINT, COLON, DEGREE):
            return CLEAR_EVIDENCE if own.width < height / 2 and own.height < 0.8 * height else -math.inf
        return CLEAR_EVIDENCE if label == SLASH else own.evidence.get(label, -math.inf)

    best: dict[int, tuple[float, list[Piece]]] = {0: (0, [])}  # by how many strokes the labels so far have
    for label in labels:
        longer: dict[int, tuple[float, list[Piece]]] = {}
        for first, (total, pieces) in best.items():
            for end in range(first + 1, min(first + BEAM.most_strokes, len(ordered)) + 1):
                own = piece(first, end)
                cost = total + cost_of(max(evidence(label, own), -PART.unread_cost / 2)) + PART.gap_cost * own.blank
                cost += WIDTH_COST * max(0, own.width / height - 1)
                cost += OVERLAP_COST * max(0, pieces[-1].right - own.left) / height if pieces else 0
                if end not in longer or cost < longer[end][0]:
                    longer[end] = cost, [*pieces, own]
        best = longer
    if len(ordered) not in best:
        return None
    found = zip(labels, best[len(ordered)][1], strict=True)
    return [
        (label, own.strokes)
        for label, own in found
        if evidence(label, own) < CLEAR_EVIDENCE or (label != COLON and own.looseness > 1)
    ]
