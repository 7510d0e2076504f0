from datetime import date

import pytest

from core.memos.analysis.calculation import Row, attempt
from core.memos.analysis.sandbox import CodeFailed, run_code

ROWS = [
    Row(company="QLFX", item=item, period="Q2 2025", end=date(2025, 6, 30), value=value, unit="usd")
    for item, value in (("Services revenue", 342), ("Revenue", 960))
]
SHARE = "100 * rows[0]['value'] / rows[1]['value']"


def giving(value=SHARE, label="Share of services", chart=None):
    figure = f"{{'label': {label!r}, 'value': {value}, 'unit': 'percent'}}"
    return f"result = {{'figures': [{figure}], 'chart': {chart}}}"


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("while True: pass", "time limit"),
        ("result = [0] * 10**10", "memory limit"),
        ("x = 'a'\nwhile True: x += x", "memory limit"),
        ("while True: print('a' * 1000)", "MemoryError"),
        ("import time\ntime.sleep(60)", "sleep limit"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("import socket", "socket"),
        ("def f(:", "SyntaxError"),
    ],
)
async def test_code_that_runs_away_ends_cleanly(code, error):
    with pytest.raises(CodeFailed, match=error):
        await run_code(code, {}, seconds={"time limit": 0.3, "MemoryError": 2}.get(error, 20))
    assert await run_code("result = sum(rows)", {"rows": [1, 2]}) == 3


async def test_code_can_neither_read_nor_write_a_file(tmp_path):
    own = tmp_path / "own.txt"
    own.write_text("mine")
    for code in (f"result = open({str(own)!r}).read()", f"open({str(own)!r}, 'w').write('x')"):
        with pytest.raises(CodeFailed, match="PermissionError"):
            await run_code(code, {})
    assert own.read_text() == "mine"


async def test_it_returns_numbers_and_a_description_of_a_chart():
    series = "[{'name': 'Q2', 'values': [r['value'] for r in rows]}]"
    chart = "{'title': 'Mix', 'kind': 'bar', 'unit': 'usd', 'labels': ['A', 'B'], "
    chart += f"'series': {series}}}"
    result = (await attempt(giving(chart=chart), ROWS)).result
    assert result.figures[0].value == pytest.approx(35.625)
    assert result.chart.series[0].values == (342, 960)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (giving("45.0"), "does not change"),
        (giving("float('nan')"), "finite"),
        (giving(label="Up 45% as promised"), "holds the figure 45%"),
        (giving(label="Investors should buy the stock"), "no advice"),
        (f"# Buy the stock now\n{giving()}", "no advice"),
        ("result = 3", "result"),
    ],
)
async def test_a_result_that_was_not_computed_or_says_too_much_is_an_error_to_feed_back(
    code, error
):
    tried = await attempt(code, ROWS)
    assert tried.result is None and error in tried.error
