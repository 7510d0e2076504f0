"""The real server against a Slack emulator that others wrote."""
