-- A row counts only while its thesis is marked as watched.
CREATE TABLE watches (
    thesis TEXT PRIMARY KEY REFERENCES theses,
    company TEXT NOT NULL,
    began TEXT NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    told_at TEXT
);

-- Every filing that EDGAR has listed for a watch, oldest first. One that is `waiting` has no run yet.
CREATE TABLE sightings (
    thesis TEXT NOT NULL REFERENCES theses,
    accession TEXT NOT NULL,
    filed TEXT NOT NULL,
    listing TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    waiting INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    run TEXT REFERENCES runs,
    digested INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (thesis, accession)
);
CREATE INDEX sightings_waiting ON sightings (thesis) WHERE waiting;
CREATE INDEX sightings_by_run ON sightings (run) WHERE run NOT NULL;
