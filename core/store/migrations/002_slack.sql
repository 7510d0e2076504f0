-- What Slack has sent. A handled request keeps only its key, so that a repeat is known.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    body TEXT,
    restarts INTEGER NOT NULL DEFAULT 0,
    received_at REAL NOT NULL
);
CREATE INDEX inbox_unfinished ON inbox (id) WHERE body IS NOT NULL;

-- What Slack should show. A message needs sending while `wanted` is ahead of `sent`.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    lane TEXT NOT NULL,
    rank INTEGER NOT NULL,
    parent TEXT,
    digest TEXT NOT NULL,
    body TEXT,
    data TEXT, -- base64
    keep INTEGER NOT NULL,
    wanted INTEGER NOT NULL DEFAULT 1,
    sent INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL,
    -- Set before a post and cleared with its record: while it stands, Slack may have the message.
    attempted_at REAL,
    file TEXT,
    channel TEXT,
    ts TEXT
);
CREATE INDEX outbox_unsent ON outbox (lane, rank, id) WHERE wanted > sent;
CREATE INDEX outbox_by_ts ON outbox (channel, ts) WHERE ts IS NOT NULL;
CREATE INDEX outbox_by_parent ON outbox (parent) WHERE parent IS NOT NULL;

-- How far the outbox has followed the runs' events and the notices.
CREATE TABLE cursors (
    name TEXT PRIMARY KEY,
    position INTEGER NOT NULL
);
