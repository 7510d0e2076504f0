"""Settings, from the environment or a `.env` file in the working folder."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import BadInput


class Settings(BaseSettings):
    """Each field is the environment variable of the same name, in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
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


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message repeats the value, which may be a secret.
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        raise BadInput(
            f"{name} is not valid ({first['msg']}). Correct it in the environment or in .env."
        ) from None
    except UnicodeDecodeError:
        raise BadInput(".env is not UTF-8 text. Save it again as UTF-8.") from None
