"""The systemd unit lives in the docs alone, so it is checked from there."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parent.parent / "docs" / "operations.md"
INSTALLED = "/usr/local/bin/thesis"

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


@pytest.fixture
def unit():
    (text,) = re.findall(r"```ini\n(\[Unit\].*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    return text


def verify(unit, folder):
    """The status and the complaints, since an unknown setting is only a warning."""
    file = folder / "thesis.service"
    # The program has to exist, and is not run.
    file.write_text(unit.replace(INSTALLED, f'"{sys.executable}"'), encoding="utf-8")
    done = subprocess.run(["systemd-analyze", "verify", file], capture_output=True, text=True)
    # It also reports on the machine's own units.
    return done.returncode, [line for line in done.stderr.splitlines() if file.name in line]


def test_systemd_accepts_the_unit(unit, tmp_path):
    assert f"\nExecStart={INSTALLED} serve\n" in unit
    assert verify(unit, tmp_path) == (0, [])


def test_a_misspelt_setting_would_be_noticed(unit, tmp_path):
    _, (complaint,) = verify(unit.replace("\nRestartSec=", "\nRestartSecs="), tmp_path)
    assert "RestartSecs" in complaint
