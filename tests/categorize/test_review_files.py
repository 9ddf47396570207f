"""The review's workbook, there and back."""

import csv
import json
import random

import openpyxl
import pytest
from click.testing import CliRunner

import estante
from estante.cli.commands import cli

TEXTS = {
    "007": "O hospital não tem médico nem vacina",
    "7": "A escola ficou sem professor de matemática",
    "1-2": "=O time ganhou o jogo de futebol",
    "123456789012345678": "O posto de saúde fechou a enfermaria",
    "e": "Os alunos fizeram a prova na universidade",
}
SCHEME = ["Social > Saúde: hospital", "Social > Ensino: escola", "Desporto: futebol", "Famosos: atriz"]


def sorted_pile(path):
    collection = estante.open_collection(path, create=True, language="pt", workers=1)
    estante.add_documents(collection, [estante.Document(*pair) for pair in TEXTS.items()])
    estante.sort_documents(collection, SCHEME)
    return collection


@pytest.fixture
def pile(tmp_path):
    with sorted_pile(tmp_path / "pile") as collection:
        yield collection


@pytest.fixture
def rows(pile, tmp_path):
    """The workbook's rows, by id."""
    assert estante.write_review(pile, tmp_path / "doubts.xlsx") == len(TEXTS)
    header, *cells = openpyxl.load_workbook(tmp_path / "doubts.xlsx")["review"].values
    return {row[0]: dict(zip(header, row, strict=True)) for row in cells}


@pytest.fixture
def send(pile, tmp_path):
    def as_excel_saves_csv(rows, collection=pile):
        rows = list(rows)
        random.Random(0).shuffle(rows)
        with (tmp_path / "back.csv").open("w", encoding="cp1252", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(rows)
        return estante.read_review_answers(collection, tmp_path / "back.csv")

    return as_excel_saves_csv


def given(collection):
    return {x.id: (x.category, *x.also) for x in collection.labels if x.corrected}


def test_the_workbook_has_texts_as_text_lists_and_definitions(rows, tmp_path):
    book = openpyxl.load_workbook(tmp_path / "doubts.xlsx")
    assert {id_: row["text"] for id_, row in rows.items()} == TEXTS
    assert {cell.data_type for cell in book["review"]["B"]} == {"s"}
    assert (rows["007"]["suggestion"], rows["007"]["category"]) == ("Social > Saúde", None)
    first, *further = book["review"].data_validations.dataValidation
    listed = [name for (name,) in book[first.formula1.split("!")[0].strip("='")].values]
    assert (listed, len(further)) == ([line.split(":")[0] for line in SCHEME] + ["None of these"], 2)
    assert list(book["categories"].values)[1] == ("Social > Saúde", None, None, None, "hospital")


def test_respelt_ids_and_names_half_filled_and_sent_twice(pile, rows, send):
    rows["007"] |= {"id": "7", "category": "SAUDE", "category 3": "desporto"}
    rows["1-2"] |= {"id": "01/fev", "category": "Nenhuma destas"}
    rows["123456789012345678"] |= {"id": "1,23E+17", "category": "ensino; famosos"}
    assert (send(rows.values()), send(rows.values())) == (3, 0)
    assert given(pile) == {
        "007": ("Social > Saúde", "Desporto"),
        "1-2": (None,),
        "123456789012345678": ("Social > Ensino", "Famosos"),
    }
    estante.correct_label(pile, "007", "Famosos")
    rows["1-2"]["category"] = "Desporto"
    assert (send(rows.values()), given(pile)["007"], given(pile)["1-2"]) == (1, ("Famosos",), ("Desporto",))


def test_a_name_means_what_it_meant_in_the_workbook(pile, rows, send):
    estante.rename_category(pile, "Desporto", "Esporte")
    estante.rename_category(pile, "Famosos", "Desporto")
    estante.merge_categories(pile, "Ensino", "Saúde")
    estante.remove_category(pile, "Desporto")
    for id_, name in {"1-2": "desporto", "7": "Ensino", "e": "Famosos", "007": "Esporte"}.items():
        rows[id_]["category"] = name
    send(rows.values())
    assert given(pile) == {"1-2": ("Esporte",), "7": ("Social > Saúde",), "007": ("Esporte",)}
    assert [each.answers for each in estante.stranded_answers(pile)] == [1]


def test_no_answer_lands_on_another_text(pile, rows, send, tmp_path, caplog):
    filled = [row | {"category": "Famosos"} for row in rows.values()]
    with (
        sorted_pile(tmp_path / "other") as other,
        pytest.raises(estante.EstanteError, match="another collec"),
    ):
        send(filled, other)
    shifted = [row | {"check": filled[place - 1]["check"]} for place, row in enumerate(filled)]
    with pytest.raises(estante.EstanteError, match="No answered row"):
        send(shifted)
    estante.add_documents(pile, [estante.Document("e", "Choveu muito em Lisboa")], replace=True)
    assert (send(filled), "e" in given(pile)) == (4, False)
    assert "1 answer was not used" in caplog.text


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        pytest.param({"category": "Culinária"}, "Nothing was saved", id="unknown"),
        pytest.param({"category": "Social"}, "Nothing was saved", id="parent"),
        pytest.param({"category": "none", "category 2": "Saúde"}, "Keep one", id="none-and-some"),
        pytest.param({"category": "Saúde", "id": "7"}, "Famosos", id="two-answers"),
        pytest.param({"category": "Saúde", "runner_up_confidence": "0.2"}, "own labels", id="labels-table"),
    ],
)
def test_one_bad_row_saves_nothing(pile, send, cells, problem):
    bad = {"id": "e"} | cells
    with pytest.raises(estante.EstanteError, match=problem):
        send([dict.fromkeys(bad) | {"id": "7", "category": "Famosos"}, bad])
    assert given(pile) == {}


def test_the_command_goes_round_and_overwrites_no_unread_answer(pile, tmp_path):
    def review(*options):
        return CliRunner().invoke(cli, ["review", "--collection", str(pile.path), *map(str, options)])

    path = tmp_path / "doubts.xlsx"
    assert json.loads(review("--size", 2, "-o", path, "--json").stdout) == {"written": 2}
    assert review("--answers", path).exit_code == 2
    book = openpyxl.load_workbook(path)
    book["review"]["E2"] = "Famosos"
    book.save(path)
    assert "has not read" in review("-o", path).stderr
    assert json.loads(review("--answers", path, "--json").stdout)["answers"] == 1
    assert given(pile) == {book["review"]["A2"].value: ("Famosos",)}
    assert json.loads(review("-o", path, "--json").stdout) == {"written": 4}


def test_several_categories_are_filtered_downloaded_merged_exported_and_undone(pile, tmp_path):
    estante.correct_label(pile, "e", ["Ensino", "Famosos"])
    estante.correct_label(pile, "e", ["Ensino", "Famosos", "Desporto"])
    estante.merge_categories(pile, "Famosos", "Saúde")
    assert pile.documents["e"].key in pile.labels.keys_in("Saúde")
    assert pile.labels.statistics.further_counts() == {"Social > Saúde": 1, "Desporto": 1}
    estante.relearn(pile).write(tmp_path / "labels.csv")
    assert "Social > Ensino; Social > Saúde; Desporto" in (tmp_path / "labels.csv").read_text("utf-8")
    estante.export_collection(pile, tmp_path / "export")
    with estante.open_collection(tmp_path / "copy", create=True, workers=1) as copy:
        estante.add_documents(copy, tmp_path / "export")
        assert given(copy) == given(pile)
        estante.undo_correction(copy, "e")
        assert given(copy) == {"e": ("Social > Ensino", "Social > Saúde")}
