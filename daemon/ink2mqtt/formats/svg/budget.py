"""How much work one file may cause: ten lines of <use> can stand for a billion shapes."""

# With every <use> and marker unfolded. A real page has hundreds of elements, and each limit is some seconds of work.
LIMITS = {
    "elements": 12_000,
    "characters of attributes": 4_000_000,
    "characters of style sheets": 20_000,
    "subpaths": 10_000,
    "points": 6_000_000,
    "steps to match style sheets": 1_000_000,
    "steps to find what is hidden": 60_000_000,
}


class Budget:
    def __init__(self) -> None:
        self._left = dict(LIMITS)

    def spend(self, amount: int, what: str) -> None:
        self._left[what] -= amount
        if self._left[what] < 0:
            raise ValueError(f"too intricate: more than {LIMITS[what]:,} {what}")
