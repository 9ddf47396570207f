import numpy as np
import pytest

from estante.language.models import Language
from estante.text.vectors import shipped_vectors, spacy_vectors


def test_a_models_vectors_are_spacys_own():
    import spacy

    model = Language("pt").model()
    vocabulary = spacy.vocab.Vocab().from_disk(model / "vocab")
    vectors = spacy_vectors(Language("pt"))
    for word in ("eleição", "Lisboa", "smartphone"):
        assert np.array_equal(vectors.table[vectors.rows([word])[0]], vocabulary.get_vector(word))
    assert list(vectors.rows(["xqzwkk", "", "a" * 99])) == [-1, -1, -1]


@pytest.mark.parametrize(
    ("language", "word", "near", "far"),
    [
        ("pt", "vacina", "doença", "futebol"),
        ("pt", "eleicoes", "candidato", "cinema"),
        ("en", "football", "soccer", "software"),
    ],
)
def test_shipped_vectors_know_topics(language, word, near, far):
    vectors = shipped_vectors(language).of([word, near, far, "xqzwkk"])
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 0])
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.15
