"""Which evidence puts one term under another."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from estante.language.models import Language
from estante.thesaurus.corpus import ContextMatrix, Corpus, Cue, Neighbourhoods
from estante.thesaurus.relations import type_links
from estante.thesaurus.similarity import Neighbours
from estante.thesaurus.vocabulary import VocabularyEntry


class Pair(Corpus):
    """Two terms, of which the first is seen ten times."""

    def __init__(self, labels, frequency, cue):
        self.language, self.labels, self.frequency = Language("pt"), labels, np.array([10, frequency])
        self.terms = [
            VocabularyEntry(label.lower(), 0, [label.lower()], Counter({label: count}), count)
            for label, count in zip(labels, self.frequency, strict=True)
        ]
        self.numbers = {term.key: number for number, term in enumerate(self.terms)}
        self.phrase = np.array([" " in label for label in labels])
        self.common = ~self.phrase
        self.cues = [Cue(0, 1, "broader", (1, 0))] if cue else []


@pytest.mark.parametrize(
    ("below", "above", "frequency", "evidence", "reason"),
    [
        ("taxa de juro", "taxa", 50, "", "shared head"),
        pytest.param("habeas corpus", "habeas", 10, "", None, id="head-never-alone"),
        pytest.param("Minas Gerais", "Minas", 50, "", None, id="head-only-a-name"),
        ("teletrabalho", "trabalho", 50, "contexts", "inclusion"),
        pytest.param("teletrabalho", "trabalho", 50, "", None, id="other-contexts"),
        pytest.param("homem", "mulher", 50, "contexts", None, id="inclusion-alone"),
        pytest.param("vice-presidente", "presidente", 50, "contexts", None, id="hyphen"),
        ("taxa", "tributo", 50, "cue", "pattern"),
        pytest.param("taxa", "tributo", 5, "cue", None, id="rarer-is-not-broader"),
        pytest.param("nome de pessoa", "pessoa", 50, "cue", None, id="own-modifier"),
    ],
)
def test_broader_links(below, above, frequency, evidence, reason):
    contexts = sparse.csr_array(np.array([[1.0, 0], [evidence == "contexts", 1]]))
    found = Neighbourhoods(
        Neighbours(np.array([[1], [0]]), np.ones((2, 1))), ContextMatrix(contexts, "ab"), np.eye(2)
    )
    link = type_links(Pair([below, above], frequency, evidence == "cue"), found).get((0, 1))
    assert (link and (link.relation, link.reason)) == (reason and ("broader", reason))
