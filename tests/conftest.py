import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bot.terminal.main import run
from core.desk.desk import open_desk
from core.settings import Settings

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
