"""All of a search's results: counted, folded and written out."""

import csv
import json
import random

import pytest
from openpyxl import load_workbook

import estante

WORDS = ["ponte", "estrada", "escola", "hospital", "verba", "obra", "prazo", "fiscal", "bairro", "multa"]
LETTER = (
    "Peço a revisão do contrato de limpeza das praças, que foi assinado sem concorrência e custa o dobro "
    "do anterior, conforme mostram os papéis que seguem junto a esta carta, todos eles públicos. "
)


@pytest.fixture
def pile(make):
    chance = random.Random(0)
    texts = {f"d{n}": f"O contrato da {' e da '.join(chance.sample(WORDS, 4))}." for n in range(40)}
    texts |= {f"x{n}": f"A {' e a '.join(chance.sample(WORDS, 4))}." for n in range(20)}
    cells = {
        name: {
            "data": f"{chance.randint(13, 28)}/{chance.randint(1, 12):02}/{chance.choice([2022, 2023])}",
            "uf": chance.choice(["SP", "sp", "RJ", "", "a=b", ">5", "1..2"]),
            "valor": chance.randint(1, 90_000),
            "título": f"Ofício {name}",
        }
        for name in texts
    }
    return make(texts, metadata=cells)


@pytest.fixture
def letters(make):
    texts = {"a": LETTER + "Ana", "b": LETTER + "Ana", "c": LETTER + "Rui", "own": "O contrato acabou."}
    return make(texts, metadata={"own": {"rank": "=1+1", "nota": "@SUM(A1)"}})


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def ids(results):
    return [hit.id for hit in results.hits]


@pytest.mark.parametrize("expand", [False, True])
def test_every_count_opens_that_many_documents(pile, expand):
    def check(within, depth):
        found = estante.list_results(pile, "ponte hospital", expand=expand, within=within)
        for facet in found.facets("valor"):
            for value in facet.values:
                opened = estante.search_collection(
                    pile, "ponte hospital", expand=expand, within=value.filters
                )
                assert opened.total == value.count, (facet.column, value)
            if depth:
                check(facet.values[0].filters, depth - 1)

    check(None, 1)


def test_columns_that_divide_are_offered_and_a_year_opens_into_months(pile):
    facets = {each.column: each for each in estante.list_results(pile, "contrato").facets()}
    assert facets.keys() == {"data", "uf", "valor"}
    assert all(sum(x.count for x in each.values) == 40 for each in facets.values())
    assert [x.name for x in facets["data"].values] == ["2022", "2023"]
    year = facets["data"].values[0]
    months = estante.list_results(pile, "contrato", within=year.filters).facets()[0]
    assert months.unit == "month" and sum(x.count for x in months.values) == year.count


def test_any_column_can_be_asked_for(pile):
    facet = estante.list_results(pile, "contrato").facets("titulo", top=3)[0]
    assert (facet.column, len(facet.values), facet.more) == ("título", 3, True)
    with pytest.raises(estante.EstanteError, match="autor"):
        estante.list_results(pile, "contrato").facets("autor")
    assert estante.list_results(pile, "zebra").facets() == []


def test_categories_and_names_are_counted(make):
    texts = {
        "a": "O hospital de Recife pediu verba, disse Carlos Souza.",
        "b": "A escola de Recife pediu verba.",
        "c": "O hospital de Curitiba pediu verba.",
        "d": "O hospital de Recife fechou.",
    }
    shelf = make(texts)
    estante.sort_documents(shelf, {"Saúde": ["hospital"], "Educação": ["escola"]})
    assert [each.kind for each in estante.list_results(shelf, "verba").facets()] == ["category"]
    estante.build(shelf, "names")
    categories, names = estante.list_results(shelf, "verba").facets()
    assert [(x.name, x.count) for x in categories.values] == [("Saúde", 2), ("Educação", 1)]
    assert (names.values[0].name, names.values[0].count) == ("Recife", 2)
    for value in (*categories.values, *names.values):
        assert estante.search_collection(shelf, "verba", within=value.filters).total == value.count


def test_copies_fold_into_the_best_and_unfold(letters):
    found = estante.list_results(letters, "contrato Rui", fold=True)
    page = found.page()
    assert (found.total, len(found), page.folded) == (4, 2, 2)
    assert [(hit.rank, hit.id, hit.copies) for hit in page.hits] == [(1, "c", 2), (2, "own", 0)]
    assert ids(found.page(1, 1)) == ["own"] and ids(found.copies("c")) == ["a", "b"]
    with pytest.raises(estante.EstanteError, match="no longer among"):
        found.copies("a")


def test_only_copies_that_match_are_folded(letters):
    page = estante.list_results(letters, "limpeza -Rui", fold=True).page()
    assert [(hit.id, hit.copies) for hit in page.hits] == [("a", 1)]


def test_every_result_is_written_in_the_order_of_the_pages(pile, tmp_path):
    assert estante.list_results(pile, "contrato ponte").write(tmp_path / "all.csv") > 40
    pages = [estante.search_collection(pile, "contrato ponte", skip=skip) for skip in range(0, 60, 10)]
    written = rows(tmp_path / "all.csv")
    assert [row["id"] for row in written] == [name for page in pages for name in ids(page)]
    assert all(row["título"] == f"Ofício {row['id']}" and row["passage"] for row in written)


def test_a_table_keeps_folded_copies_and_holds_no_formula(letters, tmp_path):
    found = estante.list_results(letters, "contrato Rui", fold=True)
    found.write(tmp_path / "all.csv")
    found.write(tmp_path / "all.xlsx")
    written = rows(tmp_path / "all.csv")
    places = [(row["rank"], row["id"], row["copy_of"]) for row in written]
    assert places == [("1", "c", ""), ("1", "a", "c"), ("1", "b", "c"), ("2", "own", "")]
    assert not any(cell.startswith(("=", "@")) for cell in written[-1].values())
    cells = list(load_workbook(tmp_path / "all.xlsx").active.rows)[-1]
    assert [x.data_type for x in cells if x.value in ("=1+1", "@SUM(A1)")] == ["s", "s"]


def test_the_command_writes_all_unless_a_page_is_asked_for(pile, run, tmp_path):
    asked = ("search", "contrato", "--collection", pile.path, "--output", tmp_path / "out.csv")
    run(*asked)
    assert len(rows(tmp_path / "out.csv")) == 40
    run(*asked, "--limit", 3, "--page", 2)
    assert [row["rank"] for row in rows(tmp_path / "out.csv")] == ["4", "5", "6"]


def test_the_command_counts(pile, run):
    asked = ("search", "contrato", "--collection", pile.path)
    assert "data: 2022 (" in run(*asked, "--counts").stdout
    first = json.loads(run(*asked, "--count-by", "data:quarter", "--json").stdout)["facets"][0]
    assert (first["unit"], sum(x["count"] for x in first["values"])) == ("quarter", 40)


def test_the_command_folds(letters, run):
    said = run("search", "contrato", "--fold", "--collection", letters.path).stdout
    assert "+2 copies" in said and "4 documents found, in 2 results" in said
