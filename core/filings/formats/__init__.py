"""One reader for each kind of file. Each gives a Layout, and interprets nothing."""
