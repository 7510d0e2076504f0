-- A filing's `audience` is the channel or DM that it was given in, '' for the workspace, or '*'
-- for what came from EDGAR. `private` says that only that place may see it.
ALTER TABLE filings ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE filings ADD COLUMN owner TEXT;
UPDATE filings SET private = audience != '';
UPDATE filings SET audience = '*' WHERE audience = '' AND json_extract(body, '$.accession') NOT NULL;
CREATE INDEX filings_by_audience ON filings (audience);

-- Format 4 kept neither where a public upload was given nor by whom. Its first checks tell.
CREATE TEMP TABLE checked AS
    SELECT json_extract(filing, '$.digest') AS digest, channel, private, runs.id AS run,
        json_extract(body, '$.requested_by') AS person, runs.rowid AS place
    FROM runs JOIN run_bodies ON run = id
    WHERE kind = 'check' AND channel NOT NULL AND json_extract(filing, '$.accession') IS NULL;
DELETE FROM checked WHERE person NOT GLOB '[UW]*';
CREATE INDEX temp.checked_by_digest ON checked (digest, place);
INSERT OR IGNORE INTO filings
    SELECT ticker, digest, channel, body, checked.private, NULL
    FROM filings JOIN checked USING (digest) WHERE audience = '' ORDER BY filings.rowid;
DELETE FROM filings WHERE audience = '' AND digest IN (SELECT digest FROM checked);
UPDATE filings SET owner = (
    SELECT person FROM checked WHERE digest = filings.digest AND channel = audience ORDER BY place
);
DROP TABLE checked;

-- An upload that its owner let a run quote. The run's audience has it unless the run is dropped.
CREATE TABLE shares (
    run TEXT NOT NULL REFERENCES runs,
    digest TEXT NOT NULL,
    audience TEXT NOT NULL, -- Of the filing's row.
    PRIMARY KEY (run, digest, audience)
);

-- The channels and DMs that a guest, or another organisation, can read.
CREATE TABLE guest_channels (id TEXT PRIMARY KEY);

-- What a withdrawal has to delete outside these tables. Each list is NULL once that is done.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL,
    files TEXT,
    companies TEXT
);

-- A withdrawal takes evidence out of a version, and its watches are compiled again. No more.
DROP TRIGGER versions_never_change;
CREATE TRIGGER versions_never_change BEFORE UPDATE ON versions
WHEN (old.thesis, old.number, old.run) IS NOT (new.thesis, new.number, new.run)
    OR NOT json_valid(new.body)
    OR json_remove(old.body, '$.standings', '$.watches')
        != json_remove(new.body, '$.standings', '$.watches')
    OR EXISTS (
        SELECT 1 FROM json_each(old.body, '$.standings') AS was
        LEFT JOIN json_each(new.body, '$.standings') AS kept USING (key)
        WHERE json_extract(was.value, '$.status', '$.run', '$.decided_by')
            IS NOT json_extract(kept.value, '$.status', '$.run', '$.decided_by')
    )
BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;
