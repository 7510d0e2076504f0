"""Asks a model, and once more if a gate refuses its reply."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

from core.services.model import Model, ModelFailed, Usage
from core.verdicts.model import prompts
from core.verdicts.model.gates import Gate, Tripped

Reply = TypeVar("Reply", bound=BaseModel)
Passed = TypeVar("Passed")


async def through_gates(
    model: Model,
    reply: Reply,
    gates: Callable[[Reply], Passed],
    instructions: str,
    prompt: str,
    usage: Usage,
) -> Passed:
    """What `gates` make of the reply to `prompt`, or else of a second that was told the fault."""
    try:
        return gates(reply)
    except Tripped as tripped:
        if tripped.gate is Gate.INSTRUCTION:  # It could obey the passage again, and cite another.
            raise
        again = prompts.retry_prompt(prompt, reply.model_dump_json(), tripped.told)
        try:
            return gates(await model.ask(type(reply), instructions, again, usage))
        except ModelFailed:
            raise tripped from None
