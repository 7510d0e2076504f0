import json
import logging
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bot.terminal.main import run
from core.desk.desk import open_desk
from core.services import embeddings
from core.settings import Settings
from core.workflows import workbench
from core.workflows.reading.parsers import Parsers

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """A data folder of the test's own, and none of the developer's settings or keys."""
    for name in list(os.environ):
        if name.lower() in Settings.model_fields:
            monkeypatch.delenv(name)
    monkeypatch.setenv("THESIS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("THESIS_YAHOO", "off")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def warm():
    """Tests share the parser processes and the model's vectors, as a server's checks do.

    Starting a parser and embedding the sample company again in each test is slow.
    """
    pools = {}

    class Kept(Parsers):
        def close(self):
            pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            workbench, "Parsers", lambda seconds: pools.setdefault(seconds, Kept(seconds))
        )
        patch.setattr(
            embeddings._MiniLM, "_mean_of_tokens", cache(embeddings._MiniLM._mean_of_tokens)
        )
        yield
    for pool in pools.values():
        Parsers.close(pool)


@pytest.fixture(scope="session")
def shared():
    """The folder of real filings and recordings. Tests that ask for it are skipped without it."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED


@pytest.fixture
async def desk():
    async with open_desk(Settings()) as opened:
        yield opened


@dataclass
class Printed:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def thesis(capsys):
    """Runs the `thesis` command in this process."""

    def command(*arguments):
        status = run([str(one) for one in arguments])
        return Printed(status, *capsys.readouterr())

    handlers = logging.root.handlers[:]
    yield command
    logging.root.handlers = handlers
