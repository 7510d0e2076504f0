from datetime import date

import pytest

from core.market.assumptions import Assumptions, BadAssumption, Level
from core.market.request import read_request, write_levels


def test_blank_fields_take_the_defaults():
    request = read_request({"ticker": " aapl ", "days": "", "drift": None, "levels": " "})
    assert (request.name, request.assumptions, request.as_of) == ("aapl", Assumptions(), None)


def test_rates_levels_and_dates_are_read_as_people_write_them():
    request = read_request(
        {"drift": "0.5%", "shock": "−15", "as_of": "31 Jan 2024"}
        | {"levels": "Entry $1,180.50, stop=950; 0.25 1300"}
    )
    asked = request.assumptions
    assert (asked.drift, asked.shock, request.as_of) == (0.5, -15, date(2024, 1, 31))
    assert asked.levels == (
        Level(name="entry", price=1180.5),
        Level(name="stop", price=950),
        Level(price=0.25),
        Level(price=1300),
    )
    assert write_levels(asked.levels) == "entry 1180.5, stop 950, 0.25, 1300"


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("drift", "0.06", "could be 6% or 0.06%"),
        ("drift", "nan", "like 12%"),
        ("shock", "-100%", "out of range"),
        ("odds", "100", "out of range"),
        ("days", "0", "out of range"),
        ("days", "1y", "whole number"),
        ("seed", "-1", "negative"),
        ("levels", "0", "not a price"),
        ("levels", "-5", "not a price"),
        ("levels", "180,5", "not a price"),
        ("levels", "stop 5, stop 6", "two stop levels"),
        ("as_of", "01/02/2024", "could be 2024-01-02 or 2024-02-01"),
        ("as_of", "2024-02-30", "not a date"),
        ("as_of", "45302", "not a date"),
    ],
)
def test_a_mistake_names_its_field_and_cause(field, text, cause):
    with pytest.raises(BadAssumption, match=cause) as refused:
        read_request({field: text})
    assert refused.value.field == field
