"""The labels come back as the user's own table."""

import csv
import datetime
import json
import random

import openpyxl
import pytest

import estante
from estante.categorize.sheet import write_labels
from estante.collection.label import Label
from estante.formats.sources import read_documents
from estante.formats.tables import read_labels

HEALTH, SCHOOL = "Falta vacina no posto de saúde.", "A escola está sem professor."
SCORES = ("confidence", "runner_up", "runner_up_confidence", "words")


@pytest.fixture
def collection(tmp_path):
    with estante.open_collection(tmp_path / "acervo", create=True, language="pt") as opened:
        yield opened


def written(collection, path, own_sheet=True, names=("Saúde", "Ensino")):
    """Label by one word, write, and read back: a workbook, or a CSV file's rows."""
    batch = [
        (x.key, Label(x.id, names["vacina" not in x.text], 0.9) if x.text else Label(x.id, None))
        for x in collection.documents
    ]
    collection.labels.runs.store([batch], {"names": list(names), "multi_label": False})
    write_labels(collection, path, False, own_sheet)
    if path.suffix == ".xlsx":
        return openpyxl.load_workbook(path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def add(collection, path, content, **options):
    path.write_bytes(content.encode())
    estante.add_documents(collection, path, **options)


def values(sheet, width):
    return [list(row[:width]) for row in sheet.values]


@pytest.fixture
def complaints(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Março"
    for row in [
        ["Queixas de março"],
        [],
        ["ID", "Relato", "Data", "CEP", "Valor", "Parte"],
        [1, HEALTH * 20, datetime.datetime(2024, 3, 5), 1310101, 1234.5, 0.125],
        [],
        [2, SCHOOL, datetime.datetime(2024, 3, 6, 9, 30), "sem CEP", -3, datetime.time(8, 15)],
        [3, None, "2024-03-07", None, "=1+1", datetime.timedelta(hours=30)],
        [None, None, "Total", None, 1231.5],
    ]:
        sheet.append(row)
    sheet["E7"].data_type = "s"
    for place, code in {"C4": "dd/mm/yyyy", "D4": "00000-000", "E4": '"R$" #,##0.00', "F4": "0.0%"}.items():
        sheet[place].number_format = code
    other = workbook.create_sheet("Abril")
    other.append(["ID", "Relato"])
    other.append([4, SCHOOL + " De novo."])
    workbook.save(tmp_path / "queixas.xlsx")
    return tmp_path / "queixas.xlsx"


def test_a_workbook_comes_back_with_every_cell_in_its_place(collection, complaints, tmp_path):
    estante.add_documents(collection, complaints)
    result = written(collection, tmp_path / "labels.xlsx")
    assert result.sheetnames == ["Março", "Abril"]
    sheet, expected = result["Março"], values(openpyxl.load_workbook(complaints)["Março"], 6)
    expected[3][3] = "01310-101"
    assert values(sheet, 6) == expected
    assert [sheet[x].number_format for x in ("C4", "E4", "F4")] == ["dd/mm/yyyy", '"R$" #,##0.00', "0.0%"]
    assert sheet["E7"].data_type == "s"
    added = {column[2]: list(column[3:]) for column in list(zip(*sheet.values, strict=True))[6:]}
    assert list(added) == ["category", *SCORES, "note", "id", "excerpt"]
    assert added["category"] == ["Saúde", None, "Ensino", None, None]
    assert added["note"] == [None, None, None, "No text.", None]
    assert read_labels(tmp_path / "labels.xlsx") == {"1": "Saúde", "2": "Ensino", "3": "", "4": "Ensino"}
    again = read_documents([tmp_path / "labels.xlsx"], skipped=[])
    assert [(x.id, x.text) for x in again] == [(x.id, x.text) for x in collection.documents]


def test_several_sheets_make_one_csv_table_with_numbers_as_shown(collection, complaints, tmp_path):
    estante.add_documents(collection, complaints)
    header, first, second, *_, last = written(collection, tmp_path / "labels.csv")
    assert first[2:7] == ["2024-03-05", "01310-101", "R$ 1,234.50", "12.5%", "Saúde"]
    assert second[2:6] == ["2024-03-06 09:30:00", "sem CEP", "-3", "08:15:00"]
    assert (header[-1], first[-1], last[-1]) == ("sheet", "Março", "Abril")


def test_plain_labels_keep_their_shape_and_gain_levels_and_a_note(collection, complaints, tmp_path):
    estante.add_documents(collection, complaints)
    header, first, second, third, _ = written(collection, tmp_path / "l.csv", False, ("A > Saúde", "B"))
    released = ["id", "category", *SCORES, "Data", "CEP", "Valor", "Parte"]
    assert header == [*released, "level 1", "level 2", "note"]
    assert (first[1], first[7], first[-3:]) == ("A > Saúde", "01310-101", ["A", "Saúde", ""])
    assert (second[-3:], third[-3:]) == (["B", "", ""], ["", "", "No text."])
    sheet = written(collection, tmp_path / "l.xlsx", names=("A > Saúde", "B")).active
    assert [cell.value for cell in sheet[3][6:9]] == ["category", "level 1", "level 2"]


def test_a_csv_file_comes_back_as_typed(collection, tmp_path):
    rows = [["Título"], [], ["Texto", "CPF", "Saldo"], [f"{HEALTH}\nE médico.", "007", "-5,30"], []]
    rows += [[SCHOOL, "1.0", "=2+2"]]
    with (path := tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(rows)
    estante.add_documents(collection, path)
    padded = [[*row, "", "", ""][:3] for row in rows]
    sheet = written(collection, tmp_path / "l.xlsx")["a"]
    assert [[cell or "" for cell in row] for row in values(sheet, 3)] == padded
    padded[-1][-1] = "'=2+2"
    assert [row[:3] for row in written(collection, tmp_path / "l.csv")] == padded


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_the_users_own_id_and_category_do_not_pass_for_estantes(collection, tmp_path, suffix):
    add(
        collection,
        tmp_path / "a.csv",
        f"id,n,category,Categoria,note,texto\nx,1,a,b,c,{HEALTH}\n",
        id_column="n",
    )
    result = written(collection, path := tmp_path / f"l{suffix}")
    header, row = result if suffix == ".csv" else map(list, result.active.values)
    assert header[:7] == ["source id", "n", "source category", "Categoria", "note", "texto", "category"]
    assert (row[:7], header.count("category note")) == (["x", "1", "a", "b", "c", HEALTH, "Saúde"], 1)
    assert read_labels(path) == {"1": "Saúde"}


def test_a_text_too_long_for_a_cell_goes_on_in_others(collection, tmp_path):
    add(collection, tmp_path / "a.jsonl", json.dumps({"id": 1, "text": (text := HEALTH * 2500)}))
    row = dict(zip(*written(collection, tmp_path / "l.xlsx").active.values, strict=True))
    assert row["text"] + row["text (2)"] + row["text (3)"] == text
    assert (row["id"], "'text (2)'" in row["note"]) == (1, True)


def test_a_sheet_sent_again_has_its_new_order(collection, tmp_path):
    chance, ids = random.Random(0), []
    for step in range(8):
        ids = chance.sample([*ids, f"q{step}", f"r{step}"], len(ids) + 2)
        lines = [line for id_ in ids for line in [f"{id_},{HEALTH} {id_}", *[","] * chance.randrange(2)]]
        add(collection, tmp_path / "a.csv", "\n".join(["id,texto", *lines]))
        [sheet] = written(collection, tmp_path / "l.xlsx")
        found = {row[0]: number for number, row in enumerate(sheet.values) if number and row[0]}
        assert found == {line.split(",")[0]: number for number, line in enumerate(lines, 1) if line != ","}


def test_a_removed_document_leaves_an_empty_row_and_no_trace(collection, tmp_path):
    add(collection, tmp_path / "a.csv", f"id;texto;quem\nsigilo1;{HEALTH};Fulano\nb;{SCHOOL};Ana\n")
    add(collection, tmp_path / "reservado.csv", f"Confidencial\n\nid;texto\nsigilo2;{SCHOOL} Hoje.\n")
    estante.remove_documents(collection, ["sigilo1", "sigilo2"])
    stored = b"".join(path.read_bytes() for path in collection.path.rglob("*") if path.is_file())
    assert not [word for word in (b"sigilo", b"Fulano", b"Confidencial") if word in stored]
    [sheet] = written(collection, tmp_path / "l.xlsx")
    assert values(sheet, 1) == [["id"], [None], ["b"]]


def test_documents_from_no_table_get_a_sheet_of_their_own(collection, tmp_path):
    add(collection, tmp_path / "a.csv", f"id;texto\n1;{HEALTH}\n")
    add(collection, tmp_path / "ata.txt", SCHOOL)
    result = written(collection, tmp_path / "l.xlsx")
    row = dict(zip(*result["labels"].values, strict=True))
    assert (row["id"], row["category"], row["excerpt"], row["text"]) == ("ata.txt", "Ensino", SCHOOL, SCHOOL)
    assert read_labels(tmp_path / "l.xlsx") == {"1": "Saúde", "ata.txt": "Ensino"}


@pytest.mark.parametrize(
    ("header", "other", "taken"),
    [
        ("Ementa;Conteúdo", "PDF", "Ementa"),
        ("Ementa;Texto", "Ver o anexo", "Ementa"),
        ("Ementa;Conteúdo", "O teor completo desta lei.", "Conteúdo"),
        ("Ementa;text", "Bom", "text"),
    ],
)
def test_the_text_column_is_judged_by_its_values_and_announced(run, tmp_path, header, other, taken):
    lines = [f"Dispõe sobre a rua número {number}.;{other}" for number in range(4)]
    (path := tmp_path / "leis.csv").write_text("\n".join([header, *lines]), "utf-8")
    assert f"column '{taken}'" in run("add", path, "--collection", tmp_path / "c").stderr
    first = read_documents([path], skipped=[])[0]
    assert first.text == lines[0].split(";")[taken != "Ementa"]
    assert (first.origin.file, first.origin.row, first.origin.id_given) == ("leis.csv", 2, False)


def test_figures_are_no_sentences_and_kinds_are_no_text(run, tmp_path):
    lines = [f"PDF;1 234 567 89{number}" for number in range(4)]
    (path := tmp_path / "leis.csv").write_text("\n".join(["Conteúdo;Valor", *lines]), "utf-8")
    assert "--text-column" in run("add", path, "--collection", tmp_path / "c", status=2).stderr


def test_a_prefix_leaves_the_users_ids_as_typed_and_an_undoing_the_earlier_sheet(collection, tmp_path):
    add(collection, tmp_path / "jan.csv", f"id;texto\n1;{HEALTH}\n2;{SCHOOL}\n")
    add(collection, tmp_path / "fev.csv", "id;texto\n1;Há um buraco na rua.\n2;Sem luz.\n", prefix="fev-")
    result = written(collection, tmp_path / "l.xlsx")
    columns = {name: cells for name, *cells in zip(*result["fev"].values, strict=True)}
    assert (columns["source id"], columns["id"]) == (["1", "2"], ["fev-1", "fev-2"])
    collection.additions.undo()
    [sheet] = written(collection, tmp_path / "l.xlsx")
    assert values(sheet, 2) == [["id", "texto"], ["1", HEALTH], ["2", SCHOOL]]


def test_joined_columns_come_back_apart(collection, tmp_path):
    rows = [["id", "corpo", "título"], ["1", HEALTH, "Posto"], ["2", SCHOOL, ""], ["3", "", "Só o título"]]
    content = "".join(",".join(row) + "\n" for row in rows)
    add(collection, tmp_path / "a.csv", content, text_column=["título", "corpo"])
    assert [each.text for each in collection.documents] == [f"Posto\n\n{HEALTH}", SCHOOL, "Só o título"]
    assert [row[:3] for row in written(collection, tmp_path / "b.csv")] == rows


@pytest.mark.parametrize("prefix", ["", "x/"])
def test_an_export_carries_the_sheets(collection, complaints, tmp_path, prefix):
    def cells(owner):
        book = written(owner, tmp_path / "labels.xlsx")
        return {x.title: [[(c.value, c.number_format) for c in row] for row in x] for x in book}

    estante.add_documents(collection, complaints)
    add(collection, tmp_path / "b.csv", f"ID,Texto,Relato\n9,curto,{HEALTH}\n", text_column="Relato")
    estante.export_collection(collection, tmp_path / "export")
    with estante.open_collection(tmp_path / "copy", create=True) as copy:
        for _ in range(2):
            estante.add_documents(copy, tmp_path / "export", prefix=prefix)
        found, expected = cells(copy), cells(collection)
    assert list(found) == list(expected) and len(found) == 3
    for title, rows in expected.items():  # Estante's own `id` column has the prefix
        width = 6 if title == "Março" else 3 if title != "Abril" else 2
        assert [row[:width] for row in found[title]] == [row[:width] for row in rows]
    assert prefix or found == expected
