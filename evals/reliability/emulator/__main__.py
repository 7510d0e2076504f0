"""A desk's day on the real server, against a Slack emulator that others wrote, with strict scopes.

    python -m evals.reliability.emulator

It needs Node 20 and npm, and installs the emulator in a temporary folder. The emulator judges each
Web API call: its arguments, scope, membership, trigger and files. It has no Socket Mode, response
URLs, rate limits or Block Kit limits, and commands, clicks and events are made and signed here.
"""

import asyncio
import tempfile
from dataclasses import dataclass
from pathlib import Path

from evals.reliability.emulator.relay import BOT_TOKEN, Emulator, Member, emulator
from tests.fakes.slack.process import Server
from tests.fakes.slack.workspace import Message, View
from tests.support.company import Q2, THESIS

CLAIMS = "Services keeps growing at double digits, wrong if growth falls below 8%"
# What the day provokes, and the methods that the emulator lacks.
EXPECTED = {
    ("chat.postMessage", "is_archived"),
    ("chat.postEphemeral", "not_in_channel"),
    ("conversations.info", "not_in_channel"),
    ("conversations.members", "not_in_channel"),
    ("blocks.validate", "HTTP 404"),
}


@dataclass
class Day:
    slack: Emulator
    server: Server
    ana: Member
    bot: str
    channel: str = ""

    async def invite_and_be_greeted(self) -> None:
        self.channel = await self._new_channel("desk")
        await self._posted("Start with `/thesis new`")

    async def write_a_thesis_in_the_form(self) -> None:
        form = await self._form("new qlfx")
        await self.ana.submit(form, {"Claims": CLAIMS})
        await self._posted("saved version 1")

    async def save_the_edit_form_untouched(self) -> None:
        await self.ana.submit(await self._form("edit"))
        await self._told("Nothing changed")

    async def add_a_thesis_file(self) -> None:
        await self.ana.post(self.channel, f"<@{self.bot}> add", THESIS)
        await self._posted("saved version 2")

    async def check_an_uploaded_filing(self) -> None:
        await self.ana.post(self.channel, f"<@{self.bot}> check qlfx", Q2)
        card = await self._posted("Services keeps growing", "14.0%", button="Approve")
        assert (await self._file(card, ".png")).startswith(b"\x89PNG")

    async def ask_in_a_cards_thread(self) -> None:
        card = await self._posted("The largest", button="Set state")
        await self.ana.post(self.channel, f"<@{self.bot}> is it at risk?", thread_ts=card.ts)
        await self.server.idle()
        *_, question, answer = await self.slack.messages(self.channel, card)
        assert (question.user, answer.user) == (self.ana.id, self.bot)

    async def approve_after_a_kill(self) -> None:
        card = await self._posted("Services keeps growing", button="Approve")
        await self.server.kill()
        await self.server.start()
        await self.ana.click(card, "Approve")
        assert not (await self._posted(f"Approved by <@{self.ana.id}>", "Services")).buttons
        await self.ana.click(await self._posted(button="Approve the rest"), "Approve the rest")
        await self._told("Still open, with new evidence")
        await self.ana.click(await self._posted("The largest", button="Skip"), "Skip")
        await self.server.idle()
        shown = await self.server.thesis("show", "qlfx")
        assert (shown["version"], shown["claims"][0]["status"]) == (3, "supported")

    async def open_home(self) -> None:
        await self.ana.event({"type": "app_home_opened", "user": self.ana.id, "tab": "home"})
        await self.server.idle()
        (home,) = (view for view in self.slack.views.values() if view.content["type"] == "home")
        assert "QLFX" in home.text

    async def export_the_thesis(self) -> None:
        await self.ana.command("export", self.channel)
        assert b"ticker: QLFX" in await self._file(await self._posted("its files"), ".yaml")

    async def approve_a_memo_and_get_its_pdf(self) -> None:
        await self.ana.command("memo qlfx services will keep outgrowing hardware", self.channel)
        memo = await self._posted("Draft 1", button="Approve")
        await self.ana.click(memo, "Approve")
        assert (await self._file(memo, "approved.pdf")).startswith(b"%PDF")

    async def ask_in_a_direct_message(self) -> None:
        dm = await self._dm()
        await self.ana.post(dm, "list")
        await self._posted("QLFX", channel=dm)

    async def keep_a_private_channels_thesis_there(self) -> None:
        secret = await self._new_channel("secret", private=True)
        await self.ana.submit(await self._form("new hush", secret), {"Claims": CLAIMS})
        await self._posted("HUSH", channel=secret)
        await self.ana.command("list", self.channel)
        assert "HUSH" not in (await self._told("QLFX")).text

    async def ask_where_the_bot_is_absent(self) -> None:
        made = await self.slack.call("conversations.create", name="without", is_private=True)
        await self.ana.command("new", made["channel"]["id"])
        await self._posted("/invite @Thesis", channel=await self._dm())

    async def be_refused_by_an_archived_channel_and_recover(self) -> None:
        await self.slack.call("conversations.archive", channel=self.channel)
        await self.ana.post(dm := await self._dm(), "archive qlfx")
        async with asyncio.timeout(60):
            while not any("is_archived" in one.text for one in await self.slack.messages(dm)):
                await asyncio.sleep(0.1)
        await self.slack.call("conversations.unarchive", channel=self.channel)
        await self.ana.event({"type": "channel_unarchive", "channel": self.channel})
        await self._posted("is archived, with its history")

    async def run_the_doctor(self) -> None:
        assert (await self.server.thesis("doctor"))["ok"]

    async def _new_channel(self, name: str, *, private: bool = False) -> str:
        made = await self.slack.call("conversations.create", name=name, is_private=private)
        channel = str(made["channel"]["id"])
        await self.slack.call("conversations.invite", channel=channel, users=self.bot)
        joined = {"type": "member_joined_channel", "user": self.bot, "inviter": self.ana.id}
        await self.ana.event(joined | {"channel": channel})
        return channel

    async def _dm(self) -> str:
        return str((await self.slack.call("conversations.open", users=self.bot))["channel"]["id"])

    async def _form(self, command: str, channel: str | None = None) -> View:
        await self.ana.take_trigger()
        await self.ana.command(command, channel or self.channel)
        await self.server.idle()
        return [view for view in self.slack.views.values() if view.inputs][-1]

    async def _posted(
        self, *words: str, button: str | None = None, channel: str | None = None
    ) -> Message:
        await self.server.idle()
        messages = await self.slack.messages(channel or self.channel)
        for one in messages:
            if all(word in one.text for word in words) and button in (None, *one.buttons):
                return one
        raise AssertionError(f"No message has {words} and {button}: {messages}")

    async def _told(self, words: str) -> Message:
        await self.server.idle()
        assert words in self.slack.ephemerals[-1].text, self.slack.ephemerals
        return self.slack.ephemerals[-1]

    async def _file(self, parent: Message, ending: str) -> bytes:
        await self.server.idle()
        replies = await self.slack.messages(parent.channel, parent)
        (file,) = (file for one in replies for file in one.files if file["name"].endswith(ending))
        return await self.slack.content(file)


async def live(folder: Path) -> None:
    async with emulator(folder) as slack, Server(slack, folder / "desk", http=True) as server:
        ana, bot = await slack.call("auth.test"), await slack.call("auth.test", BOT_TOKEN)
        day = Day(slack, server, Member(slack, ana["user_id"], ana["team_id"]), bot["user_id"])
        await server.start()
        for name, step in vars(Day).items():
            if callable(step) and not name.startswith("_"):
                await step(day)
                print("ok ", name.replace("_", " "), flush=True)
        assert "Traceback" not in server.log
        for method, answers in sorted(slack.answers.items()):
            print(f"{method:30}", ", ".join(f"{n} {answer}" for answer, n in answers.items()))
        seen = {(m, one) for m, answers in slack.answers.items() for one in answers if one != "ok"}
        assert seen <= EXPECTED, f"The emulator refused {seen - EXPECTED}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(live(Path(temporary)))
