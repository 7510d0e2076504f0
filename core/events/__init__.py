"""What a filing says has happened: departures, changes of auditor, defaults and the like."""
