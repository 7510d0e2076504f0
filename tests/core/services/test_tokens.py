import hashlib

import pytest

from core.filings.read import read_filing
from core.services import tokens
from core.services.tokens import count_tokens, estimate_tokens


@pytest.fixture
def encoding(shared, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(shared / "tiktoken"))


def test_a_missing_or_damaged_encoding_means_the_estimate(tmp_path, monkeypatch):
    text = "Net sales rose to $1,234 million."
    (tmp_path / hashlib.sha1(tokens._ENCODING_URL.encode()).hexdigest()).write_text("damaged")
    for folder in (tmp_path, tmp_path / "missing"):
        monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(folder))
        assert count_tokens(text) == estimate_tokens(text) >= 11


def test_the_count_is_exact_with_the_encoding(encoding):
    assert count_tokens("Net sales rose to $1,234 million.") == 10
    assert count_tokens("<|endoftext|>") > 1


@pytest.mark.parametrize("name", ["Oracle.10-Q.html", "BuckleInc.8-K.EX99.1.html"])
def test_the_estimate_is_a_little_high_on_anything_the_size_of_a_pack(encoding, shared, name):
    text = read_filing((shared / "filings" / name).read_bytes()).text
    for start in range(0, len(text) - 3000, 6000):
        piece = text[start : start + 6000]
        assert 1 <= estimate_tokens(piece) / count_tokens(piece) < 1.5


@pytest.mark.parametrize("text", ["売上高は増加しました。", "🙂🙂", "XQZ-KJW 0x9fA3", "1 2 3 4"])
def test_the_estimate_is_high_on_what_is_not_english(encoding, text):
    assert estimate_tokens(text) >= count_tokens(text)
