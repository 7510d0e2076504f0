-- A `body` is a record as JSON. The other columns are there to search and constrain by.

CREATE TABLE theses (
    id TEXT PRIMARY KEY,
    ticker TEXT NOT NULL,
    name TEXT NOT NULL,
    head INTEGER NOT NULL,
    channel TEXT,
    body TEXT NOT NULL
);
CREATE INDEX theses_by_ticker ON theses (ticker);

CREATE TABLE versions (
    thesis TEXT NOT NULL REFERENCES theses,
    number INTEGER NOT NULL,
    run TEXT UNIQUE,
    body TEXT NOT NULL,
    PRIMARY KEY (thesis, number)
);
CREATE TRIGGER versions_never_change BEFORE UPDATE ON versions
BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;
CREATE TRIGGER versions_never_go BEFORE DELETE ON versions
BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;

-- `audience` is the private channel that a filing was uploaded for, or '' for everyone.
CREATE TABLE filings (
    ticker TEXT NOT NULL,
    digest TEXT NOT NULL,
    audience TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (ticker, digest, audience)
);
CREATE INDEX filings_by_accession ON filings (json_extract(body, '$.accession'));

-- A run needs driving while `wanted` is ahead of `driven`.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    request TEXT UNIQUE,
    kind TEXT NOT NULL,
    thesis TEXT REFERENCES theses,
    ticker TEXT NOT NULL,
    created_at TEXT NOT NULL,
    state TEXT NOT NULL,
    pending INTEGER NOT NULL,
    filing TEXT,
    channel TEXT,
    private INTEGER NOT NULL,
    background INTEGER NOT NULL,
    quiet INTEGER NOT NULL,
    wanted INTEGER NOT NULL DEFAULT 1,
    wanted_at REAL NOT NULL,
    driven INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_thesis ON runs (thesis);
CREATE INDEX runs_by_channel ON runs (channel, private);
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX runs_to_drive ON runs (background) WHERE wanted > driven;

-- Apart from `runs`, so that counting a drive does not rewrite every passage of the run.
CREATE TABLE run_bodies (
    run TEXT PRIMARY KEY REFERENCES runs,
    body TEXT NOT NULL
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL REFERENCES runs,
    kind TEXT NOT NULL,
    actor TEXT,
    detail TEXT,
    at TEXT NOT NULL
);
CREATE INDEX events_by_run ON events (run, id);

CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
);
