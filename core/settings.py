"""Settings, from the environment or a `.env` file in the working folder."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import BadInput

_ENV_FILE, _ENV_ENCODING = Path(".env"), "utf-8-sig"
_ENV_LINE = re.compile(r"^[ \t]*(?:export )?([^#=\n]+)=[ \t]*(.*)", re.MULTILINE)
_CURLY_QUOTES = "“”‘’„‚‟‛«»‹›″′＂＇"
_FREE_TEXT = ("thesis_home", "sec_user_agent")
"""These may hold a name, with its apostrophes and spaces."""


class Mistake(NamedTuple):
    message: str
    """Names the setting and the next step, and never holds the value."""
    fatal: bool
    """False where the setting works even so."""


class Settings(BaseSettings):
    """Each field is the environment variable of the same name, in capitals."""

    model_config = SettingsConfigDict(
        env_file=_ENV_FILE, env_file_encoding=_ENV_ENCODING, env_ignore_empty=True, extra="ignore"
    )

    thesis_home: Path = Field(default_factory=lambda: user_data_path("thesis", appauthor=False))

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"

    thesis_model: str | None = None
    thesis_fallback_model: str | None = None
    thesis_model_concurrency: int = Field(default=4, ge=1)
    thesis_model_timeout: float = Field(default=60, gt=0)
    thesis_reasoning_effort: str | None = None
    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None

    thesis_embedding_model: str | None = None
    embedding_api_key: SecretStr | None = None
    embedding_base_url: str | None = None

    sec_user_agent: str | None = None
    sec_www_url: str = "https://www.sec.gov"
    sec_data_url: str = "https://data.sec.gov"

    thesis_yahoo: bool = True

    thesis_read_timeout: float = Field(default=60, gt=0)
    thesis_poll_seconds: float = Field(default=300, gt=0)
    thesis_feed_seconds: float = Field(default=10, ge=0)
    thesis_log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    thesis_host: str = "127.0.0.1"
    thesis_port: int = Field(default=8000, ge=0, le=65535)
    thesis_api_token: SecretStr | None = None

    @field_validator("thesis_home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("thesis_log_level", mode="before")
    @classmethod
    def _capitals(cls, level: str) -> str:
        return level.upper()

    @field_validator("thesis_reasoning_effort")
    @classmethod
    def _lower_case(cls, effort: str | None) -> str | None:
        return effort and effort.strip().lower()

    @property
    def wants_slack(self) -> bool:
        return bool(self.slack_bot_token or self.slack_app_token or self.slack_signing_secret)

    @property
    def serves_without_slack(self) -> bool:
        """Whether the API or the watcher gives a server something to do."""
        return bool(self.thesis_api_token or self.sec_user_agent)

    def secrets(self) -> list[str]:
        """Every secret that is set, so that logs and errors can be cleaned of them."""
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]

    def mistakes(self) -> list[Mistake]:
        """Each setting that holds a stray quote or an invisible character, as pasting leaves."""
        found = list(_unread_lines(self.model_fields_set))
        for name, value in self:
            text = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
            parts = value.parts if isinstance(value, Path) else [text]
            strays = (_stray(part, free_text=name in _FREE_TEXT) for part in parts)
            if name in self.model_fields_set and (stray := next(filter(None, strays), None)):
                # The API's token is the user's own choice, and may really end in a quote.
                works = name in _FREE_TEXT or (name == "thesis_api_token" and text.isascii())
                found.append(Mistake(_retype(name, stray), fatal=not works))
        return found


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message repeats the value, which may be a secret.
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        if stray := _stray(str(first["input"])):
            raise BadInput(_retype(name, stray)) from None
        raise BadInput(
            f"{name} is not valid ({first['msg']}). Correct it in the environment or in .env."
        ) from None
    except UnicodeDecodeError:
        raise BadInput(".env is not UTF-8 text. Save it again as UTF-8.") from None


def _stray(text: str, *, free_text: bool = False) -> str | None:
    """What the text holds that its writer cannot have meant, in words that give none of it away."""
    text = text.strip()
    ends = text[:1] + text[-1:]
    if any(mark in _CURLY_QUOTES for mark in (ends if free_text else text)):
        return "a curly quote"
    if any(mark in "\"'`" for mark in ends):
        return "a stray quote"
    for mark in text:
        if not mark.isprintable() and not (free_text and mark.isspace()):
            return f"an invisible character ({unicodedata.name(mark, 'a control code').lower()})"
    return None


def _unread_lines(read: set[str]) -> Iterator[Mistake]:
    """The settings in `.env` that its parser passed over, which would seem not to be set."""
    text = _ENV_FILE.read_text(_ENV_ENCODING) if _ENV_FILE.is_file() else ""
    for written, value in _ENV_LINE.findall(text):
        name = re.sub(r"\W", "", written).lower()
        unclosed = value.startswith(('"', "'")) and value.count(value[0]) == 1
        stray = "a straight quote that no straight quote closes" if unclosed else _stray(written)
        if stray and name in Settings.model_fields and name not in read:
            yield Mistake(_retype(name, stray), fatal=True)


def _retype(name: str, stray: str) -> str:
    return (
        f"{name.upper()} holds {stray}. "
        "Type its line again without that, in the environment or in .env."
    )
