"""The chat model: any endpoint that speaks OpenAI's Chat Completions."""

import asyncio
import json
import random
import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from core.record import Record
from core.services.model_replies import (
    ModelFailed,
    RateLimited,
    Rejected,
    Transient,
    answer_in,
    failure_of,
    not_a_completion,
)
from core.settings import Settings

if TYPE_CHECKING:
    from openai import AsyncOpenAI
    from openai.types.chat import ChatCompletion

__all__ = ["Model", "ModelFailed", "Ping", "Usage", "open_model"]

T = TypeVar("T", bound=BaseModel)

OPENAI_URL = "https://api.openai.com/v1"
PAUSES = (0.5, 2.0)
"""The most seconds before each retry, where the endpoint names no delay of its own."""
RATE_LIMIT_PAUSES = (2.0, 4.0, 8.0, 16.0, 30.0)
"""The same after a 429. Limits are counted by the minute, so these add up to one."""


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


@dataclass(frozen=True, slots=True)
class _Question:
    model: str
    schema: type[BaseModel]
    system: str
    user: str
    effort: str | None


class Model:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.spent = Usage()
        """By every call of this process."""
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.thesis_model_concurrency)
        self._opening = asyncio.Lock()
        self._client: AsyncOpenAI | None = None
        self._formats: dict[str, str | None] = {}
        """The `response_format` of each model that has refused a schema. None sends none."""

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
        question = _Question(name, schema, system, user, self._settings.thesis_reasoning_effort)
        limit = self._settings.thesis_model_timeout
        started = time.monotonic()
        spent = Usage()
        try:
            async with asyncio.timeout(limit):
                completion = await self._retry(client, question, spent, started + limit)
                return answer_in(completion, schema)
        except TimeoutError:
            raise ModelFailed(
                f"The model did not answer within {limit:g} s. "
                "Try again, or raise THESIS_MODEL_TIMEOUT."
            ) from None
        finally:
            spent.seconds = time.monotonic() - started
            usage.add(spent)
            self.spent.add(spent)

    async def _retry(
        self, client: "AsyncOpenAI", question: _Question, usage: Usage, deadline: float
    ) -> "ChatCompletion":
        """Ask again after a pause if the failure may pass, and more plainly if rejected."""
        pauses = {Transient: iter(PAUSES), RateLimited: iter(RATE_LIMIT_PAUSES)}
        kind = first = self._formats.get(question.model, "json_schema")
        while True:
            try:
                completion = await _complete(client, question, kind, usage)
            except Rejected as rejection:
                # Endpoints word a refused schema in many ways, so any rejection may be one.
                if kind == "json_schema":
                    kind = "json_object"
                elif kind and rejection.names_format:
                    kind = None
                else:
                    raise
            except Transient as failure:
                if (longest := next(pauses[type(failure)], None)) is None:
                    raise
                # The jitter keeps calls that failed together from returning together.
                asked = failure.retry_after
                pause = random.uniform(longest / 2, longest) if asked is None else asked
                if time.monotonic() + pause >= deadline:
                    raise
                await asyncio.sleep(pause)
            else:
                if kind != first:  # Only now is it known that the format was the cause.
                    self._formats[question.model] = kind
                return completion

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
    client: "AsyncOpenAI", question: _Question, kind: str | None, usage: Usage
) -> "ChatCompletion":
    """One request, with `kind` as the type of its `response_format`."""
    import openai

    shape = openai.pydantic_function_tool(question.schema)["function"]["parameters"]
    # Some servers hide the schema from the model, and some ignore it altogether.
    described = json.dumps(
        _in_brief(shape) | {"title": shape["title"]}, separators=(",", ":"), ensure_ascii=False
    )
    options: dict[str, Any] = {"response_format": {"type": kind}} if kind else {}
    if kind == "json_schema":
        named = {"name": question.schema.__name__, "schema": shape, "strict": True}
        options["response_format"]["json_schema"] = named
    if question.effort:
        options["reasoning_effort"] = question.effort
    system = f"{question.system}\n\nReply with one JSON object, with all these fields:\n{described}"
    usage.calls += 1
    try:
        # No temperature and no cap on tokens, since endpoints differ on both. Time is the cap.
        completion: ChatCompletion = await client.chat.completions.create(
            model=question.model,
            messages=[
                {"role": "system", "content": system},
                {"role": "user", "content": question.user.encode(errors="replace").decode()},
            ],
            **options,
        )
    except openai.APIStatusError as error:
        raise failure_of(error.response, effort=bool(question.effort)) from None
    except openai.APIConnectionError:
        raise Transient(
            "The model's endpoint could not be reached. Check OPENAI_BASE_URL, or try again."
        ) from None
    except (openai.OpenAIError, ValueError):
        raise not_a_completion() from None
    # The client validates nothing: a proxy's page arrives as a string, an error as no choices.
    spent = getattr(completion, "usage", None)
    usage.prompt_tokens += _tokens(spent, "prompt_tokens")
    usage.completion_tokens += _tokens(spent, "completion_tokens")
    return completion


def _in_brief(schema: Any) -> Any:
    """A JSON schema without what only a validator needs."""
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: _in_brief(one) for name, one in value.items()}
        if key in ("properties", "$defs")
        else value
        for key, value in schema.items()
        if key not in ("title", "required", "additionalProperties")
    }


def _tokens(spent: object, kind: str) -> int:
    count = getattr(spent, kind, None)
    return count if isinstance(count, int) else 0
