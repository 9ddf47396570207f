from contextlib import ExitStack

import pytest

import estante
from estante.api import thesaurus as api
from estante.api.search import Expansion
from estante.thesaurus.model import TermEntry, TermLink

TEXTS = {
    "a": "O carro tem motor e travões.",
    "b": "Os carros têm motor e buzina.",
    "engine": "O motor avariou.",
    "synonym": "Dois automóveis.",
    "phrase": "Os veículos de passeio.",
    "narrower": "Um táxi.",
    "broader": "Um transporte.",
    "opposite": "Um peão.",
}


class Thesaurus(ExitStack):
    def __contains__(self, text):
        return text == "carro"

    def synonyms(self, text):
        return [link for link in self.entry(text).links if link.relation == "synonym"]

    def entry(self, text):
        links = {"automóvel": "synonym", "táxi": "narrower", "transporte": "broader", "peão": "opposite"}
        return TermEntry(
            None, tuple(TermLink(term, term, 1, 0.5, relation) for term, relation in links.items())
        )


@pytest.fixture
def cars(make):
    return make(TEXTS)


@pytest.fixture
def synonyms(tmp_path):
    path = tmp_path / "synonyms.txt"
    path.write_text("carro, automóvel, veículo de passeio, viatura\ncarrear, peão\n", "utf-8")
    return path


@pytest.fixture
def thesaurus(monkeypatch):
    monkeypatch.setattr(api, "stored_thesaurus", lambda collection: Thesaurus())


def further(collection, expand, query="carro"):
    return {hit.id for hit in estante.search_collection(collection, query, expand=expand).hits} - {"a", "b"}


def test_feedback_adds_what_the_best_results_share(cars):
    results = estante.search_collection(cars, "carro", expand=True)
    assert [(each.term, each.source) for each in results.added] == [("motor", "collection")]
    # It shares 0.3 with "carro". Both are once in each result, so their idf decides: ln(18/7) to ln(18/5).
    assert results.added[0].weight == pytest.approx(0.3 * 0.9445 / (0.9445 + 1.2809), abs=1e-4)
    assert [hit.id for hit in results.hits] == ["a", "b", "engine"]


def test_own_synonyms_that_the_collection_has(cars, synonyms):
    results = estante.search_collection(cars, "carros", expand=Expansion(["synonym"], synonyms))
    assert [(each.term, each.source, each.of) for each in results.added] == [
        ("automóvel", "synonyms", "carros"),
        ("veículo de passeio", "synonyms", "carros"),
    ]
    assert [hit.id for hit in results.hits[:2]] == ["b", "a"]
    assert {hit.id for hit in results.hits[2:]} == {"synonym", "phrase"}


@pytest.mark.parametrize(
    ("expand", "expected"),
    [
        (Expansion(["synonym"]), {"synonym"}),
        (Expansion(["synonym", "narrower"]), {"synonym", "narrower"}),
        (Expansion(["broader"]), {"broader"}),
        (True, {"synonym", "narrower", "engine"}),
    ],
)
def test_types_of_link(cars, thesaurus, expand, expected):
    assert further(cars, expand) == expected


def test_a_rejected_link_is_used_by_no_source(cars, thesaurus, synonyms, monkeypatch):
    rejected = {("automóvel", "carro"), ("carro", "motor")}
    monkeypatch.setattr("estante.api.synonyms.rejected_pairs", lambda collection: rejected)
    assert further(cars, Expansion(synonyms=synonyms)) == {"phrase", "narrower"}


def test_operators_still_hold(cars, synonyms):
    assert further(cars, Expansion(synonyms=synonyms), "+carro") == set()
    assert further(cars, Expansion(["synonym"], synonyms), "carro -automóvel") == {"phrase"}


def test_an_unknown_type_is_refused(cars):
    with pytest.raises(estante.EstanteError, match="synonym, narrower, broader, related"):
        further(cars, Expansion(["wider"]))
