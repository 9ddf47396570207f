import estante
from estante.thesaurus import corpus

FILE = "derived/thesaurus-default.sqlite"


def test_a_collection_too_large_to_hold_gets_the_same_thesaurus(built, collection, monkeypatch):
    monkeypatch.setattr(corpus, "HELD_CHARACTERS", 0)
    (collection.path / FILE).unlink()
    estante.build_thesaurus(collection).close()
    assert (collection.path / FILE).read_bytes() == (built / FILE).read_bytes()
