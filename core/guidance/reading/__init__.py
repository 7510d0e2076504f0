"""The steps of reading an outlook: its ranges, names and periods, in sentences and in rows."""
