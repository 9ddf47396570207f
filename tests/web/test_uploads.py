import io

import openpyxl
import pytest

from estante.formats.limits import FILE_BYTES

TEXT = "O hospital da cidade recebeu as vacinas."
UNCLEAR = (
    f"id;resumo;parecer\n1;{TEXT};O pedido foi aceito ontem\n1;A escola abre na segunda;Nada há a opor aqui\n"
)


def left_over(client):
    return list(client.site.path.glob("derived/uploads/*"))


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
    files = {"p/a.txt": TEXT, "p/foto.jpg": "x", "p/mau.pdf": "x", "p/meio.jsonl": half, "p/.git/b.txt": TEXT}
    page = empty.upload(files | {"p/nulo.jsonl": '{"id": "\\u0000", "text": "Um."}'}).text
    assert list(empty.texts()) == ["p/a.txt"]
    for said in (
        "4 files were left out",
        "p/foto.jpg</b>: Estante does not",
        "p/mau.pdf</b>: The file is dam",
    ):
        assert said in page
    assert not left_over(empty)


def test_a_notice_calls_a_file_by_its_name_and_comes_once(empty):
    book = openpyxl.Workbook()
    for row in (["id", "texto"], ["a", TEXT], ["b", "A escola abre na segunda"]):
        book.active.append(row)
    totals = book.create_sheet("Totais")
    totals.append(["a", "b"])
    totals.append([1, 2])
    book.save(saved := io.BytesIO())
    page = empty.upload({"atas.xlsx": saved.getvalue()}).text
    assert (page.count("atas.xlsx, sheet"), "uploads" in page) == (1, False)


def test_size_limits(empty):
    assert empty.announce({"grande.txt": FILE_BYTES + 1, "a.txt": 1}).json()["wanted"] == [1]
    assert "at most" in empty.announce({f"{n}.txt": FILE_BYTES for n in range(9)}).text


@pytest.mark.parametrize("sent", [b"abcdef", b"ab"])
def test_a_file_must_have_its_announced_size(empty, sent):
    address = empty.announce({"a.txt": 4}).json()["address"]
    assert empty.put(f"{address}/0", content=iter([sent])).status_code == 400
    assert not left_over(empty)
    assert "a.txt</b>: It could not be copied" in empty.finish(empty.post(address).json()["address"]).text


def test_unclear_columns_are_asked_for_until_the_ids_differ(empty):
    assert "Which column of t.csv" in empty.upload({"t.csv": UNCLEAR}).text
    (question,) = empty.site.uploads.questions
    assert "Two documents are called" in empty.work(f"/columns/{question}", text=1, id=0).text
    assert empty.texts() == {}
    empty.work(f"/columns/{question}", text=1, id="")
    assert empty.texts() == {"t.csv#1": TEXT, "t.csv#2": "A escola abre na segunda"}
    assert not left_over(empty)


def test_two_tables_with_the_same_ids_lose_no_row(empty):
    page = empty.upload({"a.csv": f"id,texto\n1,{TEXT}\n", "b.csv": "id,texto\n1,Outro texto\n"}).text
    assert empty.texts() == {"1": TEXT}
    assert "Which column of b.csv" in page
    assert 'value="1" required checked' in page
    empty.post(f"/columns/{next(iter(empty.site.uploads.questions))}")
    assert not left_over(empty)


@pytest.mark.parametrize(
    ("id_column", "texts"), [("", {"1": TEXT, "b.csv#1": "Outro texto"}), (0, {"1": "Outro texto"})]
)
def test_a_later_table_replaces_rows_only_when_asked(empty, id_column, texts):
    empty.upload({"a.csv": f"id,texto\n1,{TEXT}\n"})
    assert "already has another document" in empty.upload({"b.csv": "id,texto\n1,Outro texto\n"}).text
    assert empty.texts() == {"1": TEXT}
    empty.work(f"/columns/{next(iter(empty.site.uploads.questions))}", text=1, id=id_column)
    assert empty.texts() == texts


def test_what_a_killed_server_left_is_deleted(empty, visitor):
    empty.upload({"t.csv": UNCLEAR})
    assert left_over(empty)
    with visitor(empty.site.path) as again:
        assert not left_over(again)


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
