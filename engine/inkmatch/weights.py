"""Fitted weights, in tables by feature name. The scripts in `training/` write them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

Features: TypeAlias = Mapping[str, float]
Table: TypeAlias = dict[str, float]


def load(file: Path) -> dict[str, Table]:
    tables: dict[str, Table] = json.loads(file.read_text("utf-8"))
    return tables


def weigh(table: Table, features: Features) -> float:
    """A table may have a bias, and uses only the features that it names."""
    total = 0.0
    for name, weight in table.items():
        total += weight * features[name] if name != "bias" else weight
    return total
