import pytest

from core.evidence.finder import Finder
from core.services.embeddings import open_embedder
from tests.fakes.embeddings import FakeEmbeddings


@pytest.fixture
def service():
    with FakeEmbeddings() as fake:
        yield fake


@pytest.fixture
def open_finder(service):
    opened = []

    def open_one(folder=None, **settings):
        opened.append(Finder(open_embedder(service.settings(**settings)), folder))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


@pytest.fixture
def finder(open_finder):
    return open_finder()
