"""What a figure is worth, in log-odds against its strokes being wires, writing or other ink."""

from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Page


def worth(figure: Figure, page: Page, scale: float) -> float:
    evidence = figure.evidence
    if figure.result._drawing.straight:
        evidence = min(evidence, 0.5)
    return evidence + 1.5 * (len(figure.marks) - 1) * (evidence > 0) - (10 if figure.size < 0.35 * scale else 0)
