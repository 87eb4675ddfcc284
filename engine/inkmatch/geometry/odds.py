"""Turns measurements into evidence, as log-odds."""

import math

# No fit is surer than this, so that a taught symbol can still outbid a clean shape.
SUREST = 7.0
# The evidence for what ink plainly is not.
NEVER = -12.0


def under(value: float, limit: float, step: float) -> float:
    """Even odds at the limit, and e times better with each step below it."""
    return (limit - value) / step


def over(value: float, limit: float, step: float) -> float:
    return (value - limit) / step


def all_of(*tests: float) -> float:
    """The odds against add up, so the worst test leads and two doubts weigh more than one."""
    if min(tests) <= NEVER:
        return NEVER
    return max(NEVER, -math.log(math.exp(-SUREST) + sum([math.exp(-test) for test in tests])))
