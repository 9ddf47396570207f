-- The layout of the tables that documents were read from. Each reading of a table is a new sheet.

CREATE TABLE sheets (
    sheet  INTEGER PRIMARY KEY AUTOINCREMENT,
    file   TEXT NOT NULL,
    name   TEXT NOT NULL,
    layout TEXT NOT NULL  -- JSON: the header, the rows that are no document, the number formats
);

-- A document's row is that of the newest sheet that holds it. Its cells are its id, text and metadata.
CREATE TABLE sheet_rows (
    sheet INTEGER NOT NULL,
    row   INTEGER NOT NULL,
    id    TEXT NOT NULL,
    typed,  -- its cell in the id column, if that is not the id itself
    style INTEGER NOT NULL,  -- a place among the layout's number formats
    PRIMARY KEY (sheet, row)
) WITHOUT ROWID;
