-- The collection's identity, the record of additions, and what taking the last one back needs.

INSERT INTO settings VALUES ('identity', json_quote(lower(hex(randomblob(16)))));

-- A row that came without an id is called NAME#NUMBER, and is known again by its text.
CREATE INDEX unnamed_by_digest ON documents (digest) WHERE id GLOB '*#[0-9]*';

CREATE TABLE additions (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    time     TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    sources  TEXT NOT NULL,  -- JSON
    added    INTEGER NOT NULL,
    replaced INTEGER NOT NULL,
    sheets   INTEGER NOT NULL,  -- the number of the last sheet before it
    boundary INTEGER  -- its new documents have higher positions; NULL once it cannot be taken back
);

-- The documents that the last addition replaced, as they were.
CREATE TABLE earlier_versions (
    id         TEXT PRIMARY KEY,
    unrelated  INTEGER NOT NULL,  -- whether another document took its place
    characters INTEGER NOT NULL,
    digest     BLOB NOT NULL,
    metadata   TEXT NOT NULL,
    analysis   TEXT,
    text       TEXT  -- NULL if only the metadata changed
);

-- Documents that an undoing took out, and whose text no removal has erased yet.
CREATE TABLE taken_back (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- People's answers about a text that is no longer here. They return with it.
CREATE TABLE set_aside (
    number INTEGER PRIMARY KEY,
    id     TEXT NOT NULL,
    digest BLOB NOT NULL,
    home   TEXT NOT NULL,  -- the table that the row came from
    row    TEXT NOT NULL   -- JSON
);

-- Files that gave no document, until someone dismisses them.
CREATE TABLE left_out (
    path   TEXT PRIMARY KEY,
    reason TEXT NOT NULL  -- JSON: a message's code and values
);

-- Removals that were asked for and are not done yet.
CREATE TABLE owed_removals (id TEXT PRIMARY KEY) WITHOUT ROWID;
