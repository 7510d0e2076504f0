"""A model's own calculation on the collected rows. It illustrates, and never decides a verdict.

The model sees which rows there are and none of their values, so it has nothing to fit or retype.
"""

import random
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from core.memos.analysis.sandbox import CodeFailed, run_code
from core.record import Record
from core.verdicts.model.advice import gives_advice
from core.verdicts.model.gates import holds_link
from core.verdicts.model.numbers import Kind, numbers_in

TRIES = 5
LONGEST_CODE = 3000

_Label = Annotated[str, Field(min_length=1, max_length=90)]
_Value = Annotated[float, Field(allow_inf_nan=False, gt=-1e15, lt=1e15)]
_Unit = Literal["percent", "points", "ratio", "count", "usd", "eur", "gbp", "jpy"]


class Row(Record):
    company: str
    item: str
    period: str
    end: date
    value: float
    unit: str


class MemoCode(Record):
    """What the model replies."""

    code: str | None = Field(description="Python, or null if the rows allow nothing useful")


class Computed(Record):
    label: _Label
    value: _Value
    unit: _Unit


class Series(Record):
    name: _Label
    values: tuple[_Value | None, ...]


class Chart(Record):
    title: _Label
    kind: Literal["line", "bar"]
    unit: _Unit
    labels: tuple[_Label, ...] = Field(min_length=1, max_length=24)
    series: tuple[Series, ...] = Field(min_length=1, max_length=4)

    @model_validator(mode="after")
    def _one_value_a_label(self) -> Self:
        if any(len(one.values) != len(self.labels) for one in self.series):
            raise ValueError("each series needs one value, or None, for each label")
        return self


class Result(Record):
    figures: tuple[Computed, ...] = Field(min_length=1, max_length=6)
    chart: Chart | None = None


class Attempt(Record):
    code: str | None
    result: Result | None = None
    error: str | None = None


async def attempt(code: str, rows: Sequence[Row]) -> Attempt:
    try:
        if len(code) > LONGEST_CODE:
            raise CodeFailed(f"The code is over {LONGEST_CODE} characters long.")
        result = await _result(code, rows)
        _check_words(code, result)
        await _check_computed(code, rows, result)
    except CodeFailed as failure:
        return Attempt(code=code[:LONGEST_CODE], error=str(failure))
    return Attempt(code=code, result=result)


async def _result(code: str, rows: Sequence[Row]) -> Result:
    returned = await run_code(code, {"rows": [row.model_dump(mode="json") for row in rows]})
    try:
        return Result.model_validate(returned)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("result", *first["loc"])))
        raise CodeFailed(f"{where}: {first['msg']}") from None


def _check_words(code: str, result: Result) -> None:
    """The code is printed too, comments and all."""
    words = [figure.label for figure in result.figures]
    if chart := result.chart:
        words += [chart.title, *chart.labels, *(series.name for series in chart.series)]
    if any(gives_advice(text) or holds_link(text) for text in (*words, *code.split("#"))):
        raise CodeFailed("Labels and comments must give no advice and no link.")
    for number in (number for text in words for number in numbers_in(text)):
        counts_periods = (
            number.kind is Kind.PLAIN and number.value <= 60 and "." not in number.written
        )
        if number.kind is not Kind.DATE and not counts_periods:
            raise CodeFailed(f"A label holds the figure {number.written}. Return it as a value.")


async def _check_computed(code: str, rows: Sequence[Row], result: Result) -> None:
    """A figure that stays the same when every row is changed was typed in, not computed."""
    chance = random.Random(0)
    other = await _result(code, [r.but(value=r.value * chance.uniform(0.3, 3)) for r in rows])
    same = [one.label for one in result.figures if one in other.figures]
    if result.chart and other.chart:
        same += [one.name for one in result.chart.series if one in other.chart.series]
    if same:
        raise CodeFailed(
            f"“{same[0]}” does not change with the rows' values. Compute it or drop it."
        )
