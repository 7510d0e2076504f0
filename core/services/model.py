"""The chat model: any endpoint that speaks OpenAI's Chat Completions with a JSON schema."""

import asyncio
import json
import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from core.errors import OutsideFailure
from core.record import Record
from core.services.retry_after import seconds_to_wait
from core.settings import Settings

if TYPE_CHECKING:
    from openai import APIStatusError, AsyncOpenAI
    from openai.types.chat import ChatCompletion

T = TypeVar("T", bound=BaseModel)

OPENAI_URL = "https://api.openai.com/v1"
PAUSES = (0.5, 2.0)
"""Seconds before each retry, where the endpoint names no delay of its own."""


class ModelFailed(OutsideFailure):
    """The message is always ours: providers repeat keys and prompts in their error bodies."""


class _Passing(ModelFailed):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass
class Usage:
    """What a run has spent. Calls overlap, so `seconds` can exceed the run's own time."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0

    def add(self, other: "Usage") -> None:
        self.calls += other.calls
        self.prompt_tokens += other.prompt_tokens
        self.completion_tokens += other.completion_tokens
        self.seconds += other.seconds


class Ping(Record):
    ok: bool


class Model:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.spent = Usage()
        """By every call of this process."""
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.thesis_model_concurrency)
        self._opening = asyncio.Lock()
        self._client: AsyncOpenAI | None = None

    async def ask(self, schema: type[T], system: str, user: str, usage: Usage) -> T:
        """One reply in the shape of `schema`, from the model or else from its fallback.

        The time limit is each model's own, covers its retries, and starts once a slot is free.
        """
        async with self._slots:
            try:
                return await self._ask(self.name, schema, system, user, usage)
            except ModelFailed as failure:
                fallback = self._settings.thesis_fallback_model
                if fallback is None:
                    raise
                try:
                    return await self._ask(fallback, schema, system, user, usage)
                except ModelFailed:
                    raise ModelFailed(f"{failure} The fallback model failed too.") from None

    async def ping(self) -> None:
        """Raise ModelFailed unless each configured model answers in a schema."""
        for name in filter(None, (self.name, self._settings.thesis_fallback_model)):
            try:
                await self._ask(name, Ping, "This is a test.", "Set ok to true.", Usage())
            except ModelFailed as failure:
                raise ModelFailed(f"{name}: {failure}") from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    async def _ask(self, name: str, schema: type[T], system: str, user: str, usage: Usage) -> T:
        client = await self._open()
        limit = self._settings.thesis_model_timeout
        started = time.monotonic()
        pauses = list(PAUSES)
        spent = Usage()
        try:
            async with asyncio.timeout(limit):
                while True:
                    try:
                        completion = await _complete(client, name, schema, system, user, spent)
                        return _parse(completion, schema)
                    except _Passing as failure:
                        if not pauses:
                            raise
                        pause = pauses.pop(0)
                        if failure.retry_after is not None:
                            pause = failure.retry_after
                        if time.monotonic() + pause >= started + limit:
                            raise
                    await asyncio.sleep(pause)
        except TimeoutError:
            raise ModelFailed(
                f"The model did not answer within {limit:g} s. "
                "Try again, or raise THESIS_MODEL_TIMEOUT."
            ) from None
        finally:
            spent.seconds = time.monotonic() - started
            usage.add(spent)
            self.spent.add(spent)

    async def _open(self) -> "AsyncOpenAI":
        async with self._opening:
            if self._client is None:
                # Importing openai takes a second or more, and Slack waits only three.
                self._client = await asyncio.to_thread(_connect, self._settings)
            return self._client


def open_model(settings: Settings) -> Model | None:
    """None unless THESIS_MODEL is set. Nothing is loaded or sent until the first question."""
    return Model(settings.thesis_model, settings) if settings.thesis_model else None


def _connect(settings: Settings) -> "AsyncOpenAI":
    key, url = settings.openai_api_key, settings.openai_base_url
    if key is None and url is None:
        raise ModelFailed("OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL.")
    # A local endpoint needs no key, but the client insists on one.
    token = key.get_secret_value().strip() if key else "none"
    if not re.fullmatch(r"[ -~]+", token):
        raise ModelFailed("OPENAI_API_KEY holds a character that no key has. Copy it again.")

    import httpx2
    from openai import AsyncOpenAI

    try:
        # Retries and the time limit are ours, since the client's limit restarts with each byte.
        client = AsyncOpenAI(api_key=token, base_url=url or OPENAI_URL, max_retries=0, timeout=None)
        if client.base_url.scheme not in ("http", "https"):
            raise ValueError
    except (ValueError, httpx2.InvalidURL):
        raise ModelFailed("OPENAI_BASE_URL is not an http(s) address. Correct it.") from None
    _ = client.chat.completions  # The larger half of the import happens on first access.
    return client


async def _complete(
    client: "AsyncOpenAI", name: str, schema: type[BaseModel], system: str, user: str, usage: Usage
) -> "ChatCompletion":
    import openai

    shape = openai.pydantic_function_tool(schema)["function"]["parameters"]
    # Some servers enforce the schema without showing it to the model.
    described = json.dumps(shape, separators=(",", ":"), ensure_ascii=False)
    usage.calls += 1
    try:
        # No temperature and no cap on tokens, since endpoints differ on both. Time is the cap.
        completion = await client.chat.completions.create(
            model=name,
            messages=[
                {"role": "system", "content": f"{system}\n\nReply in JSON, as:\n{described}"},
                {"role": "user", "content": user.encode(errors="replace").decode()},
            ],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": schema.__name__, "schema": shape, "strict": True},
            },
        )
    except openai.APIStatusError as error:
        raise _refused(error) from None
    except openai.APIConnectionError:
        raise _Passing(
            "The model's endpoint could not be reached. Check OPENAI_BASE_URL, or try again."
        ) from None
    except (openai.OpenAIError, ValueError):
        raise _not_a_completion() from None
    # The client validates nothing: a proxy's page arrives as a string, an error as no choices.
    spent = getattr(completion, "usage", None)
    usage.prompt_tokens += _tokens(spent, "prompt_tokens")
    usage.completion_tokens += _tokens(spent, "completion_tokens")
    return completion


def _tokens(spent: object, kind: str) -> int:
    count = getattr(spent, kind, None)
    return count if isinstance(count, int) else 0


def _parse(completion: "ChatCompletion", schema: type[T]) -> T:
    try:
        choice = completion.choices[0]
        refusal, content = choice.message.refusal, choice.message.content
    except (AttributeError, LookupError, TypeError):
        raise _not_a_completion() from None
    if refusal or choice.finish_reason == "content_filter":
        raise ModelFailed("The model refused to answer.")
    if choice.finish_reason == "length":
        raise ModelFailed("The model's reply was cut off.")
    try:
        return schema.model_validate_json(_json_in(content) if isinstance(content, str) else "")
    except ValidationError:
        raise ModelFailed("The model's reply was not the JSON asked for.") from None


def _json_in(content: str) -> str:
    """Endpoints that cannot enforce a schema fence the JSON, introduce it, or think aloud first."""
    if not content.lstrip().startswith("{"):
        content = content.rpartition("</think>")[2]
    return content[content.find("{") : content.rfind("}") + 1]


def _not_a_completion() -> ModelFailed:
    return ModelFailed("The endpoint's reply was not a chat completion. Check OPENAI_BASE_URL.")


def _refused(error: "APIStatusError") -> ModelFailed:
    status = error.status_code
    wait = seconds_to_wait(error.response.headers.get("retry-after"))
    if status in (401, 403):
        return ModelFailed(
            f"The model's endpoint refused the key ({status}). Check OPENAI_API_KEY."
        )
    if status == 404:
        return ModelFailed(
            "The endpoint has no such model (404). Check THESIS_MODEL and OPENAI_BASE_URL."
        )
    if error.code == "insufficient_quota":
        return ModelFailed("The model's quota is used up (429). Check the account's billing.")
    if status == 429:
        return _Passing("The model is rate limited (429). Try again later.", wait)
    if status == 408 or status >= 500:
        return _Passing(f"The model's endpoint is failing ({status}). Try again later.", wait)
    return ModelFailed(
        f"The model's endpoint rejected the request ({status}). "
        "Check that the model takes JSON schemas and has a context of 16,000 tokens."
    )
