"""What `add_documents` takes from a program."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import estante
from estante import Document, EstanteError, InputError
from estante.formats.readers import ColumnError

TEXTS = ["O rio subiu muito ontem.", "A ponte caiu de madrugada."]
COLUMNS = {"ID": [7, 8], "relato": [TEXTS[0], None], "dia": [datetime.date(2024, 3, 1), None]}


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "atas de 2020").mkdir()
    (tmp_path / "atas de 2020" / "a.txt").write_text("Uma ata.")
    with estante.open_collection() as collection:
        yield collection


def texts(collection):
    return [document.text for document in collection.documents]


@pytest.mark.parametrize(
    "table",
    [
        *(make(COLUMNS) for make in (pd.DataFrame, pl.DataFrame, pa.table)),
        pd.DataFrame(COLUMNS).astype({"dia": "datetime64[s]", "ID": float}).set_index("ID"),
        pa.table(COLUMNS).to_pylist(),
    ],
    ids=["pandas", "polars", "arrow", "index", "dicts"],
)
def test_a_frame_is_read_as_a_files_table_is(empty, table):
    estante.add_documents(empty, table)
    assert [(each.id, each.text, each.metadata) for each in empty.documents] == [
        ("7", TEXTS[0], {"dia": "2024-03-01"}),
        ("8", "", {"dia": None}),
    ]


@pytest.mark.parametrize("make", [list, iter, np.array, pd.Series, pl.Series, pa.array, pd.DataFrame])
def test_other_texts_are_added_and_the_same_ones_are_not(empty, make, caplog):
    more = [TEXTS[0], None, "-"]
    counts = [estante.add_documents(empty, make(each)).added for each in (TEXTS, more, TEXTS)]
    assert counts == [2, 2, 0]
    assert texts(empty) == [*TEXTS, "", "-"]
    assert caplog.messages == []


@pytest.mark.parametrize("given", ["atas de 2020", ["atas de 2020"], pd.Series(["atas de 2020/a.txt"])])
def test_strings_that_name_files_are_paths(empty, given):
    estante.add_documents(empty, given)
    assert texts(empty) == ["Uma ata."]


@pytest.mark.parametrize(
    "given",
    [
        TEXTS[0],
        ["atas"],
        ["atas do ano de 2021"],
        ["atas de 2020", "atas de 2021", "atas de 2022"],
        ["atas de 2020/as do mês um", "atas de 2020/as do mês dois"],
        ["ata da reunião.txt", "ata da outra reunião.txt"],
        [*TEXTS, "atas/b.txt"],
        [Document("a", "b"), TEXTS[0]],
        pd.Series(["a.pdf", "b.pdf"]),
    ],
)
def test_a_mistyped_path_is_no_document(empty, given):
    with pytest.raises(EstanteError):
        estante.add_documents(empty, given)
    assert texts(empty) == []


@pytest.mark.parametrize("given", [["o rio subiu ontem", "a ponte caiu"], ["Atas da Luz Ltda."]])
def test_texts_that_might_be_folders_are_announced(empty, given, caplog):
    estante.add_documents(empty, given)
    assert texts(empty) == given
    assert [record.msg.code for record in caplog.records] == ["formats.taken-as-texts"]


def test_a_column_question_carries_its_data(empty):
    frame = pd.DataFrame({"a": TEXTS, "b": TEXTS, "n": [1, 1]})
    for options, role in [({}, "text"), ({"text_column": "a", "id_column": "n"}, "id")]:
        with pytest.raises(ColumnError, match=f"with {role}_column") as refusal:
            estante.add_documents(empty, frame, **options)
        error = pickle.loads(pickle.dumps(refusal.value))
        assert error.role == role and "b" in error.columns


def test_a_document_without_text_is_empty(empty):
    estante.add_documents(empty, [Document("a", None), Document("b", float("nan"))])
    assert texts(empty) == ["", ""]


def test_skipped_files_can_be_told_in_another_language(empty, tmp_path, caplog):
    (tmp_path / "atas de 2020" / "b.dwg").write_text("x")
    added = estante.add_documents(empty, "atas de 2020")
    assert added.skipped[0].reason.translated("pt") == "o Estante não lê arquivos .dwg."
    added.warn_of_skipped()
    assert caplog.records[0].msg.translated("pt").startswith("1 arquivo ficou de fora:\n  atas de 2020")
    with pytest.raises(InputError) as refusal:
        estante.add_documents(empty, "absent.txt")
    assert "arquivo ou pasta inexistente" in refusal.value.message.translated("pt")
