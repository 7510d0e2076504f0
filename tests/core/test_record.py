import pytest

from core.figures import caution
from core.theses.thesis import Falsifier
from core.verdicts.verdict import Verdict


def test_a_copy_refuses_a_field_that_the_record_lacks():
    assert Falsifier(text="a").but(text="b").text == "b"
    with pytest.raises(TypeError, match="Falsifier has no field txet"):
        Falsifier(text="a").but(txet="b")


def test_warnings_stored_as_text_open_as_records():
    untested = caution.untested("Sales in “Asia” fall", "The filing does not give it.")
    texts = [untested.text, "Year to date points the other way: 3%", "Anything else."]
    opened = Verdict.model_validate({"status": "supported", "warnings": texts}).warnings
    assert [one.text for one in opened] == texts
    assert opened[0] == untested
    assert [one.kind for one in opened[1:]] == ["other_way", "other"]
