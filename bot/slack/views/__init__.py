"""Records in, blocks out. Nothing here calls Slack or the desk."""
