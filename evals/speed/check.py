"""From an upload's arrival in Slack to the first card, and to every verdict.

    python -m evals.speed.check [DATA] [--peer COMMAND] [--runs N]

Each run has a new server, warmed by one check of the fictional sample, so nothing of the filing is
cached. The peer's command takes a filing and a thesis, prints {"seconds": …}, and runs in between.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from core.store.store import open_store
from evals.cases import command_line
from tests.fakes.slack.process import Server
from tests.fakes.slack.server import FakeSlack
from tests.support.company import Q2, THESIS

FILING, ITS_THESIS = "filings/aapl-10-k-2024-11-01.html", "theses/aapl.yaml"
STARTS = 9


async def one_check(filing: Path, thesis: Path, folder: str) -> dict[str, float]:
    async with FakeSlack() as slack, Server(slack, folder) as server:
        ana = slack.person("UANA")
        warm, desk = slack.channel("CWARM", ana), slack.channel("CDESK", ana)
        await server.thesis("add", THESIS)
        name = (await server.thesis("add", thesis))["id"]
        await server.start()
        await ana.upload(Q2.name, Q2.read_bytes(), warm, "@Thesis check qlfx")
        await server.idle()

        data, clock, arrived = filing.read_bytes(), time.time(), time.monotonic()
        await ana.upload(filing.name, data, desk, f"@Thesis check {name}")
        await slack.message(desk, "the last decision")
        card = next(
            call
            for call in slack.called("chat.postMessage")
            if call.at > arrived and '"Reject"' in json.dumps(call.args)
        )
        async with open_store(server.home) as store:
            (run,) = await store.runs.of_thesis(name)
            events = await store.runs.events(run_id=run.id)
        ready = next(event.at for event in events if event.kind == "awaiting_review")
        steps = {f"  {step}": seconds for step, seconds in run.timings.items()}
        return {"first card": card.at - arrived, "every verdict": ready.timestamp() - clock} | steps


def start_times(thesis: Path) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as home:

        def timed(*arguments: str) -> float:
            started = time.monotonic()
            command = [str(Path(sys.executable).with_name("thesis")), *arguments]
            subprocess.run(command, env={"THESIS_HOME": home}, capture_output=True, check=True)
            return time.monotonic() - started

        timed("add", str(thesis))
        commands = ("--help", "list", "show aapl")
        return {f"thesis {c}": [timed(*c.split()) for _ in range(STARTS)] for c in commands}


def main() -> None:
    parser = command_line()
    parser.add_argument("--peer")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    filing, thesis = (options.data.absolute() / name for name in (FILING, ITS_THESIS))
    times = defaultdict(list)
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as folder:
            for name, seconds in asyncio.run(one_check(filing, thesis, folder)).items():
                times[name].append(seconds)
        if options.peer:
            printed = subprocess.check_output([options.peer, filing, thesis])
            times["peer's evidence"].append(json.loads(printed)["seconds"])
    peer = median(times["peer's evidence"]) if options.peer else None
    print(f"{'':18}{'median':>8}{'range':>15}{'of the peer':>13}")
    for name, all_of in (times | start_times(thesis)).items():
        compared = peer and name in ("first card", "every verdict")
        share = f"{median(all_of) / peer:13.2f}" if compared else ""
        print(f"{name:18}{median(all_of):6.2f} s{min(all_of):7.2f} to {max(all_of):.2f}{share}")


if __name__ == "__main__":
    main()
