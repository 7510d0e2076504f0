"""A model's order for a claim's evidence. It can move passages, never add or drop one."""

from collections.abc import Sequence

from pydantic import Field

from core.filings.citation import Citation
from core.record import Record
from core.services.model import Model, ModelFailed, Usage
from core.theses.thesis import Claim
from core.verdicts.model import prompts
from core.verdicts.model.gates import Tripped, resolve


class Ranking(Record):
    passages: list[int] = Field(description="Keys, best first")


async def rerank(
    model: Model, claim: Claim, pack: Sequence[Citation], usage: Usage
) -> tuple[Citation, ...]:
    """Passages that the model leaves out follow in their old order. On any trouble, all do."""
    if len(pack) < 2:
        return tuple(pack)
    try:
        ranking = await model.ask(
            Ranking, prompts.RERANK, prompts.rerank_prompt(claim, pack), usage
        )
        first = resolve(ranking.passages, pack)
    except (ModelFailed, Tripped):
        return tuple(pack)
    return (*first, *(passage for passage in pack if passage not in first))
