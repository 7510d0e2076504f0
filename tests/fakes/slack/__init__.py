"""A strict stand-in for Slack on loopback. Start with `server.FakeSlack`."""
