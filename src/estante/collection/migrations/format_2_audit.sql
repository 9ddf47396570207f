-- An audit: the documents that it draws from, and people's answers. No sorting reads these tables.

-- Every document that could be drawn, as it was then. Its wave and band give its inclusion probability.
CREATE TABLE audit_frame (
    id       TEXT PRIMARY KEY REFERENCES documents (id),
    seed     INTEGER NOT NULL,
    wave     INTEGER NOT NULL,  -- documents that came after a draw are the next one's wave
    band     INTEGER NOT NULL,  -- of confidence
    category INTEGER NOT NULL,  -- the model's choice; 0 for none
    priority REAL NOT NULL,  -- the lowest are drawn first
    drawn    INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX audit_sample ON audit_frame (priority) WHERE drawn;

-- An answer counts in the audit of its seed. Those of earlier audits are kept.
CREATE TABLE audit_answers (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL REFERENCES documents (id),
    seed       INTEGER NOT NULL,
    categories TEXT NOT NULL,  -- JSON, the main one first; [] for none
    undecided  INTEGER NOT NULL,  -- "cannot tell"
    time       TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (id, seed)
);
