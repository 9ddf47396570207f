"""Which evidence puts one term under another."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from estante.language.models import Language
from estante.thesaurus.acronyms import find_acronyms
from estante.thesaurus.corpus import ContextMatrix, Corpus, Cue, Neighbourhoods
from estante.thesaurus.relations import type_links
from estante.thesaurus.similarity import Neighbours
from estante.thesaurus.termhood import Termhood, WordCounts
from estante.thesaurus.vocabulary import Usage, VocabularyEntry


class Pair(Corpus):
    """Two terms, of which the first is seen ten times, in a collection that puts nouns before adjectives."""

    def __init__(self, labels, frequency, evidence):
        self.language, self.labels, self.frequency = Language("pt"), labels, np.array([10, frequency])
        self.termhood = Termhood(self.language, WordCounts(Counter(), Counter()), 5)
        self.terms = [
            VocabularyEntry(
                key := label.lower().replace(" do ", " de "),
                0,
                (key,),
                Counter({label: count}),
                Usage(count, count, count, count, 1 if evidence == "never bare" else count),
            )
            for label, count in zip(labels, self.frequency.tolist(), strict=True)
        ]
        self.numbers = {term.key: number for number, term in enumerate(self.terms)}
        self.phrase = np.array([" " in label for label in labels])
        self.common = ~self.phrase
        self.cues = [Cue(0, 1, "broader", (1, 0))] if evidence == "cue" else []
        self.acronyms = []


@pytest.mark.parametrize(
    ("below", "above", "frequency", "evidence", "reason"),
    [
        ("taxa de juro", "taxa", 50, "", "shared head"),
        pytest.param("tomada de preços", "tomada", 50, "", None, id="vague-head"),
        pytest.param("declaração de bens", "declaração", 50, "never bare", None, id="head-never-alone"),
        pytest.param("massa falida", "massa", 12, "", None, id="idiom"),
        pytest.param("valor do contrato", "valor", 50, "", None, id="a-role"),
        pytest.param("Casa Branca", "casa", 50, "", None, id="a-name"),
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
    link = type_links(Pair([below, above], frequency, evidence), found).get((0, 1))
    assert (link and (link.relation, link.reason)) == (reason and ("broader", reason))
    assert link is None or link.guess == (reason != "shared head")


@pytest.mark.parametrize(
    ("written", "longs", "expected"),
    [
        pytest.param({"ARTs": 9}, [1], [(1, True)], id="spelt-out"),
        pytest.param({"ARTs": 2, "arts": 30}, [1], [], id="mostly-another-word"),
        pytest.param({"ARTs": 9}, [1, 2], [(1, False), (2, False)], id="two-meanings"),
        pytest.param({"ARTs": 9}, [2, 1, 1, 1], [(1, True), (2, False)], id="a-usual-meaning"),
    ],
)
def test_an_acronym_is_certain_if_it_means_one_thing(written, longs, expected):
    forms = [written, {"anotação de responsabilidade técnica": 5}, {"área de reserva técnica": 5}]
    terms = [VocabularyEntry(str(n), 0, (), Counter(each), Usage()) for n, each in enumerate(forms)]
    found = find_acronyms(terms, [(long, 0, (1, 0)) for long in longs], "pt")
    assert [(acronym.long, acronym.certain) for acronym in found] == expected
