-- Format 1 of a collection's database.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
);

-- A shard is a run of neighbouring documents: the unit of work and of storage in every layer.
CREATE TABLE shards (
    shard      INTEGER PRIMARY KEY,
    revision   INTEGER NOT NULL,  -- the collection's revision when one of its texts last changed
    documents  INTEGER NOT NULL,
    characters INTEGER NOT NULL
);

-- A key names one text for good: a changed document gets a new, higher key and keeps its position.
CREATE TABLE documents (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    position   INTEGER NOT NULL UNIQUE,
    shard      INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    digest     BLOB NOT NULL,
    metadata   TEXT NOT NULL,  -- JSON
    analysis   TEXT,
    text       TEXT NOT NULL
);
CREATE INDEX documents_by_shard ON documents (shard);

-- A part is one layer's Parquet file for one shard.
CREATE TABLE parts (
    layer    TEXT NOT NULL,
    shard    INTEGER NOT NULL,
    version  TEXT NOT NULL,
    revision INTEGER NOT NULL,
    last_key INTEGER NOT NULL,  -- documents with a higher key are not in the file yet
    checksum INTEGER NOT NULL,
    PRIMARY KEY (layer, shard)
);

-- What a sorting decided. Its rows count once the setting `sorting` names their run.
CREATE TABLE labels (
    run        INTEGER NOT NULL,
    key        INTEGER NOT NULL,
    category   TEXT NOT NULL,  -- '' for none
    confidence REAL,
    runner_up  TEXT NOT NULL,
    runner_up_confidence REAL,
    words      TEXT NOT NULL,  -- tab-separated
    also       TEXT NOT NULL,  -- further categories, tab-separated
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX labels_by_confidence ON labels (run, confidence);
CREATE INDEX labels_by_category ON labels (run, category, confidence);

-- People's work. Nothing derived writes below this line.

-- Every correction in order; a document's last one holds, and undoing deletes it.
CREATE TABLE corrections (
    number   INTEGER PRIMARY KEY,
    id       TEXT NOT NULL,
    category TEXT NOT NULL,
    time     TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX corrections_by_id ON corrections (id);

-- The neighbours put before the judges, as each method ranked them when the study was set up.
CREATE TABLE proposals (
    term          TEXT NOT NULL,
    related       TEXT NOT NULL,
    method        TEXT NOT NULL,
    rank          INTEGER NOT NULL,
    term_label    TEXT NOT NULL,
    related_label TEXT NOT NULL,
    PRIMARY KEY (term, related, method)
);

CREATE TABLE judgements (
    judge   TEXT NOT NULL,
    term    TEXT NOT NULL,
    related TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('similar', 'not similar', 'not sure')),
    rank    INTEGER,  -- the judge's own order of the similar terms
    comment TEXT NOT NULL DEFAULT '',
    time    TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (term, related, judge)
);
