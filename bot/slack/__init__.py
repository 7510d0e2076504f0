"""The Slack app: listeners, cards, forms and the outbox."""
