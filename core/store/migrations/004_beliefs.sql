-- A principle or link belongs to every version from `since` up to, but not including, `until`.

CREATE TABLE belief_versions (
    number INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE principles (
    id TEXT NOT NULL,
    since INTEGER NOT NULL REFERENCES belief_versions,
    until INTEGER REFERENCES belief_versions,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX principles_held ON principles (id) WHERE until IS NULL;

CREATE TABLE belief_links (
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    type TEXT NOT NULL,
    weight REAL NOT NULL,
    since INTEGER NOT NULL REFERENCES belief_versions,
    until INTEGER REFERENCES belief_versions
);
CREATE UNIQUE INDEX belief_links_held ON belief_links (source, target, type) WHERE until IS NULL;

CREATE TABLE link_proposals (
    key TEXT PRIMARY KEY,
    channel TEXT,
    title TEXT NOT NULL,
    asked INTEGER NOT NULL
);

CREATE TABLE link_suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    proposal TEXT NOT NULL REFERENCES link_proposals,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    accepted INTEGER,
    body TEXT NOT NULL
);
CREATE INDEX link_suggestions_by_proposal ON link_suggestions (proposal);

-- A cache, by the hash of the embedder's name and the text. Emptying it loses nothing.
CREATE TABLE belief_vectors (
    key TEXT PRIMARY KEY,
    vector BLOB NOT NULL
);
