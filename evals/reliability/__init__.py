"""Whether anything is lost under load, kills and faults."""
