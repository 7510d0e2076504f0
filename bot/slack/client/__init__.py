"""Calls to Slack's Web API, and what they tell of tokens, channels and files."""
