"""The scorer's figures on real ink, each held to a bound just short of today's, where ../shared is present."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SCORER = Path(__file__).parents[3] / "shared/score.py"
# For each task, its last line with every figure replaced by its bound. Targets in brackets are left out.
BOUNDS = {
    "day": "hasty runs right >95.5%; others >98.7%; wrong <0.5%; doodles after a gesture that trigger <3%",
    "live": "right >96.3%; mean wait <260 ms for distinctive symbols, at most <1500 ms for any other",
    "strangers": "at most <2.9% trigger anything",
    "repeats": "all three, in order >96.5%; median wait for the third <150 ms",
    "dirty": "right at least >98%; wrong at most <0.5%; sliding taps, half released at (0, 0), that trigger <0.3%",
    "idle": "streaming loses at most <0.9 points; mean wait <410 ms",
    "rows": "rows lose at most <1.5 points; wrong triggers at most <1.4%; median delay <800 ms",
    "numbers": "right >96.4%; wrong <0.7%; doodles that trigger anything <3.2%",
    "words": "right >74%; wrong <3%; on a list >95.5%; not on it, but published <0.8%; "
    "doodles that trigger anything <2.5%",
    "characters": "right >98.4%; wrong at most <1.1%",
    "accuracy": "errors against the best peer: <0.19x, worst <0.5x",
    "reject": "accepted and right >93.8%, wrong at most <0.5%; doodles accepted at most <1%; untaught accepted <5%",
    "starter": "accepted and right >97.4%, worst symbol >91%; doodles accepted <1.5%; a near miss, at most <7%",
    "shapes": "right >99%, worst >96.5%; other figures accepted <0.8%; geometry within 3% of the ink >95.5%",
    "diagram": "joins found >91%; wrong ones for each 100 true <1.9; pages with every join right >57%",
    "sketch": "found >81.3%; wrong symbols for each 100 true ones <8.6; median delay <950 ms",
}


@pytest.mark.timeout(600)
@pytest.mark.parametrize("task", BOUNDS)
def test_no_figure_has_got_worse(task):
    if not SCORER.exists():
        pytest.skip("the scorer is not here")
    scored = subprocess.run([sys.executable, SCORER, task], capture_output=True, text=True, check=False)
    assert not scored.stderr
    line = re.sub(r" \(target [^)]*\)", "", scored.stdout.splitlines()[-1])
    bounds = re.findall(r"([<>])([\d.]+)", BOUNDS[task])
    figures = re.fullmatch(re.sub(r"[<>](?:\d|\\\.(?=\d))+", r"(-?[\\d.]+)", re.escape(BOUNDS[task])), line)
    assert figures, line
    for figure, (side, bound) in zip(map(float, figures.groups()), bounds, strict=True):
        assert figure >= float(bound) if side == ">" else figure <= float(bound), line
