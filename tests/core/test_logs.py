import contextvars
import logging

import pytest

from core.errors import BadInput
from core.logs import current_run, log_to_stderr
from core.settings import load_settings


def test_a_log_line_names_its_run_and_no_secret_even_in_a_traceback(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    log_to_stderr("INFO", ["sk-own-key"])

    def fail():
        current_run.set("r2345")
        try:
            raise ValueError("sk-own-key xoxb-1-abc wss://host/link?ticket=t-1&app=2")
        except ValueError:
            logging.getLogger("core.test").exception("failed")

    contextvars.copy_context().run(fail)

    logged = capsys.readouterr().err
    assert "run=r2345" in logged
    assert "[secret] [secret] wss://host/link?ticket=[secret]&app=2" in logged


def test_a_bad_setting_is_named_without_its_value(monkeypatch):
    monkeypatch.setenv("THESIS_PORT", "pasted-secret")

    with pytest.raises(BadInput, match="THESIS_PORT") as error:
        load_settings()
    assert "pasted-secret" not in str(error.value)
