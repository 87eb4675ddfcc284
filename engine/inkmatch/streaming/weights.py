"""The decoder's and the wait's weights. `make stream-weights` writes them."""

from pathlib import Path

from inkmatch.weights import Features, load, weigh

FILE = Path(__file__).with_suffix(".json")
WEIGHTS = load(FILE)


def weighed(table: str, features: Features) -> float:
    return weigh(WEIGHTS[table], features)
