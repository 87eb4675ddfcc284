"""The scorer's figures on real ink, each held to a bound just short of today's, where ../shared is present."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SCORER = Path(__file__).parents[3] / "shared/score.py"
# For each task, its last line with every figure replaced by its bound. Targets in brackets are left out.
BOUNDS = {}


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
