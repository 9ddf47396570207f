"""Listing names, finding their documents, a name in full, and the network."""

import json

import networkx
import pytest

import estante
from estante.collection.label import Label as Sorted


def counts(collection, **filters):
    return {x.name: (x.mentions, x.documents) for x in estante.list_entities(collection, **filters)}


def test_filters(collection):
    assert "2019" not in counts(collection)
    assert counts(collection, kind="tempo") == {"2019": (1, 1)}
    assert counts(collection, kind=["LOCAL"]) == {"Luanda": (2, 2), "Lisboa": (1, 1)}
    court = {"Supremo Tribunal Federal": (1, 1)}
    assert counts(collection, document="1") == {"Ana Silva": (2, 1), "Lisboa": (1, 1), **court}
    assert counts(collection, where={"data": "2024-03"}, search="stf") == court
    keys = collection.documents.keys_of("012")
    collection.labels.runs.store(
        [[(keys[x], Sorted(x, "Justiça" if x < "2" else "Vida")) for x in "012"]], {}
    )
    assert counts(collection, category="justica", kind="LOCAL") == {"Lisboa": (1, 1), "Luanda": (1, 1)}


def test_search_and_pages(collection):
    assert list(counts(collection, search="SILV")) == ["Ana Silva", "Silva"]
    assert list(counts(collection, search="trib sup")) == ["Supremo Tribunal Federal"]
    assert counts(collection, search="%") == counts(collection, search="ilva") == {}
    assert list(counts(collection, top=2, skip=1)) == list(counts(collection))[1:3]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("supremo tribunal federal", "01"),
        ("S.T.F.", "01"),
        ("stf", "01"),
        ("Professor Rui Quintela", "02"),
        ("Quintela", "02"),
        ("Ana Silva", "1"),
        ("Ana", "1"),
        pytest.param("Silva", "2", id="the-row-of-those-who-are-not-known"),
        ("'; DROP TABLE variants", ""),
        ("\ud800", ""),
        ("", ""),
    ],
)
def test_documents_of_a_name(collection, ids, name, expected):
    assert ids(collection, name) == expected


def test_a_surname_finds_its_one_person_or_offers_several(shelf, ids, caplog):
    collection = shelf("[P Ana Costa]", "[P Rui Costa]", "[P Eva Lopes]", "[L São Tomé] e [L Irã]")
    assert (ids(collection, "lopes"), caplog.text) == ("2", "")
    assert ids(collection, "Costa") == "01"
    assert "Ana Costa, Rui Costa" in caplog.text
    assert ids(collection, "sao tome") == ids(collection, "ira") == "3"
    with pytest.raises(estante.EstanteError, match="Choose one: Ana Costa, Rui Costa"):
        estante.describe_name(collection, "Costa")


def test_a_value_is_found_however_it_is_typed(shelf, ids):
    collection = shelf("[V 40%] a 3/5/2024", "[V 40] do CPF 529.982.247-25", "art. 2º da Lei 8.666/93")
    typed = ["40%", "40", "3 de maio de 2024", "52998224725", "lei nº 8666/1993"]
    assert [ids(collection, each) for each in typed] == list("01012")


def test_the_index_follows_the_documents(shelf, collection, ids):
    assert ids(collection, "Luanda") == "02"
    shelf.add(collection, {0: "Ela vive em [L Lisboa]."})
    assert counts(collection, kind="LOCAL") == {"Lisboa": (2, 2), "Luanda": (1, 1)}
    assert ids(collection, "Supremo Tribunal Federal") == ""
    collection.remove(["2"])
    assert ids(collection, "Luanda") == ""
    collection.derived("plain-entities-index.sqlite").write_bytes(b"not a database" * 99)
    assert ids(collection, "STF") == "1"


def test_a_timeline_reads_dates_in_the_order_given(shelf):
    collection = shelf("[P Ana Sá] chegou.", metadata=[{"data": "03/04/2024"}])
    for order, month in (("dmy", "2024-04"), ("mdy", "2024-03")):
        within = estante.Filters(spelling=estante.Spelling(date_order=order))
        assert [x.period for x in estante.describe_name(collection, "Ana Sá", within=within).timeline] == [
            month
        ]


def test_a_name_in_full(collection, ids):
    profile = estante.describe_name(collection, "Quintela")
    marked = [(x.id, [text for text, lit in x.parts() if lit]) for x in profile.passages]
    assert marked == [("2", ["Rui Quintela", "Quintela"]), ("0", ["Rui Quintela"])]
    assert (profile.companions[0].name, profile.companions[0].documents) == ("Luanda", 2)
    periods = [(x.period, x.mentions, x.documents, x.all_documents) for x in profile.timeline]
    assert periods == [("2024-01", 1, 1, 1), ("2024-02", 0, 0, 0), ("2024-03", 2, 1, 2)]
    march = estante.describe_name(collection, "Quintela", within=profile.timeline[2].filters, by="data:year")
    assert [(x.period, x.mentions) for x in march.timeline] == [("2024", 2)]
    assert [x.name for x in estante.describe_name(collection, "Silva").candidates] == ["Ana Silva"]


def test_the_network(shelf, collection, run, tmp_path):
    shelf.add(collection, {3: "[O A&B <Filhos>\x01 Mar]"})
    run("entities", "network", "--collection", collection.path, "--output", tmp_path / "a.gexf")
    graph = networkx.read_gexf(tmp_path / "a.gexf", relabel=True)
    assert graph["Rui Quintela"]["Luanda"]["weight"] == 2
    assert not graph.is_directed() and not graph.has_edge("Lisboa", "Luanda")
    assert {x: graph.nodes["Luanda"][x] for x in ("category", "documents")} == {
        "category": "LOCAL",
        "documents": 2,
    }
    assert estante.export_name_network(collection, tmp_path / "b.gexf", min_documents=2) == (len(graph), 1)
    assert estante.export_name_network(collection, tmp_path / "b.gexf", kind="OBRA") == (0, 0)


def test_the_commands(run, collection, tmp_path):
    listing = ["entities", "list", "--collection", collection.path]
    assert run(*listing).stdout.splitlines()[1].split()[-4:] == ["ORGANIZACAO", "4", "2", "STF"]
    assert json.loads(run(*listing, "--kind", "local", "--json").stdout)["names"][0]["name"] == "Luanda"
    run(*listing, "--top", 1, "--output", tmp_path / "names.csv")
    assert (tmp_path / "names.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "Supremo Tribunal Federal,ORGANIZACAO,4,2,STF"
    ]
    assert "PESSOA, ORGANIZACAO" in run(*listing, "--kind", "people", status=2).stderr
    assert "no document" in run(*listing, "--document", "z", status=2).stderr
    assert "Use --kind PESSOA" in run(*listing, "--category", "pessoa", status=2).stderr
    named = run("search", "--entity", "Luanda", "--collection", collection.path, "--json").stdout
    assert json.loads(named)["total"] == len(json.loads(named)["hits"]) == 2
    run("search", "--entity", "Luanda", "--collection", collection.path, "--output", tmp_path / "hits.csv")
    assert ["Luanda" in x for x in (tmp_path / "hits.csv").read_text("utf-8").splitlines()] == [
        False,
        True,
        True,
    ]
    show = ["entities", "show", "STF", "--collection", collection.path]
    assert "1: Em 2019, o [STF] negou" in run(*show).stdout
    assert json.loads(run(*show, "--json").stdout)["date_column"] == "data"


def test_with_the_shipped_tagger():
    with estante.open_collection(language="pt") as collection:
        estante.add_documents(collection, ["O Dr. Rui Quintela nasceu em Luanda. Quintela disse que volta."])
        assert counts(collection) == {"Rui Quintela": (2, 1), "Luanda": (1, 1)}
