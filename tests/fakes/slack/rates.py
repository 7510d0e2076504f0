"""Slack's rate limits, each at the least that https://docs.slack.dev/apis/web-api/rate-limits says.

Slack gives no size for a channel's "short bursts", and no rate for response URLs.
"""

import math
from collections import defaultdict, deque

A_MINUTE = {
    "users.list": 20,
    "apps.connections.open": 50,
    "blocks.validate": 50,
    "chat.delete": 50,
    "chat.update": 50,
    "conversations.history": 50,
    "conversations.info": 50,
    "conversations.replies": 50,
    "users.conversations": 50,
    "chat.postEphemeral": 100,
    "conversations.members": 100,
    "files.completeUploadExternal": 100,
    "files.getUploadURLExternal": 100,
    "files.info": 100,
    "users.info": 100,
    "views.open": 100,
    "views.publish": 100,
    "views.update": 100,
    # "Hundreds", or "several hundred".
    "auth.test": 300,
    "chat.getPermalink": 300,
    "chat.postMessage": 300,
}
"""For the whole workspace, in any sixty seconds."""
BURST = 15
"""How many messages and files a channel takes at once. After them it takes one a second."""
_CHANNEL_ARGUMENT = {"chat.postMessage": "channel", "files.completeUploadExternal": "channel_id"}


class Rates:
    def __init__(self, minute):
        self.minute = minute
        """In seconds. A test that shortens it shortens the app's too."""
        self.refused = []
        """The calls that went over a limit, or came before a Retry-After had passed."""
        self._made = defaultdict(deque)
        self._drained_at = defaultdict(float)
        self._closed_until = defaultdict(float)

    def close(self, call, seconds):
        """Refuse the call's method for a while, or for a post its channel."""
        self._closed_until[_scope(call)] = call.at + seconds

    def retry_after(self, call):
        """The header's value if the call is refused. Otherwise it is counted."""
        second, made = self.minute / 60, self._made[call.method]
        while made and made[0] <= call.at - self.minute:
            made.popleft()
        waits = [self._closed_until[_scope(call)] - call.at]
        if len(made) >= A_MINUTE.get(call.method, math.inf):
            waits.append(made[0] + self.minute - call.at)
        if channel := call.args.get(_CHANNEL_ARGUMENT.get(call.method)):
            waits.append(self._drained_at[channel] - call.at - (BURST - 1) * second)
        if max(waits) > 0:
            self.refused.append(call)
            return f"{math.ceil(max(waits) / second) * second:g}"
        made.append(call.at)
        if channel:
            self._drained_at[channel] = max(self._drained_at[channel], call.at) + second
        return None


def _scope(call):
    return call.method, call.args.get("channel") if call.method == "chat.postMessage" else None
