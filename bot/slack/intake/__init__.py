"""What comes from Slack: each request stored, acknowledged and taken to its handler."""
