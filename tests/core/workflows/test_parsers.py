import os
import signal
import threading

import msgspec
import pytest

from core.errors import BadInput
from core.filings.document import Document
from core.filings.read import read_filing
from core.workflows.reading import parsers as module
from core.workflows.reading.parsers import Parsers
from tests.support.company import Q2, report

LONG = report(discussion=[f"Paragraph {n} says that sales rose {n}%." for n in range(60_000)])


@pytest.fixture
def parsers():
    pool = Parsers(seconds=60)
    yield pool
    pool.close()


def test_a_document_crosses_between_processes_unchanged(parsers):
    packed = parsers.parse(Q2.read_bytes(), "q2.html")

    assert msgspec.msgpack.decode(packed, type=Document) == read_filing(Q2.read_bytes())


def test_a_file_that_kills_its_parser_fails_alone(parsers):
    parsers.warm()
    (process,) = parsers._all
    threading.Timer(0.05, os.kill, [process.pid, signal.SIGKILL]).start()

    with pytest.raises(BadInput, match=r"long\.html crashed the reader"):
        parsers.parse(LONG, "long.html")
    assert parsers.parse(Q2.read_bytes(), "q2.html")


def test_a_file_that_hangs_its_parser_is_given_up_on(monkeypatch):
    monkeypatch.setattr(module, "SECONDS_PER_MB", 0)

    with pytest.raises(BadInput, match="took over"):
        Parsers(seconds=0.01).parse(LONG, "long.html")


def test_a_folder_named_like_our_package_is_not_imported(parsers, tmp_path):
    (tmp_path / "core").mkdir()
    (tmp_path / "core" / "__init__.py").write_text("raise SystemExit")

    assert parsers.parse(Q2.read_bytes(), "q2.html")
