"""What a figure is worth where it stands, in log-odds against its strokes being wires, writing or other ink."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from inkmatch.matching.candidates import score_of
from inkmatch.streaming.sketch.figures import Figure
from inkmatch.streaming.sketch.page import Mark, Page
from inkmatch.streaming.sketch.parts import strays


@dataclass(frozen=True)
class WorthParams:
    """Doubt is the evidence that a figure is only a letter or a detail. Shares are of the page's scale."""

    line: float = 0.4
    """The most that a straight line is worth: every side, shaft and wire is one."""
    outgrown: float = 2.0
    """Against a figure that more strokes turn into another symbol, with evidence `clear`: that is seldom by chance."""
    clear: float = 1.5
    small_share: float = 0.6
    """Doubt begins below this size..."""
    smallness: float = 4.0
    """...and grows by this much each time the size falls by a factor of e..."""
    most_smallness: float = 3.0
    """...up to this, but for a line. Size alone never rules a symbol out: wires that end on it make up for that."""
    line_doubt: float = 1.5
    """A line begins with this, as so many letters have one."""
    mate: float = 0.7
    """More doubt of a small figure for each stroke that it would make a word with, up to four."""
    inside: float = 2.0
    """More for lying in another symbol, as its caption does."""
    tie: float = 1.3
    """Less for each of two wires that end on it, or each end of a connector that lands on something."""
    reach: float = 0.4
    """A wire may stop short by this share of the figure's size."""
    refused: float = 2.0
    """With this much doubt a figure is no symbol, however well it fits: a written o is a perfect circle."""
    scale_strokes: int = 100
    """The scale comes from this many of the newest strokes, so that it follows the part being drawn."""
    letter_ink: float = 2.1
    """A stroke that is sure to be a letter is this many times as long as it is large. An elbow is at most twice."""
    letter_heights: float = 3.0
    """The scale is at least this many times the height of the page's writing."""
    resemblance: float = 0.5
    """With this much evidence, hanging together counts half: words and tangles of wire hang together too."""


WORTH = WorthParams()


def scale_of(page: Page, chosen: Mapping[int, Figure], figures: Mapping[int, Sequence[Figure]]) -> float:
    """The size of a typical symbol, or 0 while there is no telling. `figures` has all of each stroke's."""
    marks = list(islice(reversed(page.marks.values()), WORTH.scale_strokes))
    symbols = {chosen[mark.number] for mark in marks if mark.number in chosen}
    sizes = [symbol.size for symbol in symbols if symbol.result.label and not symbol.line]
    letters = [mark for mark in marks if mark.length > WORTH.letter_ink * mark.size and len(mark.mates) > 1]
    heights = [mark.height for mark in letters if all(each.evidence < WORTH.clear for each in figures[mark.number])]
    return max(median(sizes) if sizes else 0, WORTH.letter_heights * median(heights) if len(heights) > 3 else 0)


def worth(figure: Figure, page: Page, scale: float, holders: Iterable[Figure], rivals: Iterable[Figure]) -> float:
    """`holders` are the symbols that it might lie in, and `rivals` the figures that share its first stroke."""
    value = figure.evidence + figure.cohesion * (
        score_of(figure.evidence - WORTH.resemblance) if figure.cohesion > 0 else 1
    )
    value -= strays(figure.marks, figure.size)
    if value > 0 and any(_outgrows(rival, figure) for rival in rivals):
        value = max(value - WORTH.outgrown, value / 4)
    if figure.line:
        value = min(value, WORTH.line)
    if value <= 0 or not scale:
        return value
    doubt = _doubt(figure, page, scale, holders)
    if doubt >= WORTH.refused:
        return 0
    return value * (1 - doubt / WORTH.refused) if figure.line else max(value - doubt, value / 4)


def _outgrows(whole: Figure, part: Figure) -> bool:
    if (
        whole.evidence < WORTH.clear
        or whole.cohesion < part.cohesion + WORTH.clear / 2
        or whole.numbers == part.numbers
    ):
        return False
    return whole.result.candidates[0].label != part.result.candidates[0].label and whole.numbers > part.numbers


def _doubt(figure: Figure, page: Page, scale: float, holders: Iterable[Figure]) -> float:
    small = WORTH.smallness * math.log(WORTH.small_share * scale / figure.size)
    small = small + WORTH.line_doubt if figure.line else min(small, WORTH.most_smallness)
    if small + WORTH.inside <= 0:
        return 0
    if any(_holds(holder, figure) for holder in holders):
        small += WORTH.inside
    if small <= 0:
        return 0
    mates = figure.mates
    doubt = small + min(1, small) * WORTH.mate * min(len(mates), 4)
    if doubt >= WORTH.refused + 2 * WORTH.tie:
        return doubt
    numbers = {number for mark in figure.marks for number in mark.contacts} - figure.numbers
    others = [page.marks[number] for number in numbers]
    if figure.connector:
        ties = _landings(figure, [each for each in others if each.size > scale / 3 and each.number not in mates])
    else:
        wires = (
            each for each in others if each.number not in mates or (each.height < each.size / 2 and not each.curled)
        )
        ties = sum(_ends_on(wire, figure) for wire in wires)
    return max(0, doubt - WORTH.tie * min(ties, 2))


def _holds(outer: Figure, inner: Figure) -> bool:
    """A letter's tail may cross the outline, so only the middle half of its height counts."""
    (x0, y0, x1, y1), (left, top, right, bottom) = outer.box, inner.box
    within = x0 < left and right < x1 and y0 < (3 * top + bottom) / 4 and (top + 3 * bottom) / 4 < y1
    return within and outer.numbers.isdisjoint(inner.numbers)


def _ends_on(wire: Mark, figure: Figure) -> bool:
    if wire.size < 0.7 * figure.size:
        return False
    contacts = [wire.to(mark) for mark in figure.marks]
    near, far = sorted((min(each.first for each in contacts), min(each.last for each in contacts)))
    # An arrow's stroke ends at a barb, a little way back from where it points.
    touches = min(each.gap for each in contacts) < WORTH.reach * figure.size
    return touches and far - near > wire.size / 2


def _landings(connector: Figure, others: Sequence[Mark]) -> int:
    """At how many of its two ends it meets one of these."""
    reach = WORTH.reach * connector.size
    landed = [
        mark.ends[end]
        for mark in connector.marks
        for contact in map(mark.to, others)
        for end, gap in enumerate((contact.first, contact.last))
        if gap < reach
    ]
    return bool(landed) + any(abs(a - b) > connector.size / 2 for a in landed for b in landed)
