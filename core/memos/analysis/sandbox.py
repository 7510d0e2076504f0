"""Runs a model's Python in pydantic-monty: another process, with no files and no network."""

from collections.abc import Mapping
from typing import Any

from pydantic_monty import (
    AsyncMonty,
    CollectString,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySyntaxError,
    ResourceLimits,
)

SECONDS = 2.0
MEMORY = 64 * 1024 * 1024
_PRINTED = 64 * 1024
_LONGEST_ERROR = 1200


class CodeFailed(Exception):
    """The message is for the model, which may try again."""


async def run_code(code: str, inputs: Mapping[str, Any], seconds: float = SECONDS) -> object:
    """What the code leaves in `result`."""
    limits = ResourceLimits(
        max_feed_duration_secs=seconds, max_memory=MEMORY, max_total_sleep_secs=0
    )
    try:
        async with (
            AsyncMonty(max_processes=1, request_timeout=seconds + 5) as pool,
            pool.checkout(limits=limits) as session,
        ):
            return await session.feed_run(
                f"{code}\nresult", inputs=dict(inputs), print_callback=CollectString(_PRINTED)
            )
    except (MontyRuntimeError, MontySyntaxError) as error:
        raise CodeFailed(error.display()[-_LONGEST_ERROR:]) from None
    except MontyCrashedError:
        raise CodeFailed("The code ran out of time or memory.") from None
    except (MontyError, ValueError) as error:
        raise CodeFailed(str(error)[:_LONGEST_ERROR]) from None
