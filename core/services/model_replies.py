"""What a model's endpoint sends back: the answer in a completion, or the cause of a refusal."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from core.errors import OutsideFailure
from core.services.retry_after import seconds_to_wait

if TYPE_CHECKING:
    from httpx2 import Response
    from openai.types.chat import ChatCompletion

T = TypeVar("T", bound=BaseModel)

# An error's body has no one shape (Gemini's is an array), so it is searched as text.
_RETRY_DELAY = re.compile(r'"retryDelay"\s*:\s*"([\d.]+)s"')
_NO_QUOTA = re.compile(r'insufficient_quota|"quotaId"\s*:\s*"\w*PerDay')
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](?:length|window|size)|too long", re.IGNORECASE)
_EFFORT = re.compile(r"reasoning|thinking", re.IGNORECASE)
_FORMAT = re.compile(r"response_format|json[ _](?:schema|object|mode)", re.IGNORECASE)
_OBJECT = re.compile(r'\{\s*["}]')


class ModelFailed(OutsideFailure):
    """The message is always ours: providers repeat keys and prompts in their error bodies."""


class Transient(ModelFailed):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class RateLimited(Transient):
    """The endpoint is well, and wants fewer requests."""


class Rejected(ModelFailed):
    """The endpoint does not take the request as it stands, perhaps for its `response_format`."""

    def __init__(self, cause: str, *, names_format: bool) -> None:
        super().__init__(cause)
        self.names_format = names_format


def answer_in(completion: "ChatCompletion", schema: type[T]) -> T:
    """The one answer in the shape of `schema`. Of two that differ, neither is trusted."""
    try:
        choice = completion.choices[0]
        refusal, content = choice.message.refusal, choice.message.content
    except (AttributeError, LookupError, TypeError):
        raise not_a_completion() from None
    if refusal or choice.finish_reason == "content_filter":
        raise ModelFailed("The model refused to answer.")
    if choice.finish_reason == "length":
        raise ModelFailed("The model's reply was cut off.")
    answers = []
    for text in _json_objects(content if isinstance(content, str) else ""):
        with suppress(ValidationError):
            answers.append(schema.model_validate_json(text))
    if not answers or any(answer != answers[0] for answer in answers):
        raise ModelFailed("The model's reply was not the JSON asked for.")
    return answers[0]


def not_a_completion() -> ModelFailed:
    return ModelFailed("The endpoint's reply was not a chat completion. Check OPENAI_BASE_URL.")


def failure_of(response: "Response", *, effort: bool) -> ModelFailed:
    """The cause of an error status. `effort` is whether the request set a reasoning effort."""
    status, body = response.status_code, response.text
    delay = _RETRY_DELAY.search(body)
    wait = seconds_to_wait(response.headers.get("retry-after", delay and delay[1]))
    if status == 402:
        return ModelFailed(
            "The model's account is out of credit (402). Add credit with its provider, "
            "or set OPENAI_API_KEY to the key of an account that has some."
        )
    if _NO_QUOTA.search(body):
        return ModelFailed(f"The model's quota is used up ({status}). Check the account's billing.")
    if status == 404:
        return ModelFailed(
            "The endpoint has no such model (404). Check THESIS_MODEL and OPENAI_BASE_URL."
        )
    if status == 429:
        return RateLimited(
            "The model is rate limited (429). Try again later, or lower THESIS_MODEL_CONCURRENCY.",
            wait,
        )
    if status == 408 or status >= 500:
        return Transient(f"The model's endpoint is failing ({status}). Try again later.", wait)
    return _rejection(status, body, effort)


def _rejection(status: int, body: str, effort: bool) -> ModelFailed:
    if status in (401, 403) or _BAD_KEY.search(body):  # Gemini answers a wrong key with 400.
        return ModelFailed(
            f"The model's endpoint refused the key ({status}). Check OPENAI_API_KEY."
        )
    if status == 413 or _TOO_LONG.search(body):
        return ModelFailed(
            f"The prompt is too long for the model ({status}). It needs a context of 16,000 tokens."
        )
    names_format = bool(_FORMAT.search(body))
    if effort and _EFFORT.search(body) and not names_format:
        return ModelFailed(
            f"The model's endpoint refused the reasoning effort ({status}). "
            "Unset THESIS_REASONING_EFFORT, or set it to a level that this model takes."
        )
    also = ", and try without THESIS_REASONING_EFFORT" if effort else ""
    return Rejected(
        f"The model's endpoint rejected the request ({status}). "
        f"Check that the model answers in JSON and has a context of 16,000 tokens{also}.",
        names_format=names_format,
    )


def _json_objects(content: str) -> Iterator[str]:
    """Each outermost object: with no schema enforced, a model adds fences, prose and thoughts."""
    if not content.lstrip().startswith("{"):
        content = content.rpartition("</think>")[2].partition("<think>")[0]
    decoder, end = json.JSONDecoder(), 0
    while start := _OBJECT.search(content, end):
        try:
            _, end = decoder.raw_decode(content, start.start())
        except json.JSONDecodeError as error:
            end = error.pos
        except (RecursionError, ValueError):
            return
        else:
            yield content[start.start() : end]
