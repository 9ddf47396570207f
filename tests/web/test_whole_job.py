"""What an analyst with a real folder or sheet meets between the steps."""

import csv
import re
from urllib.parse import unquote

import pytest
from lxml import html
from playwright.sync_api import expect

import estante
from estante.progress import warn
from estante.web.marking import PART, part_with, pieces
from tests.web.driving import button

PORTUGUESE = {"accept-language": "pt"}
HEALTH, SCHOOL = "O hospital recebeu vacinas para os pacientes.", "A escola tem novos professores e alunos."


def text_of(response, path="//main"):
    return " ".join(html.fromstring(response.text).xpath(f"string({path})").split())


def sort(visitor):
    with visitor.site.connect() as collection:
        estante.sort_documents(collection, ["Saúde", "Educação"])


def test_an_additions_sentences_are_apart(empty):
    empty.upload({"a.txt": HEALTH, "b.txt": SCHOOL})
    shown = empty.upload({"a.txt": HEALTH + " Hoje.", "b.txt": SCHOOL, "c.txt": "Outro assunto."})
    assert "added. 1 took the place of its earlier version. 1 " in text_of(shown, "//*[@id='added']")


@pytest.mark.parametrize(
    ("address", "headers", "name"),
    [
        ("/labels.xlsx", PORTUGUESE, "shelf - classificação.xlsx"),
        ("/report.html", PORTUGUESE, "shelf - relatório.html"),
        ("/categories.txt", {}, "shelf - categories.txt"),
        ("/thesaurus/download?format=solr", PORTUGUESE, "shelf - tesauro.txt"),
        ("/thesaurus/terms.xlsx", PORTUGUESE, "shelf - termos.xlsx"),
        ("/thesaurus/workbook.xlsx", PORTUGUESE, "shelf - tesauro para editar.xlsx"),
        ("/document/discourse.html?id=001.txt", PORTUGUESE, "001.txt - referências.html"),
    ],
)
def test_a_download_is_named_for_its_collection(client, address, headers, name):
    disposition = client.get(address, headers=headers).headers["content-disposition"]
    assert unquote(disposition) == f"attachment; filename*=utf-8''{name}"


def test_a_downloads_warnings_are_shown_before_it(client):
    with client.site.connect() as collection:
        estante.build(collection, "names")
    address, browser = "/search.csv?entity=Zulmira", {"accept": "text/html"}
    shown = client.get(address, headers=browser)
    assert "Zulmira" in text_of(shown, "//main//*[@role='alert']")
    file = client.get(html.fromstring(shown.text).xpath("//main//a/@href")[0], headers=browser)
    assert file.headers["content-disposition"].startswith("attachment")
    assert "shelf%20-%20names.csv" in client.get("/names.csv").headers["content-disposition"]
    assert file.content == client.get(address).content  # a program gets it at once


@pytest.mark.parametrize(
    "address", ["/labels.csv", "/search.csv?q=hospital", "/thesaurus/download?format=csv"]
)
def test_a_csv_file_in_portuguese_has_semicolons_and_decimal_commas(client, address):
    def cells(separator, **headers):
        lines = client.get(address, headers=headers).content.decode("utf-8-sig").splitlines(keepends=True)
        return [cell for row in csv.reader(lines, delimiter=separator) for cell in row]

    plain, regional = cells(","), cells(";", **PORTUGUESE)
    assert regional == [x.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", x) else x for x in plain] != plain


def test_labels_downloaded_in_portuguese_are_read_back(client, tmp_path):
    for name, headers in {"pt.csv": PORTUGUESE, "en.csv": {}}.items():
        (tmp_path / name).write_bytes(client.get("/labels.csv", headers=headers).content)
    assert estante.read_labels(tmp_path / "pt.csv") == estante.read_labels(tmp_path / "en.csv") != {}


def test_rows_of_an_audit_file_that_were_passed_over_are_reported_under_its_name(client):
    with client.site.connect() as collection:
        (drawn,) = estante.draw_audit(collection, 1)
    other = "001.txt" if drawn.id != "001.txt" else "002.txt"
    table = f"id,category\n{drawn.id},Saúde\n{other},Saúde\n"
    shown = client.post("/audit/file", files={"file": ("minhas.csv", table)})
    assert text_of(shown, "//main//*[@role='alert']").startswith("minhas.csv: one row")
    assert "uploads" not in shown.text


def test_warnings_about_a_scheme_file_reach_the_editor(client, monkeypatch):
    def read(path, language):
        warn("language.page.count", n=2, language=path)
        return [estante.Category("Um")]

    monkeypatch.setattr("estante.web.pages.categories.read_categories", read)
    loaded = client.post("/categories/file", files={"file": ("plano.txt", "Um")}).json()
    assert ([row["name"] for row in loaded["rows"]], loaded["notice"]) == (["Um"], "2 in plano.txt")


def test_subfolders_are_columns_to_cross_and_filter_by(empty):
    files = {"atas/2023/a.txt": HEALTH, "atas/2024/b.txt": SCHOOL, "atas/2024/sul/c.txt": HEALTH + " Sul."}
    empty.upload(files | {"solto.txt": SCHOOL + " Solto."})
    sort(empty)
    shown = empty.get("/tables?by=folder 2&unit=value", headers=PORTUGUESE)
    assert "pasta 3 (folder 3)" in text_of(shown, "//select[@name='by']")
    assert "Categorias por pasta 2" in text_of(shown)
    page = html.fromstring(shown.text)
    counts = dict(zip(page.xpath("//thead//th/text()")[1:], page.xpath("//tfoot//td//text()"), strict=True))
    assert counts == {"2023": "1", "2024": "2", "(vazio)": "1", "total": "4"}
    assert "atas/2024/sul/c.txt" in (listed := empty.get("/search?where=folder 3=sul").text)
    assert "atas/2024/b.txt" not in listed


@pytest.mark.parametrize("id_", ["123/2024", "08.1/2024.001", "https://example.org/a/b.html"])
def test_an_id_that_is_no_files_has_no_folders(empty, id_):
    with empty.site.connect() as collection:
        estante.add_documents(collection, [estante.Document(id_, HEALTH)])
        assert estante.column_names(collection) == []


def test_the_sorting_says_that_copies_are_counted(empty):
    empty.upload({"a.txt": HEALTH, "b.txt": SCHOOL})
    assert empty.get("/sorting/copies").text.strip() == ""
    empty.upload({"a - Cópia.txt": HEALTH})
    assert "2 of the 3 documents" in text_of(empty.get("/sorting/copies"), "//p")


def test_the_proposed_sample_is_not_the_whole_collection(client):
    assert text_of(client.get("/audit"), "//input[@name='size']/@value") == "84"


def test_a_screen_that_waits_for_work_keeps_its_place(client):
    assert text_of(client.get("/names"), "//*[@aria-current='page']") == "Names"
    job = client.site.jobs.start("sort", lambda collection: warn("web.job.stopped"), "/sorting")
    assert text_of(client.finish(f"/jobs/{job.id}"), "//*[@aria-current='step']/b") == "Sorting"


@pytest.mark.parametrize("shift", range(12))
def test_a_long_texts_parts_meet_between_words(shift):
    text = "x" * shift + " matemática," * (PART // 5)
    parts = ["".join(each.text for each in pieces(text, (), skip)) for skip in range(0, len(text), PART)]
    assert "".join(parts) == text
    assert {word for part in parts for word in part.split()} - {"x" * shift} == {"matemática,"}
    start = text.rindex("matemática", 0, PART)
    found = pieces(text, [(start, start + 10, "found")], part_with(start, start + 10))
    assert [each.text for each in found if each.kind] == ["matemática"]


def test_sorting_uses_a_list_that_was_only_pasted(empty, serve, tab):
    empty.upload({"a.txt": HEALTH, "b.txt": SCHOOL})
    page = tab(serve(empty.site.path)[1])
    page.goto("/categories")
    page.fill("#outline", "Saúde: hospital\nEducação: escola")
    button(page, "Sort the documents").click()
    expect(page.locator("#distribution tbody tr")).to_have_text(["Saúde 1 50.0%", "Educação 1 50.0%"])

    # It would now remove a category, so the rows are shown first.
    page.goto("/categories")
    page.click("#load summary")
    page.fill("#outline", "Saúde\nEsporte")
    button(page, "Sort the documents").click()
    expect(page.locator("#scheme > li")).to_have_count(3)
    button(page, "Apply without sorting").click()
    expect(page.locator("#news")).to_contain_text("were applied")
