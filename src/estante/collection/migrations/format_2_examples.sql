-- Examples whose texts are no documents of the collection. They teach, and are never listed or searched.
CREATE TABLE outside_examples (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    digest     BLOB NOT NULL UNIQUE,  -- of the text, whatever its case and spacing
    text       TEXT NOT NULL,
    categories TEXT NOT NULL,  -- an answer, as in `examples`
    source     TEXT NOT NULL,  -- the name of its file
    line       INTEGER,
    checked    INTEGER NOT NULL,  -- whether a person has since corrected or confirmed it
    document   TEXT  -- the id of one that came later with this text, and whose example teaches in its place
);
