import numpy as np
import pytest

from estante.collection import Collection, Layer, documents, products
from estante.collection.arrays import from_codes, from_numpy
from estante.collection.table import LayerTable


class Words:
    """A layer with a row for each word, which notes the texts that it is asked to compute."""

    def __init__(self):
        self.computed = []
        self.layer = Layer("words", "1", self._compute, "Splitting", cost=0)

    def _compute(self, batch):
        self.computed += batch.texts
        keys = [key for key, text in zip(batch.keys, batch.texts, strict=True) for _ in text.split()]
        words = from_codes(" ".join(batch.texts).split(), np.arange(len(keys)))
        return LayerTable({"doc": from_numpy(np.array(keys, np.int64)), "word": words})

    def of(self, collection):
        rows = collection.layers.by_document(self.layer)
        return {document.id: " ".join(table["word"].to_pylist()) for document, (table,) in rows}


@pytest.fixture(scope="session")
def make_words():
    return Words


@pytest.fixture
def words():
    return Words()


@pytest.fixture(autouse=True, scope="module")
def small_shards():
    """Shards of three documents, and no wait for a lock."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "SHARD_DOCUMENTS", 3)
        patch.setattr(products, "WAIT_SECONDS", 0)
        yield


@pytest.fixture
def collection(tmp_path):
    """Seven documents, `a` to `g`, whose texts are `text a` to `text g`."""
    from estante import Document

    with Collection(tmp_path / "c", create=True) as opened:
        opened.documents.add(Document(id_, f"text {id_}") for id_ in "abcdefg")
        yield opened


@pytest.fixture
def other(collection):
    """The same collection as a second program has it open."""
    with Collection(collection.path) as opened:
        yield opened
