"""A large book of watched theses, with real reports for its companies to file."""

import re
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from core.desk.desk import Desk
from core.filings.read import read_filing
from core.theses.access import Actor
from core.theses.thesis import Claim, Thesis
from evals.cases import OWN_CLAIMS, OWN_DATA, load_cases
from tests.fakes.edgar import FakeEdgar

Report = tuple[Path, str, list[Claim]]

CLAIMS = 8
CASES = (
    *("cases.jsonl", "natural_cases.jsonl", "sector_cases.jsonl"),
    *(OWN_CLAIMS, OWN_DATA / "natural.jsonl"),
)


def resident_bytes(pid: int, *, children: bool = True) -> int:
    """Of a process, and of its parsers."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        tasks = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = re.search(r"VmRSS:\s+(\d+)", status)
    theirs = sum(resident_bytes(int(child)) for child in " ".join(tasks).split())
    return (int(own[1]) * 1024 if own else 0) + theirs * children


def reports_in(data: Path) -> list[Report]:
    """Each with its form, and the claims written for it or else for its company."""
    claims = defaultdict(dict)
    for case in (case for file in CASES for case in load_cases(data, file)):
        for about in (case.filing, case.ticker.lower()):
            claims[about][case.claim.text] = case.claim
    reports = []
    for path in sorted((data / "filings").iterdir()):
        named = re.search("10-[KQ]", path.name.upper())
        form = named[0] if named else read_filing(path.read_bytes()).form
        its = claims[path] or claims[path.name.partition("-")[0]]
        if its and form in ("10-K", "10-Q", "20-F"):
            reports.append((path, form, list(its.values())))
    return reports


def _claims(written: list[Claim], copy: int) -> tuple[Claim, ...]:
    start = copy * CLAIMS % len(written)
    chosen = (written[start:] + written[:start])[:CLAIMS]
    return tuple(claim.but(id=f"c{number}") for number, claim in enumerate(chosen))


async def open_book(
    desk: Desk, edgar: FakeEdgar, reports: list[Report], theses: int, channels: list[str]
) -> None:
    """Watch the companies T0, T1 and so on, each with claims on the report of its place in turn."""
    for number in range(theses):
        claims = _claims(reports[number % len(reports)][2], number // len(reports))
        thesis = Thesis(id=f"t{number}", ticker=f"T{number}", title="A thesis", claims=claims)
        await watch(desk, edgar, thesis, 1000 + number, channels[number % len(channels)])


async def watch(desk: Desk, edgar: FakeEdgar, thesis: Thesis, cik: int, channel: str) -> None:
    edgar.company(thesis.ticker, cik, f"Company {cik}")
    owner = Actor(name="UANALYST0", channel=channel)
    with patch("core.services.edgar.http.GAP", 0):  # This desk only. The server keeps its pace.
        await desk.theses.create(owner, thesis)
        await desk.watching.watch(owner, thesis.id)
