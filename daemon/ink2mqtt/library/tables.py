"""The library's SQLite schema. Users' files have version 1, so any change needs a new version and a migration."""

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"ink2")

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
BEGIN;
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the ink: the first 20 hex digits of its SHA-256
    ink BLOB NOT NULL,     -- as it was drawn. MessagePack: [columns, little-endian doubles] for each stroke
    UNIQUE (label, digest)
);
CREATE TABLE options (label TEXT PRIMARY KEY, rotation TEXT NOT NULL, direction TEXT NOT NULL, strictness REAL);
CREATE TABLE builtin_off (label TEXT PRIMARY KEY);
CREATE TABLE sets (name TEXT PRIMARY KEY, labels TEXT NOT NULL);  -- a JSON list
CREATE TABLE tablets (name TEXT PRIMARY KEY, set_name TEXT NOT NULL);
COMMIT;
"""
