-- A library as version 1 of the schema stored it. Every later version must still read this.
PRAGMA application_id = 1768844082;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE builtin_off (label TEXT PRIMARY KEY);
INSERT INTO "builtin_off" VALUES('star');
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the ink: the first 20 hex digits of its SHA-256
    ink BLOB NOT NULL,     -- as it was drawn. MessagePack: [columns, little-endian doubles] for each stroke
    UNIQUE (label, digest)
);
INSERT INTO "examples" VALUES(3,'tür','b6e79cc1822822779707',X'919202C4200000000000000000000000000000E03F00000000000022400000000000001C40');
CREATE TABLE options (label TEXT PRIMARY KEY, rotation TEXT NOT NULL, direction TEXT NOT NULL, strictness REAL);
INSERT INTO "options" VALUES('tür','any','never',0.7);
CREATE TABLE sets (name TEXT PRIMARY KEY, labels TEXT NOT NULL);
INSERT INTO "sets" VALUES('hall','["t\u00fcr"]');
CREATE TABLE tablets (name TEXT PRIMARY KEY, set_name TEXT NOT NULL);
INSERT INTO "tablets" VALUES('panel','hall');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('examples',3);
COMMIT;
