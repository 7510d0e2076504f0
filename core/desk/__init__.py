"""The operations that Slack, the terminal and the API share."""
