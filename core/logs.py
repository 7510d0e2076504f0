"""Logging in which each line names its run and none holds a secret."""

import logging
import re
from collections.abc import Sequence
from contextvars import ContextVar

current_run: ContextVar[str] = ContextVar("current_run", default="-")

# What Slack hands out after start-up is not in the settings: socket tickets and response URLs.
_ISSUED = re.compile(
    r"\b(?:xox[a-z]|xapp)-[\w-]+|(?<=[?&]ticket=)[\w-]+|(?<=hooks\.slack\.com/)[\w/.-]+"
)
# Hiding a shorter placeholder, as local model servers take, would only garble the line.
_SHORTEST_SECRET = 6


def redact(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    return _ISSUED.sub("[secret]", text)


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s run=%(run)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        record.run = current_run.get()
        return redact(super().format(record), self._secrets)


def log_to_stderr(level: str | None, secrets: Sequence[str]) -> None:
    """`level` is for our own lines, and None is silence. Libraries keep to warnings."""
    handler = logging.StreamHandler() if level else logging.NullHandler()
    handler.setFormatter(_Formatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for ours in ("bot", "core"):
        logging.getLogger(ours).setLevel(level or logging.NOTSET)
