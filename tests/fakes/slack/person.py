"""What a person can do in Slack, sent as the payloads that Slack would send."""

import copy
import html
import re
import time

from tests.fakes.slack.workspace import APP, BOT_USER, TEAM, VERIFICATION_TOKEN, Message, View


class Person:
    def __init__(self, slack, user, team=TEAM):
        self.slack, self.id, self.team = slack, user, team
        self._read = set()
        self._opened = set()

    @property
    def dm(self):
        return self.slack.dm(self.id).id

    async def command(self, text, channel):
        payload = {
            "token": VERIFICATION_TOKEN,
            "api_app_id": APP,
            "team_id": self.team,
            "team_domain": "fund",
            "is_enterprise_install": "false",
            "channel_id": channel,
            "channel_name": self._channel_name(channel),
            "user_id": self.id,
            "user_name": self.id[1:].lower(),
            "command": "/thesis",
            "text": text,
            "trigger_id": self._trigger(),
            "response_url": self._response_url(channel),
        }
        if self.slack.enterprise and self.slack.is_ours(self.team):
            payload |= {"enterprise_id": self.slack.enterprise, "enterprise_name": "Fund Group"}
        return await self.slack.delivery.send("slash_commands", payload)

    async def say(self, text, channel, *, files=(), thread=None):
        """Post a message, in which `@Thesis` is a mention. Returns the `message` event's envelope.

        A mention comes first as `app_mention`, and at its worst: without the files. If the bot is
        not in the channel, the person accepts Slack's offer to invite it, and that alone comes.
        """
        text, room = _markup(text), self.slack.channels[channel]
        ts, parent = self.slack.new_ts(), thread and thread.ts
        room.messages.append(Message(channel, ts, self.id, {"text": text}, parent, files=[*files]))
        event = {"type": "message", "channel": channel, "user": self.id, "text": text}
        event |= {"ts": ts, "event_ts": ts}
        if parent:
            event |= {"thread_ts": parent, "parent_user_id": thread.user}
        if room.shared or self.team != TEAM:
            event |= {"user_team": self.team, "source_team": self.team}
        invites = BOT_USER in text and BOT_USER not in room.members
        if invites:
            await self.invite(channel)
        await self._mention(event | {"team": self.team}, room)
        if invites:
            return None
        if files:
            event |= {"subtype": "file_share", "files": [self._file(file) for file in files]}
        else:
            event["team"] = self.team
        return await self.event(event | {"channel_type": room.kind}, shared=room.shared)

    async def edit(self, envelope, text):
        """Change the text of a message that `say` or `upload` has sent."""
        sent, now = envelope.payload["event"], self.slack.new_ts()
        room = self.slack.channels[sent["channel"]]
        message = self.slack.find(room.id, sent["ts"])
        before = {k: v for k, v in sent.items() if k not in ("channel", "channel_type", "event_ts")}
        before["text"], message.content["text"] = message.content["text"], _markup(text)
        after = before | {"text": _markup(text), "edited": {"user": self.id, "ts": now}}
        await self._mention(after | {"channel": room.id}, room)
        event = {"type": "message", "subtype": "message_changed", "hidden": True, "ts": now}
        event |= {"channel": room.id, "channel_type": room.kind, "event_ts": now}
        event |= {"message": after, "previous_message": before}
        return await self.event(event, shared=room.shared)

    async def invite(self, channel):
        """`/invite @Thesis`."""
        room = self.slack.channels[channel]
        room.members.add(BOT_USER)
        event = {"type": "member_joined_channel", "user": BOT_USER, "channel": channel}
        event |= {"channel_type": "C", "team": TEAM, "inviter": self.id}
        return await self.event(event, shared=room.shared)

    async def unarchive(self, channel):
        room = self.slack.channels[channel]
        room.archived = False
        if (kind := f"{room.kind}_unarchive") in self.slack.events:
            await self.event({"type": kind, "channel": channel})

    async def _mention(self, event, room):
        if BOT_USER in event["text"] and room.kind != "im" and "app_mention" in self.slack.events:
            await self.event(event | {"type": "app_mention"}, shared=room.shared)

    async def upload(self, name, data, channel, text="", *, thread=None, **traits):
        """Post a file. The traits are those of `File`."""
        file = self.slack.add_file(name, data, user=self.id, **traits)
        return await self.say(text, channel, files=[file], thread=thread)

    async def make_private(self, channel):
        """Convert a public channel, which keeps its id."""
        self.slack.channels[channel].private = True
        ts = self.slack.new_ts()
        event = {"type": "message", "subtype": "channel_convert_to_private", "user": self.id}
        event |= {"channel": channel, "channel_type": "group", "ts": ts, "event_ts": ts}
        return await self.event(event, shared=self.slack.channels[channel].shared)

    async def event(self, event, *, shared=False):
        payload = {"token": VERIFICATION_TOKEN, "type": "event_callback", "api_app_id": APP}
        payload |= {"team_id": TEAM, "event": event, "event_id": self.slack.new_id("Ev")}
        payload |= {"event_time": int(time.time()), "is_ext_shared_channel": shared}
        installed = {"enterprise_id": self.slack.enterprise, "team_id": TEAM, "user_id": BOT_USER}
        payload["authorizations"] = [installed | {"is_bot": True, "is_enterprise_install": False}]
        payload |= {"enterprise_id": self.slack.enterprise} if self.slack.enterprise else {}
        return await self.slack.delivery.send("events_api", payload)

    async def home(self):
        """Open the Home tab, and wait until it is drawn again."""
        before = self.slack.homes.get(self.id)
        opened = {"type": "app_home_opened", "user": self.id, "channel": self.dm, "tab": "home"}
        await self.event(opened)
        await self.slack.wait_for(lambda: self.slack.homes.get(self.id) is not before)
        return self.slack.homes[self.id]

    async def click(self, surface, label, choice=None, *, nth=0):
        """Press a button, or make a choice in a menu, on a message or a view.

        Click on a `copy.copy` of a message to press a button that has since been removed.
        """
        found = [(block, element) for name, block, element in surface.controls if name == label]
        assert found, f"No {label!r} among {surface.buttons} on {surface}"
        block, element = found[nth]
        action = {"type": element["type"], "action_id": element["action_id"]}
        action |= {"block_id": block.get("block_id", "auto"), "action_ts": self.slack.new_ts()}
        if choice is None:
            action |= {name: element[name] for name in ("text", "value") if name in element}
        else:
            action["selected_option"] = _option(element, choice)
        payload = self._interaction("block_actions") | {"actions": [action]}
        if isinstance(surface, View):
            payload["container"] = {"type": "view", "view_id": surface.id}
            payload["view"] = self._view(surface)
        else:
            container = {"type": "message", "message_ts": surface.ts, "channel_id": surface.channel}
            payload["container"] = container | {"is_ephemeral": bool(surface.only_for)}
            payload["channel"] = {
                "id": surface.channel,
                "name": self._channel_name(surface.channel),
            }
            payload["response_url"] = self._response_url(surface.channel, surface)
            if not surface.only_for:
                payload["message"] = {"ts": surface.ts, **copy.deepcopy(surface.content)}
        return await self.slack.delivery.send("interactive", payload)

    async def shortcut(self, name, message):
        """Choose one of the manifest's shortcuts from a message's menu."""
        (chosen,) = (one for one in self.slack.shortcuts if one["name"] == name)
        said = {"type": "message", "user": message.user, "ts": message.ts, **message.content}
        payload = self._interaction("message_action") | {
            "callback_id": chosen["callback_id"],
            "action_ts": self.slack.new_ts(),
            "channel": {"id": message.channel, "name": self._channel_name(message.channel)},
            "message_ts": message.ts,
            "message": said | ({"thread_ts": message.thread_ts} if message.thread_ts else {}),
            "response_url": self._response_url(message.channel),
        }
        return await self.slack.delivery.send("interactive", payload)

    async def form(self):
        """Wait for the next form to open."""

        def newest():
            views = (v for v in reversed(self.slack.views.values()) if v.id not in self._opened)
            return next((v for v in views if v.user == self.id and v.open and v.inputs), None)

        view = await self.slack.wait_for(newest)
        self._opened.add(view.id)
        return view

    async def submit(self, view, typed=None):
        """Fill in fields by their labels, and submit. A refusal is left in `view.errors`."""
        view.typed |= {view.inputs[label]["block_id"]: v for label, v in (typed or {}).items()}
        payload = self._interaction("view_submission") | {"view": self._view(view)}
        for block in view.inputs.values():
            (state,) = payload["view"]["state"]["values"][block["block_id"]].values()
            filled = any(value for name, value in state.items() if name != "type")
            assert filled or block.get("optional"), f"Slack insists on {block['label']['text']}"
        envelope = await self.slack.delivery.send("interactive", payload)
        answer = envelope.answer or {}
        view.errors = answer.get("errors", {})
        assert set(view.errors) <= {block["block_id"] for block in view.inputs.values()}
        if answer.get("response_action") == "update":
            view.content = self.slack.api.checked_view(answer["view"])
        elif envelope.acked and not view.errors:
            view.open = False
        return envelope

    @property
    def private(self):
        """All that the app has said to this person alone."""
        ephemeral = [m for m in self.slack.ephemerals if m.only_for == self.id]
        direct = [m for m in self.slack.dm(self.id).messages if m.user == BOT_USER]
        return sorted(ephemeral + direct, key=lambda message: message.ts)

    async def told(self, *words):
        """Wait for a private message, not yet read, that has all the words."""

        def unread():
            fresh = (m for m in self.private if (m.ts, m.edits) not in self._read)
            return next((m for m in fresh if all(word in m.text for word in words)), None)

        message = await self.slack.wait_for(unread)
        self._read.add((message.ts, message.edits))
        return message

    def _interaction(self, kind):
        """`user` names no organisation, and `team` and `enterprise` need not be the person's."""
        name, enterprise = self.id[1:].lower(), self.slack.enterprise
        user = {"id": self.id, "username": name, "name": name, "team_id": self.team}
        who = {"user": user, "team": {"id": TEAM, "domain": "fund"}, "enterprise": None}
        if enterprise:
            who["team"] |= {"enterprise_id": enterprise, "enterprise_name": "Fund Group"}
            who["enterprise"] = {"id": enterprise, "name": "Fund Group"}
        app = {"token": VERIFICATION_TOKEN, "api_app_id": APP, "is_enterprise_install": False}
        return {"type": kind, "trigger_id": self._trigger(), **who, **app}

    def _channel_name(self, channel):
        return "directmessage" if channel.startswith("D") else channel[1:].lower()

    def _trigger(self):
        trigger = self.slack.new_id("trigger-")
        self.slack.triggers[trigger] = (self.id, time.monotonic())
        return trigger

    def _response_url(self, channel, source=None):
        name = self.slack.new_id("R")
        self.slack.response_urls[name] = (channel, self.id, source, time.monotonic(), [])
        return f"{self.slack.url}/respond/{name}"

    def _file(self, file):
        stub = {"id": file.id, "mode": "file_access", "file_access": "check_file_info"}
        return stub if file.stub else self.slack.describe(file)

    def _view(self, view):
        values = {
            block["block_id"]: {block["element"]["action_id"]: self._state(view, block)}
            for block in reversed(view.inputs.values())  # Slack promises no order.
        }
        blank = {"private_metadata": "", "callback_id": ""}
        return {**blank, **view.content, "id": view.id, "hash": "1", "state": {"values": values}}

    def _state(self, view, block):
        element, typed = block["element"], view.typed.get(block["block_id"])
        match element["type"]:
            case "file_input":
                state = {"files": [self._file(file) for file in typed or []]}
            case "static_select" | "radio_buttons":
                chosen = element.get("initial_option") if typed is None else _option(element, typed)
                state = {"selected_option": chosen}
            case "checkboxes" | "multi_static_select":
                chosen = [_option(element, label) for label in typed or []]
                initial = element.get("initial_options", [])
                state = {"selected_options": initial if typed is None else chosen}
            case "conversations_select":
                state = {"selected_conversation": typed}
            case "multi_users_select":
                initial = element.get("initial_users", [])
                state = {"selected_users": initial if typed is None else typed}
            case _:
                text = element.get("initial_value") if typed is None else typed
                assert len(text or "") <= 3_000, "Slack takes 3,000 characters in a field"
                state = {"value": text or None}
        return {"type": element["type"], **state}


def _markup(text):
    text = html.escape(text, quote=False).replace("@Thesis", f"<@{BOT_USER}>")
    return re.sub(r"https?://\S+", r"<\g<0>>", text)


def _option(element, label):
    found = [o for o in element["options"] if label.lower() in o["text"]["text"].lower()]
    assert found, f"No {label!r} among {[o['text']['text'] for o in element['options']]}"
    return found[0]
