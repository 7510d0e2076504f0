"""Settings as people really paste them."""

from pathlib import Path

import pytest

from core.errors import BadInput
from core.settings import Settings, load_settings

SECRET = "xoxb-12-hush"


def mistakes(text):
    Path(".env").write_text(text, encoding="utf-8")
    return load_settings().mistakes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"SLACK_BOT_TOKEN=“{SECRET}”", "a curly quote"),
        (f'SLACK_BOT_TOKEN="‘{SECRET}’"', "a curly quote"),
        (f'SLACK_BOT_TOKEN={SECRET}"', "a stray quote"),
        (f"SLACK_BOT_TOKEN=`{SECRET}`", "a stray quote"),
        (f'export SLACK_BOT_TOKEN="{SECRET}”', "no straight quote closes"),
        (f"SLACK_BOT_TOKEN={SECRET}\u200b", "zero width space"),
        (f"SLACK_BOT_TOKEN={SECRET}\xa0more", "no-break space"),
        (f"\u200bSLACK_BOT_TOKEN={SECRET}", "zero width space"),
    ],
)
def test_a_stray_character_is_named_and_the_secret_is_not(line, cause):
    (mistake,) = mistakes(line)
    assert mistake.fatal
    assert mistake.message.startswith("SLACK_BOT_TOKEN holds")
    assert cause in mistake.message
    assert "hush" not in mistake.message


@pytest.mark.parametrize("name", [name.upper() for name in Settings.model_fields])
def test_every_setting_is_looked_at(name, monkeypatch):
    monkeypatch.setenv(name, "“1”")
    try:
        (message,) = (mistake.message for mistake in load_settings().mistakes())
    except BadInput as error:
        message = str(error)
    assert message.startswith(f"{name} holds a curly quote.")


def test_what_is_well_written_is_no_mistake():
    lines = [
        f'\ufeffSLACK_BOT_TOKEN="{SECRET}" # Ana’s',
        "SEC_USER_AGENT=O’Neil & Société ana@example.com",
        "THESIS_API_TOKEN=it's-long",
        'THESIS_MODEL=""',
        "# OPENAI_API_KEY='",
        "ANOTHER_PROGRAMS=“own”",
    ]
    assert mistakes("\r\n".join(lines)) == []


def test_a_setting_that_works_even_so_is_not_fatal():
    found = mistakes("SEC_USER_AGENT=“Ana ana@example.com”\nTHESIS_API_TOKEN=long'")
    assert [mistake.fatal for mistake in found] == [False, False]


@pytest.mark.parametrize("command", ["doctor", "serve"])
def test_the_doctor_and_the_server_name_it(thesis, command):
    Path(".env").write_text(f"SLACK_BOT_TOKEN=“{SECRET}”", encoding="utf-8")
    result = thesis(command)
    assert result.status == 2
    assert "SLACK_BOT_TOKEN holds a curly quote" in result.err
    assert "hush" not in result.out + result.err
