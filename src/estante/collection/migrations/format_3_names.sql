-- People's edits of the list of names. They speak of writings, so they outlast any index and any tagger.
CREATE TABLE name_edits (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    action  TEXT NOT NULL,  -- merge, split, rename, hide or unhide
    names   TEXT NOT NULL,  -- JSON
    heading TEXT,
    kind    TEXT,
    time    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f', 'now'))
);
