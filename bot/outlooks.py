"""A forecast's JSON, which the terminal and the API share."""

from typing import Any

from pydantic import BaseModel

from core.desk.forecasts import Outlook
from core.market.falsifiers import Chance
from core.market.forecast import Odds, Touch


class LatestFigure(BaseModel):
    value: float
    unit: str
    period: str
    period_label: str
    formula: str


class FalsifierData(Chance):
    figure: LatestFigure | None


class BaseCase(BaseModel):
    """The odds without the drift and the shock that were asked for."""

    quantiles: dict[int, float]
    levels: list[Touch]


class Scenario(BaseModel):
    question: str
    pathway: list[dict[str, str]]
    cancelled: list[dict[str, str | None]]


class OutlookData(Odds):
    base: BaseCase | None
    thesis: str | None
    falsifiers: list[FalsifierData]
    scenario: Scenario | None


def outlook_data(outlook: Outlook) -> dict[str, Any]:
    base, pathway = outlook.base, outlook.pathway
    return outlook.forecast.model_dump(mode="json", exclude={"fan", "past"}) | {
        "base": base and base.model_dump(mode="json", include={"quantiles", "levels"}),
        "thesis": outlook.holding and outlook.holding.id,
        "falsifiers": [
            one.model_dump(exclude={"latest"})
            | {
                "figure": one.latest
                and one.latest.model_dump(include={"unit", "period", "formula"})
                | {"value": float(one.latest.value), "period_label": one.latest.period_label}
            }
            for one in outlook.falsifiers
        ],
        "scenario": pathway
        and {
            "question": pathway.question,
            "pathway": [{"id": step.node.id, "text": step.node.text} for step in pathway.steps],
            "cancelled": [{"id": c.node.id, "by": c.by and c.by.id} for c in pathway.cancelled],
        },
    }
