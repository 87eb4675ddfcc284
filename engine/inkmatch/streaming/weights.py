"""The fitted weights, in tables by feature name. `make stream-weights` writes them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

Features: TypeAlias = Mapping[str, float]

FILE = Path(__file__).with_suffix(".json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(FILE.read_text("utf-8"))


def weighed(table: str, features: Features) -> float:
    """A table has a bias, and uses only the features that it names."""
    total = 0.0
    for name, weight in WEIGHTS[table].items():
        total += weight * features[name] if name != "bias" else weight
    return total
