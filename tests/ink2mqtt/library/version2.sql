-- A library as version 2 of the schema stored it. Every later version must still read this.
PRAGMA application_id = 1768844082;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE deletions (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
INSERT INTO "deletions" VALUES(1799073875738,X'88A26964CF000001A2E128C71AA56C6162656CA4676F6E65A474696D65CB41DACEEC14FBC6A8A577686F6C65C3A4696E6B73919202C425919202C4200000000000000000000000000000000000000000000000000000000000805640A76F7074696F6E7384A8726F746174696F6EA775707269676874A9646972656374696F6EA46175746FAA7374726963746E657373CB3FE3333333333333A56561676572C2AA6861645F736861706573C2A77761735F6F6666C2');
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,   -- empty for a counter-example
    digest TEXT NOT NULL,  -- of the ink: the first 20 hex digits of its SHA-256
    ink BLOB NOT NULL,     -- as it was drawn. MessagePack: [columns, little-endian doubles] for each stroke
    UNIQUE (label, digest)
);
INSERT INTO "examples" VALUES(1,'tür','36aa0904ce28d513718f',X'919202C4200000000000000000000000000000E03F00000000008056400000000000805140');
INSERT INTO "examples" VALUES(3,'','b4c7205e110e78d73512',X'919202C4200000000000000000000000000000000000000000000054400000000000000000');
CREATE TABLE setup (
    document TEXT NOT NULL,  -- the only row: JSON, as in an export without its examples
    seal TEXT NOT NULL       -- a digest of all three tables, which shows that no write stopped half way
);
INSERT INTO "setup" VALUES('{"options":{"tür":{"rotation":"any","direction":"auto","strictness":0.7,"eager":true}},"builtin_off":["star"],"sets":{"hall":["tür","pack:shapes"]},"tablets":{"panel":"hall"},"off":["tür"],"packs":["digits","gestures"],"tablet_options":{"panel":{"expect":{"min":5.0,"max":30.0}}}}','216908d86b1c9393ce11a742e9230e306eec0495ba2157c317be0a5de6671c73');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('examples',3);
COMMIT;
