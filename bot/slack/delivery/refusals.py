"""What to tell people when Slack refuses a message or a file."""

import time
from collections.abc import Iterable, Iterator

from bot.slack.blocks import bold, escape, is_user, section
from bot.slack.delivery.messages import Message, Outgoing, Upload, Whisper

_ARCHIVED = "The channel is archived. Unarchive it."
_ABSENT = "Thesis is not in the channel. Type `/invite @Thesis` there."
_RESTRICTED = "Posting there is restricted. Ask an admin to let Thesis post."
_NO_FILES = "File uploads are restricted. Ask an admin to allow them."

# The next step after each of Slack's errors.
CLOSED = {
    "is_archived": _ARCHIVED,
    "is_inactive": _ARCHIVED,
    "not_in_channel": _ABSENT,
    "channel_not_found": _ABSENT,
    "restricted_action": _RESTRICTED,
    "restricted_action_read_only_channel": _RESTRICTED,
    "ekm_access_denied": "An admin has suspended access to the channel. Ask them to restore it.",
    "message_limit_exceeded": "The workspace is over its limit of messages. Ask an admin.",
    "file_uploads_disabled": _NO_FILES,
    "storage_limit_reached": "The workspace's storage is full. Ask an admin to make room.",
}
"""Those that any new post in the lane would get."""

WHOLE_CHANNEL = CLOSED | {
    "restricted_action_thread_only_channel": _RESTRICTED,
    "restricted_action_non_threadable_channel": "Ask an admin to allow threads there.",
    "missing_scope": "The app lacks a scope, which `thesis doctor` names.",
}
"""Those that are mended for all the messages that got them, or for none."""

_STEPS = WHOLE_CHANNEL | {
    "restricted_action_thread_locked": "The thread is locked. Ask an admin to unlock it.",
    "edit_window_closed": "Editing is limited here. Ask an admin, or delete the card to renew it.",
    "file_uploads_except_images_disabled": _NO_FILES,
    "file_type_not_allowed": _NO_FILES,
}
_UNKNOWN = "Show that to a Slack admin, and run `thesis doctor`."
_KEPT = "Nothing is lost: Thesis keeps trying, and tries at once when you next ask it there."


def explain(refused: Message | Upload, code: str, people: Iterable[str]) -> Iterator[Outgoing]:
    """Tell each of the people once a day, and a thread that was promised a file."""
    channel, is_file = refused.channel, isinstance(refused, Upload)
    why = f"(`{escape(code, 80)}`). {_STEPS.get(code, _UNKNOWN)}"
    where = "your direct messages" if is_user(channel) else f"<#{channel}>"
    text = f"Slack refused {'a file' if is_file else 'a message'} from Thesis in {where} {why}"
    for user in people:
        yield Whisper(
            key=f"refused {channel} {user} {time.strftime('%F')} {code}",
            user=user,
            blocks=[section(text, _KEPT)],
            fallback=None if is_user(channel) else channel,
        )
    if isinstance(refused, Upload) and refused.promised:
        yield Message(
            key=f"refused {refused.key}",
            blocks=[section(f"⚠️ Slack refused {bold(refused.name, 200)} {why}", _KEPT)],
            **refused.model_dump(include={"channel", "parent", "thread", "owner"}),
        )
