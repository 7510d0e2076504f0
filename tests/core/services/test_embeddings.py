import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core.errors import OutsideFailure
from core.services.embeddings import open_embedder
from core.settings import Settings
from tests.fakes.embeddings import KEY, FakeEmbeddings

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def service():
    with FakeEmbeddings() as fake:
        yield fake


def test_minilm_knows_meaning_and_ignores_the_rest_of_the_batch():
    embedder = open_embedder(Settings())
    sales, revenue, flood, *_ = vectors = embedder.embed(
        ["Sales rose.", "Revenue increased.", "The river flooded.", "", "\ud800", "word " * 2000]
    )
    assert sales @ revenue > sales @ flood + 0.2
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.array_equal(embedder.embed(["Sales rose."])[0], sales)


def test_an_endpoint_is_used_only_when_a_model_is_named(service):
    assert not open_embedder(service.settings(thesis_embedding_model=None)).remote
    assert open_embedder(service.settings()).remote


def test_a_hub_that_does_not_have_the_model_is_an_outside_failure(service, tmp_path):
    script = """
from core.errors import OutsideFailure
from core.services.embeddings import LocalEmbedder
try:
    LocalEmbedder().embed(["kettle"])
except OutsideFailure as failure:
    print(failure)
"""
    hub = {
        "HF_ENDPOINT": service.env["EMBEDDING_BASE_URL"],
        "HF_HUB_CACHE": str(tmp_path / "empty"),
    }
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env=os.environ | hub,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "could not be fetched" in done.stdout


def test_remote_vectors_come_back_in_order_across_batches(service):
    embedder = open_embedder(service.settings())
    texts = ["", *(f"kettle {'urns ' * n}" for n in range(70))]
    vectors = embedder.embed(texts)
    assert len(service.requests) == 3
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.array_equal(vectors[[3, 69]], embedder.embed([texts[3], texts[69]]))


def test_the_chat_models_key_never_goes_to_the_embedding_service(service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "chat-secret")
    monkeypatch.setenv("OPENAI_ORG_ID", "chat-organization")
    open_embedder(service.settings(embedding_api_key=None)).embed(["kettle"])
    assert "chat-" not in str(service.requests[0])


def test_an_account_without_credit_is_named(service):
    service.status = 402
    with pytest.raises(OutsideFailure, match=r"out of credit \(402\). Add credit"):
        open_embedder(service.settings()).embed(["kettle"])


def test_a_refusal_names_the_settings_and_not_the_key(service):
    service.status = 401
    with pytest.raises(OutsideFailure, match=r"401.*EMBEDDING_API_KEY") as raised:
        open_embedder(service.settings()).embed(["kettle"])
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Sign in</html>",
        b"{}",
        b'{"data": []}',
        b'{"data": [{"index": 0, "embedding": []}]}',
        b'{"data": [{"index": 0, "embedding": [NaN]}]}',
    ],
)
def test_a_reply_that_is_not_vectors_is_an_outside_failure(service, body):
    service.body = body
    with pytest.raises(OutsideFailure, match="other than vectors"):
        open_embedder(service.settings()).embed(["kettle"])


def test_the_libraries_telemetry_is_off_before_they_load():
    script = (
        "import os, sys, core.services.embeddings;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], os.environ['HF_HUB_DISABLE_TELEMETRY'],"
        " 'onnxruntime' in sys.modules, 'huggingface_hub' in sys.modules)"
    )
    unset = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    said = subprocess.check_output([sys.executable, "-c", script], env=unset, text=True)
    assert said.split() == ["1", "1", "False", "False"]
