"""Tables as they are really found: merged, faulty, misnamed, in old encodings, or made to fill the memory."""

import csv
import datetime
import io
import random
import uuid
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

import estante
from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.document import collecting_gaps
from estante.formats.frames import as_texts
from estante.formats.readers import Source, read_source
from estante.thesaurus.glossary.ontology import read_concepts

HEALTH = "O posto de saúde está sem médico e sem vacina desde janeiro."
SCHOOL = "A educação e a escola do bairro não são opção para ninguém."


def read(path, gaps=None, **options):
    with collecting_gaps([] if gaps is None else gaps):
        found = [each.document for each in read_source(Source(path, path.name, **options))]
    return [(each.id, each.text, dict(each.metadata)) for each in found]


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def xlsx(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


def cell(text, attributes=""):
    content = f"<text:p>{text}</text:p>"
    return f'<table:table-cell office:value-type="string" {attributes}>{content}</table:table-cell>'


def row(*cells, times=1):
    content = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{content}</table:table-row>'


def ods(path, *rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    spaces += ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    table = f'<table:table table:name="A">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return path


def merged_xlsx(folder):
    rows = [["id", "bairro", "texto"], [1, "Centro", HEALTH], [2, None, SCHOOL], [3, None, "Fim."]]
    return xlsx(folder / "a.xlsx", rows, lambda sheet: sheet.merge_cells("B2:B3"))


def merged_xls(folder):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for number, (id_, text) in enumerate([("id", "texto"), (1, HEALTH), (2, SCHOOL), (3, "Fim.")]):
        sheet.write(number, 0, id_)
        sheet.write(number, 2, text)
    sheet.write(0, 1, "bairro")
    sheet.write_merge(1, 2, 1, 1, "Centro")
    book.save(folder / "a.xls")
    return folder / "a.xls"


def merged_ods(folder):
    first = row("1", cell("Centro", 'table:number-rows-spanned="2"'), HEALTH)
    rest = row("2", "<table:covered-table-cell/>", SCHOOL), row("3", "<table:table-cell/>", "Fim.")
    return ods(folder / "a.ods", row("id", "bairro", "texto"), first, *rest)


def merged_html(folder):
    rows = f"<tr><th>id<th>bairro<th>texto<tr><td>1<td rowspan=2>Centro<td>{HEALTH}"
    rows += f"<tr><td>2<td>\n<b>{SCHOOL}</b>"
    page = f"<table><tr><td><table>{rows}<tr><td>3<td>&nbsp;<td>Fim.</table></table>"
    return write(folder / "a.xls", page, "cp1252")


def merged_xml(folder):
    def data(value, attributes=""):
        kind = "String" if type(value) is str else "Number"
        return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'

    rows = [
        data("id") + data("bairro") + data("texto"),
        data(1) + data("Centro", 'ss:MergeDown="1"') + data(HEALTH),
        data(2) + data(SCHOOL, 'ss:Index="3"'),
        data(3) + data("Fim.", 'ss:Index="3"'),
    ]
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    sheet = f'<Worksheet ss:Name="A"><Table><Row>{"</Row><Row>".join(rows)}</Row></Table></Worksheet>'
    return write(
        folder / "a.xls", f'<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}>{sheet}</Workbook>'
    )


@pytest.mark.parametrize("make", [merged_xlsx, merged_xls, merged_ods, merged_html, merged_xml])
def test_a_merged_cell_fills_its_rows_and_no_more(tmp_path, make):
    centre = {"bairro": "Centro"}
    assert read(make(tmp_path)) == [
        ("1", HEALTH, centre),
        ("2", SCHOOL, centre),
        ("3", "Fim.", {"bairro": ""}),
    ]


def test_a_merged_text_is_one_document(tmp_path):
    rows = [["id", "texto", "etapa"], [1, HEALTH, "aberta"], [None, None, "fechada"]]
    path = xlsx(tmp_path / "a.xlsx", rows, lambda sheet: [sheet.merge_cells(x) for x in ("A2:A3", "B2:B3")])
    assert read(path) == [("1", HEALTH, {"etapa": "aberta"})]


@pytest.mark.parametrize(
    ("name", "encoding", "in_folder"),
    [("a.xls", "cp1252", False), ("a.xls", "utf-16", True), ("a.txt", "utf-16", True)],
)
def test_tabbed_text_under_excels_names(tmp_path, name, encoding, in_folder):
    path = write(tmp_path / name, f'id\tRelato\r\n1\t{HEALTH}\r\n2\t"Sim,\n{SCHOOL}"\r\n', encoding)
    assert read(path, in_folder=in_folder) == [("1", HEALTH, {}), ("2", f"Sim,\n{SCHOOL}", {})]


def test_indented_utf16_prose_is_one_document(tmp_path):
    text = f"\t{HEALTH}\r\n\t{SCHOOL}\r\n"
    assert read(write(tmp_path / "a.txt", text, "utf-16")) == [("a.txt", text, {})]


def test_errors_and_uncomputed_formulas_are_named_by_cell(tmp_path):
    rows = [["id", "texto", "n"], [1, HEALTH, "#DIV/0!"], [2, "#N/A", 1], [3, "=B2&B2", 2]]
    assert read(xlsx(tmp_path / "a.xlsx", rows), gaps := []) == [("1", HEALTH, {"n": ""})]
    assert [(gap.code.rpartition(".")[2], gap.values["cells"]) for gap in gaps] == [
        ("error-text", ["B3 (#N/A)"]),
        ("uncomputed-text", ["B4"]),
        ("error", ["C2 (#DIV/0!)"]),
    ]


def test_a_formula_with_a_stand_in_value_is_not_the_text_0(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["texto", HEALTH, "=A2"])
        sheet.write_formula(3, 0, "=A2", None, SCHOOL)
    gaps = []
    assert [text for _, text, _ in read(tmp_path / "a.xlsx", gaps)] == [HEALTH, SCHOOL]
    assert gaps[0].values["cells"] == ["A3"]


def test_faults_in_ods(tmp_path):
    error, formula = cell("#REF!", 'calcext:value-type="error"'), '<table:table-cell table:formula="of:=1"/>'
    path = ods(tmp_path / "a.ods", row("id", "texto"), row("1", error), row("2", formula), row("3", HEALTH))
    assert read(path, gaps := []) == [("3", HEALTH, {})]
    assert [gap.values["cells"] for gap in gaps] == [["B2 (#REF!)"], ["B3"]]


def test_sheets_that_give_no_text_are_named(tmp_path):
    def more(sheet):
        for name in ("Plan2", "Fotos", "Oculta"):
            sheet.parent.create_sheet(name)
        sheet.parent["Oculta"].sheet_state = "hidden"
        sheet.parent.create_sheet("Maio").append(["texto"])

    read(xlsx(tmp_path / "a.xlsx", [["texto"], [HEALTH]], more), gaps := [])
    assert [gap.values["sheet"] for gap in gaps] == ["Fotos", "Oculta", "Maio"]


def test_a_number_too_large_for_a_duration_stays_a_number(tmp_path):
    rows = [["id", "texto", "x"], [1, HEALTH, 51999998888]]
    path = xlsx(tmp_path / "a.xlsx", rows, lambda sheet: setattr(sheet["C2"], "number_format", "[h]:mm:ss"))
    assert read(path) == [("1", HEALTH, {"x": 51999998888})]


def test_far_cells_cost_nothing_and_keep_their_names(tmp_path):
    def far(sheet):
        sheet["A900000"], sheet["B900000"], sheet["B900001"], sheet["XFD1048576"] = 7, SCHOOL, "#N/A", " "
        sheet["A900000"].number_format = "000"
        sheet.row_dimensions[1048576].height = 30

    path = xlsx(tmp_path / "a.xlsx", [["id", "texto"], [1, HEALTH]], far)
    assert read(path, gaps := []) == [("1", HEALTH, {}), ("007", SCHOOL, {})]
    assert gaps[0].values["cells"] == ["B900001 (#N/A)"]


def test_a_far_cell_in_ods(tmp_path):
    far = row('<table:table-cell table:number-columns-repeated="900"/>', " ")
    rows = row("id", "texto"), row("<table:table-cell/>", times=10**6), row("1", HEALTH), far
    [found] = read_source(Source(ods(tmp_path / "a.ods", *rows), "a.ods"))
    assert (found.document.text, found.line) == (HEALTH, 10**6 + 2)


def test_cells_scattered_over_a_huge_rectangle_are_refused(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", [], lambda sheet: [sheet.cell(n, n, "a") for n in range(1, 5000)])
    with pytest.raises(InputError, match="spans more than 20,000,000 cells"):
        read(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods", ".parquet"])
def test_one_text_repeated_past_the_limit_is_refused(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "REPEATED_BYTES", 5 * limits.MIB)
    path, texts = tmp_path / f"a{suffix}", ["texto", *["palavra " * 4000] * 400]
    if suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            book.add_worksheet().write_column(0, 0, texts)
    elif suffix == ".xls":
        sheet = (book := xlwt.Workbook()).add_sheet("A")
        for number, text in enumerate(texts):
            sheet.write(number, 0, text)
        book.save(path)
    elif suffix == ".ods":
        ods(path, row("texto"), row(texts[1], times=400))
    else:
        pq.write_table(pa.table({"texto": texts}), path)
    with pytest.raises(InputError, match="repeat texts"):
        read(path)


def test_a_short_row_repeated_a_million_times_is_refused(tmp_path):
    with pytest.raises(InputError, match="repeat the one above"):
        read(ods(tmp_path / "a.ods", row("texto"), row("sim", times=10**6)))


@pytest.mark.parametrize("last", [4, 5, 90])
@pytest.mark.parametrize("ids", [True, False])
def test_a_stray_quote_that_swallows_rows_is_refused_at_its_line(tmp_path, last, ids):
    texts = ['"' * (n == 3) + HEALTH + ' TV de 32"' * (n == last + 4 * (not ids)) for n in range(1, 101)]
    lines = [f"{n if ids else 'Centro'},{text}\n" for n, text in enumerate(texts, 1)]
    with pytest.raises(InputError, match="line 4: a quotation mark opens"):
        read(write(tmp_path / "a.csv", "".join(["n,texto\n", *lines])))


def test_letters_of_many_lines_are_no_stray_quotes(tmp_path):
    lines, choose = (
        ["Bom dia,", "Sem mais, Ana", "1, 2 ou 3", HEALTH, "", "0,50 o quilo"],
        random.Random(0),
    )
    texts = ["\n".join(choose.choices(lines, k=choose.randint(1, 6))) for _ in range(500)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "texto"), *enumerate(texts)])
    assert [text for _, text, _ in read(tmp_path / "a.csv")] == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "%s"), ("a.jsonl", '{"text": "%s"}'), ("a.json", '[{"text": "%s"}]'), ("a.csv", "text\n%s")],
)
def test_a_line_past_the_limit_is_refused_by_every_reader(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    with pytest.raises(InputError, match="longer than 100"):
        read(write(tmp_path / name, content % ("um " * 40)))


def test_parquet(tmp_path):
    columns = {"id": [1, 2], "Ementa": [HEALTH, None], "dia": [datetime.date(2024, 3, 5), None]}
    columns |= {"valor": [Decimal("1.5"), None], "nota": [float("nan"), 2.0], "__index_level_0__": [5, 6]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [
        ("1", HEALTH, {"dia": "2024-03-05", "valor": 1.5, "nota": None}),
        ("2", "", {"dia": None, "valor": None, "nota": 2}),
    ]
    with pytest.raises(InputError, match="not a Parquet file"):
        read(write(tmp_path / "b.parquet", "texto"))


def test_a_parquet_file_keeps_its_uuids_and_fine_times(tmp_path):
    key = uuid.UUID(int=7)
    columns = {"id": pa.array([key.bytes], pa.uuid()), "texto": [HEALTH]}
    pq.write_table(pa.table(columns | {"dia": pa.array([1001], pa.timestamp("ns"))}), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [(str(key), HEALTH, {"dia": "1970-01-01T00:00:00.000001"})]


def test_damaged_parquet_files_are_skipped_quietly(tmp_path, capfd):
    pq.write_table(pa.table({"texto": [HEALTH, SCHOOL], "tags": [["a"], []]}), sink := io.BytesIO())
    (folder := tmp_path / "files").mkdir()
    choose = random.Random(0)
    for number in range(40):
        data = bytearray(sink.getvalue())
        data[choose.randrange(len(data))] ^= 0xFF
        (folder / f"{number}.parquet").write_bytes(data)
    with estante.Collection(tmp_path / "collection", create=True) as collection:
        added = estante.add_documents(collection, [folder])
    assert any("Parquet" in str(each.reason) for each in added.skipped)
    assert "panicked" not in capfd.readouterr().err


@pytest.mark.parametrize("encoding", ["cp850", "mac-roman"])
def test_an_old_encoding_is_suggested_and_may_be_named(tmp_path, caplog, encoding):
    path = write(tmp_path / "a.csv", f"id;texto\n1;{HEALTH} {SCHOOL}\n", encoding)
    read(path)
    assert f"--encoding {encoding}" in caplog.text
    assert read(path, encoding=encoding) == [("1", f"{HEALTH} {SCHOOL}", {})]
    assert read(write(path, f"id;texto\n1;{HEALTH}\n", "utf-8-sig"), encoding=encoding)[0][1] == HEALTH


@pytest.mark.parametrize("name", ["dos", "hex", "\0"])
def test_an_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(EstanteError, match="No encoding is called"):
        read(write(tmp_path / "a.csv", "texto\num\n"), encoding=name)


@pytest.mark.parametrize("in_folder", [False, True])
@pytest.mark.parametrize("name", ["DESCRICAO", "Ementa", "Relato", "o que houve"])
def test_a_column_of_long_texts_is_found(tmp_path, name, in_folder):
    rows = f"n;Endereço;{name}\n1;Rua das Flores número 3;{HEALTH}\n2;Avenida do Mar sem número;{SCHOOL}\n"
    assert [text for _, text, _ in read(write(tmp_path / "a.csv", rows), in_folder=in_folder)] == [
        HEALTH,
        SCHOOL,
    ]


@pytest.mark.parametrize("first", ["Categoria", "Campo"])
def test_a_folders_list_of_definitions_is_no_documents(tmp_path, first):
    with pytest.raises(InputError, match="which column"):
        read(write(tmp_path / "a.csv", f"{first};Descrição\nA;{HEALTH}\nB;{SCHOOL}\n"), in_folder=True)


def test_text_columns_are_joined_in_the_order_given():
    rows = [{"corpo": HEALTH, "título": "Posto"}, {"corpo": SCHOOL, "título": None}, {"título": "Só"}]
    assert as_texts(rows, ["TITULO", "corpo"]) == [f"Posto\n\n{HEALTH}", SCHOOL, "Só"]


def test_a_glossarys_definition_may_be_a_resource():
    turtle = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
    @prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
    <urn:a> a s:Concept; s:prefLabel "hospital"@pt; s:definition [r:value "A place."@en, "Um lugar."@pt] ."""
    assert [concept.definition for concept in read_concepts(turtle, "a.ttl", "pt")] == ["Um lugar."]
