-- The desk's own evidence. `place` is the channel or DM that it was given in.
CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    thesis TEXT NOT NULL REFERENCES theses,
    place TEXT,
    body TEXT NOT NULL
);
CREATE INDEX notes_by_thesis ON notes (thesis);

-- The Monday of each week whose weekly notes have been written, even if there were none.
CREATE TABLE weeks (monday TEXT PRIMARY KEY);
