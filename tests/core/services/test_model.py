import asyncio
import socket
import subprocess
import sys
import threading
import time
import traceback
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.services import model as service
from core.services.model import ModelFailed, Ping, Usage, open_model
from core.services.retry_after import seconds_to_wait
from core.settings import Settings
from tests.fakes import model as fakes
from tests.fakes.model import FakeModel, Trouble, gemini_error

KEY = "sk-very-secret"
OK = {"ok": True}
BACKOFF = service.RATE_LIMIT_PAUSES


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr(service, "PAUSES", (0, 0))
    monkeypatch.setattr(service, "RATE_LIMIT_PAUSES", (0,) * len(BACKOFF))
    with FakeModel() as fake:
        yield fake


async def ask(settings, usage=None):
    model = open_model(settings)
    try:
        return await model.ask(Ping, "System.", "User.", usage or Usage())
    finally:
        await model.close()


def test_there_is_no_model_unless_one_is_named():
    assert open_model(Settings(openai_api_key=KEY)) is None


def test_importing_the_clients_loads_no_http_library():
    code = (
        "import sys, core.services.model, core.verdicts.answer;"
        "print({'openai', 'httpx', 'httpx2', 'lxml'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


async def test_a_keyless_endpoint_gets_a_strict_schema_and_its_tokens_are_counted(fake):
    usage = Usage()
    assert await ask(fake.settings(), usage) == Ping(ok=True)
    (request,) = fake.requests
    assert request.body["response_format"]["json_schema"]["strict"] is True
    assert '"ok"' in request.system
    assert not {"temperature", "reasoning_effort"} & set(request.body)
    assert (usage.calls, usage.completion_tokens) == (1, 3)
    assert usage.prompt_tokens > 0
    assert usage.seconds > 0


@pytest.mark.parametrize(
    "content",
    [
        'Here it is: {"ok": true, "why": "</b>"} Done.',
        '```json\n{"ok": true}\n```',
        '<think>Is it {"ok": false}?</think>\n{"ok": true}',
        'For {ok}, given {"type": "object"}:\n```\n{\n "ok": true\n}\n```\nNo {more} to say :}',
        'Not {"ok": maybe}, but {"ok": true}. Again: {"ok":true}',
    ],
)
async def test_json_is_found_inside_a_fence_or_after_thinking(fake, content):
    fake.script(Ping=content)
    assert await ask(fake.settings()) == Ping(ok=True)


@pytest.mark.parametrize(
    ("trouble", "cause", "calls"),
    [
        (fakes.REFUSAL, "refused to answer", 1),
        (Trouble(finish_reason="content_filter"), "refused to answer", 1),
        (fakes.CUT_OFF, "cut off", 1),
        (f"Sure! {KEY}", "not the JSON", 1),
        ({"ok": "perhaps"}, "not the JSON", 1),
        ('Either {"ok": true} or {"ok": false}.', "not the JSON", 1),
        ('{"example": {"ok": true}}', "not the JSON", 1),
        ('<think>Perhaps {"ok": true}', "not the JSON", 1),
        pytest.param('{"a":' * 100_000, "not the JSON", 1, id="bottomless"),
        (Trouble(), "not the JSON", 1),
        (Trouble(body=b"<html>Sign in</html>"), "not a chat completion", 1),
        (Trouble(body=b"Hello", headers={"Content-Type": "text/html"}), "not a chat completion", 1),
        (Trouble(body=b'{"choices": [], "usage": 7}'), "not a chat completion", 1),
        (fakes.BAD_KEY, "Check OPENAI_API_KEY", 1),
        (Trouble(404), "Check THESIS_MODEL", 1),
        (Trouble(400), "rejected the request", 2),
        (Trouble(400, code="context_length_exceeded"), "too long", 1),
        (fakes.NO_CREDIT, r"out of credit \(402\). Add credit", 1),
        (gemini_error(400, "Please pass a valid API key"), "Check OPENAI_API_KEY", 1),
        (gemini_error(429, "Exhausted."), "rate limited", 6),
        (gemini_error(429, "Exhausted.", {"retryDelay": "3600s"}), "rate limited", 1),
        (gemini_error(429, "", {"violations": [{"quotaId": "RequestsPerDay"}]}), "quota", 1),
        (fakes.NO_QUOTA, "quota", 1),
        (fakes.RATE_LIMIT, "rate limited", 6),
        (Trouble(429, {"Retry-After": "3600"}), "rate limited", 1),
        (fakes.OUTAGE, r"failing \(500\)", 3),
        (fakes.DROP, "could not be reached", 3),
    ],
)
async def test_trouble_is_named_without_the_key(fake, trouble, cause, calls):
    fake.script(Ping=trouble)
    with pytest.raises(ModelFailed, match=cause) as caught:
        await ask(fake.settings(openai_api_key=KEY))
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert [request.authorization for request in fake.requests] == [f"Bearer {KEY}"] * calls


async def test_the_process_keeps_a_total_that_counts_failed_calls_too(fake):
    fake.script(Ping=[fakes.RATE_LIMIT, OK])
    model, first, second = open_model(fake.settings()), Usage(), Usage()
    for usage in (first, second):
        await model.ask(Ping, "", "", usage)
    await model.close()
    assert (first.calls, second.calls, model.spent.calls) == (2, 1, 3)
    assert model.spent.prompt_tokens == first.prompt_tokens + second.prompt_tokens


async def test_a_retry_waits_as_long_as_it_is_told(fake):
    times = []

    def limited_once(_):
        times.append(time.monotonic())
        return OK if len(times) > 1 else Trouble(429, {"Retry-After": "0.3"})

    fake.script(Ping=limited_once)
    await ask(fake.settings())
    assert times[1] - times[0] >= 0.3


async def test_a_rate_limit_with_no_delay_named_is_waited_out_ever_longer(fake, monkeypatch):
    pauses = []

    async def note(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(service, "RATE_LIMIT_PAUSES", BACKOFF)
    monkeypatch.setattr(service, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": note}))
    for _ in range(2):
        fake.script(Ping=[*[gemini_error(429, "Exhausted.")] * 5, OK])
        assert await ask(fake.settings()) == Ping(ok=True)
    for pause, most in zip(pauses, (2, 4, 8, 16, 30) * 2, strict=True):
        assert most / 2 <= pause <= most
    assert pauses[:5] != pauses[5:]
    fake.script(Ping=Trouble(429))
    with pytest.raises(ModelFailed, match="rate limited"):
        await ask(fake.settings(thesis_model_timeout=8))
    assert max(pauses[10:]) < 8


@pytest.mark.parametrize(
    ("taken", "sent"),
    [
        ({"json_object"}, ["json_schema", "json_object", "json_object"]),
        (set(), ["json_schema", "json_object", None, None]),
    ],
)
async def test_a_refused_schema_is_asked_for_more_plainly_from_then_on(fake, taken, sent):
    fake.formats = taken
    fake.script(Ping=[OK, {"ok": "perhaps"}])
    model = open_model(fake.settings())
    assert await model.ask(Ping, "", "", Usage()) == Ping(ok=True)
    with pytest.raises(ModelFailed, match="not the JSON"):
        await model.ask(Ping, "", "", Usage())
    await model.close()
    assert [request.format for request in fake.requests] == sent
    assert '"ok"' in fake.requests[-1].system


async def test_a_rejection_for_another_cause_does_not_cost_the_schema(fake):
    fake.script(Ping=[Trouble(422), Trouble(422), OK])
    model = open_model(fake.settings())
    with pytest.raises(ModelFailed, match="rejected"):
        await model.ask(Ping, "", "", Usage())
    await model.ask(Ping, "", "", Usage())
    await model.close()
    assert fake.requests[-1].format == "json_schema"


async def test_the_reasoning_effort_is_sent_and_named_when_refused(fake):
    await ask(fake.settings(thesis_reasoning_effort="Low"))
    with pytest.raises(ModelFailed, match="Unset THESIS_REASONING_EFFORT"):
        await ask(fake.settings(thesis_reasoning_effort="utmost"))
    assert [request.body["reasoning_effort"] for request in fake.requests] == ["low", "utmost"]


def test_retry_after_may_be_a_date_or_nonsense():
    assert 500 < seconds_to_wait(formatdate(time.time() + 600, usegmt=True)) <= 600
    assert seconds_to_wait("soon") is None


async def test_a_model_that_hangs_is_given_up_on(fake):
    fake.script(Ping=fakes.HANG)
    with pytest.raises(ModelFailed, match=r"within 0\.2 s"):
        await ask(fake.settings(thesis_model_timeout=0.2))


async def test_the_fallback_answers_when_the_first_model_cannot(fake):
    fake.script(Ping=lambda request: OK if request.model == "spare" else fakes.REFUSAL)
    assert await ask(fake.settings(thesis_fallback_model="spare")) == Ping(ok=True)
    assert [request.model for request in fake.requests] == ["scripted", "spare"]


async def test_ping_does_not_let_a_fallback_hide_a_broken_model(fake):
    fake.script(Ping=lambda request: OK if request.model == "spare" else Trouble(404))
    model = open_model(fake.settings(thesis_fallback_model="spare"))
    with pytest.raises(ModelFailed, match=r"scripted: .*no such model"):
        await model.ping()
    await model.close()


async def test_calls_overlap_up_to_the_bound(fake):
    pair = threading.Barrier(2, timeout=30)
    fake.script(Ping=lambda _: OK if pair.wait() < 2 else None)
    model = open_model(fake.settings(thesis_model_concurrency=2))
    await asyncio.gather(*(model.ask(Ping, "", "", Usage()) for _ in range(6)))
    await model.close()
    assert (len(fake.requests), fake.most_at_once) == (6, 2)


async def test_a_closed_port_is_an_outage(fake):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(ModelFailed, match="could not be reached"):
            await ask(fake.settings(openai_base_url=url))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"openai_api_key": "sk-“curly”"}, "OPENAI_API_KEY holds a character"),
        ({"openai_base_url": "no scheme"}, "OPENAI_BASE_URL is not"),
    ],
)
async def test_a_mistaken_setting_is_named_before_any_request(fake, settings, cause):
    with pytest.raises(ModelFailed, match=cause):
        await ask(fake.settings(**settings))
    assert not fake.requests
