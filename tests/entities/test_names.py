"""Grouping variants, and the index that lists names and finds their documents."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

import estante
from estante import Document
from estante.api.names import documents_mentioning
from estante.collection.labels import Label as Sorted
from estante.entities import index
from estante.entities.roots import settle_roots
from estante.entities.variants import name_key, resolve
from estante.formats.entities import Entity, EntityLabel

CATEGORIES = {"P": "PESSOA", "O": "ORGANIZACAO", "L": "LOCAL"}
TEXTS = {
    "a": "O Supremo Tribunal Federal (STF) ouviu o deputado. O STF "
    "decidiu contra Rui Quintela, que vive em Luanda.",
    "b": "Em 2019, o STF negou o pedido de Ana Silva, que vive em Lisboa. Silva disse que vai recorrer.",
    "c": "O Dr. Rui Quintela nasceu em Luanda. Quintela disse que conhece bem o senhor Silva.",
}


@pytest.mark.parametrize(
    ("written", "category", "language", "key"),
    [
        ("Prof. Dr. JOÃO  Sá", "PESSOA", "pt", "joao sa"),
        ("ministro da Saúde", "PESSOA", "pt", "ministro de saude"),
        ("ex-presidente Lula", "PESSOA", "pt", "lula"),
        ("Presidente", "PESSOA", "pt", "presidente"),
        ("Presidente Prudente", "LOCAL", "pt", "presidente prudente"),
        ("Petrobras S.A.", "ORGANIZACAO", "pt", "petrobras"),
        ("Vale S/A", "ORGANIZACAO", "pt", "vale"),
        ("E.U.A.", "LOCAL", "pt", "eua"),
        ("1,5%", "VALOR", "pt", "1,5%"),
        ("the Acme Corp.'s", "ORGANIZACAO", "en", "acme"),
    ],
)
def test_keys(written, category, language, key):
    assert name_key(written, category, language) == key


@pytest.mark.parametrize(
    ("mentions", "last"),
    [
        pytest.param(
            "P Luiz Inácio Lula da Silva|P Lula da Silva|P Lula", "luiz inacio lula de silva", id="chain"
        ),
        pytest.param("P Rui Sá Lopes|P R. Lopes", "rui sa lopes", id="initial"),
        pytest.param("P Rui Lopes|P Ana Lopes|P Lopes", "lopes", id="two-candidates"),
        pytest.param("P Rui Lopes Filho|P Rui Lopes", "rui lopes", id="father-and-son"),
        pytest.param("P José Maria Lopes|P Maria", "maria", id="second-given-name"),
        pytest.param("P Rui Santos|L Santos", "santos", id="a-place-is-not-the-person"),
        pytest.param(
            "O Tribunal de Contas da União|L Rio|O TCU", "tribunal de contas de uniao", id="initials"
        ),
        pytest.param(
            "O Agência Nacional de Vigilância Sanitária|O ANVISA",
            "agencia nacional de vigilancia sanitaria",
            id="defined",
        ),
        pytest.param("O Partido Social|O Polícia Secreta|L Rio|O PS", "ps", id="two-expansions"),
        pytest.param("O Banco Central|O FMI", "fmi", id="merely-adjacent"),
    ],
)
def test_variants_in_a_document(mentions, last):
    entities, start = [], 0
    for mention in mentions.split("|"):
        entities.append(
            Entity(start, start + len(mention) - 2, mention[2:], (EntityLabel(CATEGORIES[mention[0]]),))
        )
        start += len(mention)
    assert resolve(entities, "pt")[-1][1] == last


@pytest.fixture
def collection(tmp_path):
    with estante.open_collection(tmp_path / "c", create=True, workers=1) as collection:
        estante.add_documents(collection, [Document(*pair) for pair in TEXTS.items()])
        yield collection


def counts(collection, **filters):
    return {
        name.name: (name.mentions, name.documents) for name in estante.list_entities(collection, **filters)
    }


def ids(collection, name):
    return "".join(each.id for each in collection.documents.by_keys(documents_mentioning(collection, name)))


def test_names_are_listed_with_their_variants(collection):
    court, person = estante.list_entities(collection, top=2)
    assert (court.name, court.category, court.documents) == ("Supremo Tribunal Federal", "ORGANIZACAO", 2)
    assert court.variants == {"STF": 3, "Supremo Tribunal Federal": 1}
    assert (person.name, set(person.variants)) == (
        "Rui Quintela",
        {"Rui Quintela", "Quintela"},
    )


def test_filters(collection):
    assert "2019" not in counts(collection)
    assert counts(collection, kind="tempo") == {"2019": (1, 1)}
    assert counts(collection, kind=["LOCAL"]) == {"Luanda": (2, 2), "Lisboa": (1, 1)}
    assert counts(collection, document="b") == {"Ana Silva": (2, 1), "Lisboa": (1, 1), "STF": (1, 1)}
    keys = collection.documents.keys_of("abc")
    collection.labels.store(
        [[(keys[id_], Sorted(id_, "Justiça" if id_ < "c" else "Vida")) for id_ in "abc"]], {}
    )
    assert counts(collection, category="justica", kind="LOCAL") == {"Lisboa": (1, 1), "Luanda": (1, 1)}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("supremo tribunal federal", "ab"),
        ("S.T.F.", "ab"),
        ("Professor Rui Quintela", "ac"),
        ("Quintela", "ac"),
        pytest.param("Ana Silva", "b", id="another-silva-is-not-her"),
        ("Silva", "bc"),
        ("'; DROP TABLE variants", ""),
        ("", ""),
    ],
)
def test_documents_of_a_name(collection, name, expected):
    assert ids(collection, name) == expected


@pytest.mark.parametrize(
    ("uses", "expected"),
    [
        pytest.param([("george washington", "PESSOA"), ("washington", "PESSOA")], [0, 1], id="same-category"),
        pytest.param([("george washington", "PESSOA"), ("washington", "LOCAL")], [0], id="the-town"),
        pytest.param(
            [("george washington", "PESSOA"), ("denzel washington", "PESSOA"), ("washington", "PESSOA")],
            [0],
            id="no-consensus",
        ),
    ],
)
def test_a_short_form_across_documents(uses, expected):
    counts = {
        (name, "washington", "Washington", kind): Counter([doc]) for doc, (name, kind) in enumerate(uses)
    }
    counts["george washington", "george washington", "George Washington", "PESSOA"] = Counter([0])
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(index.SCHEMA)
        index.write_shards(connection, [(0, counts)])
        settle_roots("en", connection)
        assert index.NameIndex(connection, estante.Language("en")).documents("George Washington") == expected


def test_surnames_join_the_full_name_across_documents():
    people = ["Pedro Passos Coelho", "Passos Coelho", "Rui Maria Quintela", "Maria Quintela"]
    with estante.open_collection(language="pt") as collection:
        texts = [Document(str(n), f"Ontem, {name} disse que vai recorrer.") for n, name in enumerate(people)]
        estante.add_documents(collection, texts)
        assert counts(collection) == {people[0]: (2, 2), people[2]: (1, 1), people[3]: (1, 1)}
        assert [ids(collection, name) for name in people] == ["01", "01", "2", "3"]


def test_the_index_follows_the_documents(collection):
    assert ids(collection, "Luanda") == "ac"
    estante.add_documents(collection, [Document("a", "Ela vive em Lisboa.")], replace=True)
    assert counts(collection, kind="LOCAL") == {"Lisboa": (2, 2), "Luanda": (1, 1)}
    assert ids(collection, "Supremo Tribunal Federal") == ""
    collection.remove(["c"])
    assert ids(collection, "Luanda") == ""
    collection.derived("entities-index.sqlite").write_bytes(b"not a database" * 99)
    assert ids(collection, "STF") == "b"


def test_the_list_command(run, collection, tmp_path):
    listing = ["entities", "list", "--collection", collection.path]
    assert run(*listing).stdout.splitlines()[1].split()[-4:] == ["ORGANIZACAO", "4", "2", "STF"]
    assert json.loads(run(*listing, "--kind", "local", "--json").stdout)["names"][0]["name"] == "Luanda"
    run(*listing, "--top", 1, "--output", tmp_path / "names.csv")
    assert (tmp_path / "names.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "Supremo Tribunal Federal,ORGANIZACAO,4,2,STF"
    ]
    assert "PESSOA, ORGANIZACAO" in run(*listing, "--kind", "people", status=2).stderr
    assert "no document" in run(*listing, "--document", "z", status=2).stderr


def test_composed_and_decomposed_accents_are_one_writing():
    with estante.open_collection(language="pt") as collection:
        places = ["Brasília", "Brasi\u0301lia"]
        estante.add_documents(collection, [Document(place, f"Ela vive em {place}.") for place in places])
        assert [name.variants for name in estante.list_entities(collection)] == [{"Brasília": 2}]


def test_a_kind_given_as_a_category_is_pointed_out(collection):
    with pytest.raises(estante.EstanteError, match="Use --kind PESSOA"):
        estante.list_entities(collection, category="pessoa")
