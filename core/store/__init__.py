"""SQLite, its migrations and the files beside it."""
