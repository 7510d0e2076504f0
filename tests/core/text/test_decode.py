import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.decode import decode, squash

WORDS = "Larkspur’s café – up 5%\nnext line"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    assert decode(WORDS.replace("\n", ending).encode(encoding)) == WORDS


def test_one_stray_byte_does_not_garble_the_rest_of_utf8():
    assert decode(WORDS.encode() + b"\xe2").startswith(WORDS)


@given(st.binary())
def test_any_bytes_decode_without_a_carriage_return(data):
    assert "\r" not in decode(data)


def test_squashing_removes_invisible_characters():
    assert squash(" net\u00a0 sa\u00adles\u200b\n") == "net sales"
