"""The library's SQLite schema. Users have files of every version, so a change needs a new one and a migration."""

import json
import sqlite3
from typing import Any

# 3 has the tables of 2, and more keys in the set-up and in a deletion.
SCHEMA_VERSION = 3
APPLICATION_ID = int.from_bytes(b"ink2")

_EXAMPLES = """CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,   -- empty for a counter-example
    digest TEXT NOT NULL,  -- of the ink: the first 20 hex digits of its SHA-256
    ink BLOB NOT NULL,     -- as it was drawn. MessagePack: [columns, little-endian doubles] for each stroke
    UNIQUE (label, digest)
)"""
_NEW_IN_2 = [
    """CREATE TABLE setup (
    document TEXT NOT NULL,  -- the only row: JSON, as in an export without its examples
    seal TEXT NOT NULL       -- a digest of all three tables, which shows that no write stopped half way
)""",
    "CREATE TABLE deletions (id INTEGER PRIMARY KEY, record BLOB NOT NULL)",  # MessagePack, for undoing
]
_STAMP = f"PRAGMA user_version = {SCHEMA_VERSION}"

CREATE = [f"PRAGMA application_id = {APPLICATION_ID}", _EXAMPLES, *_NEW_IN_2, _STAMP]
MIGRATE_FROM = {
    1: [*(f"DROP TABLE {table}" for table in ("options", "builtin_off", "sets", "tablets")), *_NEW_IN_2, _STAMP],
    2: [_STAMP],
}


def document_of_version_1(db: sqlite3.Connection) -> dict[str, Any]:
    names = ("rotation", "direction", "strictness")
    return {
        "options": {label: dict(zip(names, row, strict=True)) for label, *row in db.execute("SELECT * FROM options")},
        "builtin_off": [label for (label,) in db.execute("SELECT * FROM builtin_off")],
        "sets": {name: json.loads(labels) for name, labels in db.execute("SELECT * FROM sets")},
        "tablets": dict(db.execute("SELECT * FROM tablets")),
    }
