"""How a figure is tied into its diagram. Letters seldom are."""

from collections.abc import Sequence

from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Mark, Page

# Shares of the figure's size: a wire may stop short by the first, and is at least as long as the second.
REACH, LEAST_WIRE = 0.4, 0.7
# A connector lands on strokes of at least this share of the page's scale, such as the short side of a box.
LEAST_LANDING = 1 / 3


def connections(figure: Figure, page: Page, scale: float) -> int:
    """Up to two: the wires that end on a symbol, or the ends of a connector that land on something."""
    word_neighbours = figure.word_neighbours
    others = [page.marks[n] for n in {number for mark in figure.marks for number in mark.contacts} - figure.numbers]
    if figure.connector:
        return _landings(
            figure, [m for m in others if m.size > LEAST_LANDING * scale and m.number not in word_neighbours]
        )
    # A short, level wire lies beside a symbol just as the next letter would.
    wires = (m for m in others if m.number not in word_neighbours or (m.height < m.size / 2 and not m.curled))
    return min(2, sum(_ends_on(wire, figure) for wire in wires))


def _ends_on(wire: Mark, figure: Figure) -> bool:
    if wire.size < LEAST_WIRE * figure.size:
        return False
    contacts = [wire.to(mark) for mark in figure.marks]
    near, far = sorted((min(each.first for each in contacts), min(each.last for each in contacts)))
    # An arrow's stroke ends at a barb, a little way back from where it points.
    touches = min(each.gap for each in contacts) < REACH * figure.size
    return touches and far - near > wire.size / 2


def _landings(connector: Figure, others: Sequence[Mark]) -> int:
    """At how many of its two ends it meets one of these."""
    reach = REACH * connector.size
    landed = [
        mark.ends[end]
        for mark in connector.marks
        for contact in map(mark.to, others)
        for end, gap in enumerate((contact.first, contact.last))
        if gap < reach
    ]
    return bool(landed) + any(abs(a - b) > connector.size / 2 for a in landed for b in landed)
