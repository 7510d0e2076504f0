"""Management's guides: read from a filing, and set beside the earlier ones and the results."""
