import math

import pytest

from inkmatch.results import Classification, Result
from inkmatch.streaming.costs import Run, cut_cost, run_cost
from support.writing import finished

APART, SIDE_BY_SIDE, ON_TOP = [((0, 0, 10, 10), (left, 0, left + 10, 10)) for left in (15, 10, 0)]


def run(*lines, evidence=8, pause=400):
    classification = Classification(Result("it" if evidence > 0 else None, 0, None, [], 0, None), evidence)
    return Run(tuple(finished([[[0, 0]], *lines], pause)[1:]), lambda _: classification)


def box(left, side=100, **given):
    return run([[left, 0], [left + side, 0], [left + side, side], [left, side], [left, 0]], **given)


def rising(costs):
    return list(costs) == sorted(set(costs))


def test_a_run_costs_more_the_less_it_is_a_symbol_up_to_a_limit():
    assert run_cost(box(0, evidence=30), []) == pytest.approx(0, abs=0.01)
    assert rising([run_cost(box(0, evidence=evidence), []) for evidence in (8, 3, 0, -4)])
    assert run_cost(box(0, evidence=-20), []) == pytest.approx(run_cost(box(0, evidence=-90), []), abs=0.01)


def test_only_a_doubtful_run_pays_for_its_strokes_and_for_lying_apart():
    line = [[0, 0], [9, 9]]
    assert rising([run_cost(run(*[line] * count, evidence=-5), []) for count in (1, 2, 3)])
    assert rising([run_cost(box(0, evidence=-5), [halves]) for halves in (ON_TOP, SIDE_BY_SIDE, APART)])
    assert run_cost(box(0, evidence=-5), [ON_TOP]) == run_cost(box(0, evidence=-5), [])
    assert run_cost(box(0, evidence=20), [APART]) < 0.01


def test_a_cut_is_cheaper_across_a_gap_and_impossible_through_a_deep_overlap():
    costs = [cut_cost(box(0), box(left), 400) for left in (220, 150, 110, 100, 70, 30)]
    assert rising(costs)
    assert costs[3] - costs[2] > 1, "touching"
    assert costs[-1] == math.inf


def test_a_cut_is_cheaper_after_a_pause_up_to_a_limit():
    costs = [cut_cost(box(0), box(150, pause=pause), 400) for pause in (90_000, 9000, 600, 200)]
    assert costs[0] == costs[1]
    assert rising(costs[1:])


def test_a_symbol_is_dear_to_cut_off_strange_ink_and_dearer_if_it_touches_or_is_a_detail():
    def surcharge(symbol):
        return cut_cost(box(0, evidence=-20), symbol, 400) - cut_cost(box(0), symbol, 400)

    assert surcharge(box(170)) == pytest.approx(0)
    assert rising([0, surcharge(box(108)), surcharge(box(108, side=30)), surcharge(box(104, side=30))])
