-- The type that the reviewer saw: what `related` is to `term`. Empty if that is not known.
ALTER TABLE reviews ADD COLUMN relation TEXT NOT NULL DEFAULT '';

-- Format 2 did not record it. With one method built, it can only have been that method's type.
UPDATE reviews SET relation = 'as built'
WHERE (SELECT count(*) FROM settings, json_each(settings.value) WHERE name = 'thesauri') <= 1;

-- People's edits of terms and links. Of those that set one thing, the latest that is not undone holds.
CREATE TABLE thesaurus_edits (
    revision    TEXT NOT NULL,     -- shared by the edits that are made, and undone, together
    place       INTEGER NOT NULL,  -- the order within it
    time        TEXT NOT NULL,
    workbook    TEXT NOT NULL,     -- the id of the workbook that it came in, or empty
    undone      INTEGER NOT NULL,
    aspect      TEXT NOT NULL,
    term        TEXT NOT NULL,
    term_label  TEXT NOT NULL,
    other       TEXT NOT NULL,
    other_label TEXT NOT NULL,
    value       TEXT NOT NULL,
    PRIMARY KEY (revision, place)
);
