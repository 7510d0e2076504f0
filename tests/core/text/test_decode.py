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


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("text", ["Date,Close\n2024-01-02,€7412\n", "| ± | × | ½ | § |\n" * 20])
def test_text_that_is_dense_with_signs_is_not_garbled(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_file_cut_within_a_character_keeps_the_rest():
    text = "Net sales of “kettles” rose in the quarter – as they did a year ago.\n" * 20
    assert decode(f"{text}”".encode()[:-1]).startswith(text)


@given(st.text("abc 019%,.\n€£–’“”•é±×½§≥任"))
def test_sound_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@given(st.binary())
def test_any_bytes_decode_without_a_carriage_return(data):
    assert "\r" not in decode(data)


def test_squashing_removes_invisible_characters():
    assert squash(" net\u00a0 sa\u00adles\u200b\n") == "net sales"
