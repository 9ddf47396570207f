-- A built thesaurus. Arrays are little-endian, and a term's number is its place in the order of keys.

CREATE TABLE about (json TEXT NOT NULL);

CREATE TABLE terms (
    number     INTEGER PRIMARY KEY,
    key        TEXT NOT NULL,
    label      TEXT NOT NULL,
    frequency  INTEGER NOT NULL,
    typicality REAL NOT NULL,
    expansion  TEXT NOT NULL,  -- what an acronym stands for, or ''
    field      TEXT NOT NULL   -- the name of the term's field, or ''
);

-- Where the text defines a term, the best first: a document's key, and the characters of the passage.
CREATE TABLE definitions (
    number INTEGER NOT NULL,
    rank   INTEGER NOT NULL,
    doc    INTEGER NOT NULL,
    start  INTEGER NOT NULL,
    end    INTEGER NOT NULL,
    PRIMARY KEY (number, rank)
) WITHOUT ROWID;

-- The terms whose identifier is a key that they had in an earlier build.
CREATE TABLE identifiers (key TEXT PRIMARY KEY, identifier TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE arrays (
    number     INTEGER PRIMARY KEY,
    neighbours BLOB NOT NULL,  -- int32 numbers, the best first
    scores     BLOB NOT NULL,  -- float32
    contexts   BLOB NOT NULL,  -- int32 numbers of the weightiest contexts, the weightiest first
    examples   BLOB NOT NULL,  -- int64 pairs of a document's key and an offset
    vector     BLOB NOT NULL   -- float16
);

CREATE TABLE contexts (number INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- The links that are more than related, both ways round. The place is where the text says so.
-- An established link is here even if its terms are not among each other's neighbours.
CREATE TABLE types (
    number   INTEGER NOT NULL,
    related  INTEGER NOT NULL,
    relation TEXT NOT NULL,
    reason   TEXT NOT NULL,
    guess    INTEGER NOT NULL,  -- 0 if the type is established
    doc      INTEGER,
    start    INTEGER,
    PRIMARY KEY (number, related)
) WITHOUT ROWID;

-- What finds a term. Of the terms with one spelling, that with the lowest distance is meant.
CREATE TABLE spellings (
    spelling TEXT NOT NULL,
    number   INTEGER NOT NULL,
    distance INTEGER NOT NULL,
    PRIMARY KEY (spelling, number)
) WITHOUT ROWID;
