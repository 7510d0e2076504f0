-- Where each price test of a watched thesis stood on the last close that it was tested on.
CREATE TABLE crossings (
    thesis TEXT NOT NULL REFERENCES theses,
    test TEXT NOT NULL,
    crossed INTEGER NOT NULL,
    day TEXT NOT NULL,
    PRIMARY KEY (thesis, test)
);

-- The day since which a watched thesis has had no fresh prices.
CREATE TABLE price_outages (
    thesis TEXT PRIMARY KEY REFERENCES theses,
    since TEXT NOT NULL
);
