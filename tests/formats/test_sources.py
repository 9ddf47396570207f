import io
import os
import sys
import zipfile

import docx
import openpyxl
import pytest
from lxml import etree
from odf import opendocument, table
from odf.text import P
from reportlab.pdfgen.canvas import Canvas

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.sources import read_documents


def read(*sources, **columns):
    skipped = []
    documents = list(read_documents(sources, skipped=skipped, **columns))
    assert not skipped
    return documents


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
    return path


def write_pdf(path, lines, **options):
    canvas = Canvas(str(path), **options)
    canvas.rect(10, 10, 50, 50)
    for number, line in enumerate(lines):
        canvas.drawString(50, 700 - 14 * number, line)
    canvas.save()
    return path


def test_a_folder_is_read_in_order_without_its_litter(tmp_path):
    for name in ["b.TXT", "a/c.md", ".hidden.txt", "~$b.docx", "store/estante.sqlite", "store/d.txt"]:
        write(tmp_path / name, name + "\r\n")
    for name in ["Thumbs.db", "desktop.ini", ".DS_Store", "._b.TXT", "__MACOSX/b.txt"]:
        write(tmp_path / name, "lixo")
    assert read(tmp_path) == [
        Document("a/c.md", "a/c.md\r\n"),
        Document("b.TXT", "b.TXT\r\n"),
    ]


def test_a_loop_of_links_is_entered_once_and_a_broken_link_is_named(symlink, tmp_path):
    write(tmp_path / "a" / "b.txt", "texto")
    symlink(tmp_path / "a" / "loop", tmp_path)
    symlink(tmp_path / "gone.txt", tmp_path / "nowhere")
    skipped = []
    assert [document.id for document in read_documents([tmp_path], skipped=skipped)] == ["a/b.txt"]
    assert ["broken link" in str(each) for each in skipped] == [True]


def test_files_that_give_nothing_are_named_and_the_rest_go_on(tmp_path):
    write_pdf(tmp_path / "locked.pdf", ["segredo"], encrypt="senha")
    write_pdf(tmp_path / "scan.pdf", [])
    for name in ["broken.pdf", "broken.docx", "broken.xlsx", "photo.psd", "z.txt"]:
        write(tmp_path / name, "texto")
    write(tmp_path / "labels.csv", "id,category,words\nz.txt,Arte,um dois três quatro cinco\n")
    skipped = []
    assert [document.id for document in read_documents([tmp_path], skipped=skipped)] == ["z.txt"]
    causes = [
        "damaged",
        "damaged",
        "damaged",
        "which column",
        "password",
        ".psd files",
        "no printed text",
    ]
    for file, cause in zip(skipped, causes, strict=True):
        assert cause in file.reason, file


def test_the_only_file_or_a_missing_one_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no printed text"):
        read(write_pdf(tmp_path / "scan.pdf", []))
    with pytest.raises(InputError, match=r"missing\.txt: it cannot be read"):
        read(tmp_path, tmp_path / "missing.txt")


def test_no_part_of_a_file_that_fails_half_way_is_kept(tmp_path):
    write(tmp_path / "a.jsonl", '{"text": "a"}\n' * 200 + '{"text": ')
    with pytest.raises(InputError, match="line 201"):
        read(tmp_path / "a.jsonl")
    assert read_documents([tmp_path], skipped=(skipped := [])) == []
    assert [file.reason.values["line"] for file in skipped] == [201]


def test_repeated_ids_name_both_places(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv, line 4: the id '1' is repeated: .*a\.csv, line 2"):
        read(write(tmp_path / "a.csv", "id,text\n1,a\n2,b\n1,c\n"))
    with pytest.raises(InputError, match=r"y[/\\]a\.txt: .*x[/\\]a\.txt.*--prefix auto"):
        read(write(tmp_path / "x/a.txt", "a").parent, write(tmp_path / "y/a.txt", "b").parent)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
def test_text_and_names_can_be_stored(tmp_path):
    write(tmp_path / os.fsdecode(b"caf\xe9.jsonl"), r'{"text": "a\ud800 \ud83d\ude00", "n": NaN}')
    assert read(tmp_path) == [Document("caf\ufffd.jsonl#1", "a\ufffd 😀", {"n": None})]


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        ("ID;Texto;Ano\n7;a;2020\n8;;\n;;Total\n", {}, [("7", "a", {"Ano": "2020"}), ("8", "", {"Ano": ""})]),
        ("Relatório\n\nConteúdo\na, b\nc; d\n", {}, [("a.csv#1", "a, b", {}), ("a.csv#2", "c; d", {})]),
        ("uf,queixa\nSP,o ônibus não passou\n", {}, [("a.csv#1", "o ônibus não passou", {"uf": "SP"})]),
        ("Lista\nnº,ementa\n1,a\n", {"text_column": "EMENTA", "id_column": "nº"}, [("1", "a", {})]),
    ],
)
def test_text_and_id_columns(tmp_path, content, columns, expected):
    assert read(write(tmp_path / "a.csv", content), **columns) == [Document(*each) for each in expected]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        (
            "a,b\num dois três quatro,um dois três cinco\n",
            {},
            "columns are 'a', 'b'. Name one with --text-column",
        ),
        ("O primeiro de dois documentos\nO segundo dos dois\n", {}, "which column holds the text"),
        ("id,text\n1,a\n", {"id_column": "n"}, "no column is called 'n'.*--id-column"),
    ],
)
def test_unclear_columns_are_listed_even_among_other_files(tmp_path, content, columns, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a.csv", content), write(tmp_path / "b.txt", "b"), **columns)


FIRST, SECOND = "O posto de saúde fechou, sem aviso.", "A escola abriu sem professor"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("{0}\n{1}\n", id="one-column-no-header"),
        pytest.param("1;{0}\n2;{1}\n", id="numbered-no-header"),
        pytest.param(";Relato\n0;{0}\n1;{1}\n", id="unnamed-index"),
        pytest.param("Nº;Relato;\n1;{0};ver\n2;{1};ver\n", id="unnamed-last-column"),
        pytest.param("Data;O que achou do atendimento?\n01/02/2024;{0}\n02/02/2024;{1}\n", id="form"),
        pytest.param("Ementa;Tipo\n{0};Texto\n{1};Foto\n", id="a-value-that-is-a-column's-name"),
        pytest.param("Nº;Ementa;R$\n1;{0};3\n2;{1};4\nTOTAL;;7\nFonte: arquivo;;\n", id="total-and-credit"),
        pytest.param("Texto;R$\n{0};3\n{1};4\nTotal geral;7\n", id="total-in-the-text-column"),
    ],
)
def test_tables_as_people_keep_them(tmp_path, content):
    documents = read(write(tmp_path / "a.csv", content.format(FIRST, SECOND)))
    assert [(each.id, each.text) for each in documents] == [("a.csv#1", FIRST), ("a.csv#2", SECOND)]


def test_a_column_of_rare_remarks_is_not_the_text(tmp_path):
    content = f"Relato;Obs\n{FIRST};\n{FIRST};ver com a chefia amanhã\n{FIRST};\n"
    assert [each.text for each in read(write(tmp_path / "a.csv", content))] == [FIRST] * 3


def test_the_tables_of_a_folder_need_not_be_alike(tmp_path):
    write(tmp_path / "a.csv", "Ementa;Texto\na;x\n")
    write(tmp_path / "b.csv", "Texto\nb\n")
    assert [each.text for each in read(tmp_path, text_column="ementa")] == ["a", "b"]


def test_tables_that_number_their_rows_alike(tmp_path):
    for name in "ab":
        write(tmp_path / f"{name}.csv", f"ID;Texto\n1;{name}\n")
    with pytest.raises(InputError, match="--prefix auto"):
        read(tmp_path)
    assert read(tmp_path, id_column="none") == [Document(f"{x}.csv#1", x, {"ID": "1"}) for x in "ab"]


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx"])
def test_a_file_of_no_bytes_is_called_empty(tmp_path, name):
    with pytest.raises(InputError, match="it is empty"):
        read(write(tmp_path / name, ""))


def test_every_sheet_with_a_text_column_is_read(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Notas": [["Aviso"], ["estes dados são só um exemplo"]],
        "A": [["Texto"], ["a"]],
        "B": [["Texto"], ["b"]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    skipped = []
    documents = list(read_documents([tmp_path / "a.xlsx"], skipped=skipped))
    assert documents == [Document("a.xlsx#1", "a"), Document("a.xlsx#2", "b")]
    assert "Sheet 'Notas' was left out" in skipped[0].reason


def test_ods(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Folha")
    for cells in [("id", "texto"), ("x", "ação")]:
        row = table.TableRow(parent=sheet)
        for cell in cells:
            P(text=cell, parent=table.TableCell(valuetype="string", parent=row))
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "a.ods"))
    assert read(tmp_path / "a.ods") == [Document("x", "ação")]


def test_iramuteq(tmp_path):
    corpus = write(tmp_path / "a.txt", "\n**** *sexo_f *idade_30_40\n-*tema\nUm.\n\n**** *id_b\nDois.\n")
    assert read(corpus) == [
        Document("a.txt#1", "Um.", {"sexo": "f", "idade": "30_40", "tema": ""}),
        Document("b", "Dois."),
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"id": 1, "text": "a"}\n', Document("1", "a")),
        ("id;texto\n1;a\n", Document("1", "a")),
        ("Olá, mundo.\nAdeus, mundo.", Document("stdin", "Olá, mundo.\nAdeus, mundo.")),
    ],
)
def test_the_standard_input(monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read("-") == [expected]


PARAGRAPHS = [
    f"O parágrafo {n} conta, com vagar, como a câmara aprovou o orçamento deste ano." for n in range(9)
]
MENU = '<div class="menu"><a href="/">Início</a> | <a href="/c">Contato</a></div>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param("Ol&aacute;", ["Olá"], id="tiny"),
        pytest.param("<p>Um&#1;&#xFFFE;</p></html><p>Dois", ["Um", "Dois"], id="malformed"),
        pytest.param("<header><h1>Um</h1><p>Dois</p></header>Três", ["Um", "Dois", "Três"], id="lead"),
        pytest.param(
            f"<nav>Menu</nav>{MENU}<p>U<b>m</b></p><p>Dois</p><script>x</script>", ["Um", "Dois"], id="small"
        ),
        pytest.param(
            f"{MENU}<article><h1>Título</h1><p>{'</p><p>'.join(PARAGRAPHS)}</p></article><footer>Rodapé</footer>",
            ["Título", *PARAGRAPHS],
            id="article",
        ),
        pytest.param(
            "".join(f"<article><p>{text}</p></article>" for text in PARAGRAPHS), PARAGRAPHS, id="many"
        ),
    ],
)
def test_html_keeps_the_article_without_menus(tmp_path, body, expected):
    (document,) = read(write(tmp_path / "a.html", f"<html><body>{body}</body></html>"))
    assert document.text.splitlines() == expected


@pytest.mark.parametrize("name", ["a.html", "a.xls"])
def test_html_nested_too_deeply_is_never_cut_short(tmp_path, name):
    deep = "<table><tr><th>texto<tr><td>Falta água.<tr><td>" + "<div>" * 5000 + "Falta luz."
    path = write(tmp_path / name, f"<html>{deep}")
    if etree.LIBXML_VERSION < (2, 13):  # as in lxml's wheels for Windows
        assert read(path)[-1].text.endswith("Falta luz.")
    else:
        with pytest.raises(InputError, match="nested too deeply"):
            read(path)


def test_a_table_exported_as_html_keeps_the_rows_after_its_closing_tags(tmp_path):
    rows = "<table><tr><th>texto<tr><td>Falta água.</td></tr></body></html><tr><td>Falta luz.</table>"
    documents = read(write(tmp_path / "a.xls", f"<html><body>{rows}"))
    assert [document.text for document in documents] == ["Falta água.", "Falta luz."]


def test_pdf(tmp_path):
    path = write_pdf(
        tmp_path / "a.pdf", ["A câmara aprovou o orça-", "mento na segunda-", "feira à noite.", "Fim."]
    )
    assert read(path) == [Document("a.pdf", "A câmara aprovou o orçamento na segunda-feira à noite.\nFim.")]


def test_docx_keeps_tables_and_footnotes(tmp_path):
    word = docx.Document()
    word.add_paragraph("Antes")
    cells = word.add_table(1, 2).rows[0].cells
    cells[0].merge(cells[1]).text = "Célula"
    word.add_paragraph("Depois", style="List Bullet")
    word.sections[0].header.paragraphs[0].text = "Cabeçalho"
    word.save(tmp_path / "plain.docx")
    schemas = "http://schemas.openxmlformats.org"
    with (
        zipfile.ZipFile(tmp_path / "plain.docx") as plain,
        zipfile.ZipFile(tmp_path / "a.docx", "w") as noted,
    ):
        for name in plain.namelist():
            part = plain.read(name).replace(b"Antes</w:t>", b'Antes</w:t><w:footnoteReference w:id="2"/>')
            noted.writestr(name, part)
        noted.writestr(
            "word/footnotes.xml",
            f'<w:footnotes xmlns:w="{schemas}/wordprocessingml/2006/main"><w:footnote w:id="2">'
            "<w:p><w:r><w:t>Nota</w:t></w:r></w:p></w:footnote></w:footnotes>",
        )
    assert read(tmp_path / "a.docx") == [Document("a.docx", "Antes\nCélula\nDepois\nNota")]


def test_analysed_text_is_known_by_extension_or_content(tmp_path, monkeypatch):
    content = "1\tEla\tela\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\tsaiu\tsair\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    documents = read(write(tmp_path / "a.conllu", content), write(tmp_path / "b.txt", content), "-")
    assert [(each.text.strip(), each.analysis is not None) for each in documents] == [("Ela saiu", True)] * 3
