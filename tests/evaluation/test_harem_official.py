"""The scorer against Linguateca's own figures, and on the real collections."""

import csv
from dataclasses import replace

import pytest

import estante
from estante.api.harem import convert_harem
from estante.evaluation.harem.scoring import align_run, prepare_gold, score_run
from estante.formats.entities import read_annotated, write_annotated

MINI = "first-xml/CDPrimeiroHAREMMiniHAREM.xml"
SECOND = "second/CDSegundoHAREMReRelEM.xml"
FIRST = "first-sgml/ColeccaoDouradaHAREM.txt"
PERTURBED = "cases/miniharem-perturbed/system.xml"


@pytest.fixture(scope="module")
def harem(data):
    return data / "harem"


@pytest.fixture(scope="module")
def scored(harem):
    large = {
        "miniharem-perturbed": (MINI, PERTURBED),
        "ParticipacaoSegundoHaremReRelEM": (SECOND, "runs/ParticipacaoSegundoHaremReRelEM.xml"),
    }
    results = {}

    def measures(case, scenario):
        if (case, scenario) not in results:
            gold, run = large.get(case) or sorted((harem / "cases" / case).iterdir())
            results[case, scenario] = estante.score_harem(
                harem / gold, harem / run, scenario=scenario
            ).measures
        return results[case, scenario]

    return measures


@pytest.mark.parametrize("table", ["cases/expected.tsv", "cases/expected-errors.tsv", "runs/expected.tsv"])
def test_every_expected_row(harem, scored, table):
    rows = list(csv.DictReader((harem / table).read_text("utf-8").splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        case, scenario, source = row.pop("case"), row.pop("scenario"), row.pop("source")
        measure = row.pop("measure", "identification")
        # On whole collections, the official measures of 2008 include accidents that Estante does not imitate.
        exact = case[0].isdigit() or measure == "identification" or source != "official-scorer"
        measured = [getattr(scored(case, scenario)[measure], name.lower()) for name in row]
        expected = pytest.approx(list(map(float, row.values())), abs=1e-6 if exact else 0.0025)
        assert measured == expected, (case, scenario, measure)


@pytest.mark.parametrize(("name", "edition"), [(FIRST, 2005), (MINI, 2008), (SECOND, 2008)])
def test_a_collection_against_itself_in_another_order_scores_one(harem, name, edition):
    collection = read_annotated(harem / name)
    gold = prepare_gold(collection)
    result = score_run(gold, align_run(gold, replace(collection, documents=collection.documents[::-1])))
    assert result.edition == edition
    assert {name: each.f for name, each in result.measures.items()} == pytest.approx(
        dict.fromkeys(result.measures, 1)
    )


@pytest.mark.parametrize("format", ["conll", "jsonl"])
def test_a_run_scores_the_same_in_another_format(harem, scored, tmp_path, format):
    convert_harem(harem / PERTURBED, tmp_path / "run", format)
    measures = estante.score_harem(harem / MINI, tmp_path / "run").measures
    for name in ["identification", "exact", "strict", "categories"]:
        assert measures[name].f == pytest.approx(scored("miniharem-perturbed", "total")[name].f, abs=0.002)


def test_offsets_into_the_bertimbau_text_are_scored_against_the_xml(harem, tmp_path):
    documents = read_annotated(harem / "bertimbau-split/MiniHAREM-total.json").documents
    write_annotated((replace(each, text=None) for each in documents), tmp_path / "run.jsonl", "jsonl")
    assert estante.score_harem(harem / MINI, tmp_path / "run.jsonl").measures["strict"].f > 0.999


def test_the_description_of_first_harem(harem):
    result = estante.describe_harem(
        [harem / FIRST, harem / SECOND], meta=harem / "second/colSegundoHAREM-meta.xml"
    )
    first, second = result.collections
    assert (first.size.documents, first.size.entities, first.vague_identification) == (129, 5132, 65)
    assert (first.genres["Web"].documents, second.varieties["pt_BR"].documents) == (40, 36)
    assert result.together.size.entities == 5132 + 7846
