"""What goes to Slack: each message stored, then sent once and in order."""
