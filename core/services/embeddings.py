"""Texts as unit vectors: MiniLM on this machine, or an OpenAI-compatible endpoint."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from core.errors import OutsideFailure
from core.services.background import in_daemon_thread
from core.services.model import OPENAI_URL
from core.settings import Settings

if TYPE_CHECKING:
    from openai import OpenAI

Vectors = NDArray[np.float32]

# Both report usage to their makers unless told otherwise before they are first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_MINILM = "Xenova/all-MiniLM-L6-v2"
_MINILM_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MINILM_TOKENS = 256  # The longest input that the model was tuned for.
_HUB_ANSWER_SECONDS = 4
_HUB_DOWNLOAD_SECONDS = 45  # 23 MB. A slower download goes on, and a later call picks it up.

_REMOTE_BATCH = 32  # OpenAI takes 2,048 inputs a request; Text Embeddings Inference takes 32.
_REMOTE_CHARACTERS = 8000  # Safely within the 8,192 tokens that OpenAI takes in one input.
_REMOTE_SECONDS = 15


class Embedder(Protocol):
    name: str
    """Vectors can be compared only if their embedders have the same name."""
    remote: bool
    """Whether each text costs a request, and so is worth more trouble to keep."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text. Raises OutsideFailure."""


def open_embedder(settings: Settings) -> Embedder:
    """The embedder that the settings name. Nothing is loaded or called until it is used."""
    if settings.thesis_embedding_model is None:
        return LocalEmbedder()
    key = settings.embedding_api_key
    return RemoteEmbedder(
        settings.thesis_embedding_model,
        settings.embedding_base_url or OPENAI_URL,
        key.get_secret_value() if key else None,
    )


class LocalEmbedder:
    name = f"{_MINILM} (quantized)"
    remote = False

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._download: Future[list[str]] | None = None
        self._model: _MiniLM | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        with self._lock:
            if self._model is None:
                self._model = _loaded(*(_cached_files() or self._downloaded_files()))
        return self._model.embed(texts)

    def _downloaded_files(self) -> list[str]:
        try:
            if self._download is None:
                self._download = _start_download()
                return self._download.result(_HUB_DOWNLOAD_SECONDS)
            return self._download.result(0)
        except Exception as error:  # The Hub's client raises its own, httpx's and the disk's.
            if self._download is not None and self._download.done():
                self._download = None
            raise OutsideFailure(
                f"The embedding model {_MINILM} could not be fetched from Hugging Face "
                f"({type(error).__name__}). Check the network, or set THESIS_EMBEDDING_MODEL."
            ) from error


def _cached_files() -> list[str] | None:
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(_MINILM, name) for name in _MINILM_FILES]
    paths = [path for path in found if isinstance(path, str)]
    return paths if len(paths) == len(_MINILM_FILES) else None


def _start_download() -> Future[list[str]]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # hf_hub_download retries an unreachable Hub for minutes, so ask once first.
    get_hf_file_metadata(hf_hub_url(_MINILM, _MINILM_FILES[0]), timeout=_HUB_ANSWER_SECONDS)
    disable_progress_bars()
    return in_daemon_thread(lambda: [hf_hub_download(_MINILM, name) for name in _MINILM_FILES])


class _MiniLM:
    """Runs each text alone, on one of a few threads.

    The model is quantized dynamically, so in a batch a text's vector would depend on its
    neighbours. Alone it needs no padding either, which makes this the faster way too.
    """

    def __init__(self, model_path: str, tokenizer_path: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        # With no pool of its own, onnxruntime has no threads to spin while it waits for work.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                model_path, options, providers=["CPUExecutionProvider"]
            )
            tokenizer = Tokenizer.from_file(tokenizer_path)
        except Exception as error:  # Neither library has a base class for its errors.
            raise OutsideFailure(
                f"The saved copy of {_MINILM} is damaged. Delete it from the Hugging Face cache "
                f"({os.path.dirname(tokenizer_path)}), and it will be fetched again."
            ) from error
        tokenizer.truncation = Truncation(max_length=_MINILM_TOKENS)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self._threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "embedder")

    def embed(self, texts: Sequence[str]) -> Vectors:
        return _unit(np.stack(list(self._threads.map(self._mean_of_tokens, texts))))

    def _mean_of_tokens(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(_encodable(text)).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean


# One copy for the process: onnxruntime never gives its memory back.
_loaded = cache(_MiniLM)


class RemoteEmbedder:
    remote = True

    def __init__(self, model: str, base_url: str, key: str | None) -> None:
        self.name = f"{model} at {base_url}"
        self._model, self._base_url, self._key = model, base_url, key
        self._lock = threading.Lock()
        self._client: OpenAI | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        import openai

        # The endpoint refuses an empty string.
        inputs = [_encodable(text)[:_REMOTE_CHARACTERS].strip() or "-" for text in texts]
        try:
            rows = [
                row
                for start in range(0, len(inputs), _REMOTE_BATCH)
                for row in self._request(inputs[start : start + _REMOTE_BATCH])
            ]
            vectors = np.array(rows, dtype=np.float32)
        except openai.APIStatusError as error:
            # The reply's body may repeat the key, so it stays out of the message and its cause.
            if error.status_code == 402:
                raise OutsideFailure(
                    "The embedding service's account is out of credit (402). Add credit with its "
                    "provider, or unset THESIS_EMBEDDING_MODEL to embed on this machine."
                ) from None
            raise self._failure(f"answered {error.status_code}") from None
        except openai.OpenAIError:
            raise self._failure("could not be reached") from None
        except (AttributeError, TypeError, ValueError):
            raise self._failure("sent something other than vectors") from None
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise self._failure("sent something other than vectors")
        return _unit(vectors)

    def _request(self, inputs: list[str]) -> list[list[float]]:
        from openai import Omit, OpenAI

        with self._lock:
            if self._client is None:
                # Whatever is left unset here, the client takes from the chat model's OPENAI_*.
                self._client = OpenAI(
                    api_key=self._key or "none",
                    base_url=self._base_url,
                    timeout=_REMOTE_SECONDS,
                    max_retries=1,
                )
        reply = self._client.embeddings.create(
            model=self._model,
            input=inputs,
            encoding_format="float",
            extra_headers={"OpenAI-Organization": Omit(), "OpenAI-Project": Omit()},
        )
        if len(reply.data) != len(inputs):
            raise ValueError("not one vector for each text")
        return [item.embedding for item in sorted(reply.data, key=lambda item: item.index or 0)]

    def _failure(self, what: str) -> OutsideFailure:
        return OutsideFailure(
            f"The embedding service {what}. "
            "Check THESIS_EMBEDDING_MODEL, EMBEDDING_BASE_URL and EMBEDDING_API_KEY."
        )


def _encodable(text: str) -> str:
    """Without the lone surrogates that a broken PDF or command line can hold."""
    return text.encode(errors="replace").decode()


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit: Vectors = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
    return unit
