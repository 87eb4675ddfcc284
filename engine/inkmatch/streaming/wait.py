"""How long to wait after pen-up: until the risk that more ink comes is small enough.

More may come of a symbol, of a doodle that only began like one, or of a text. Each has its odds, from the features of
the pending ink, and its pause, which is log-normal about the tablet's pace. Silence takes those odds down.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from inkmatch.limits import LONGEST_PAUSE_MS, LONGEST_TEXT_PAUSE_MS
from inkmatch.streaming.features import of_lines, step_aside, wiping
from inkmatch.streaming.lattice import Lattice, Reading
from inkmatch.streaming.runs import Run, clip
from inkmatch.streaming.weights import WEIGHTS, weighed
from inkmatch.weights import Features

More: TypeAlias = Literal["symbol", "doodle", "text"]

# Feels instant, and outlasts a pen that bounces or skips.
SHORTEST_MS = 130
# What it costs to answer too soon, as a wait that is just as bad. A doodle then triggers, and a number is wrong.
TOO_SOON_MS: dict[More, float] = {"symbol": 6_000, "doodle": 20_000, "text": 30_000}
# Someone who has drawn one symbol waits this long, and then thinks that it failed. Later time costs this much more.
PATIENCE_MS, IMPATIENCE = 1400, 15
# A writer whose pauses are over this many times the usual is more patient, in proportion.
SLOW_PACE = 1.5
# Nothing in the ink of a 2 says whether a 1 will follow. With these odds of more text, ink waits out a pause to think.
WRITING_ODDS = 0.002
# And a lone character waits this long, however quick its writer has been.
THINKING_MS = 4000

_WAITS = np.array([SHORTEST_MS, *range(200, 2000, 50), *range(2000, LONGEST_TEXT_PAUSE_MS + 1, 200)], float)
_LOG_WAITS, _LONGEST = np.log(_WAITS), _WAITS.tolist().index(LONGEST_PAUSE_MS)
# The share of a normal distribution that lies beyond so many standard deviations.
_DEVIATIONS = np.linspace(-6, 6, 481)
_BEYOND = np.array([math.erfc(each / math.sqrt(2)) / 2 for each in _DEVIATIONS])
_NO_REPEAT = {"repeat": 0, "off_rhythm": 0}
_BY_ITSELF = _NO_REPEAT | dict.fromkeys(("may_be_two", "hesitated", "left", "joined", "in_row"), 0)


class Risk(NamedTuple):
    more: More
    run: Run
    features: Features

    @property
    def odds(self) -> float:
        return math.exp(weighed(f"more of a {self.more}", self.features))


def risks(lattice: Lattice, earlier: Sequence[Reading]) -> list[Risk]:
    """Of the likeliest reading. `earlier` is what was reported just before it."""
    best = lattice.best()
    steps, run, found = lattice.steps(best), best.run, []
    recent = [*earlier, *steps][-3:]
    repeat, in_row = _of_repeat(recent), len(recent) > 1 and step_aside(recent[-2].run, run)
    if run.context.characters is not None:
        found.append(Risk("text", run, _of_writing(best, repeat)))
    if best.kind == "text":
        return found
    found.append(symbol_risk(run, in_row=in_row, **repeat, **_of_cut(lattice, best)))
    found += [symbol_risk(steps[place].run, **repeat, left=True) for place in lattice.left_behind(steps)]
    # Two lines may be half of a taught H, unless the one is a swipe over the other.
    if len(steps) > 1 and not (repeat["repeat"] and abs(of_lines(steps[-2].run, run)[1].imag) < 0.1):
        joined = sorted([*steps[-2].run.strokes, *run.strokes], key=lambda stroke: stroke.index)
        found.append(symbol_risk(lattice.run(tuple(joined)), joined=True))
    if not run.shape["eager"]:
        shape = run.shape
        # A neat circle begins a snowman as well as a poor one does, so only a distinctive symbol's evidence counts.
        reading = {
            "nothing": best.kind == "nothing",
            "distinctive_evidence": shape["evidence"] - shape["plain_evidence"],
            "several": len(steps) > 1,
            "nearly_distinctive": _nearly_distinctive(run),
            "plain_strokes": shape["plain"] * shape["strokes"],
            "plain_slow": shape["plain"] * shape["slow"],
        }
        found.append(Risk("doodle", run, {**shape, **repeat, **reading}))
    return found


def symbol_risk(run: Run, **setting: float) -> Risk:
    """That this run is only the beginning of a symbol."""
    return Risk("symbol", run, {**run.shape, **run.beginning, **_BY_ITSELF, **setting})


def wait_ms(found: Sequence[Risk], pace: Features, steps: Sequence[Reading]) -> float:
    """The wait with the least expected cost: its own length, and that of the ink which would come after it."""
    text, lone_symbol = steps[-1].kind == "text", len(steps) == 1 and steps[0].kind == "symbol"
    stakes: dict[More, float] = {}
    for risk in found:
        stakes[risk.more] = stakes.get(risk.more, 0) + TOO_SOON_MS[risk.more] * risk.odds
    writing = text or any(risk.more == "text" and risk.odds > WRITING_ODDS for risk in found)
    if not writing and sum(stakes.values()) < _WAITS.item(1) - SHORTEST_MS:
        return SHORTEST_MS  # any longer wait costs more than all that is at stake
    features, cost = {**found[0].features, **pace}, _WAITS.copy()
    for more, stake in stakes.items():
        mean, spread = weighed(f"pause in a {more}", features), WEIGHTS["spread of pauses"][more]
        cost += stake * np.interp((_LOG_WAITS - mean) / spread, _DEVIATIONS, _BEYOND)
    if lone_symbol:
        cost += IMPATIENCE * np.maximum(_WAITS - PATIENCE_MS * max(1, math.exp(pace["usual"]) / SLOW_PACE), 0)
    first, last = _LONGEST if writing else 0, len(_WAITS) if text else _LONGEST + 1
    return max(float(_WAITS[first + cost[first:last].argmin()]), THINKING_MS if text and features["alone"] else 0)


def for_words(pace: Features) -> float:
    """Nothing is known of words until they are read."""
    return clip(LONGEST_PAUSE_MS * math.exp(pace["usual"]) / SLOW_PACE, LONGEST_PAUSE_MS, LONGEST_TEXT_PAUSE_MS)


def _of_cut(lattice: Lattice, best: Reading) -> Features:
    """An X and the first stroke of the next symbol can make a good asterisk. The writer mostly paused between them."""
    if best.kind != "symbol" or best.run.shape["plain"] or (lead := lattice.likeliest_cut(best)) == -math.inf:
        return {}
    *inner, last = (stroke.pause or 1 for stroke in best.run.strokes[1:])
    return {"may_be_two": clip(lead + 4, 0, 8), "hesitated": clip(math.log(last / max(inner, default=last)), 0, 1.2)}


def _nearly_distinctive(run: Run) -> float:
    """Ink that only just fails as a star is a careless star, and seldom the beginning of a doodle."""
    result, evidence = run.classification[:2]
    if result.label or not result.candidates or run.context.symbols.plain(result.candidates[0].label):
        return 0
    return clip(1.3 + evidence / 2.5, 0, 1)


def _of_repeat(steps: Sequence[Reading]) -> Features:
    """How far the last of three runs is a swipe like the one before it, and whether it keeps their rhythm."""
    if len(steps) < 3 or (again := _likeness(*steps[1:])) <= 0:
        return _NO_REPEAT
    repeat = min(1, 2 * again * abs(_likeness(*steps[:2])))
    beat, pause = (step.run.strokes[0].pause or 0 for step in steps[1:])
    # A delay says more after a long pause, in which one can change one's mind, than after a short one.
    return {"repeat": repeat, "off_rhythm": repeat * clip((pause - beat) * pause / 150_000 - 3, 0, 1)}


def _likeness(before: Reading, after: Reading) -> float:
    """1 for two swipes of a length and in one place, and -1 if they go opposite ways."""
    turn, offset = of_lines(before.run, after.run)
    if not turn or before.kind != "symbol" or after.kind != "symbol":
        return 0
    lengths = abs(math.log(abs(after.run.line / before.run.line)))
    parts = (abs(turn.real) - 0.75) / 0.15, (0.6 - lengths) / 0.3, (0.9 - abs(offset)) / 0.4
    return math.copysign(math.prod(clip(part, 0, 1) for part in parts), turn.real) * (1 - wiping(before.run, after.run))


def _of_writing(best: Reading, repeat: Features) -> Features:
    text, expect = best.text if best.kind == "text" else None, best.run.context.params.expect
    may_grow = text is not None and (expect is None or expect.awaits(text.spelling.labels))
    awaited = text and text.reason == "unexpected" and may_grow
    return {
        "text": text is not None,
        "alone": text is not None and len(text.spelling.parts) == 1 and (may_grow or text.reason is not None),
        "unfinished": bool(text and text.characters and (awaited or text.reason == "incomplete")),
        "symbol": best.kind == "symbol",
        "like_writing": best.kind == "symbol" and best.run.shape["like_writing"] * (1 - repeat["repeat"]),
    }
