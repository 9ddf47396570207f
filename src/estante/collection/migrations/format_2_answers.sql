-- Categories, the labels that a sorting gave, and people's answers.

-- format_2_answers.py empties these two into the tables below.
DROP INDEX labels_by_confidence;
DROP INDEX labels_by_category;
DROP INDEX corrections_by_id;
ALTER TABLE labels RENAME TO old_labels;
ALTER TABLE corrections RENAME TO old_corrections;

-- No row is ever deleted, so that labels, answers and models can refer to a category for good.
CREATE TABLE categories (
    id          INTEGER PRIMARY KEY,  -- random, so that no two collections use one for different things
    parent      INTEGER,
    position    INTEGER,  -- in the scheme, or NULL for a category that is not in it
    code        TEXT,
    name        TEXT NOT NULL,
    words       TEXT NOT NULL,  -- JSON
    definition  TEXT NOT NULL,
    exclusions  TEXT NOT NULL,
    merged_into INTEGER,
    guest       INTEGER NOT NULL DEFAULT 0  -- not in the scheme, but in the model of the sorting that holds
);

-- What a sorting decided. Its rows count once the setting `sorting` names their run.
CREATE TABLE labels (
    run        INTEGER NOT NULL,
    key        INTEGER NOT NULL,
    category   INTEGER NOT NULL,  -- 0 for none
    confidence REAL,
    runner_up  INTEGER NOT NULL,
    runner_up_confidence REAL,
    words      TEXT NOT NULL,  -- tab-separated
    also       TEXT NOT NULL,  -- further categories, tab-separated
    flag       TEXT,  -- see Label.flag
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX labels_by_confidence ON labels (run, confidence);
CREATE INDEX labels_by_category ON labels (run, category, confidence);
CREATE INDEX labels_by_flag ON labels (run, flag) WHERE flag IS NOT NULL;

-- People's work. An answer is a JSON list of categories, the main one first, and [] for none.

-- Every correction in order. A document's last one holds, and undoing deletes it.
CREATE TABLE corrections (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL REFERENCES documents (id),
    categories TEXT NOT NULL,
    time       TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX corrections_by_id ON corrections (id);

CREATE TABLE examples (
    id         TEXT PRIMARY KEY REFERENCES documents (id),
    categories TEXT NOT NULL,
    time       TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) WITHOUT ROWID;

-- Each document's last correction, or else its example.
CREATE VIEW answers AS
    SELECT id, categories FROM corrections WHERE number IN (SELECT max(number) FROM corrections GROUP BY id)
    UNION ALL
    SELECT id, categories FROM examples WHERE id NOT IN (SELECT id FROM corrections);
