import json

import pytest

import estante
from estante.entities.guidelines import REDEFINED, countries_as_places, made_plain
from estante.entities.model_file import shipped_tagger
from estante.formats.entities import Entity, EntityLabel

P, L, ORG = REDEFINED


def plain(text, language="pt"):
    (found,) = estante.tag_texts([text], language=language, guidelines="plain")
    assert all(each.text == text[each.start : each.end] for each in found)
    return [(each.text, each.category) for each in found if each.category in REDEFINED]


@pytest.mark.parametrize(
    ("language", "people", "expected"),
    [
        ("pt", ["Prof. Dr. Rui Sá", "ministra Ana"], ["Rui Sá", "Ana"]),
        ("pt", ["Sr. Presidente", "V. Exa.", "Vossa Excelência", "Presidente da República"], []),
        ("pt", ["Marquês de Pombal", "V. S. Naipaul"], ["Marquês de Pombal", "V. S. Naipaul"]),
        ("pt", ["John Major", "Major", "Coronel"], ["John Major", "Major"]),
        ("pt", ["Marques Mendes", "Sr. Marques", "irmã Irma"], ["Marques Mendes", "Marques", "Irma"]),
        ("pt", ["D. H. Lawrence", "D. Pedro II"], ["D. H. Lawrence", "Pedro II"]),
        ("en", ["Sir Paul McCartney's", "Mr Speaker", "Queen"], ["Paul McCartney"]),
    ],
)
def test_a_person_is_a_name_alone(language, people, expected):
    entities = [Entity(5, 5 + len(text), text, (EntityLabel(P, "INDIVIDUAL"),)) for text in people]
    kept = made_plain(entities, language)
    assert [each.text for each in kept] == expected
    assert all(each.end - each.start == len(each.text) for each in kept)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "A ministra Ana Costa disse que Portugal assinou o acordo e que o Benfica venceu ontem.",
            [("Ana Costa", P), ("Portugal", L), ("Benfica", ORG)],
            id="title-country-team",
        ),
        pytest.param(
            "A SRA. HELENA PRATES (PSB - CE) - Graças a Deus. Presidente, V. Exa. conhece o Dr. Rui Teles.",
            [("HELENA PRATES", P), ("PSB", ORG), ("CE", L), ("Rui Teles", P)],
            id="transcript",
        ),
        pytest.param(
            "Marta Nogueira Reis\nPaulo Teles\nCorrespondente em Londres\nCaetano Veloso cantou ontem.",
            [("Marta Nogueira Reis", P), ("Paulo Teles", P), ("Londres", L), ("Caetano Veloso", P)],
            id="byline",
        ),
        pytest.param(
            "O relatório foi entregue ontem a Maria Helena\nNogueira, que o deve ler até ao fim do mês.",
            [("Maria Helena\nNogueira", P)],
            id="wrapped",
        ),
    ],
)
def test_portuguese(text, expected):
    assert [name for name in plain(text) if name[0] != "Deus"] == expected


def test_english_has_no_nationalities_or_articles():
    text = "The French and German delegates met Tony Blair in the United States."
    assert plain(text, "en") == [("Tony Blair", P), ("United States", L)]


def test_english_countries_are_places_and_some_firms_keep_their_ending():
    names = [
        Entity(0, len(x), x, (EntityLabel(ORG),)) for x in ("the U.S.", "France's", "McDonald's", "BT's")
    ]
    found = [(x.text, x.category) for x in countries_as_places(made_plain(names, "en"), "en")]
    assert found == [("U.S.", L), ("France", L), ("McDonald's", ORG), ("BT", ORG)]


def test_the_other_categories_stay():
    (found,) = estante.tag_texts(["Pagou 20 euros em 3 de maio de 2019."], language="pt", guidelines="plain")
    assert [(each.text, each.category) for each in found] == [
        ("20 euros", "VALOR"),
        ("3 de maio de 2019", "TEMPO"),
    ]


def test_the_command_follows_harem_unless_told(run, tmp_path):
    (tmp_path / "a.txt").write_text("Ontem o Dr. Rui Teles chegou a Faro.", "utf-8")
    for options, name in (
        ([], "Dr. Rui Teles"),
        (["--guidelines", "plain"], "Rui Teles"),
        ([], "Dr. Rui Teles"),
    ):
        result = run("entities", tmp_path / "a.txt", "--collection", tmp_path / "c", *options)
        assert json.loads(result.stdout)["entities"][0]["text"] == name


def test_guidelines_that_cannot_be_followed():
    with pytest.raises(estante.EstanteError, match="harem, plain"):
        estante.tag_texts(["Faro"], guidelines="conll")
    with pytest.raises(estante.EstanteError, match="of your own"):
        estante.tag_texts(["Faro"], guidelines="plain", model=shipped_tagger(estante.Language("pt")))
