"""Writes a small data folder of today's format, for every later release to open.

    python -m tests.formats.make

Run it once for a release that changes what is stored, and never change a folder that it has made.
"""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from core.store.migrate import migrations
from tests.fakes.edgar import FakeEdgar
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack
from tests.support.company import Q1, Q2, THESIS

BELIEFS = """
principles:
  - {id: plans, text: Service plans outlast the instruments that they cover., domains: [quality]}
  - {id: budgets, text: Laboratories cut service plans when budgets shrink., domains: [macro]}
links:
  - {from: budgets, to: plans, type: contradicts, weight: 0.8}
"""


async def make(scratch, target):
    with FakeEdgar() as edgar:
        edgar.company("QLFX", 9900001, "Quillfeather Instruments, Inc.")
        async with FakeSlack() as slack, Server(slack, scratch, settings=edgar.env) as server:
            ana = slack.person("UANA")
            desk = slack.channel("CDESK", ana)
            (server.folder / "beliefs.yaml").write_text(BELIEFS)
            await server.thesis("add", THESIS)
            await server.thesis("beliefs", "add", "beliefs.yaml")
            await server.start()
            await ana.command("watch qlfx", desk)
            for filing, button in ((Q1, "Approve the rest"), (Q2, "Approve")):
                await ana.upload(filing.name, filing.read_bytes(), desk, "@Thesis check qlfx")
                await server.idle()
                words = ["Free cash flow keeps"] if button == "Approve" else []
                await ana.click(await slack.message(desk, *words, button=button), button)
                if filing is Q1:
                    await ana.click(await ana.told("Still open"), "Skip these too")
                await server.idle()
            await ana.command("note qlfx Two distributors say that renewals are slower", desk)
            await server.idle()
            await ana.click(await ana.told("Which claim"), "Choose a line", "Services")
            await ana.command("memo QLFX Services outgrows Products", desk)
            await server.idle()
            await server.thesis("backup", target)
    for database in target.glob("*.db"):
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(make(folder, Path(__file__).parent / f"format-{max(migrations())}"))
