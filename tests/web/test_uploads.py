import errno
import io
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from estante.api.intake import UploadedFile
from estante.formats.limits import FILE_BYTES
from estante.web.uploads import Upload
from tests.formats.packages import word, zipped

TEXT = "O hospital da cidade recebeu as vacinas."
OTHER = "Ontem um time venceu seu jogo por dois gols."
UNCLEAR = (
    f"id;resumo;parecer\n1;{TEXT};O pedido foi aceito ontem\n1;A escola abre na segunda;Nada há a opor aqui\n"
)


def left_over(client):
    return list(client.site.path.glob("**/uploads/*"))


@pytest.mark.parametrize(
    "name",
    [
        "../../fora.txt",
        "/fora.txt",
        "a\\..\\fora.txt",
        "pasta/ação ?#%&.txt",
        "<b>.txt",
        "a\r\nb.txt",
        "n" * 999 + ".txt",
    ],
)
def test_a_name_is_only_an_id(empty, tmp_path, name):
    empty.upload({name: TEXT})
    assert empty.texts() == {name: TEXT}
    assert [entry.name for entry in tmp_path.iterdir()] == ["new"]
    assert not left_over(empty)
    assert TEXT in empty.get("/document", params={"id": name}).text


def test_skipped_files_are_named_and_the_rest_go_in(empty):
    half = '{"id": "x", "text": "Um."}\n{"id": "y", "text": '
    files = {"p/a.txt": TEXT, "p/foto.psd": "x", "p/mau.pdf": "x", "p/meio.jsonl": half, "p/.git/b.txt": TEXT}
    page = empty.upload(files | {"p/nulo.jsonl": '{"id": "\\u0000", "text": "Um."}'}).text
    assert list(empty.texts()) == ["p/a.txt"]
    for said in (
        "4 files were left out",
        "p/foto.psd</b>: Estante does not",
        "p/mau.pdf</b>: The file is dam",
    ):
        assert said in page
    assert not left_over(empty)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def question(client):
    (upload,) = client.site.uploads.questions()
    return upload


def test_each_sheet_that_differs_has_its_own_columns(empty):
    sheets = {"Atas": [["id", "texto"], ["a", TEXT]], "Totais": [["mês", "n"], [1, 2]]}
    sheets["Ofícios"] = [["número", "assunto"], ["b", OTHER]]
    empty.drop({"atas.xlsx": workbook(**sheets)})
    assert [table.text_column for table in question(empty).tables] == ["texto", None, None]
    page = empty.choose(question(empty), ("texto", "id"), (None, None), ("assunto", "número"))
    assert empty.texts() == {"a": TEXT, "b": OTHER}
    assert "uploads" not in page.text


def test_a_table_that_breaks_late_leaves_no_row_and_stops_no_other(empty):
    rows = "".join(f'{{"id": "x{n}", "text": "Texto {n}."}}\n' for n in range(6000))
    page = empty.upload({"a.jsonl": rows + '{"id": "y", ', "b.csv": f"id,texto\n1,{TEXT}\n"}).text
    assert empty.texts() == {"1": TEXT}
    assert "a.jsonl</b>: " in page


def test_size_limits(empty):
    assert empty.announce({"grande.txt": FILE_BYTES + 1, "a.txt": 1}).json()["wanted"] == [1]
    assert "at most" in empty.announce({f"{n}.txt": FILE_BYTES for n in range(9)}).text


@pytest.mark.parametrize("sent", [b"abcdef", b"ab"])
def test_a_file_must_have_its_announced_size(empty, sent):
    address = empty.announce({"a.txt": 4}).json()["address"]
    assert empty.put(f"{address}/0", content=iter([sent])).status_code == 400
    assert not list(empty.site.path.glob("derived/uploads/*"))
    assert "a.txt</b>: It could not be copied" in empty.finish(empty.post(address).json()["address"]).text


def test_columns_are_asked_for_until_the_ids_differ(empty):
    assert "Check the columns of t.csv" in empty.drop({"t.csv": UNCLEAR}).text
    assert "more than one row has the identifier “1”" in empty.choose(question(empty), ("resumo", "id")).text
    assert empty.texts() == {}
    assert (
        empty.post(f"/questions/{question(empty).id}/columns", data={"text": 1, "id": 1}).status_code == 400
    )
    empty.choose(question(empty), ("resumo", None))
    assert list(empty.texts().values()) == [TEXT, "A escola abre na segunda"]
    assert not left_over(empty)


def test_a_year_of_tables_with_the_same_ids_asks_once_and_loses_no_row(empty):
    texts = {"1": TEXT, "ano/b/1": OTHER, "ano/c/1": "Chove muito no litoral desde ontem."}
    empty.upload(
        {f"ano/{name}.csv": f"id,texto\n1,{x}\n" for name, x in zip("abc", texts.values(), strict=True)}
    )
    assert empty.texts() == {"1": TEXT}
    assert "in the collection already: ano/a.csv" in empty.get("/").text
    empty.work(f"/questions/{question(empty).id}/clash", choice="keep")
    assert empty.texts() == texts
    assert not left_over(empty)


def test_an_answer_sent_twice_counts_once(empty):
    empty.upload({"a.txt": TEXT})
    empty.upload({"a.txt": OTHER})
    address = f"/questions/{question(empty).id}/clash"
    assert empty.post(address, data={"choice": "keep", "prefix": " "}).status_code == 400
    for prefix in ("um/", "dois/"):
        empty.work(address, choice="keep", prefix=prefix)
    assert empty.texts() == {"a.txt": TEXT, "um/a.txt": OTHER}


def test_a_file_that_was_kept_under_a_prefix_is_offered_it_again(empty):
    empty.upload({"jan.csv": f"id,texto\n1,{TEXT}\n"})
    for rows in (f"1,{OTHER}\n", f"1,{OTHER}\n2,Mais uma linha.\n"):
        empty.upload({"fev.csv": f"id,texto\n{rows}"})
        empty.work(
            f"/questions/{question(empty).id}/clash", choice="keep", prefix=question(empty).clash.prefix
        )
    assert list(empty.texts().values()) == [TEXT, OTHER, "Mais uma linha."]


def test_a_failure_after_the_storing_does_not_deny_the_addition(empty, monkeypatch):
    def full(collection):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr("estante.api.arrivals.label_new_documents", full)
    assert "disk" in empty.upload({"a.txt": TEXT}).text
    assert (empty.texts(), "left out" in empty.get("/").text, left_over(empty)) == (
        {"a.txt": TEXT},
        False,
        [],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        pytest.param("t.csv", f"{TEXT}\n{OTHER}\n", id="no-header"),
        pytest.param("t.csv", f"Relatório\n\n<b>n</b>;o quê\n1;{TEXT}\n2;{OTHER}\n", id="title-and-markup"),
        pytest.param("p/t.csv", f"n;assunto\n1;{TEXT}\n2;{OTHER}\n", id="in-a-folder"),
        pytest.param("t.csv", f"n,,nota,nota\n1,{TEXT},x,x\n2,{OTHER},y,y\n", id="unnamed-column"),
        pytest.param("t.csv", f"n,nota,nota\n1,{TEXT},x\n2,{OTHER},y\n", id="repeated-column"),
        pytest.param("p/t.txt", f"n\trelato\n1\t{TEXT}\n2\t{OTHER}\n".encode("utf-16"), id="unicode-text"),
        pytest.param(
            "t.jsonl", f'{{"text": "{TEXT}", "x": "\\ud800"}}\n{{"text": "{OTHER}"}}', id="surrogate"
        ),
    ],
)
def test_what_is_shown_of_an_untidy_table_is_what_goes_in(empty, name, content):
    assert "<b>n" not in empty.drop({name: content}).text
    (table,) = question(empty).tables
    empty.choose(question(empty), (table.columns[table.rows[0].index(TEXT)], None))
    assert list(empty.texts().values()) == [TEXT, OTHER]


def test_an_encoding_is_shown_before_it_is_confirmed_and_a_title_joins_the_text(empty):
    text = "A educação e a saúde não são opção."
    empty.drop({"t.csv": f"id;título;texto\n1;Atenção;{text}\n".encode("cp850")})
    address, answer = (
        f"/questions/{question(empty).id}/columns",
        {"text": "2", "id": "0", "encoding": "cp850"},
    )
    assert text in empty.post(address, data=answer, follow_redirects=True).text
    assert question(empty).tables[0].columns == ["id", "título", "texto"]
    empty.work(address, **answer, title="1")
    assert empty.texts() == {"1": f"Atenção\n\n{text}"}


def test_an_edit_needs_no_question(empty):
    empty.upload({"a.txt": TEXT})
    empty.upload({"a.txt": TEXT.replace("as vacinas", "as novas vacinas")})
    assert "novas" in empty.texts()["a.txt"]


def test_a_question_outlasts_the_server_and_a_move(empty, visitor, tmp_path):
    empty.drop({"t.csv": UNCLEAR})
    with visitor(shutil.move(empty.site.path, tmp_path / "moved")) as again:
        again.choose(question(again), ("resumo", None))
        assert len(again.texts()) == 2


def test_a_removal_erases_a_waiting_file_and_says_so(empty):
    empty.upload({"a.txt": TEXT})
    empty.drop({"t.csv": UNCLEAR})
    empty.work("/document/remove?id=a.txt")
    assert "t.csv</b>: Removing documents erased" in empty.get("/").text
    assert not left_over(empty)


def test_a_kill_just_after_an_addition_does_not_deny_it(empty, visitor):
    empty.upload({"a.txt": TEXT})
    empty.site.uploads.hold(Upload([UploadedFile(name, 1, Path("x.txt")) for name in ("a.txt", "b.txt")]), 0)
    with visitor(empty.site.path) as again:
        page = again.get("/").text
    assert ("a.txt</b>" in page, "b.txt</b>" in page) == (False, True)


def test_a_list_that_grew_is_not_dismissed_unseen(empty):
    (address,) = re.findall(r'/left-out/dismiss[^"]*', empty.upload({"a.psd": "x"}).text)
    empty.upload({"b.psd": "x"})
    assert "2 files were left out" in empty.post(address).text


def test_the_api_refuses_a_clash_and_takes_a_prefix_or_replace(empty):
    def post(text, **options):
        return empty.post("/api/documents", json={"documents": [{"id": 1, "text": text}], **options})

    post(TEXT)
    refusal = post(OTHER)
    assert (refusal.status_code, refusal.json()["ids"], empty.texts()) == (409, ["1"], {"1": TEXT})
    assert refusal.json()["code"] == "collection.ids-taken"
    assert post(OTHER, prefix="fev/").json()["added"] == 1
    assert post(OTHER, replace=True).json()["replaced"] == 1
    assert empty.texts() == {"1": OTHER, "fev/1": OTHER}


def test_removal_leaves_no_trace_of_an_upload(empty):
    empty.upload({"a.txt": TEXT, "b.txt": "O segredo da casa é a palavra zimbrozela."})
    empty.work("/document/remove?id=b.txt")
    assert list(empty.texts()) == ["a.txt"]
    assert not [
        file for file in empty.site.path.rglob("*") if file.is_file() and b"zimbroz" in file.read_bytes()
    ]


def test_an_unrecognised_language_can_be_chosen(empty):
    assert "choose it as the documents" in empty.upload({"a.txt": "vacina xyzzy"}).text
    assert "choose it as" not in empty.post("/language", data={"language": "pt"}).text
    assert empty.get("/api/search?q=vacinas").json()["total"] == 1


def test_inner_files_go_in_and_what_gave_no_text_is_named(empty):
    ata = word(f'<w:p><w:r><w:t>{TEXT}</w:t></w:r></w:p><w:altChunk r:id="gone"/>')
    page = empty.upload({"a.zip": zipped({"ata.docx": ata, "vazio.txt": "", "Thumbs.db": "x"})}).text
    assert empty.texts() == {"a.zip/ata.docx": TEXT}
    assert "2 files were left out, or read only in part" in page
    assert "a.zip/ata.docx</b>: Added, but not whole" in page
    assert "a.zip/vazio.txt</b>: The file is empty" in page


def test_a_file_without_an_extension_is_known_by_its_content(empty):
    page = empty.upload({"caixa/ata": r"{\rtf1 A ata foi lida.}", "caixa/programa": b"\x7fELF\0\1"})
    assert empty.texts() == {"caixa/ata": "A ata foi lida."}
    assert "does not read this kind" in page.text
