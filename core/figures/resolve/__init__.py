"""From a name in a formula to the lines of a filing that it means."""
