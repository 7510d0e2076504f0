"""Slack's Web API methods. Each takes the call's arguments and returns the reply's fields."""

import time

from tests.fakes.slack import objects
from tests.fakes.slack.limits import Invalid, check_message, check_view, pings
from tests.fakes.slack.workspace import BOT, BOT_USER, TEAM, Message, View

TRIGGER_SECONDS = 3
PAGE = 15
"""The shortest page that Slack gives any app, so that paging is always exercised."""

_HISTORY = {"channel": "channels:history", "group": "groups:history", "im": "im:history"}
_READ = {"channel": "channels:read", "group": "groups:read", "im": "im:read"}
SCOPES = {
    "auth.test": None,
    "apps.connections.open": None,
    "blocks.validate": None,
    "views.open": None,
    "views.update": None,
    "views.publish": None,
    "chat.getPermalink": None,
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "users.info": "users:read",
    "users.list": "users:read",
    "users.conversations": "channels:read",
    "conversations.history": _HISTORY,
    "conversations.replies": _HISTORY,
    "conversations.info": _READ,
    "conversations.members": _READ,
}
"""The scope that each method needs; for some, by the kind of conversation."""


class Refused(Exception):
    """A well-formed call that Slack answers with an error code."""


class WebApi:
    def __init__(self, workspace, scopes):
        self.slack = workspace
        self.scopes = scopes

    def call(self, method, args):
        if method not in SCOPES:
            raise Invalid("unknown_method", method)
        scope = SCOPES[method]
        if isinstance(scope, dict):
            scope = scope[self._channel(args["channel"], member=False).kind]
        if scope and scope not in self.scopes:
            raise Refused("missing_scope")
        return getattr(self, method.replace(".", "_").lower())(args)

    def check(self, content, *, update=False):
        check_message(content, update=update)
        self.slack.violations += [f"ping: {ping}" for ping in pings(content)]

    def auth_test(self, args):
        who = {"team": "Fund", "team_id": TEAM, "user": "thesis", "user_id": BOT_USER}
        who |= {"enterprise_id": self.slack.enterprise} if self.slack.enterprise else {}
        return {"url": self.slack.url + "/", "bot_id": BOT, "is_enterprise_install": False, **who}

    def apps_connections_open(self, args):
        return {"url": self.slack.url.replace("http", "ws") + "/socket"}

    def blocks_validate(self, args):
        check_message({"text": "–", "blocks": args["blocks"]})
        return {}

    def chat_postmessage(self, args):
        name = args["channel"]
        channel = self._postable(self.slack.dm(name).id if name.startswith("U") else name)
        self.check(args)
        if args.get("unfurl_links") is not False or args.get("unfurl_media") is not False:
            self.slack.violations.append("Slack would fetch the links in a message")
        if "." in (args.get("metadata") or {}).get("event_type", ""):
            del args["metadata"]
        parent = self._parent(channel, args)
        message = Message(channel.id, self.slack.new_ts(), BOT_USER, args, parent)
        channel.messages.append(message)
        return {"channel": channel.id, "ts": message.ts, "message": self._shown(message, True)}

    def chat_postephemeral(self, args):
        channel = self._writable(args["channel"])
        if args["user"] not in channel.members:
            raise Refused("user_not_in_channel")
        self.check(args)
        ts = self.slack.new_ts()
        self.slack.ephemerals.append(
            Message(channel.id, ts, BOT_USER, args, args.get("thread_ts"), args["user"])
        )
        return {"message_ts": ts}

    def chat_update(self, args):
        message = self._own(args)
        self.check(args, update=True)
        message.content = message.content | args
        message.edits += 1
        return {"channel": message.channel, "ts": message.ts}

    def chat_delete(self, args):
        self.slack.delete(self._own(args))
        return {}

    def chat_getpermalink(self, args):
        channel, ts = self._channel(args["channel"]), args["message_ts"]
        if not self.slack.find(channel.id, ts):
            raise Refused("message_not_found")
        return {"permalink": f"{self.slack.url}/archives/{channel.id}/p{ts.replace('.', '')}"}

    def conversations_history(self, args):
        messages = self._channel(args["channel"]).messages
        return self._messages([m for m in reversed(messages) if m.thread_ts is None], args)

    def conversations_replies(self, args):
        channel = self._channel(args["channel"])
        if not self.slack.find(channel.id, args["ts"]):
            raise Refused("thread_not_found")
        thread = [m for m in channel.messages if args["ts"] in (m.ts, m.thread_ts)]
        return self._messages(thread, args)

    def conversations_info(self, args):
        channel = self._channel(args["channel"], member=False)
        return {"channel": objects.conversation(self.slack, channel)}

    def conversations_members(self, args):
        return _page("members", sorted(self._channel(args["channel"], member=False).members), args)

    def users_info(self, args):
        if args["user"] not in (*self.slack.accounts, BOT_USER):
            raise Refused("user_not_found")
        return {"user": objects.user(self.slack, self.slack.account(args["user"]))}

    def users_list(self, args):
        ours = [one for one in self.slack.accounts.values() if one.team == TEAM]
        return _page("members", [objects.user(self.slack, one) for one in ours], args)

    def users_conversations(self, args):
        shared = [
            objects.conversation(self.slack, channel)
            for channel in self.slack.channels.values()
            if channel.kind != "im"
            and args["user"] in channel.members
            and (BOT_USER in channel.members or not channel.private)
        ]
        return _page("channels", shared, args)

    def files_info(self, args):
        if args["file"] not in self.slack.files:
            raise Refused("file_not_found")
        return {"file": self.slack.describe(self.slack.files[args["file"]])}

    def files_getuploadurlexternal(self, args):
        if int(args["length"]) < 1:
            raise Invalid("invalid_arguments", "an empty file")
        file = self.slack.add_file(args["filename"], b"")
        return {"file_id": file.id, "upload_url": f"{self.slack.url}/upload/{file.id}"}

    def files_completeuploadexternal(self, args):
        files = [self.slack.files[entry["id"]] for entry in args["files"]]
        if self.slack.file_refusal:
            raise Refused(self.slack.file_refusal)
        if any(file.shared or not file.data for file in files):
            raise Refused("file_not_found")
        if args.get("channel_id"):
            channel = self._postable(args["channel_id"])
            content = {"text": args.get("initial_comment") or ""}
            self.slack.violations += [f"ping: {ping}" for ping in pings(content)]
            ts, parent = self.slack.new_ts(), self._parent(channel, args)
            channel.messages.append(Message(channel.id, ts, BOT_USER, content, parent, files=files))
        for file in files:
            file.shared = True
        return {"files": [{"id": file.id, "title": file.name} for file in files]}

    def views_open(self, args):
        if args["trigger_id"] not in self.slack.triggers:
            raise Refused("exchanged_trigger_id")
        user, issued = self.slack.triggers.pop(args["trigger_id"])
        if time.monotonic() - issued > TRIGGER_SECONDS:
            raise Refused("expired_trigger_id")
        view = View(self.slack.new_id("V"), user, self.checked_view(args["view"]))
        self.slack.views[view.id] = view
        return {"view": {"id": view.id, "hash": "1", **view.content}}

    def views_update(self, args):
        view = self.slack.views.get(args["view_id"])
        if view is None or not view.open:
            raise Refused("not_found")
        view.content = self.checked_view(args["view"])
        return {"view": {"id": view.id, "hash": "1", **view.content}}

    def views_publish(self, args):
        view = View(self.slack.new_id("V"), args["user_id"], self.checked_view(args["view"]))
        self.slack.homes[view.user] = view
        return {"view": {"id": view.id, **view.content}}

    def checked_view(self, view):
        check_view(view)
        self.slack.violations += [f"ping: {ping}" for ping in pings(view)]
        return view

    def _channel(self, name, *, member=True):
        channel = self.slack.channels.get(name)
        if channel is None or (channel.private and BOT_USER not in channel.members):
            raise Refused("channel_not_found")
        if member and BOT_USER not in channel.members:
            raise Refused("not_in_channel")
        return channel

    def _writable(self, name, archived="is_archived"):
        channel = self._channel(name)
        if channel.archived:
            raise Refused(archived)
        return channel

    def _postable(self, name):
        channel = self._writable(name)
        if channel.refusal:
            raise Refused(channel.refusal)
        return channel

    def _parent(self, channel, args):
        if args.get("thread_ts") and not self.slack.find(channel.id, args["thread_ts"]):
            raise Refused("thread_not_found")
        return args.get("thread_ts")

    def _own(self, args):
        message = self.slack.find(self._writable(args["channel"], "is_inactive").id, args["ts"])
        if message is None:
            raise Refused("message_not_found")
        if message.user != BOT_USER:
            raise Refused("cant_update_message")
        return message

    def _messages(self, messages, args):
        oldest = float(args.get("oldest") or 0)
        metadata = args.get("include_all_metadata") in (True, 1, "1", "true")
        page = _page("messages", [m for m in messages if float(m.ts) > oldest], args)
        return page | {"messages": [self._shown(m, metadata) for m in page["messages"]]}

    def _shown(self, message, metadata):
        shown = {"type": "message", "ts": message.ts, "user": message.user}
        shown |= {"text": message.content.get("text", ""), "blocks": message.blocks}
        if message.user == BOT_USER:
            shown["bot_id"] = BOT
        if message.thread_ts:
            shown["thread_ts"] = message.thread_ts
        if message.files:
            shown["files"] = [self.slack.describe(file) for file in message.files]
        if written := message.content.get("metadata"):
            shown["metadata"] = written if metadata else {"event_type": written["event_type"]}
        return shown


def _page(name, items, args):
    start = int(args.get("cursor") or 0)
    end = start + min(PAGE, int(args.get("limit") or PAGE))
    more = end < len(items)
    cursor = {"next_cursor": str(end) if more else ""}
    return {name: items[start:end], "has_more": more, "response_metadata": cursor}
