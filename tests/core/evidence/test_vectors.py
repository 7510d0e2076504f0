import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from core.evidence.vectors import cache, chroma_cache
from tests.core.evidence.harbor import REPORT, depots, discussion
from tests.fakes.embeddings import KEY

CLAIM = "No recall of travel kettles."
ROOT = Path(__file__).resolve().parents[3]


def never():
    return False


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home" / "chroma"


def test_claims_checked_side_by_side_embed_each_text_once(finder, service):
    with ThreadPoolExecutor(6) as threads:
        found = list(threads.map(lambda _: finder.gather(REPORT, CLAIM, []), range(6)))
    assert len(service.texts) == len(set(service.texts)) > 1
    assert all(evidence == found[0] for evidence in found)


def test_only_a_claims_candidates_are_embedded(finder, service):
    finder.gather(discussion(*depots(200)), "Kettles go by barge.", [])
    assert 1 < len(service.texts) < 40


def test_the_next_filing_embeds_only_what_changed(open_finder, service, folder):
    finder = open_finder(folder)
    finder.fill(discussion("We make kettles.", ["Net sales 912 840"]), never)
    service.texts.clear()
    finder.fill(discussion("We make kettles.", "We make urns.", ["Net sales $950 (861)"]), never)
    assert service.texts == ["We make urns."]


def test_vectors_outlive_the_process(open_finder, service, folder):
    first = open_finder(folder)
    before = first.gather(REPORT, CLAIM, [])
    first.close()
    service.texts.clear()
    assert open_finder(folder).gather(REPORT, CLAIM, []) == before
    assert service.texts == []


def test_the_fill_changes_no_result(open_finder, service, folder):
    filled = open_finder(folder)
    filled.fill(REPORT, never)
    service.texts.clear()
    evidence = filled.gather(REPORT, CLAIM, [])
    assert service.texts == [CLAIM]
    assert evidence == open_finder().gather(REPORT, CLAIM, [])


def test_a_stopped_fill_goes_on_where_it_left_off(open_finder, service, folder):
    document = discussion(*depots(60))
    first = open_finder(folder)
    first.fill(document, lambda: bool(service.texts))
    assert 0 < len(service.texts) < 120
    first.close()
    open_finder(folder).fill(document, never)
    assert len(service.texts) == len(set(service.texts)) == 120


def test_another_embedder_starts_afresh(open_finder, service, folder):
    first = open_finder(folder)
    first.gather(REPORT, CLAIM, [])
    first.close()
    once = list(service.texts)
    open_finder(folder, thesis_embedding_model="another").gather(REPORT, CLAIM, [])
    assert service.texts == once * 2


def test_another_model_behind_the_same_name_starts_afresh(open_finder, service, folder):
    finder = open_finder(folder)
    finder.gather(REPORT, CLAIM, [])
    service.dimensions = 48
    claim = "Travel kettles are safe."
    assert finder.gather(REPORT, claim, []) == open_finder().gather(REPORT, claim, [])
    assert finder.degraded is None


def scramble(pattern):
    def damage(folder):
        for path in folder.rglob(pattern):
            if path.is_file():
                path.write_bytes(b"\x07damaged" * 500)

    return damage


def replace_with_a_file(folder):
    folder.rename(folder.with_name("moved"))
    folder.write_text("not a folder")


@pytest.mark.parametrize(
    "damage",
    [
        scramble("*"),
        scramble("chroma.sqlite3"),
        scramble("*.bin"),
        lambda folder: next(folder.rglob("chroma.sqlite3")).write_bytes(b""),
        replace_with_a_file,
    ],
)
def test_a_damaged_folder_is_rebuilt(open_finder, service, folder, damage):
    first = open_finder(folder)
    before = first.gather(REPORT, CLAIM, [])
    first.close()
    once = list(service.texts)
    damage(folder)
    for _ in range(2):
        finder = open_finder(folder)
        assert finder.gather(REPORT, CLAIM, []) == before
        assert finder.degraded is None
        finder.close()
    assert service.texts == once * 2


def test_a_folder_deleted_under_a_running_process_is_rebuilt(open_finder, service, folder):
    finder = open_finder(folder)
    finder.gather(REPORT, CLAIM, [])
    shutil.rmtree(folder)
    finder.fill(REPORT, never)
    finder.close()
    service.texts.clear()
    open_finder(folder).fill(REPORT, never)
    assert service.texts == []


def test_a_folder_that_cannot_be_made_costs_only_the_cache(open_finder, tmp_path):
    (tmp_path / "file").touch()
    finder = open_finder(tmp_path / "file" / "chroma")
    finder.warm()
    finder.fill(REPORT, never)
    assert finder.gather(REPORT, CLAIM, []) == open_finder().gather(REPORT, CLAIM, [])


def test_only_one_finder_writes_to_a_folder(open_finder, service, folder):
    owner, other = open_finder(folder), open_finder(folder)
    owner.warm()
    other.fill(REPORT, never)
    assert service.texts == []
    assert other.gather(REPORT, CLAIM, []).pack
    owner.close()
    service.texts.clear()
    other.fill(discussion("We make urns."), never)
    assert service.texts == ["We make urns."]


def test_what_leaves_memory_is_read_back_from_disk(open_finder, service, folder, monkeypatch):
    monkeypatch.setattr(cache, "MEMORY_BYTES", 1)
    monkeypatch.setattr(chroma_cache, "_OPEN_STORES", 1)
    finder = open_finder(folder)
    documents = [discussion(f"{name} makes kettles.", ticker=name) for name in ("AA", "BB")]
    for document in documents * 2:
        assert finder.search(document, f"{document.ticker} kettles")
    assert len(service.texts) == 4


def test_an_outage_means_keywords_and_one_wait_then_recovery(finder, service, monkeypatch, caplog):
    service.status = 500
    evidence = finder.gather(REPORT, CLAIM, [])
    assert evidence.pack[0].quote.startswith("In June 2031 we recalled")
    assert evidence.bears
    assert "keyword alone" in finder.degraded
    assert KEY not in finder.degraded + caplog.text
    asked = len(service.requests)
    finder.gather(REPORT, "FCF stays positive.", [])
    assert len(service.requests) == asked

    service.status = 200
    later = cache.time.monotonic() + cache.RETRY_SECONDS
    monkeypatch.setattr(cache.time, "monotonic", lambda: later)
    finder.gather(REPORT, CLAIM, [])
    assert finder.degraded is None


def test_a_one_off_command_does_not_import_chroma(folder):
    script = f"""
import sys, pathlib
from core.evidence.finder import Finder
from core.services.embeddings import LocalEmbedder
from tests.core.evidence.harbor import REPORT
finder = Finder(LocalEmbedder(), pathlib.Path({str(folder)!r}))
assert finder.gather(REPORT, "recall", []).pack and not finder.degraded
finder.close()
assert "chromadb" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_a_mention_has_the_words_whether_or_not_its_filing_is_in_chroma(open_finder, folder):
    finder = open_finder(folder)
    filled = discussion("Steel tariffs rose.", "Steel prices rose.", "We make kettles.")
    finder.fill(filled, never)
    finder.fill(discussion("Steel rose."), never)  # Another audience's.
    unfilled = discussion("A tariff on steel rose again.")

    naming, close = finder.mentions([unfilled, filled], "steel tariffs rose")

    assert [one.quote for one in naming] == ["Steel tariffs rose.", "A tariff on steel rose again."]
    assert [one.quote for one in close] == ["Steel prices rose."]


def test_a_new_index_holds_nothing_of_the_process_s_memory(open_finder, folder):
    finder = open_finder(folder)
    finder.fill(REPORT, never)
    unwritten = [*folder.glob("*/*/data_level0.bin"), *folder.glob("*/*/length.bin")]
    assert len(unwritten) == 2 and not any(any(path.read_bytes()) for path in unwritten)


def test_a_companys_vectors_do_not_pile_up(open_finder, service, folder, monkeypatch):
    monkeypatch.setattr("core.evidence.vectors.chroma_cache.MOST_VECTORS", 3)
    finder = open_finder(folder)
    finder.fill(discussion("We make kettles.", "We make urns.", "We make pots."), never)
    service.texts.clear()
    finder.fill(discussion("We make kettles.", "We make pans."), never)
    assert service.texts == ["We make kettles.", "We make pans."]
