import datetime
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.errors import EstanteError, InputError
from estante.formats import xlsx_writer
from estante.formats.table_writers import WRITERS, check_table_path, write_table
from estante.formats.tables import read_labels, read_rows

COLUMNS = {"id": [], "text": ["texto"]}


def read(folder, content, name="a.csv"):
    (folder / name).write_bytes(content.encode())
    return [(row["id"], row["text"], row.line) for row in read_rows(folder / name, COLUMNS)]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        pytest.param('id,text\n1,"a, b"\n', 2, id="clean"),
        pytest.param("ID;TEXTO\r\n1;a, b\r\n", 2, id="semicolons"),
        pytest.param("id|text\r1|a, b", 2, id="pipes-old-mac"),
        pytest.param("sep=;\nid;text\n1;a, b\n", 3, id="declared"),
        pytest.param(
            "Texto;;\nGerado em, hoje;01/02;\n;;\n;id;text\n\n;1;a, b\n;;\n", 6, id="titles-and-gaps"
        ),
        pytest.param(' id , text \n1, "a, b"\n id , text ', 2, id="spaces-and-repeated-header"),
        pytest.param('{"ID": 1.0, "Texto": "a, b"}\n', 1, id="json-lines"),
        pytest.param('{"total": 1,\n"rows": [{"id": 1, "text": "a, b"}]}', 1, id="wrapped-json"),
        pytest.param('[\n\n{"id": 1, "text": "a, b"},\n]', 3, id="json-list"),
        pytest.param('```csv\nid,text\n1,"a, b"\n```', 3, id="pasted"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content, line):
    assert read(tmp_path, content) == [("1", "a, b", line)]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        pytest.param('1\t"dados pessoais"\n', ['"dados pessoais"'], id="phrase"),
        pytest.param('1\t"a, b" c\n', ['"a, b" c'], id="quote-opens-the-text"),
        pytest.param('1\t"a\n2\tb"\n', ['"a', 'b"'], id="quotes-on-two-rows"),
        pytest.param('1\t"a ""b"""\n2\t"c"\n', ['a "b"', "c"], id="excel-quotes"),
        pytest.param('1\t"a\nb"\n', ["a\nb"], id="excel-line-break"),
    ],
)
def test_tsv_with_and_without_quoting(tmp_path, body, texts):
    assert [text for _, text, _ in read(tmp_path, "id\ttext\n" + body, "a.tsv")] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,corpo\n1,a\n", "no column is called 'text'; the header has 'id', 'corpo'"),
        ("id,text,text\n1,a,b\n", "2 columns are called 'text'"),
        ("id,text\n1,a\n2,b, c\n", "line 3: the row has 3 cells"),
        ('id,text\n1,"a\n2,b\n', "line 2: a cell opens with a quotation mark"),
        ('{"id": 1, "text": "a"}\n{"id": 2, "text": \n', "line 2: it is not valid JSON"),
        ('{"id": 1, "text": "a"}\n{"id": 2}\n', "line 2: the record has no 'text'"),
        ('["a", "b"]', "not an object"),
        pytest.param('{"id": ' + "[" * 200 + "]" * 200 + "}", "nested more than 100", id="deep"),
        pytest.param("[" * 100_000, "nested more than 100", id="very-deep"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from(["id", "text", "sep=", *',;\t"\n\r {}[]:1\0'])).map("".join))
def test_any_table_gives_rows_or_a_message(tmp_path_factory, content):
    with suppress(InputError):
        rows = read(tmp_path_factory.mktemp("any"), "id,text\n" + content)
        assert [line for *_, line in rows] == sorted({line for *_, line in rows})


def test_spreadsheet_numbers_dates_and_row_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"] = "Id", "Texto"
    book.active["B5"], book.active["C5"] = 1.0, datetime.date(2024, 2, 1)
    book.save(tmp_path / "a.XLSX")
    (row,) = read_rows(tmp_path / "a.XLSX", COLUMNS, optional={"note": []})
    assert (row.cells, row.line) == ({"id": "1", "text": "2024-02-01", "note": ""}, 5)


def test_an_archive_that_expands_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(40 * 2**20))
    with pytest.raises(InputError, match="would unpack to 40 MiB"):
        list(read_rows(tmp_path / "a.xlsx", COLUMNS))


@pytest.mark.parametrize("extension", WRITERS)
@given(texts=st.lists(st.text("'=+-@\",;\t\n\r aé").map(str.strip), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, extension, texts):
    path = tmp_path_factory.mktemp("table") / f"a{extension}"
    write_table(path, ["id", "text"], enumerate(texts))
    assert [row["text"] for row in read_rows(path, COLUMNS)] == texts


def test_csv_has_a_mark_and_guards_only_text(tmp_path, capsys):
    rows = [["=1+1", -0.5], ["'=a", None], ["'a\rb", float("nan")]]
    write_table(tmp_path / "a.csv", ["a", "b"], rows)
    write_table(None, ["a", "b"], rows)
    expected = "a,b\n'=1+1,-0.5\n''=a,\n\"'a\rb\",\n"
    assert (tmp_path / "a.csv").read_bytes() == expected.replace("\n", "\r\n").encode("utf-8-sig")
    assert capsys.readouterr().out == expected


def test_xlsx_keeps_text_as_text_and_is_reproducible(tmp_path):
    row = ["=1+1", "007", "<r>a</r>", "{=A1}", 0.5]
    for name in ("a.xlsx", "b.xlsx"):
        write_table(tmp_path / name, list("abcde"), [row])
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == list(zip(row, "ssssn", strict=True))
    assert (sheet["A1"].font.bold, sheet.freeze_panes, sheet.auto_filter.ref) == (True, "A2", "A1:E2")
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


def test_xlsx_goes_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 2)
    write_table(tmp_path / "a.xlsx", ["id", "category"], [[n, "x"] for n in range(5)])
    assert len(openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames) == 3
    assert list(read_labels(tmp_path / "a.xlsx")) == list("01234")


def test_a_cell_too_long_for_excel_leaves_nothing(tmp_path):
    with pytest.raises(EstanteError, match="'text' in row 2 has 40,000"):
        write_table(tmp_path / "a.xlsx", ["text"], [["a" * 40_000]])
    assert not list(tmp_path.iterdir())


def test_jsonl_keeps_types(tmp_path):
    write_table(tmp_path / "a.jsonl", ["a", "b"], [["=é", [1, None]]])
    assert json.loads((tmp_path / "a.jsonl").read_bytes()) == {"a": "=é", "b": [1, None]}


def test_an_unknown_extension_is_refused():
    with pytest.raises(EstanteError, match=r"\.xlsx, \.csv"):
        check_table_path("labels.pdf")


def test_labels(tmp_path):
    path = tmp_path / "gold.csv"
    path.write_bytes("Arquivo;Categoria\na;Saúde\nb;\na;SAUDE\n".encode("cp1252"))
    assert read_labels(path) == {"a": "Saúde", "b": ""}
    path.write_text("id,category\na,X\na,Y\n")
    with pytest.raises(InputError, match=r"line 3: .*'Y' here and 'X' on line 2"):
        read_labels(path)
